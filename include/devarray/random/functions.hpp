// The generator, with NumPy's methods.
#pragma once

#include <devarray/random/binomial.hpp>
#include <devarray/random/continuous.hpp>
#include <devarray/random/gamma.hpp>
#include <devarray/random/multivariate.hpp>
#include <devarray/random/sampling.hpp>

namespace devarray::detail {
struct generator_access;
}  // namespace devarray::detail

namespace devarray::random {

/// The options of `generator::integers`.
struct integers_options {
  detail::named_only tag{};
  bool endpoint = false;  ///< Whether `high` itself can come up.
};

/// The options of `generator::choice`.
struct choice_options {
  bool replace = true;        ///< Whether an item can be chosen again.
  detail::probabilities p{};  ///< An array with each item's probability. By default all are equal.
  integer axis = 0;           ///< The axis along which the items lie.
};

/// A source of random arrays: NumPy's `Generator(Philox(key=seed))`.
///
/// It holds a seed and a place in that seed's sequence, which each draw moves on, and so does each
/// launch of a graph that draws from it. A copy repeats the values of the original. Give each
/// thread its own.
///
/// A distribution's parameters are scalars, arrays or lists in braces that broadcast to `size`,
/// which by default is their own shape. Checking an array of them waits for the device.
class generator {
 public:
  /// Starts the sequence of a seed.
  explicit generator(std::uint64_t seed) : sequence_(seed) {}

  /// Uniform in [0, 1), as `double` or `float`, with NumPy's bits.
  template <class T = double>
  device_array<T> random(const dims& size = {}) {
    if constexpr (detail::require_real_draw<T>()) {
      return sequence_.undo_on_error([&] {
        return detail::generate<T>(sequence_.take<detail::bits_t<T>>(detail::checked_size(size)),
                                   size);
      });
    } else {
      return {};
    }
  }

  /// Uniform from `low` up to but not including `high`.
  template <class T = double, detail::random_parameter Low = detail::braced<double>,
            detail::random_parameter High = detail::braced<double>>
  device_array<T> uniform(const Low& low, const High& high, const detail::draw_size& size = {}) {
    const auto from = detail::parameter_as<T>(low);
    const auto to = detail::parameter_as<T>(high);
    const dims shape = size.resolve("uniform", from, to);
    detail::require_parameters(
        "uniform: low and high must be in order, and a finite distance apart in the result's type",
        detail::interval_rule<T>{}, low, high);
    return detail::draw_reals<T, Low, High>(sequence_, shape, [&](const auto& bits) {
      return detail::uniform_values<T>(bits, from, to);
    });
  }
  template <class T = double, detail::random_parameter Low = double>
  device_array<T> uniform(const Low& low = 0) {
    return uniform<T>(low, 1.0);
  }

  /// Normal, with the mean `loc` and the standard deviation `scale`.
  template <class T = double, detail::random_parameter Loc = detail::braced<double>,
            detail::random_parameter Scale = detail::braced<double>>
  device_array<T> normal(const Loc& loc, const Scale& scale, const detail::draw_size& size = {}) {
    const auto mean = detail::parameter_as<T>(loc);
    const auto deviation = detail::parameter_as<T>(scale);
    const dims shape = size.resolve("normal", mean, deviation);
    detail::require_loc_and_scale<T>("normal", loc, scale);
    return detail::draw_reals<T, Loc, Scale>(sequence_, shape, [&](const auto& bits) {
      return detail::normal_values<T>(bits, mean, deviation);
    });
  }
  template <class T = double, detail::random_parameter Loc = double>
  device_array<T> normal(const Loc& loc = 0) {
    return normal<T>(loc, 1.0);
  }

  /// Normal, with mean 0 and standard deviation 1.
  template <class T = double>
  device_array<T> standard_normal(const dims& size = {}) {
    return normal<T>(0.0, 1.0, size);
  }

  /// Exponential, with the mean `scale`.
  template <class T = double, detail::random_parameter Scale = detail::braced<double>>
  device_array<T> exponential(const Scale& scale, const detail::draw_size& size = {}) {
    const auto mean = detail::parameter_as<T>(scale);
    const dims shape = size.resolve("exponential", mean);
    detail::require_scale<T>("exponential", scale);
    return detail::draw_reals<T, Scale>(sequence_, shape, [&](const auto& bits) {
      return detail::fuse(detail::exponential_op<T>{}, bits, mean);
    });
  }
  template <class T = double>
  device_array<T> exponential() {
    return exponential<T>(1.0);
  }

