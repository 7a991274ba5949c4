// Random distributed arrays. Each rank computes only its own rows of the one sequence.
#pragma once

#include <devarray/distributed/creation.hpp>
#include <devarray/random.hpp>

namespace devarray::detail {

struct generator_access {
  static random_sequence& sequence_of(random::generator& source) { return source.sequence_; }
};

}  // namespace devarray::detail

namespace devarray::distributed {

/// Draws the same values as a `random::generator` with the same seed, on any number of ranks. Each
/// draw is collective, and its parameters are scalars.
class generator {
 public:
  generator(const communicator& comm, std::uint64_t seed) : comm_(comm), source_(seed) {}

  /// Uniform in [0, 1).
  template <class T = double>
  array<T> random(const dims& size) {
    return draw("random", size,
                [](auto& from, const dims& n) { return from.template random<T>(n); });
  }

  /// Uniform from `low` up to `high`.
  template <class T = double, detail::real_scalar Low, detail::real_scalar High>
  array<T> uniform(Low low, High high, const dims& size) {
    return draw("uniform", size,
                [&](auto& from, const dims& n) { return from.template uniform<T>(low, high, n); });
  }

  /// Normal, with the mean `loc` and the standard deviation `scale`.
  template <class T = double, detail::real_scalar Loc, detail::real_scalar Scale>
  array<T> normal(Loc loc, Scale scale, const dims& size) {
    return draw("normal", size,
                [&](auto& from, const dims& n) { return from.template normal<T>(loc, scale, n); });
  }

  /// Normal, with mean 0 and standard deviation 1.
  template <class T = double>
  array<T> standard_normal(const dims& size) {
    return normal<T>(0.0, 1.0, size);
  }

  /// Exponential, with the mean `scale`.
  template <class T = double, detail::real_scalar Scale>
  array<T> exponential(Scale scale, const dims& size) {
    return draw("exponential", size,
                [&](auto& from, const dims& n) { return from.template exponential<T>(scale, n); });
  }

  /// The exponential of a normal number, which has the `mean` and the standard deviation `sigma`.
  template <class T = double, detail::real_scalar Mean, detail::real_scalar Sigma>
  array<T> lognormal(Mean mean, Sigma sigma, const dims& size) {
    return draw("lognormal", size, [&](auto& from, const dims& n) {
      return from.template lognormal<T>(mean, sigma, n);
    });
  }

  /// Laplace's double exponential, about `loc`, with the mean distance `scale`.
  template <class T = double, detail::real_scalar Loc, detail::real_scalar Scale>
  array<T> laplace(Loc loc, Scale scale, const dims& size) {
    return draw("laplace", size,
                [&](auto& from, const dims& n) { return from.template laplace<T>(loc, scale, n); });
  }

  /// Gamma, with the mean `shape` × `scale`.
  template <class T = double, detail::real_scalar Shape, detail::real_scalar Scale>
  array<T> gamma(Shape shape, Scale scale, const dims& size) {
    return draw("gamma", size,
                [&](auto& from, const dims& n) { return from.template gamma<T>(shape, scale, n); });
  }

  /// Beta, from 0 to 1, with the mean a / (a + b).
  template <class T = double, detail::real_scalar A, detail::real_scalar B>
  array<T> beta(A a, B b, const dims& size) {
    return draw("beta", size,
                [&](auto& from, const dims& n) { return from.template beta<T>(a, b, n); });
  }

  /// Chi-squared, with `df` degrees of freedom.
  template <class T = double, detail::real_scalar Freedom>
  array<T> chisquare(Freedom df, const dims& size) {
    return draw("chisquare", size,
                [&](auto& from, const dims& n) { return from.template chisquare<T>(df, n); });
  }

  /// Student's t, with `df` degrees of freedom.
  template <class T = double, detail::real_scalar Freedom>
  array<T> standard_t(Freedom df, const dims& size) {
    return draw("standard_t", size,
                [&](auto& from, const dims& n) { return from.template standard_t<T>(df, n); });
  }

  /// The successes in `trials`, each with the probability `p`.
  template <std::integral Trials, detail::real_scalar Chance>
  array<int64_t> binomial(Trials trials, Chance p, const dims& size) {
    return draw("binomial", size,
                [&](auto& from, const dims& n) { return from.binomial(trials, p, n); });
  }

  /// Poisson counts, with the mean `lam`.
  template <detail::real_scalar Mean>
  array<int64_t> poisson(Mean lam, const dims& size) {
    return draw("poisson", size, [&](auto& from, const dims& n) { return from.poisson(lam, n); });
  }

  /// Integers from `low` up to but not including `high`.
  template <class T = int64_t, std::integral Low, std::integral High>
  array<T> integers(Low low, High high, const dims& size, random::integers_options options = {}) {
    return draw("integers", size, [&](auto& from, const dims& n) {
      return from.template integers<T>(low, high, n, options);
    });
  }

 private:
  /// A draw that throws leaves the sequence where it was, on all ranks.
  template <class Draw>
  auto draw(std::string_view name, const dims& size, const Draw& values) {
    devarray::random::generator after = source_;
    detail::random_sequence& sequence = detail::generator_access::sequence_of(after);
    const std::string call = detail::describe(name, " (seed ", sequence.seed(), ")");
    auto result = detail::make_even(call, comm_, size, [&](const detail::row_partition& split) {
      const int64_t whole = detail::product(size);
      if (whole == 0) return values(after, split.local_shape());
      sequence.set_window(split.rows().start * detail::product(split.shape_with(1)), whole);
      // A rank with no rows draws one value and drops it, so that its sequence moves on too.
      const bool is_idle = split.rows().size() == 0;
      auto own = values(after, is_idle ? dims{1} : split.local_shape());
      if (is_idle) own = devarray::empty<detail::value_type_t<decltype(own)>>(split.local_shape());
      return own;
    });
    source_ = after;
    return result;
  }

  communicator comm_;
  devarray::random::generator source_;
};

}  // namespace devarray::distributed
