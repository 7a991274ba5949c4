// The two 16-bit floating-point types.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/rounding.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <ostream>
#include <type_traits>

namespace devarray::detail {

/// A `float` that rounds to 16 bits as `value` itself would: an inexact one gets an odd last bit.
template <class Number>
DEVARRAY_FN float round_to_odd(Number value) {
  if constexpr (std::same_as<Number, float> || sizeof(Number) < 4) {
    return static_cast<float>(value);
  } else if constexpr (std::integral<Number> && sizeof(Number) == 4) {
    return round_to_odd(static_cast<double>(value));
  } else if constexpr (std::integral<Number>) {
    constexpr Number low = 0x7ff;  // The bits that a double may lack.
    const Number sticky = (value | ((value & low) + low)) & ~low;
    const auto near = static_cast<double>(value);
    return round_to_odd(near > -0x1p53 && near < 0x1p53 ? near : static_cast<double>(sticky));
  } else {
    const auto nearest = static_cast<float>(value);
    const bool above = nearest > value;
    const bool below = nearest < value;
    const bool too_far = value < 0 ? below : above;
    return from_bits<float>((to_bits(nearest) - (too_far ? 1U : 0U)) | (above || below ? 1U : 0U));
  }
}

}  // namespace devarray::detail

namespace devarray {

/// A 16-bit float with `Digits` significant bits: write `float16` or `bfloat16`. It converts from
/// any real number, correctly rounded, and to `float`, in which it computes.
template <int Digits>
class basic_float16 {
  static_assert(Digits == 11 || Digits == 8, "use da::float16 or da::bfloat16");
  static constexpr bool is_half = Digits == 11;

 public:
  /// Uninitialised, like a `float`; `{}` gives zero.
  basic_float16() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  DEVARRAY_FN basic_float16(Number value)
      : bits_(is_half ? detail::float_to_half(detail::round_to_odd(value))
                      : detail::float_to_bfloat(detail::round_to_odd(value))) {}
  template <int Other>
  DEVARRAY_FN explicit basic_float16(basic_float16<Other> value)
      : basic_float16(static_cast<float>(value)) {}

  DEVARRAY_FN operator float() const {
    return is_half ? detail::half_to_float(bits_) : detail::bfloat_to_float(bits_);
  }

  /// The stored bits.
  DEVARRAY_FN constexpr std::uint16_t bits() const { return bits_; }
  /// The number with these bits.
  DEVARRAY_FN static constexpr basic_float16 from_bits(std::uint16_t bits) {
    basic_float16 result{};
    result.bits_ = bits;
    return result;
  }

  DEVARRAY_FN constexpr basic_float16 operator+() const { return *this; }
  DEVARRAY_FN constexpr basic_float16 operator-() const {
    return from_bits(static_cast<std::uint16_t>(bits_ ^ 0x8000U));
  }

  // Templates, so that only a pair of this very type matches; other pairs go through float.
  template <std::same_as<basic_float16> Self>
  DEVARRAY_FN friend Self operator+(Self a, Self b) {
    return static_cast<float>(a) + static_cast<float>(b);
  }
  template <std::same_as<basic_float16> Self>
  DEVARRAY_FN friend Self operator-(Self a, Self b) {
    return static_cast<float>(a) - static_cast<float>(b);
  }
  template <std::same_as<basic_float16> Self>
  DEVARRAY_FN friend Self operator*(Self a, Self b) {
    return static_cast<float>(a) * static_cast<float>(b);
  }
  template <std::same_as<basic_float16> Self>
  DEVARRAY_FN friend Self operator/(Self a, Self b) {
    return static_cast<float>(a) / static_cast<float>(b);
  }

  DEVARRAY_FN basic_float16& operator+=(basic_float16 other) { return *this = *this + other; }
  DEVARRAY_FN basic_float16& operator-=(basic_float16 other) { return *this = *this - other; }
  DEVARRAY_FN basic_float16& operator*=(basic_float16 other) { return *this = *this * other; }
  DEVARRAY_FN basic_float16& operator/=(basic_float16 other) { return *this = *this / other; }

 private:
  std::uint16_t bits_;
};

/// IEEE half precision: NumPy's `float16`.
using float16 = basic_float16<11>;

/// The range of `float` with 8 significant bits.
using bfloat16 = basic_float16<8>;

}  // namespace devarray

template <int Digits>
class std::numeric_limits<devarray::basic_float16<Digits>> {
  using type = devarray::basic_float16<Digits>;
  static constexpr int exponent_unit = 1 << (Digits - 1);
  static constexpr int infinity_bits = 0x8000 - exponent_unit;

  static constexpr type with_bits(int bits) {
    return type::from_bits(static_cast<std::uint16_t>(bits));
  }
  static constexpr type power_of_two(int power) {
    return with_bits((max_exponent - 1 + power) * exponent_unit);
  }

 public:
  static constexpr bool is_specialized = true;
  static constexpr bool is_signed = true;
  static constexpr bool is_integer = false;
  static constexpr bool is_exact = false;
  static constexpr bool is_iec559 = Digits == 11;
  static constexpr bool is_bounded = true;
  static constexpr bool is_modulo = false;
  static constexpr bool has_infinity = true;
  static constexpr bool has_quiet_NaN = true;
  static constexpr bool has_signaling_NaN = true;
  static constexpr bool traps = false;
  static constexpr bool tinyness_before = false;
  static constexpr float_round_style round_style = round_to_nearest;
  static constexpr int radix = 2;
  static constexpr int digits = Digits;
  static constexpr int digits10 = Digits == 11 ? 3 : 2;
  static constexpr int max_digits10 = Digits == 11 ? 5 : 4;
  static constexpr int max_exponent = 1 << (15 - Digits);
  static constexpr int min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = Digits == 11 ? 4 : 38;
  static constexpr int min_exponent10 = Digits == 11 ? -4 : -37;

  static constexpr type min() { return with_bits(exponent_unit); }
  static constexpr type max() { return with_bits(infinity_bits - 1); }
  static constexpr type lowest() { return -max(); }
  static constexpr type epsilon() { return power_of_two(1 - Digits); }
  static constexpr type round_error() { return power_of_two(-1); }
  static constexpr type infinity() { return with_bits(infinity_bits); }
  static constexpr type quiet_NaN() { return with_bits(infinity_bits + (exponent_unit / 2)); }
  static constexpr type signaling_NaN() { return with_bits(infinity_bits + 1); }
  static constexpr type denorm_min() { return with_bits(1); }
};
