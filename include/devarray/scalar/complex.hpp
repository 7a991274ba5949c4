// A complex number that works in device code, and its arithmetic.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>
#include <complex>
#include <concepts>
#include <ostream>
#include <type_traits>

namespace devarray {

template <class T>
class complex;

template <int Digits>
class basic_float16;

}  // namespace devarray

namespace devarray::detail {

template <class T>
inline constexpr bool is_16_bit_float = false;
template <int Digits>
inline constexpr bool is_16_bit_float<basic_float16<Digits>> = true;

template <class T>
inline constexpr bool is_std_complex = false;
template <class T>
inline constexpr bool is_std_complex<std::complex<T>> = true;

template <class T>
concept real_scalar = std::is_arithmetic_v<T> || is_16_bit_float<T>;

}  // namespace devarray::detail

namespace devarray {

/// A complex `float` or `double`, laid out like CUDA's. It converts to and from `std::complex`.
/// A real number or a `std::complex` takes its precision: `z * 2` and `z * 2i` have z's type.
template <class T>
class alignas(2 * sizeof(T)) complex {
  static_assert(std::same_as<T, float> || std::same_as<T, double>,
                "use da::complex<float> or da::complex<double>");

 public:
  using value_type = T;

  /// Uninitialised, like a `float`, so that it can be `__shared__`; `{}` gives zero.
  complex() = default;
  template <detail::real_scalar Real = T, detail::real_scalar Imag = T>
  DEVARRAY_FN constexpr complex(Real real, Imag imag = Imag{})
      : real_(static_cast<T>(real)), imag_(static_cast<T>(imag)) {}
  template <class U>
  DEVARRAY_FN constexpr explicit(sizeof(U) > sizeof(T)) complex(complex<U> z)
      : complex(z.real(), z.imag()) {}
  template <class U>
  DEVARRAY_FN constexpr complex(const std::complex<U>& z) : complex(z.real(), z.imag()) {}

  template <class U>
  constexpr explicit(sizeof(U) < sizeof(T)) operator std::complex<U>() const {
    return {static_cast<U>(real_), static_cast<U>(imag_)};
  }

  DEVARRAY_FN constexpr T real() const { return real_; }
  DEVARRAY_FN constexpr T imag() const { return imag_; }
  DEVARRAY_FN constexpr void real(T value) { real_ = value; }
  DEVARRAY_FN constexpr void imag(T value) { imag_ = value; }

  DEVARRAY_FN constexpr complex operator+() const { return *this; }
  DEVARRAY_FN constexpr complex operator-() const { return {-real_, -imag_}; }

  DEVARRAY_FN friend constexpr bool operator==(complex a, complex b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }

  DEVARRAY_FN friend complex operator+(complex a, complex b) {
    return {plus(a.real_, b.real_), plus(a.imag_, b.imag_)};
  }
  DEVARRAY_FN friend complex operator-(complex a, complex b) {
    return {minus(a.real_, b.real_), minus(a.imag_, b.imag_)};
  }
  DEVARRAY_FN friend complex operator*(complex a, complex b) {
    return {minus(times(a.real_, b.real_), times(a.imag_, b.imag_)),
            plus(times(a.real_, b.imag_), times(a.imag_, b.real_))};
  }
  /// Smith's method, as in NumPy: nothing is squared, so nothing overflows midway.
  DEVARRAY_FN friend complex operator/(complex a, complex b) {
    // It has no branch, so that it vectorises, and a warp does not diverge.
    const bool is_wide = std::fabs(b.real_) >= std::fabs(b.imag_);
    const T larger = is_wide ? b.real_ : b.imag_;
    const T smaller = is_wide ? b.imag_ : b.real_;
    const T x = is_wide ? a.real_ : a.imag_;
    const T y = is_wide ? a.imag_ : a.real_;
    const T ratio = over(smaller, larger);
    const T scale = over(1, plus(larger, times(smaller, ratio)));
    const T part = times(x, ratio);
    const T real = times(plus(x, times(y, ratio)), scale);
    const T imag = times(minus(is_wide ? y : part, is_wide ? part : y), scale);
    const bool is_zero = is_wide & (larger == 0);
    return {detail::blend(is_zero, times(a.real_, T{INFINITY}), real),
            detail::blend(is_zero, times(a.imag_, T{INFINITY}), imag)};
  }

  template <detail::real_scalar Real>
  DEVARRAY_FN friend complex operator*(complex z, Real factor) {
    return {times(z.real_, static_cast<T>(factor)), times(z.imag_, static_cast<T>(factor))};
  }
  template <detail::real_scalar Real>
  DEVARRAY_FN friend complex operator*(Real factor, complex z) {
    return z * factor;
  }
  template <detail::real_scalar Real>
  DEVARRAY_FN friend complex operator/(complex z, Real divisor) {
    return {over(z.real_, static_cast<T>(divisor)), over(z.imag_, static_cast<T>(divisor))};
  }

  template <class Number>
  DEVARRAY_FN complex& operator+=(const Number& other) {
    return *this = complex(*this + other);
  }
  template <class Number>
  DEVARRAY_FN complex& operator-=(const Number& other) {
    return *this = complex(*this - other);
  }
  template <class Number>
  DEVARRAY_FN complex& operator*=(const Number& other) {
    return *this = complex(*this * other);
  }
  template <class Number>
  DEVARRAY_FN complex& operator/=(const Number& other) {
    return *this = complex(*this / other);
  }

  /// As `std::complex` prints: `(1,2)`.
  friend std::ostream& operator<<(std::ostream& out, complex z) {
    return out << std::complex<T>(z.real_, z.imag_);
  }

 private:
  DEVARRAY_FN static T plus(T a, T b) { return detail::rounded_add(a, b); }
  DEVARRAY_FN static T minus(T a, T b) { return detail::rounded_subtract(a, b); }
  DEVARRAY_FN static T times(T a, T b) { return detail::rounded_multiply(a, b); }
  DEVARRAY_FN static T over(T a, T b) { return detail::rounded_divide(a, b); }

  T real_;
  T imag_;
};

template <std::floating_point T>
complex(T, T) -> complex<T>;
template <class T>
complex(std::complex<T>) -> complex<T>;

}  // namespace devarray
