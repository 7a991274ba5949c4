// The parts of a floating-point number, with no branch or call, so that they vectorise.
#pragma once

#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/rules.hpp>

#include <cmath>
#include <cstdint>
#include <limits>

namespace devarray::detail::ops {

/// A finite number that is not zero, as C's `frexp` splits it.
template <class T>
struct binary_parts {
  using limits = std::numeric_limits<T>;
  static constexpr unsigned fraction_bits = limits::digits - 1;
  static constexpr bits_t<T> exponent_mask = to_bits(limits::infinity());

  bool is_ordinary;
  bool is_subnormal;
  bits_t<T> bits;  ///< Of the number, scaled to be normal.

  DEVARRAY_FN explicit binary_parts(T x)
      : is_ordinary(x != 0 && is_finite(x)),
        is_subnormal(std::fabs(x) < limits::min()),
        bits(to_bits(x * blend(is_subnormal, 1 / limits::epsilon(), T{1}))) {}

  DEVARRAY_FN T mantissa() const { return from_bits<T>((bits & ~exponent_mask) | to_bits(T{0.5})); }

  DEVARRAY_FN std::int32_t exponent() const {
    const auto biased = static_cast<std::int32_t>((bits & exponent_mask) >> fraction_bits);
    return biased + limits::min_exponent - (is_subnormal ? limits::digits : 1);
  }
};

struct frexp_mantissa : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    const binary_parts<T> parts(x);
    return blend(parts.is_ordinary, parts.mantissa(), x);
  }
};

struct frexp_exponent : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN std::int32_t operator()(T x) const {
    const binary_parts<T> parts(x);
    return parts.is_ordinary ? parts.exponent() : 0;
  }
};

/// What is after the point, with the sign of x.
struct fractional_part : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    constexpr T all_whole = 1 / std::numeric_limits<T>::epsilon();  // From here up.
    const T size = std::fabs(x);
    const T nearest = (size + all_whole) - all_whole;
    const T whole = nearest - blend(nearest > size, T{1}, T{0});
    return std::copysign(blend(size >= all_whole, T{0}, size - whole), x);
  }
};

/// `trunc`, but an integer gives a floating-point number.
struct integral_part : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return std::copysign(x - fractional_part{}(x), x);
  }
};

}  // namespace devarray::detail::ops
