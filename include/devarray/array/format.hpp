// The text of an array, laid out as NumPy's print() does it, in any locale.
#pragma once

#include <devarray/core/dims.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace devarray::detail {

/// An array with more elements than the threshold shows only the edges of its long axes.
inline constexpr int64_t print_threshold = 1000, print_edge_items = 3;
inline constexpr int print_precision = 8, print_line_width = 75;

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

inline bool needs_scientific(const std::vector<double>& values, const float_kind& kind) {
  double smallest = INFINITY;
  double largest = 0;
  for (const double x : values) {
    if (x == 0 || !std::isfinite(x)) continue;
    smallest = std::min(smallest, std::abs(x));
    largest = std::max(largest, std::abs(x));
  }
  return largest >= std::min(kind.scientific_from, 1e8) || smallest < kind.round(1e-4) ||
         kind.round(std::min(largest / smallest, 2000.0)) > 1000;
}

/// The digits that an array shows of a finite value, before any padding.
inline decimal shown_digits(double x, const float_kind& kind, bool scientific) {
  const decimal shortest = shortest_decimal(std::abs(x), kind);
  const int allowed = print_precision + (scientific ? 0 : shortest.exponent);
  return shortest.decimals() <= allowed ? shortest : decimal::of(std::abs(x), allowed).trimmed();
}

inline void align_right(std::vector<std::string>& words) {
  std::size_t width = 0;
  for (const std::string& word : words) width = std::max(width, word.size());
  for (std::string& word : words) word.insert(0, width - word.size(), ' ');
}

/// Words of one width, with their points in one column.
inline std::vector<std::string> float_words(const std::vector<double>& values,
                                            const float_kind& kind, bool plus) {
  const bool scientific = needs_scientific(values, kind);
  const auto decimals_of = [scientific](const decimal& number) {
    return scientific ? number.decimals() : std::max(number.decimals() - number.exponent, 0);
  };
  int decimals = 0;
  int exponent_width = 2;
  for (const double x : values) {
    if (!std::isfinite(x)) continue;
    const decimal number = shown_digits(x, kind, scientific);
    decimals = std::max(decimals, decimals_of(number));
    if (std::abs(number.exponent) >= 100) exponent_width = 3;
  }
  std::vector<std::string> words;
  for (const double x : values) {
    std::string word = sign_text(x, plus);
    if (std::isfinite(x)) {
      decimal number = shown_digits(x, kind, scientific);
      if (scientific) {
        if (number.decimals() < decimals) number = decimal::of(std::abs(x), decimals);
        word += decimal{number.digits, 0}.positional() + number.exponent_text(exponent_width);
      } else {
        word += number.positional();
        word.append(static_cast<std::size_t>(decimals - decimals_of(number)), ' ');
      }
    } else {
      word += std::isnan(x) ? "nan" : "inf";
    }
    words.push_back(word);
  }
  align_right(words);
  return words;
}

inline std::vector<std::string> complex_words(const std::vector<double>& real,
                                              const std::vector<double>& imag,
                                              const float_kind& kind) {
  std::vector<std::string> words = float_words(real, kind, false);
  std::vector<std::string> tails = float_words(imag, kind, true);
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] += tails[i].insert(tails[i].find_last_not_of(' ') + 1, 1, 'j');
  }
  return words;
}

inline std::string format_complex_scalar(double real, double imag, const float_kind& kind) {
  if (real == 0 && !std::signbit(real)) return format_scalar(imag, kind, false, false) + 'j';
  return '(' + format_scalar(real, kind, false, false) + format_scalar(imag, kind, true, false) +
         "j)";
}

/// Appends a word to a row, on a new line if it would pass `width`.
inline void append_wrapped(std::string& text, const std::string& word, std::size_t indent,
                           std::size_t width) {
  const std::size_t column = text.size() - (text.rfind('\n') + 1);
  if (column > indent && column + word.size() > width) {
    text.erase(text.find_last_not_of(' ') + 1);
    text.append(1, '\n').append(indent, ' ');
  }
  text += word;
}

/// Appends the bracketed block for `axis`, and moves `word` past the words that it took.
inline void append_block(std::string& text, const std::string*& word, const dims& shape, int axis,
                         bool summarised) {
  const bool cut = summarised && shape[axis] > 2 * print_edge_items;
  const int64_t entries = cut ? (2 * print_edge_items) + 1 : shape[axis];
  const auto inner_axes = static_cast<std::size_t>(shape.rank() - axis - 1);
  const auto indent = static_cast<std::size_t>(axis) + 1;
  text += '[';
  for (int64_t i = 0; i < entries; ++i) {
    const bool gap = cut && i == print_edge_items;
    if (i > 0) text.append(inner_axes, '\n').append(inner_axes == 0 ? 1 : indent, ' ');
    if (inner_axes == 0) {
      append_wrapped(text, gap ? "..." : *word++, indent, print_line_width - indent);
    } else if (gap) {
      text += "...";
    } else {
      append_block(text, word, shape, axis + 1, summarised);
    }
  }
  text += ']';
}

inline std::string lay_out(std::vector<std::string> words, const dims& shape, bool summarised) {
  if (words.empty()) return "[]";
  if (shape.empty()) return words[0];
  align_right(words);
  std::string text;
  const std::string* word = words.data();
  append_block(text, word, shape, 0, summarised);
  return text;
}

inline std::size_t shown_count(const dims& shape, bool summarised) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    count *= summarised ? std::min(extent, 2 * print_edge_items) : extent;
  }
  return static_cast<std::size_t>(count);
}

/// NumPy's `str` of an array of the full `shape`. When `summarised`, `values` holds, in C order,
/// only the first and last `print_edge_items` entries of each axis longer than twice that.
template <class T>
std::string format_array(const T* values, const dims& shape, bool summarised) {
  const T* const end = values + shown_count(shape, summarised);
  std::vector<std::string> words;
  std::vector<double> real;
  if constexpr (std::is_same_v<T, bool>) {
    if (shape.empty()) return *values ? "True" : "False";
    for (const T* x = values; x != end; ++x) words.emplace_back(*x ? " True" : "False");
  } else if constexpr (std::is_integral_v<T>) {
    for (const T* x = values; x != end; ++x) words.push_back(std::to_string(*x));
  } else if constexpr (requires { typename T::value_type; }) {
    const float_kind kind = float_kind_of<typename T::value_type>();
    if (shape.empty()) return format_complex_scalar(values->real(), values->imag(), kind);
    std::vector<double> imag;
    for (const T* z = values; z != end; ++z) {
      real.push_back(z->real());
      imag.push_back(z->imag());
    }
    words = complex_words(real, imag, kind);
  } else {
    using wide = std::conditional_t<std::is_same_v<T, double>, double, float>;
    for (const T* x = values; x != end; ++x) real.push_back(static_cast<wide>(*x));
    if (shape.empty()) return format_scalar(real[0], float_kind_of<T>(), false, true);
    words = float_words(real, float_kind_of<T>(), false);
  }
  return lay_out(std::move(words), shape, summarised);
}

}  // namespace devarray::detail
