// NumPy's arithmetic on single values. Integers wrap, and nothing is undefined.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/complex_math.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/ops/rules.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace devarray::detail::ops {

/// An integer as an unsigned one that C++ will not promote to `int`, so that overflow wraps.
template <std::integral T>
DEVARRAY_FN constexpr auto wrapping(T value) {
  return static_cast<std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>>(value);
}

template <std::integral T>
DEVARRAY_FN constexpr bool is_negative(T value) {
  return integer_less(value, 0);
}

struct add : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if constexpr (std::integral<T>)
      return static_cast<T>(wrapping(a) + wrapping(b));
    else if constexpr (complex_number<T>)
      return a + b;
    else
      return rounded_add(a, b);
  }
};

struct subtract : ufunc<kind::complex, promotion::refuse_bool> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if constexpr (std::integral<T>)
      return static_cast<T>(wrapping(a) - wrapping(b));
    else if constexpr (complex_number<T>)
      return a - b;
    else
      return rounded_subtract(a, b);
  }
};

struct multiply : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if constexpr (std::same_as<T, bool>)
      return a && b;
    else if constexpr (std::integral<T>)
      return static_cast<T>(wrapping(a) * wrapping(b));
    else if constexpr (complex_number<T>)
      return a * b;
    else
      return rounded_multiply(a, b);
  }
};

struct divide : ufunc<kind::complex, promotion::to_double> {
  static constexpr int cost = 5;

  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if constexpr (complex_number<T>)
      return a / b;
    else
      return rounded_divide(a, b);
  }
};

struct positive : ufunc<kind::complex, promotion::refuse_bool> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return x;
  }
};

struct negative : ufunc<kind::complex, promotion::refuse_bool> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>)
      return subtract{}(T{0}, x);
    else
      return -x;
  }
};

struct abs : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN real_t<T> operator()(T x) const {
    if constexpr (std::is_unsigned_v<T>)
      return x;
    else if constexpr (std::integral<T>)
      return x < 0 ? negative{}(x) : x;
    else if constexpr (complex_number<T>)
      return complex_math::abs(x);
    else
      return std::fabs(x);
  }
};

struct sign : ufunc<kind::complex, promotion::refuse_bool> {
  template <std::integral T>
  DEVARRAY_FN T operator()(T x) const {
    return static_cast<T>(int{x > 0} - int{is_negative(x)});
  }
  template <std::floating_point T>
  DEVARRAY_FN T operator()(T x) const {
    return blend(is_nan(x), x, blend(x == 0, T{0}, std::copysign(T{1}, x)));
  }
  template <class T>
  DEVARRAY_FN complex<T> operator()(complex<T> z) const {
    if (z == 0) return 0;
    if (std::isinf(z.real()) && !std::isinf(z.imag())) return {(*this)(z.real()), 0};
    if (std::isinf(z.imag()) && !std::isinf(z.real())) return {0, (*this)(z.imag())};
    if (complex_math::exceeds(z, complex_math::constants<T>::huge)) z /= 2;
    return z / complex_math::abs(z);
  }
};

struct square : ufunc<kind::complex, promotion::bool_to_int8> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return multiply{}(x, x);
  }
};

struct reciprocal : ufunc<kind::complex, promotion::bool_to_int8> {
  static constexpr int cost = 5;

  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::integral<T>)
      return abs{}(x) == 1 ? x : T{0};
    else
      return divide{}(T{1}, x);
  }
  template <class T>
  DEVARRAY_FN complex<T> operator()(complex<T> z) const {
    if (std::fabs(z.imag()) <= std::fabs(z.real())) {
      const T ratio = z.imag() / z.real();
      return complex<T>(1, -ratio) / add{}(z.real(), multiply{}(z.imag(), ratio));
    }
    const T ratio = z.real() / z.imag();
    return complex<T>(ratio, -1) / add{}(multiply{}(z.real(), ratio), z.imag());
  }
};

struct fma : ufunc<kind::real, promotion::bool_to_int8> {
  static constexpr bool widens_16_bits = false;

  template <class T>
  DEVARRAY_FN T operator()(T a, T b, T c) const {
    if constexpr (std::integral<T>)
      return add{}(multiply{}(a, b), c);
    else if constexpr (is_16_bit_float<T>)
      return std::fma(convert<double>(a), convert<double>(b), convert<double>(c));
    else
      return std::fma(a, b, c);
  }
};