  /// Exponential, with mean 1.
  template <class T = double>
  device_array<T> standard_exponential(const dims& size = {}) {
    return exponential<T>(1.0, size);
  }

  /// The exponential of a normal number, which has the `mean` and the standard deviation `sigma`.
  template <class T = double, detail::random_parameter Mean = detail::braced<double>,
            detail::random_parameter Sigma = detail::braced<double>>
  device_array<T> lognormal(const Mean& mean, const Sigma& sigma,
                            const detail::draw_size& size = {}) {
    const auto centre = detail::parameter_as<T>(mean);
    const auto deviation = detail::parameter_as<T>(sigma);
    const dims shape = size.resolve("lognormal", centre, deviation);
    detail::require_loc_and_scale<T>("lognormal", mean, sigma);
    return detail::draw_reals<T, Mean, Sigma>(sequence_, shape, [&](const auto& bits) {
      return detail::fuse(detail::exact_exp_op<T>{},
                          detail::normal_values<T>(bits, centre, deviation));
    });
  }
  template <class T = double, detail::random_parameter Mean = double>
  device_array<T> lognormal(const Mean& mean = 0) {
    return lognormal<T>(mean, 1.0);
  }

  /// Laplace's double exponential, about `loc`, with the mean distance `scale`.
  template <class T = double, detail::random_parameter Loc = detail::braced<double>,
            detail::random_parameter Scale = detail::braced<double>>
  device_array<T> laplace(const Loc& loc, const Scale& scale, const detail::draw_size& size = {}) {
    const auto mean = detail::parameter_as<T>(loc);
    const auto distance = detail::parameter_as<T>(scale);
    const dims shape = size.resolve("laplace", mean, distance);
    detail::require_loc_and_scale<T>("laplace", loc, scale);
    return detail::draw_reals<T, Loc, Scale>(sequence_, shape, [&](const auto& bits) {
      return detail::fuse(detail::laplace_op<T>{}, bits, mean, distance);
    });
  }
  template <class T = double, detail::random_parameter Loc = double>
  device_array<T> laplace(const Loc& loc = 0) {
    return laplace<T>(loc, 1.0);
  }

  /// Gamma, with the mean `shape` × `scale`.
  template <class T = double, detail::random_parameter Shape = detail::braced<double>,
            detail::random_parameter Scale = detail::braced<double>>
  device_array<T> gamma(const Shape& shape, const Scale& scale,
                        const detail::draw_size& size = {}) {
    const auto k = detail::wide_parameter(shape);
    const auto theta = detail::wide_parameter(scale);
    const dims whole = size.resolve("gamma", k, theta);
    detail::require_parameters("gamma: the shape must be 0 or more", detail::scale_rule<double>{},
                               k);
    detail::require_scale<T>("gamma", theta);
    return reals_from_words<T>(
        whole, [&](const auto& drawn) { return detail::gamma_values<T>(drawn, whole, k, theta); });
  }
  template <class T = double, detail::random_parameter Shape = detail::braced<double>>
  device_array<T> gamma(const Shape& shape) {
    return gamma<T>(shape, 1.0);
  }

  /// Gamma, with the scale 1.
  template <class T = double, detail::random_parameter Shape = detail::braced<double>>
  device_array<T> standard_gamma(const Shape& shape, const detail::draw_size& size = {}) {
    return gamma<T>(shape, 1.0, size);
  }

  /// Beta, from 0 to 1, with the mean a / (a + b).
  template <class T = double, detail::random_parameter A = detail::braced<double>,
            detail::random_parameter B = detail::braced<double>>
  device_array<T> beta(const A& a, const B& b, const detail::draw_size& size = {}) {
    const auto first = detail::wide_parameter(a);
    const auto second = detail::wide_parameter(b);
    const dims shape = size.resolve("beta", first, second);
    detail::require_parameters("beta: a must be above 0", detail::positive_rule{}, first);
    detail::require_parameters("beta: b must be above 0", detail::positive_rule{}, second);
    return reals_from_words<T>(shape, [&](const auto& drawn) {
      return detail::beta_values<T>(drawn, shape, first, second);
    });
  }

