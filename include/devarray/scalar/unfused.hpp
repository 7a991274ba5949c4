// Logarithms and exponentials made of + − × ÷ alone, so that their bits are the same everywhere.
// Evaluate them in expressions: the host's other loops may contract a product into a sum.
#pragma once

#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>
#include <limits>
#include <numbers>

namespace devarray::detail {

/// A number whose every operation rounds on its own.
template <class Real>
struct unfused {
  Real value;

  DEVARRAY_FN unfused(double number) : value(static_cast<Real>(number)) {}
  DEVARRAY_FN unfused(float number) : value(number) {}

  friend DEVARRAY_FN unfused operator+(unfused a, unfused b) {
    return rounded_add(a.value, b.value);
  }
  friend DEVARRAY_FN unfused operator-(unfused a, unfused b) {
    return rounded_subtract(a.value, b.value);
  }
  friend DEVARRAY_FN unfused operator*(unfused a, unfused b) {
    return rounded_multiply(a.value, b.value);
  }
  friend DEVARRAY_FN unfused operator/(unfused a, unfused b) {
    return rounded_divide(a.value, b.value);
  }
};

/// The coefficients start with the constant.
template <class Real, class... Rest>
DEVARRAY_FN unfused<Real> polynomial([[maybe_unused]] unfused<Real> x, double first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return first + (x * polynomial(x, rest...));
  }
}

/// atanh(s) − s, for |s| up to 0.172.
template <class Real>
DEVARRAY_FN unfused<Real> atanh_excess(unfused<Real> s) {
  const unfused<Real> z = s * s;
  if constexpr (sizeof(Real) == 4) {
    return s * z * polynomial(z, 1. / 3, 1. / 5, 1. / 7, 1. / 9);
  } else {
    return s * z *
           polynomial(z, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17,
                      1. / 19);
  }
}

/// The logarithm of a positive, normal number.
template <class Real>
DEVARRAY_FN unfused<Real> exact_log(unfused<Real> x) {
  using bits = bits_t<Real>;
  constexpr unsigned fraction_bits = std::numeric_limits<Real>::digits - 1;
  constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
  // x = m · 2^exponent, with m between √½ and √2.
  const bits lowest = to_bits(std::numbers::sqrt2_v<Real> / 2);
  const bits shifted = to_bits(x.value) + (to_bits(Real{1}) - lowest);
  const unfused<Real> exponent =
      static_cast<Real>(static_cast<int>(shifted >> fraction_bits) - bias);
  const unfused<Real> m = from_bits<Real>((shifted & ((bits{1} << fraction_bits) - 1)) + lowest);
  const unfused<Real> s = (m - 1.0) / (m + 1.0);
  return (exponent * std::numbers::ln2) + (2.0 * (s + atanh_excess(s)));
}

/// log(1 − p), for p from 0 to ½.
DEVARRAY_FN inline unfused<double> exact_log_one_minus(unfused<double> p) {
  if (p.value > 0.25) return exact_log(1.0 - p);
  const unfused<double> s = p / (p - 2.0);
  return 2.0 * (s + atanh_excess(s));
}

/// e^r − 1, for |r| up to half of log 2.
template <class Real>
DEVARRAY_FN unfused<Real> exp_excess(unfused<Real> r) {
  if constexpr (sizeof(Real) == 4) {
    return r * polynomial(r, 1., 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040);
  } else {
    return r * polynomial(r, 1., 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320,
                          1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600,
                          1. / 6227020800);
  }
}

/// A sum with this has no fraction, and its low bits hold the other term as an integer.
template <class Real>
inline constexpr Real fraction_dropper = Real{1.5} / std::numeric_limits<Real>::epsilon();

template <class Real>
DEVARRAY_FN unfused<Real> nearest_whole(unfused<Real> x) {
  return (x + fraction_dropper<Real>)-fraction_dropper<Real>;
}

/// 2^k, for a whole k that is the exponent of a normal number.
template <class Real>
DEVARRAY_FN unfused<Real> power_of_two(unfused<Real> k) {
  constexpr unsigned fraction_bits = std::numeric_limits<Real>::digits - 1;
  return from_bits<Real>((to_bits((k + fraction_dropper<Real>).value) << fraction_bits) +
                         to_bits(Real{1}));
}

/// e^x as (1 + `excess`) · 2^`power`, for |x| up to 200 in `float` and 1500 in `double`.
template <class Real>
struct split_exp {
  /// So few digits of log 2 that a product with `power` is exact.
  // NOLINTNEXTLINE(modernize-use-std-numbers)
  static constexpr double short_ln2 = sizeof(Real) == 4 ? 0x1.62e4p-1 : 0x1.62e42feep-1;
  static constexpr double ln2_rest =
      sizeof(Real) == 4 ? std::numbers::ln2 - short_ln2 : 0x1.a39ef35793c76p-33;

  unfused<Real> power;
  unfused<Real> excess;

  DEVARRAY_FN explicit split_exp(unfused<Real> x)
      : power(nearest_whole(x * std::numbers::log2e)),
        excess(exp_excess(x - (power * short_ln2) - (power * ln2_rest))) {}
};

/// factor · e^x, for any x. It overflows or underflows only where that product does.
template <class Real>
DEVARRAY_FN unfused<Real> times_exp(unfused<Real> factor, unfused<Real> x) {
  constexpr Real far = sizeof(Real) == 4 ? 200 : 1500;
  const split_exp<Real> parts(blend(x.value < -far, -far, blend(x.value > far, far, x.value)));
  const unfused<Real> third = nearest_whole(parts.power * (1. / 3));
  const unfused<Real> step = power_of_two(third);
  return factor * step * (1.0 + parts.excess) * step * power_of_two(parts.power - third - third);
}

/// e^−x, for x from 0 to 700. It is quicker than `times_exp`, but loses digits as x grows.
DEVARRAY_FN inline unfused<double> exact_exp_minus(unfused<double> x) {
  const unfused<double> halvings = nearest_whole(x * std::numbers::log2e);
  return power_of_two(0.0 - halvings) * (1.0 + exp_excess((halvings * std::numbers::ln2) - x));
}

}  // namespace devarray::detail
