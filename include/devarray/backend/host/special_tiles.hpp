// Tile routines for the gamma and Bessel functions, which the C library has only for one value.
// They work in double precision, and leave poles, the ends of the range and `gammaln` of negative
// numbers to that library.
#pragma once

#include <devarray/backend/host/series.hpp>
#include <devarray/backend/host/vector_math.hpp>
#include <devarray/scalar/ops/special.hpp>
#include <devarray/scalar/unfused.hpp>

#include <cmath>
#include <numbers>
#include <span>

namespace devarray::detail::backend {

/// A polynomial whose number of terms is a multiple of 4. Going over the tile for each four keeps
/// the chains of operations short enough for the processor to overlap them.
struct polynomial_op {
  std::span<const double> terms;

  struct loop {
    static void run(const double* terms, std::size_t length, int count, double* out,
                    const double* in) {
      for (int i = 0; i < count; ++i) out[i] = 0;
      for (std::size_t k = 0; k < length; k += 4) {
        const double a = terms[k], b = terms[k + 1], c = terms[k + 2], d = terms[k + 3];
        DEVARRAY_INDEPENDENT_ITERATIONS
        for (int i = 0; i < count; ++i) {
          out[i] = (((((((out[i] * in[i]) + a) * in[i]) + b) * in[i]) + c) * in[i]) + d;
        }
      }
    }
  };

  double operator()(double x) const {
    double value = 0;
    loop::run(terms.data(), terms.size(), 1, &value, &x);
    return value;
  }
};

template <>
struct tile_routine<polynomial_op, double> {
  static void run(const polynomial_op& op, int count, double* out, const double* in) {
    run_widest<polynomial_op::loop>(op.terms.data(), op.terms.size(), count, out, in);
  }
};

/// What Stirling's formula leaves of log Γ(x), for x from 12 on.
template <class T>
value_tile<T> stirling_rest(int count, const T* x) {
  const value_tile inverse([](T value) { return 1 / value; }, count, x);
  const value_tile at([](T r) { return (r * r) - (1. / 288); }, count, inverse.get());
  return {ops::multiply{}, count, inverse.get(),
          value_tile(polynomial_op{series::stirling}, count, at.get()).get()};
}

template <std::same_as<double> T>
struct tile_routine<ops::gamma, T> {
  static void run(const ops::gamma& op, int count, T* out, const T* x) {
    const value_tile rest([](T value) { return value - nearest(value); }, count, x);
    run_widest<each_value_loop>(by_recurrence{}, count, out, x, rest.get(),
                                value_tile(polynomial_op{series::gamma}, count, rest.get()).get());
    if (!holds_for_tile([](T value) { return !(value > border); }, count, x)) {
      by_stirling(count, out, x);
    }
    const auto is_ordinary = [](T value) {
      return all_hold(value > -border, value < 171, std::fabs(value) > 0x1p-1000,
                      (value > 0) | (value != nearest(value)));
    };
    mend_tile(op, is_ordinary, count, out, x);
  }

 private:
  /// Up to here, factorials are exact.
  static constexpr T border = 23.25;

  static T nearest(T x) { return nearest_whole<T>(x).value; }

  /// Γ(x + 1) = x Γ(x) leads up or down from 2 + `rest`.
  struct by_recurrence {
    T operator()(T x, T rest, T series) const {
      const bool rises = x - rest >= 2;
      const T first = rises ? 2 + rest : x;
      const T factors = std::fabs(x - rest - 2);
      T even = 1;
      T odd = 1;
#pragma GCC unroll 13
      for (int k = 0; k < 26; k += 2) {
        even *= k < factors ? first + k : 1;
        odd *= k + 1 < factors ? first + (k + 1) : 1;
      }
      return (rises ? even * odd : 1) / ((rises ? 1 : even * odd) * (1 + (rest * series)));
    }
  };

