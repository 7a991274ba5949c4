// Comparing, subtracting and interpolating numbers of any types without losing digits or range.
// A `double` cannot hold every 64-bit integer, so converting first would make neighbours equal.
#pragma once

#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>
#include <concepts>
#include <limits>

namespace devarray::detail {

template <class T>
concept long_integer = std::integral<T> && sizeof(T) == 8;

/// Whether every value of `From` is a value of `To`. NumPy also calls int64 to `double` safe.
template <class To, class From>
inline constexpr bool holds_every =
    can_cast_safely<From, To> && (std::integral<To> || !long_integer<From>);

/// Double precision: complex if any of the types is, and otherwise real.
template <class... Ts>
using wide_t = std::conditional_t<(complex_number<Ts> || ...), complex<double>, double>;

/// A real number as the nearest `double` and what that leaves over. It holds any 64-bit integer.
struct exact_real {
  double nearest;
  double rest;
};

/// A type with more digits than a `double`.
template <class T>
concept beyond_double = long_integer<T> || std::same_as<T, exact_real>;

template <class T>
DEVARRAY_FN exact_real to_exact(T value) {
  if constexpr (std::same_as<T, exact_real>) {
    return value;
  } else if constexpr (long_integer<T>) {
    constexpr T low_bits = 0x7ff;  // Without these, 53 bits are left.
    const auto high = static_cast<double>(value & ~low_bits);
    const auto low = static_cast<double>(static_cast<int>(value & low_bits));
    return {high + low, (high - (high + low)) + low};
  } else {
    return {convert<double>(value), 0};
  }
}

template <class T>
DEVARRAY_FN wide_t<T> to_wide(T value) {
  if constexpr (std::same_as<T, exact_real>) {
    return value.nearest;
  } else {
    return convert<wide_t<T>>(value);
  }
}

/// Whether a `float` or `double` is neither infinite nor NaN, in a form that vectorises.
template <class Real>
DEVARRAY_FN bool is_finite(Real value) {
  return std::fabs(value) < std::numeric_limits<Real>::infinity();
}

template <class Real>
DEVARRAY_FN bool is_finite(complex<Real> value) {
  return is_finite(value.real()) && is_finite(value.imag());
}

/// `a < b` for any two real numbers.
template <class A, class B>
DEVARRAY_FN bool less_by_value(A a, B b) {
  if constexpr (std::integral<A> && std::integral<B>) {
    return integer_less(+a, +b);
  } else if constexpr (beyond_double<A> || beyond_double<B>) {
    const exact_real x = to_exact(a);
    const exact_real y = to_exact(b);
    return x.nearest < y.nearest || (x.nearest == y.nearest && x.rest < y.rest);
  } else {
    using common = compute_t<promote_t<A, B>>;
    return convert<common>(a) < convert<common>(b);
  }
}

/// `sorts_before` for any two numbers.
template <class A, class B>
DEVARRAY_FN bool precedes(A a, B b) {
  using common = compute_t<promote_t<A, B>>;
  if constexpr (holds_every<common, A> && holds_every<common, B>) {
    return sorts_before(convert<common>(a), convert<common>(b));
  } else if constexpr (complex_number<common>) {
    const auto x = convert<common>(a);
    const auto y = convert<common>(b);
    if (x.real() != y.real() || is_nan(x) || is_nan(y)) return sorts_before(x, y);
    const double rests = to_exact(a).rest - to_exact(b).rest;
    return rests != 0 ? rests < 0 : x.imag() < y.imag();
  } else {
    return less_by_value(a, b) || (is_nan(b) && !is_nan(a));
  }
}

/// Whether converting a number to `To` leaves it as it is. NaN stays NaN in a floating type.
template <class To, class From>
DEVARRAY_FN bool converts_exactly(From value) {
  const To converted = convert<To>(value);
  return !precedes(value, converted) && !precedes(converted, value);
}

/// `a − b` in double precision, rounded only after the subtraction.
template <class A, class B>
DEVARRAY_FN wide_t<A, B> difference(A a, B b) {
  using wide = wide_t<A, B>;
  const wide nearest = convert<wide>(to_wide(a)) - convert<wide>(to_wide(b));
  if constexpr (beyond_double<A> || beyond_double<B>) {
    return nearest + (to_exact(a).rest - to_exact(b).rest);
  } else {
    return nearest;
  }
}

struct difference_op {
  template <class A, class B>
  DEVARRAY_FN wide_t<A, B> operator()(A a, B b) const {
    return difference(a, b);
  }
};

/// `(a + b) / 2` in double precision, also where the sum would overflow.
template <class T>
DEVARRAY_FN wide_t<T> halfway(T a, T b) {
  if constexpr (complex_number<T>) {
    return {halfway(a.real(), b.real()), halfway(a.imag(), b.imag())};
  } else if constexpr (std::same_as<T, double>) {
    return blend(is_finite(a + b), (a + b) / 2, (a / 2) + (b / 2));
  } else if constexpr (long_integer<T>) {
    const exact_real x = to_exact(a);
    const exact_real y = to_exact(b);
    return ((x.nearest + y.nearest) + (x.rest + y.rest)) / 2;
  } else {
    return (to_wide(a) + to_wide(b)) / 2;
  }
}

/// A fraction of the way from `a` to `b`, as a `Real`. It is measured from the nearer end, so that
/// it is exact at both.
template <class Real, class T>
DEVARRAY_FN Real part_way(T a, T b, double fraction) {
  if constexpr (long_integer<T>) {
    const exact_real x = to_exact(a);
    const exact_real y = to_exact(b);
    return part_way<double>(x.nearest, y.nearest, fraction) +
           part_way<double>(x.rest, y.rest, fraction);
  } else {
    const auto from_a = static_cast<Real>(fraction);
    const auto from_b = static_cast<Real>(1 - fraction);
    const auto x = convert<Real>(a);
    const auto y = convert<Real>(b);
    const Real gap = y - x;
    if (!is_finite(gap)) return rounded_multiply(x, from_b) + rounded_multiply(y, from_a);
    return fraction < 0.5 ? x + rounded_multiply(gap, from_a) : y - rounded_multiply(gap, from_b);
  }
}

/// `value` × 2^`exponent`, which is exact unless the result is out of range.
template <class T>
DEVARRAY_FN T times_power_of_two(T value, int exponent) {
  if constexpr (complex_number<T>) {
    return {times_power_of_two(value.real(), exponent), times_power_of_two(value.imag(), exponent)};
  } else {
    return exponent == 0 ? value : std::ldexp(value, exponent);
  }
}

}  // namespace devarray::detail