  /// Chi-squared, with `df` degrees of freedom.
  template <class T = double, detail::random_parameter Freedom = detail::braced<double>>
  device_array<T> chisquare(const Freedom& df, const detail::draw_size& size = {}) {
    const auto freedom = detail::wide_parameter(df);
    const dims shape = size.resolve("chisquare", freedom);
    detail::require_parameters("chisquare: df must be above 0", detail::positive_rule{}, freedom);
    return reals_from_words<T>(shape, [&](const auto& drawn) {
      return detail::gamma_values<T>(drawn, shape, detail::wide_parameter(freedom / 2), 2.0);
    });
  }

  /// Student's t, with `df` degrees of freedom.
  template <class T = double, detail::random_parameter Freedom = detail::braced<double>>
  device_array<T> standard_t(const Freedom& df, const detail::draw_size& size = {}) {
    const auto freedom = detail::wide_parameter(df);
    const dims shape = size.resolve("standard_t", freedom);
    detail::require_parameters("standard_t: df must be above 0", detail::positive_rule{}, freedom);
    return reals_from_words<T>(
        shape, [&](const auto& drawn) { return detail::student_values<T>(drawn, shape, freedom); });
  }

  /// Normal vectors, along a last axis after `size`. `mean` and `cov` are arrays, or in braces.
  template <class T = double, class Mean = detail::braced_vector, class Cov = detail::braced_matrix>
  device_array<T> multivariate_normal(const Mean& mean, const Cov& cov, const dims& size = {}) {
    if constexpr (detail::require_real_draw<T>()) {
      return sequence_.undo_on_error(
          [&] { return detail::correlated_normals<T>(sequence_, mean, cov, size); });
    } else {
      return {};
    }
  }

  /// The successes in `n` trials, each with the probability `p`.
  template <detail::random_parameter Trials = detail::braced<int64_t>,
            detail::random_parameter Chance = detail::braced<double>>
  device_array<int64_t> binomial(const Trials& n, const Chance& p,
                                 const detail::draw_size& size = {}) {
    const auto chance = detail::wide_parameter(p);
    const dims shape = size.resolve("binomial", n, chance);
    detail::require_parameters("binomial: n must be from 0 to 9.2e18", detail::trials_rule{}, n);
    detail::require_parameters("binomial: p must be from 0 to 1", detail::chance_rule{}, chance);
    return from_words(shape, [&](const auto& drawn) {
      return detail::binomial_counts(drawn, shape, detail::parameter_as<int64_t>(n), chance);
    });
  }

  /// How often each outcome comes up in `n` trials, along a last axis after `size`.
  /// `pvals` is an array with the outcomes' probabilities along its last axis, or is in braces.
  template <detail::random_parameter Trials, class Chances = detail::braced_vector>
  device_array<int64_t> multinomial(const Trials& n, const Chances& pvals,
                                    const detail::draw_size& size = {}) {
    const auto tree = detail::outcome_tree(pvals);
    const dims shape = size.resolve("multinomial", n, tree.back()(ellipsis, 0));
    detail::require_parameters("multinomial: n must be from 0 to 9.2e18", detail::trials_rule{}, n);
    return from_words(shape, [&](const auto& drawn) {
      return detail::multinomial_counts(drawn, shape, detail::parameter_as<int64_t>(n), tree);
    });
  }

  /// Poisson counts, with the mean `lam`.
  template <detail::random_parameter Mean = detail::braced<double>>
  device_array<int64_t> poisson(const Mean& lam, const detail::draw_size& size = {}) {
    const auto mean = detail::parameter_as<double>(lam);
    const dims shape = size.resolve("poisson", mean);
    detail::require_parameters("poisson: the mean must be from 0 to 9.2e18", detail::poisson_rule{},
                               mean);
    return from_words(shape, [&](const auto& drawn) {
      return detail::fuse(detail::poisson_op{drawn}, detail::flat_indices(shape), mean).eval();
    });
  }
  template <class Mean = double>
  device_array<int64_t> poisson() {
    return poisson(Mean{1});
  }

