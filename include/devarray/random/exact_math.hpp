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

/// e^−x, for x from 0 to 700.
DEVARRAY_FN inline unfused<double> exact_exp_minus(unfused<double> x) {
  const double halvings = std::rint((x * std::numbers::log2e).value);
  const unfused<double> r = (unfused<double>(halvings) * std::numbers::ln2) - x;
  const auto scale =
      from_bits<double>(static_cast<std::uint64_t>(1023 - static_cast<int>(halvings)) << 52U);
  return scale * polynomial(r, 1., 1., 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040,
                            1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600,
                            1. / 6227020800);
}

}  // namespace devarray::detail
