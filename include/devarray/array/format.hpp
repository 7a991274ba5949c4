// The text of a floating-point number, as NumPy writes it, in any locale.
#pragma once

#include <devarray/core/dims.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>

namespace devarray::detail {

/// A floating type, whose values are carried here as doubles.
struct float_kind {
  int significant_bits;
  int min_exponent;
  double scientific_from;

  double spacing(double x) const {
    const int exponent = x == 0 ? min_exponent : std::ilogb(x);
    return std::ldexp(1.0, std::max(exponent, min_exponent) - significant_bits + 1);
  }
  double round(double x) const { return std::nearbyint(x / spacing(x)) * spacing(x); }
};

template <class T>
float_kind float_kind_of() {
  if constexpr (sizeof(T) == sizeof(double)) {
    return {53, -1022, 1e16};
  } else if constexpr (sizeof(T) == sizeof(float)) {
    return {24, -126, 1e6};
  } else {
    const bool is_float16 = std::isinf(static_cast<float>(T(1e10F)));
    return is_float16 ? float_kind{11, -14, 1e3} : float_kind{8, -126, 1e3};
  }
}

/// A magnitude as d.ddd × 10^exponent.
struct decimal {
  std::string digits;
  int exponent = 0;

  template <class F, class... Precision>
  static decimal of(F magnitude, Precision... precision) {
    char text[40];
    const char* const end = std::to_chars(text, text + sizeof text, magnitude,
                                          std::chars_format::scientific, precision...)
                                .ptr;
    decimal result;
    const char* c = text;
    for (; c != end && *c != 'e'; ++c) {
      if (*c != '.') result.digits += *c;
    }
    if (c != end) std::from_chars(c + (c[1] == '+' ? 2 : 1), end, result.exponent);
    return result;
  }

  int decimals() const { return static_cast<int>(digits.size()) - 1; }

  decimal trimmed() const {
    return {digits.substr(0, std::max<std::size_t>(digits.find_last_not_of('0') + 1, 1)), exponent};
  }

  double value() const {
    const std::string text = digits + 'e' + std::to_string(exponent - decimals());
    double result = 0;
    std::from_chars(text.data(), text.data() + text.size(), result);
    return result;
  }

  /// Always with a point, as in `12.` and `0.05`.
  std::string positional() const {
    if (exponent < 0)
      return "0." + std::string(static_cast<std::size_t>(-exponent - 1), '0') + digits;
    const auto whole = static_cast<std::size_t>(exponent) + 1;
    std::string text = digits;
    if (text.size() < whole) text.resize(whole, '0');
    return text.insert(whole, 1, '.');
  }

  std::string exponent_text(int width) const {
    std::string text = std::to_string(std::abs(exponent));
    while (static_cast<int>(text.size()) < width) text.insert(0, 1, '0');
    return (exponent < 0 ? "e-" : "e+") + text;
  }
};

/// The fewest digits that tell a magnitude from its neighbours in its own type.
inline decimal shortest_decimal(double magnitude, const float_kind& kind) {
  if (kind.significant_bits == 53) return decimal::of(magnitude);
  if (kind.significant_bits == 24) return decimal::of(static_cast<float>(magnitude));
  for (int decimals = 0;; ++decimals) {
    decimal candidate = decimal::of(magnitude, decimals);
    if (kind.round(candidate.value()) == magnitude) return candidate.trimmed();
    // A power of two reaches twice as far upwards, so the next decimal up may still be its own.
    if (candidate.digits.back()++ != '9' && kind.round(candidate.value()) == magnitude) {
      return candidate;
    }
  }
}

inline std::string sign_text(double x, bool plus) {
  if (std::signbit(x) && !std::isnan(x)) return "-";
  return plus ? "+" : "";
}

/// A number on its own: `1.5`, `1e+20`, and `2` or `2.0` as `point_zero` says.
inline std::string format_scalar(double x, const float_kind& kind, bool plus, bool point_zero) {
  const std::string sign = sign_text(x, plus);
  if (!std::isfinite(x)) return sign + (std::isnan(x) ? "nan" : "inf");
  const double magnitude = std::abs(x);
  const decimal number = shortest_decimal(magnitude, kind);
  const bool scientific = x != 0 && (magnitude < 1e-4 || magnitude >= kind.scientific_from);
  std::string text = (scientific ? decimal{number.digits, 0} : number).positional();
  if (text.back() == '.') {
    if (point_zero && !scientific) {
      text += '0';
    } else {
      text.pop_back();
    }
  }
  return sign + text + (scientific ? number.exponent_text(2) : "");
}

}  // namespace devarray::detail
