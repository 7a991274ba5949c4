// The generator, with NumPy's methods.
#pragma once

#include <devarray/random/continuous.hpp>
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
/// A distribution's parameters are scalars or arrays that broadcast to `size`, which by default is
/// their own shape. Checking an array of them waits for the device.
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
  template <class T = double, detail::random_parameter Low = double,
            detail::random_parameter High = double>
  device_array<T> uniform(const Low& low = 0, const High& high = 1,
                          const detail::draw_size& size = {}) {
    const auto from = detail::parameter_as<T>(low);
    const auto to = detail::parameter_as<T>(high);
    const dims shape = size.resolve("uniform", from, to);
    detail::require_parameters(
        "uniform: low and high must be in order, and a finite distance apart in the result's type",
        detail::interval_rule<T>{}, low, high);
    return detail::draw_reals<T>(sequence_, shape, [&](const auto& bits) {
      return detail::uniform_values<T>(bits, from, to);
    });
  }

  /// Normal, with the mean `loc` and the standard deviation `scale`.
  template <class T = double, detail::random_parameter Loc = double,
            detail::random_parameter Scale = double>
  device_array<T> normal(const Loc& loc = 0, const Scale& scale = 1,
                         const detail::draw_size& size = {}) {
    const auto mean = detail::parameter_as<T>(loc);
    const auto deviation = detail::parameter_as<T>(scale);
    const dims shape = size.resolve("normal", mean, deviation);
    if constexpr (detail::scalar<Loc>) {
      detail::require_parameters("normal: the mean must fit the result's type",
                                 detail::range_rule<T>{}, loc);
    }
    detail::require_parameters("normal: the scale must be 0 or more, and fit the result's type",
                               detail::scale_rule<T>{}, scale);
    return detail::draw_reals<T>(sequence_, shape, [&](const auto& bits) {
      return detail::normal_values<T>(bits, mean, deviation);
    });
  }

  /// Normal, with mean 0 and standard deviation 1.
  template <class T = double>
  device_array<T> standard_normal(const dims& size = {}) {
    return normal<T>(0.0, 1.0, size);
  }

  /// Exponential, with the mean `scale`.
  template <class T = double, detail::random_parameter Scale = double>
  device_array<T> exponential(const Scale& scale = 1, const detail::draw_size& size = {}) {
    const auto mean = detail::parameter_as<T>(scale);
    const dims shape = size.resolve("exponential", mean);
    detail::require_parameters(
        "exponential: the scale must be 0 or more, and fit the result's type",
        detail::scale_rule<T>{}, scale);
    return detail::draw_reals<T>(sequence_, shape, [&](const auto& bits) {
      return detail::fuse(detail::exponential_op<T>{}, bits, mean);
    });
  }

  /// Exponential, with mean 1.
  template <class T = double>
  device_array<T> standard_exponential(const dims& size = {}) {
    return exponential<T>(1.0, size);
  }

  /// Poisson counts, with the mean `lam`.
  template <detail::random_parameter Mean = double>
  device_array<int64_t> poisson(const Mean& lam = 1, const detail::draw_size& size = {}) {
    const auto mean = detail::parameter_as<double>(lam);
    const dims shape = size.resolve("poisson", mean);
    detail::require_parameters("poisson: the mean must be from 0 to 9.2e18", detail::poisson_rule{},
                               mean);
    return sequence_.undo_on_error([&] {
      const detail::poisson_op op{sequence_.take<std::uint64_t>(detail::product(shape))};
      return detail::fuse(op, detail::flat_indices(shape), mean).eval();
    });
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
  device_array<int64_t> choice(Count population, const dims& size = {},
                               const choice_options& options = {}) {
    const auto count = detail::population_of("choice", population);
    return sequence_.undo_on_error(
        [&] { return detail::chosen_indices(sequence_, count, size, options.p, options.replace); });
  }
  /// A sample of the items along an axis of `x`, which `size` replaces.
  template <array_like X>
  device_array<value_type_t<X>> choice(const X& x, const dims& size = {},
                                       const choice_options& options = {}) {
    const int along = detail::normalize_axis("choice", options.axis, x.ndim());
    return sequence_.undo_on_error([&] {
      const auto indices =
          detail::chosen_indices(sequence_, x.shape(along), size, options.p, options.replace);
      return detail::take_unchecked(detail::readable(x), indices, along);
    });
  }

 private:
  friend struct detail::generator_access;

  detail::random_sequence sequence_;
};

}  // namespace devarray::random
