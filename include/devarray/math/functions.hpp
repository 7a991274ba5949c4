// The elementwise functions that need nothing but their operands.
// Given an array, each is lazy. Given scalars alone, each returns a number, in device code too.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/math/plain_names.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/comparison.hpp>
#include <devarray/scalar/ops/floating.hpp>
#include <devarray/scalar/ops/integer.hpp>
#include <devarray/scalar/ops/transcendental.hpp>

#include <utility>

namespace devarray::inline DEVARRAY_ABI {

#define DEVARRAY_UNARY(name, op)                                       \
  template <detail::scalar X>                                          \
  DEVARRAY_FN auto name(X x) {                                         \
    return detail::scalar_result(detail::ops::op{}, x);                \
  }                                                                    \
  template <detail::lazy_operands X>                                   \
  auto name(X&& x) {                                                   \
    return detail::elementwise(detail::ops::op{}, std::forward<X>(x)); \
  }

#define DEVARRAY_BINARY(name, op)                                                          \
  template <detail::scalar A, detail::scalar B>                                            \
  DEVARRAY_FN auto name(A a, B b) {                                                        \
    return detail::scalar_result(detail::ops::op{}, a, b);                                 \
  }                                                                                        \
  template <class A, class B = detail::braced_for<A>>                                      \
    requires detail::lazy_operands<A, B>                                                   \
  auto name(A&& a, B&& b) {                                                                \
    return detail::elementwise(detail::ops::op{}, std::forward<A>(a), std::forward<B>(b)); \
  }

// Arithmetic

/// a + b. Integers wrap.
DEVARRAY_BINARY(add, add)
/// a − b.
DEVARRAY_BINARY(subtract, subtract)
/// a × b.
DEVARRAY_BINARY(multiply, multiply)
/// a / b. Integers give `double`.
DEVARRAY_BINARY(divide, divide)
/// Another name for `divide`.
DEVARRAY_BINARY(true_divide, divide)
/// a / b, rounded down. An integer divided by zero gives 0.
DEVARRAY_BINARY(floor_divide, floor_divide)
/// What `floor_divide` leaves, with the sign of b.
DEVARRAY_BINARY(remainder, remainder)
/// Another name for `remainder`.
DEVARRAY_BINARY(mod, remainder)
/// The remainder with the sign of a, as in C.
DEVARRAY_BINARY(fmod, fmod)
/// a to the power b. For integers a negative scalar b throws.
DEVARRAY_BINARY(pow, pow)
/// Another name for `pow`.
DEVARRAY_BINARY(power, pow)
/// x itself.
DEVARRAY_UNARY(positive, positive)
/// −x.
DEVARRAY_UNARY(negative, negative)
/// The absolute value; of a complex number, its modulus.
DEVARRAY_UNARY(abs, abs)
/// Another name for `abs`.
DEVARRAY_UNARY(absolute, abs)
/// The absolute value, as a floating-point number.
DEVARRAY_UNARY(fabs, fabs)
/// −1, 0 or 1; for a complex number, x / |x|.
DEVARRAY_UNARY(sign, sign)
/// x × x.
DEVARRAY_UNARY(square, square)
/// 1 / x, in x's own type.
DEVARRAY_UNARY(reciprocal, reciprocal)
/// The square root.
DEVARRAY_UNARY(sqrt, sqrt)
/// The cube root.
DEVARRAY_UNARY(cbrt, cbrt)
/// The root of a² + b², with no overflow midway.
DEVARRAY_BINARY(hypot, hypot)
/// The greatest common divisor.
DEVARRAY_BINARY(gcd, gcd)
/// The least common multiple.
DEVARRAY_BINARY(lcm, lcm)

// Complex numbers

/// The real part.
DEVARRAY_UNARY(real, real)
/// The imaginary part.
DEVARRAY_UNARY(imag, imag)
/// The complex conjugate.
DEVARRAY_UNARY(conj, conj)
/// Another name for `conj`.
DEVARRAY_UNARY(conjugate, conj)
/// The argument, in radians from −π to π.
DEVARRAY_UNARY(angle, angle)

// Comparisons

/// a == b.
DEVARRAY_BINARY(equal, equal)
/// a != b.
DEVARRAY_BINARY(not_equal, not_equal)
/// a < b. Complex numbers go by real part, then imaginary part.
DEVARRAY_BINARY(less, less)
/// a <= b.
DEVARRAY_BINARY(less_equal, less_equal)
/// a > b.
DEVARRAY_BINARY(greater, greater)
/// a >= b.
DEVARRAY_BINARY(greater_equal, greater_equal)
/// The greater; NaN if either is.
DEVARRAY_BINARY(maximum, maximum)
/// The lesser; NaN if either is.
DEVARRAY_BINARY(minimum, minimum)
/// The greater, ignoring NaN.
DEVARRAY_BINARY(fmax, fmax)
/// The lesser, ignoring NaN.
DEVARRAY_BINARY(fmin, fmin)
/// Whether x is NaN.
DEVARRAY_UNARY(isnan, isnan)
/// Whether x is infinite.
DEVARRAY_UNARY(isinf, isinf)
/// Whether x is neither infinite nor NaN.
DEVARRAY_UNARY(isfinite, isfinite)
/// Whether x is +∞.
DEVARRAY_UNARY(isposinf, isposinf)
/// Whether x is −∞.
DEVARRAY_UNARY(isneginf, isneginf)
/// Whether the sign bit is set, as it is in −0.
DEVARRAY_UNARY(signbit, signbit)

// Truth values and bits

/// Whether both are nonzero.
DEVARRAY_BINARY(logical_and, logical_and)
/// Whether either is nonzero.
DEVARRAY_BINARY(logical_or, logical_or)
/// Whether exactly one is nonzero.
DEVARRAY_BINARY(logical_xor, logical_xor)
/// Whether x is zero.
DEVARRAY_UNARY(logical_not, logical_not)
/// The bits set in both.
DEVARRAY_BINARY(bitwise_and, bitwise_and)
/// The bits set in either.
DEVARRAY_BINARY(bitwise_or, bitwise_or)
/// The bits set in exactly one.
DEVARRAY_BINARY(bitwise_xor, bitwise_xor)
/// Every bit flipped; for `bool`, not x.
DEVARRAY_UNARY(invert, invert)
/// Another name for `invert`.
DEVARRAY_UNARY(bitwise_invert, invert)
/// Another name for `invert`.
DEVARRAY_UNARY(bitwise_not, invert)
/// a shifted left by b bits. A negative or too large b shifts all out.
DEVARRAY_BINARY(left_shift, left_shift)
/// Another name for `left_shift`.
DEVARRAY_BINARY(bitwise_left_shift, left_shift)
/// a shifted right by b bits, keeping its sign.
DEVARRAY_BINARY(right_shift, right_shift)
/// Another name for `right_shift`.
DEVARRAY_BINARY(bitwise_right_shift, right_shift)

// Rounding and floating point

/// Rounded down.
DEVARRAY_UNARY(floor, floor)
/// Rounded up.
DEVARRAY_UNARY(ceil, ceil)
/// Rounded towards zero.
DEVARRAY_UNARY(trunc, trunc)
/// Another name for `trunc`.
DEVARRAY_UNARY(fix, trunc)
/// Rounded to the nearest whole number, halves to even.
DEVARRAY_UNARY(round, round)
/// Another name for `round`.
DEVARRAY_UNARY(around, round)
/// As `round`, but always a floating-point number.
DEVARRAY_UNARY(rint, rint)
/// a with the sign of b.
DEVARRAY_BINARY(copysign, copysign)
/// The next number after a in the direction of b.
DEVARRAY_BINARY(nextafter, nextafter)
/// 0 where a < 0, b where a is 0, and 1 where a > 0.
DEVARRAY_BINARY(heaviside, heaviside)

// Exponentials and logarithms

/// e to the power x.
DEVARRAY_UNARY(exp, exp)
/// 2 to the power x.
DEVARRAY_UNARY(exp2, exp2)
/// exp(x) − 1, accurate near 0.
DEVARRAY_UNARY(expm1, expm1)
/// The natural logarithm.
DEVARRAY_UNARY(log, log)
/// The logarithm to base 2.
DEVARRAY_UNARY(log2, log2)
/// The logarithm to base 10.
DEVARRAY_UNARY(log10, log10)
/// log(1 + x), accurate near 0.
DEVARRAY_UNARY(log1p, log1p)
/// log(exp(a) + exp(b)), with no overflow midway.
DEVARRAY_BINARY(logaddexp, logaddexp)
/// log2(2^a + 2^b), with no overflow midway.
DEVARRAY_BINARY(logaddexp2, logaddexp2)

// Trigonometry

/// The sine.
DEVARRAY_UNARY(sin, sin)
/// The cosine.
DEVARRAY_UNARY(cos, cos)
/// The tangent.
DEVARRAY_UNARY(tan, tan)
/// The inverse sine.
DEVARRAY_UNARY(asin, asin)
/// Another name for `asin`.
DEVARRAY_UNARY(arcsin, asin)
/// The inverse cosine.
DEVARRAY_UNARY(acos, acos)
/// Another name for `acos`.
DEVARRAY_UNARY(arccos, acos)
/// The inverse tangent.
DEVARRAY_UNARY(atan, atan)
/// Another name for `atan`.
DEVARRAY_UNARY(arctan, atan)
/// The angle of the point with ordinate a and abscissa b.
DEVARRAY_BINARY(atan2, atan2)
/// Another name for `atan2`.
DEVARRAY_BINARY(arctan2, atan2)
/// The hyperbolic sine.
DEVARRAY_UNARY(sinh, sinh)
/// The hyperbolic cosine.
DEVARRAY_UNARY(cosh, cosh)
/// The hyperbolic tangent.
DEVARRAY_UNARY(tanh, tanh)
/// The inverse hyperbolic sine.
DEVARRAY_UNARY(asinh, asinh)
/// Another name for `asinh`.
DEVARRAY_UNARY(arcsinh, asinh)
/// The inverse hyperbolic cosine.
DEVARRAY_UNARY(acosh, acosh)
/// Another name for `acosh`.
DEVARRAY_UNARY(arccosh, acosh)
/// The inverse hyperbolic tangent.
DEVARRAY_UNARY(atanh, atanh)
/// Another name for `atanh`.
DEVARRAY_UNARY(arctanh, atanh)
/// Degrees as radians.
DEVARRAY_UNARY(deg2rad, deg2rad)
/// Another name for `deg2rad`.
DEVARRAY_UNARY(radians, deg2rad)
/// Radians as degrees.
DEVARRAY_UNARY(rad2deg, rad2deg)
/// Another name for `rad2deg`.
DEVARRAY_UNARY(degrees, rad2deg)

// Special functions

/// sin(πx) / (πx), and 1 at 0.
DEVARRAY_UNARY(sinc, sinc)
/// The error function.
DEVARRAY_UNARY(erf, erf)
/// 1 − erf(x), accurate for large x.
DEVARRAY_UNARY(erfc, erfc)

#undef DEVARRAY_UNARY
#undef DEVARRAY_BINARY

}  // namespace devarray::inline DEVARRAY_ABI