  /// Integers of any type from `low` up to but not including `high`, all equally likely.
  template <class T = int64_t, detail::random_parameter Low, detail::random_parameter High>
  device_array<T> integers(const Low& low, const High& high, const detail::draw_size& size = {},
                           integers_options options = {}) {
    constexpr bool is_whole = std::integral<T> &&
                              std::integral<typename decltype(detail::to_lazy(low))::value_type> &&
                              std::integral<typename decltype(detail::to_lazy(high))::value_type>;
    static_assert(is_whole, "integers takes and gives integers: for real numbers, call uniform");
    if constexpr (is_whole) {
      const dims shape = size.resolve("integers", low, high);
      if (detail::product(shape) == 0) return empty<T>(shape);
      detail::require_parameters("integers: low and high must bound a range of " +
                                     detail::dtype_name<T>() + " that is not empty",
                                 detail::bounds_rule<T>{options.endpoint}, low, high);
      return sequence_.undo_on_error([&] {
        return detail::random_integers<T>(sequence_, shape, low, high, options.endpoint);
      });
    } else {
      return {};
    }
  }
  /// Integers from 0 up to but not including `high`. Write the size in braces: `integers(6,
  /// {100})`.
  template <class T = int64_t, detail::random_parameter High>
  device_array<T> integers(const High& high, const dims& size = {}, integers_options options = {}) {
    return integers<T>(0, high, size.empty() ? detail::draw_size() : size, options);
  }

  /// The numbers from 0 up to `count`, in random order.
  template <std::integral Count>
  device_array<int64_t> permutation(Count count) {
    const auto length = std::max<int64_t>(detail::population_of("permutation", count), 0);
    return sequence_.undo_on_error([&] { return detail::random_order(sequence_, length); });
  }
  /// A copy of `x` with the items along an axis in random order.
  template <array_like X>
  device_array<value_type_t<X>> permutation(const X& x, integer axis = 0) {
    const int along = detail::normalize_axis("permutation", axis, x.ndim());
    return sequence_.undo_on_error([&] {
      return detail::take_unchecked(detail::readable(x),
                                    detail::random_order(sequence_, x.shape(along)), along);
    });
  }

  /// Puts the items along an axis of an array or a view in random order, in place.
  template <array_like X>
  void shuffle(X&& x, integer axis = 0) {
    detail::normalize_axis("shuffle", axis, x.ndim());
    sequence_.undo_on_error([&] { x(ellipsis) = permutation(x, axis); });
  }

  /// A sample of the numbers from 0 up to `population`. Checking `p` waits for the device.
  template <std::integral Count>
  device_array<int64_t> choice(Count population, const detail::draw_size& size = {},
                               const choice_options& options = {}) {
    const auto count = detail::population_of("choice", population);
    return sequence_.undo_on_error([&] {
      return detail::chosen_indices(sequence_, count, size.resolve("choice"), options.p,
                                    options.replace);
    });
  }
  /// A sample of the items along an axis of `x`, which `size` replaces.
  template <array_like X>
  device_array<value_type_t<X>> choice(const X& x, const detail::draw_size& size = {},
                                       const choice_options& options = {}) {
    const int along = detail::normalize_axis("choice", options.axis, x.ndim());
    return sequence_.undo_on_error([&] {
      const auto indices = detail::chosen_indices(sequence_, x.shape(along), size.resolve("choice"),
                                                  options.p, options.replace);
      return detail::take_unchecked(detail::readable(x), indices, along);
    });
  }
  template <detail::scalar S>
  auto choice(std::initializer_list<S> x, const detail::draw_size& size = {},
              const choice_options& options = {}) {
    const auto items = [&] {
      const detail::recording_pause is_constant;
      return devarray::array(x);
    }();
    return choice(items, size, options);
  }
  template <class Item = detail::nested_list<double, detail::list_type::guessed>>
  auto choice(std::initializer_list<std::type_identity_t<Item>> x,
              const detail::draw_size& size = {}, const choice_options& options = {}) {
    return choice(devarray::array(x), size, options);
  }

 private:
  friend struct detail::generator_access;

  /// Returns `make(drawn)`, for a draw of one word for each element.
  template <class Make>
  auto from_words(const dims& shape, const Make& make) {
    using word = detail::dependent_t<std::uint64_t, Make>;
    return sequence_.undo_on_error(
        [&] { return make(sequence_.take<word>(detail::product(shape))); });
  }

  template <class T, class Make>
  device_array<T> reals_from_words(const dims& shape, const Make& make) {
    if constexpr (detail::require_real_draw<T>()) {
      return from_words(shape, make);
    } else {
      return {};
    }
  }

  detail::random_sequence sequence_;
};

}  // namespace devarray::random