/// Whether C++ leaves division by this integer undefined for some dividend.
template <std::integral T>
DEVARRAY_FN constexpr bool is_unsafe_divisor(T b) {
  return b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1));
}

/// The remainder with the sign of the dividend.
struct fmod : ufunc<kind::real, promotion::bool_to_int8> {
  static constexpr int cost = 8;

  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if constexpr (std::integral<T>)
      return is_unsafe_divisor(b) ? T{0} : static_cast<T>(a % b);
    else
      return std::fmod(a, b);
  }
};

/// The remainder with the sign of the divisor.
struct remainder : ufunc<kind::real, promotion::bool_to_int8> {
  static constexpr int cost = 8;

  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    const T rest = fmod{}(a, b);
    if constexpr (std::integral<T>) {
      return rest != 0 && is_negative(rest) != is_negative(b) ? add{}(rest, b) : rest;
    } else {
      if (rest == 0) return std::copysign(T{0}, b);
      return (rest < 0) != (b < 0) ? rest + b : rest;
    }
  }
};

struct floor_divide : ufunc<kind::real, promotion::bool_to_int8> {
  static constexpr int cost = 8;

  template <std::integral T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if (is_unsafe_divisor(b)) return multiply{}(a, b);  // Right for both 0 and −1.
    const bool rounded_up = a % b != 0 && is_negative(a) != is_negative(b);
    return static_cast<T>((a / b) - static_cast<T>(rounded_up));
  }
  /// Not floor(a / b), whose quotient can round up to a whole number: 1 // 0.1 is 9.
  template <std::floating_point T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if (b == 0) return a / b;
    const T rest = std::fmod(a, b);
    const T quotient = ((a - rest) / b) - static_cast<T>(rest != 0 && (rest < 0) != (b < 0));
    if (quotient == 0) return std::copysign(T{0}, a / b);
    const T whole = std::floor(quotient);
    return quotient - whole > T{0.5} ? whole + 1 : whole;
  }
};

struct pow : ufunc<kind::complex, promotion::bool_to_int8> {
  static constexpr int cost = 8;

  template <std::integral T>
  DEVARRAY_FN T operator()(T base, T exponent) const {
    if (is_negative(exponent)) base = reciprocal{}(base);
    T result = 1;
    for (auto bits = static_cast<std::make_unsigned_t<T>>(abs{}(exponent)); bits != 0; bits /= 2) {
      if (bits % 2 != 0) result = multiply{}(result, base);
      base = square{}(base);
    }
    return result;
  }
  template <std::floating_point T>
  DEVARRAY_FN T operator()(T base, T exponent) const {
    return std::pow(base, exponent);
  }
  template <class T>
  DEVARRAY_FN complex<T> operator()(complex<T> base, complex<T> exponent) const {
    return complex_math::pow(base, exponent);
  }
};

struct sqrt : ufunc<kind::complex, promotion::to_inexact> {
  static constexpr int cost = 4;

  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (complex_number<T>)
      return complex_math::sqrt(x);
    else
      return rounded_root(x);
  }
};

/// `pow` where the exponent is one number for the whole array, and so picks a cheaper operation.
struct pow_by_scalar : ufunc<kind::complex, promotion::bool_to_int8> {
  static constexpr int cost = 8;

  template <class T>
  DEVARRAY_FN T operator()(T base, T exponent) const {
    if (exponent == 2) return square{}(base);
    if constexpr (!std::integral<T>) {
      if (exponent == 1) return base;
      if (exponent == T{0.5F}) return sqrt{}(base);
      if (exponent == -1) return reciprocal{}(base);
    }
    return pow{}(base, exponent);
  }
};

struct conj : ufunc<kind::complex, promotion::bool_to_int8> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (complex_number<T>)
      return {x.real(), -x.imag()};
    else
      return x;
  }
};

struct real : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN real_t<T> operator()(T x) const {
    return convert<real_t<T>>(x);
  }
};

struct imag : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN real_t<T> operator()([[maybe_unused]] T x) const {
    if constexpr (complex_number<T>)
      return x.imag();
    else
      return T{};
  }
};

}  // namespace devarray::detail::ops