  /// The power goes in two halves, so that it overflows no sooner than the result.
  static void by_stirling(int count, T* out, const T* x) {
    const value_tile far(
        [](T value) { return all_hold(value > border, value < 171) ? value : border; }, count, x);
    const value_tile half([](T value) { return (value / 2) - 0.25; }, count, far.get());
    const value_tile power(ops::pow{}, count, far.get(), half.get());
    const value_tile decay(ops::exp{}, count, value_tile(ops::negative{}, count, far.get()).get());
    const auto join = [](T value, T near, T root, T shrink, T rest) {
      const T main = root * shrink * root * 2.5066282746310007;  // √(2π)
      return value > border ? main + (main * exp_excess<T>(rest).value) : near;
    };
    apply_to_tile(join, count, out, x, out, power.get(), decay.get(),
                  stirling_rest(count, far.get()).get());
  }
};

template <std::same_as<double> T>
struct tile_routine<ops::gammaln, T> {
  static void run(const ops::gammaln& op, int count, T* out, const T* x) {
    const auto is_ordinary = [](T value) { return all_hold(value > 0x1p-1000, value < 0x1p500); };
    const value_tile safe([=](T value) { return is_ordinary(value) ? value : 1; }, count, x);
    const auto fit_argument = [](T value) {
      const T shifted = value < 1 ? value + 1 : value;
      return (shifted - 3.5) / (shifted + 3.5);
    };
    const value_tile fit(polynomial_op{series::log_gamma}, count,
                         value_tile(fit_argument, count, safe.get()).get());
    const value_tile far([](T value) { return value < 12 ? 12 : value; }, count, safe.get());
    // The zeros at 1 and 2 are factors, so that the values beside them keep their digits.
    const auto join = [](T value, T quotient, T log, T rest) {
      const T near =
          ((value - 1) * (value < 1 ? value : value - 2) * quotient) + (value < 1 ? -log : 0);
      constexpr T offset = 0.41893853320467274;  // (log 2π − 1) / 2
      return value < 12 ? near : ((value - 0.5) * (log - 1)) + (offset + rest);
    };
    apply_to_tile(join, count, out, safe.get(), fit.get(),
                  value_tile(ops::log{}, count, safe.get()).get(),
                  stirling_rest(count, far.get()).get());
    mend_tile(op, is_ordinary, count, out, x);
  }
};

template <one_of<ops::j0, ops::j1> Op, std::same_as<double> T>
struct tile_routine<Op, T> {
  static void run(const Op& op, int count, T* out, const T* x) {
    constexpr bool is_odd = std::same_as<Op, ops::j1>;
    const value_tile square(
        [](T value) { return std::fabs(value) < 4 ? (value * value / 8) - 1 : 0; }, count, x);
    const value_tile near(polynomial_op{is_odd ? series::j1_near : series::j0_near}, count,
                          square.get());
    const value_tile far([](T value) { return std::fabs(value) > 4 ? std::fabs(value) : 4; }, count,
                         x);
    const value_tile at([](T value) { return (8 / value) - 1; }, count, far.get());
    // The phase x − π / 4 would round, so it is taken apart into the sine and cosine of x.
    const auto join = [](T value, T fit, T p, T q, T sine, T cosine, T root) {
      const T leading = 1 + (value * value * fit);
      const T sum = sine + cosine;
      const T difference = sine - cosine;
      if constexpr (is_odd) {
        return std::fabs(value) < 4 ? value / 2 * leading
                                    : ((p * difference) + (q * sum)) / std::copysign(root, value);
      } else {
        return std::fabs(value) < 4 ? leading : ((p * sum) - (q * difference)) / root;
      }
    };
    apply_to_tile(
        join, count, out, x, near.get(),
        value_tile(polynomial_op{is_odd ? series::j1_p : series::j0_p}, count, at.get()).get(),
        value_tile(polynomial_op{is_odd ? series::j1_q : series::j0_q}, count, at.get()).get(),
        value_tile(ops::sin{}, count, far.get()).get(),
        value_tile(ops::cos{}, count, far.get()).get(),
        value_tile(ops::sqrt{}, count, far.get()).get());
    mend_tile(op, [](T value) { return is_finite(value); }, count, out, x);
  }
};

template <one_of<ops::gamma, ops::gammaln, ops::j0, ops::j1> Op>
struct tile_routine<Op, float> {
  static void run(const Op& op, int count, float* out, const float* x) {
    const value_tile wide(op, count, value_tile(convert_op<double>{}, count, x).get());
    apply_to_tile(convert_op<float>{}, count, out, wide.get());
  }
};

}  // namespace devarray::detail::backend
