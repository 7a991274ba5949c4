// The bodies of array_text.hpp.
#pragma once

#include <devarray/array/array_text.hpp>
#include <devarray/array/format.hpp>
#include <devarray/array/print_options.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace devarray::detail {

inline constexpr int print_line_width = 75;

inline float_kind float_kind_of(dtype type) {
  if (type.size == 8) return {53, -1022, 1e16};
  if (type.size == 4) return {24, -126, 1e6};
  return type.is_bfloat ? float_kind{8, -126, 1e3} : float_kind{11, -14, 1e3};
}

inline bool needs_scientific(const std::vector<double>& values, const float_kind& kind) {
  double smallest = INFINITY;
  double largest = 0;
  for (const double x : values) {
    if (x == 0 || !std::isfinite(x)) continue;
    smallest = std::min(smallest, std::abs(x));
    largest = std::max(largest, std::abs(x));
  }
  if (largest >= std::min(kind.scientific_from, 1e8)) return true;
  if (print_suppresses) return false;
  return smallest < kind.round(1e-4) || kind.round(std::min(largest / smallest, 2000.0)) > 1000;
}

/// The digits that an array shows of a finite value, before any padding.
inline decimal shown_digits(double x, const float_kind& kind, bool scientific, int precision) {
  decimal shortest = shortest_decimal(std::abs(x), kind);
  const int64_t allowed = int64_t{precision} + (scientific ? 0 : shortest.exponent);
  if (shortest.decimals() <= allowed) return shortest;
  if (allowed >= 0) return decimal::of(std::abs(x), static_cast<int>(allowed)).trimmed();
  // No digit is left, so it is 0 or one unit of the last place. Exactly half a unit gives 0.
  const decimal exact = decimal::of(std::abs(x), 30).trimmed();
  const bool rounds_up = exact.exponent == -precision - 1 && exact.digits > "5";
  return rounds_up || exact.exponent == -precision ? decimal{"1", -precision} : decimal{"0", 0};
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
  const int precision = print_precision;
  const auto decimals_of = [scientific](const decimal& number) {
    return scientific ? number.decimals() : std::max(number.decimals() - number.exponent, 0);
  };
  int decimals = 0;
  int exponent_width = 2;
  for (const double x : values) {
    if (!std::isfinite(x)) continue;
    const decimal number = shown_digits(x, kind, scientific, precision);
    decimals = std::max(decimals, decimals_of(number));
    if (std::abs(number.exponent) >= 100) exponent_width = 3;
  }
  std::vector<std::string> words;
  for (const double x : values) {
    std::string word = sign_text(x, plus);
    if (std::isfinite(x)) {
      decimal number = shown_digits(x, kind, scientific, precision);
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

/// Element `index` of an array of unsigned words of `size` bytes.
inline std::uint64_t word_at(const void* values, std::size_t index, int size) {
  const auto read = [&]<class Word>(Word word) -> std::uint64_t {
    std::memcpy(&word, static_cast<const std::byte*>(values) + (index * sizeof word), sizeof word);
    return word;
  };
  if (size == 1) return read(std::uint8_t{});
  if (size == 2) return read(std::uint16_t{});
  return size == 4 ? read(std::uint32_t{}) : read(std::uint64_t{});
}

inline double real_of(std::uint64_t word, dtype type) {
  if (type.size == 8) return from_bits<double>(word);
  if (type.size == 4) return from_bits<float>(static_cast<std::uint32_t>(word));
  const auto half = static_cast<std::uint16_t>(word);
  return type.is_bfloat ? bfloat_to_float(half) : half_to_float(half);
}

inline std::string integer_word(std::uint64_t word, dtype type, bool is_alone) {
  if (type.kind == kind::boolean) return word == 0 ? "False" : is_alone ? "True" : " True";
  if (type.kind == kind::unsigned_integer) return std::to_string(word);
  const int unused_bits = 64 - (8 * type.size);
  return std::to_string(static_cast<int64_t>(word << unused_bits) >> unused_bits);
}

DEVARRAY_COLD std::string format_array(const void* values, dtype type, const dims& shape,
                                       bool summarised) {
  const bool is_complex = type.kind == kind::complex;
  std::vector<std::string> words;
  std::vector<double> real;
  std::vector<double> imag;
  for (std::size_t i = 0; i < shown_count(shape, summarised) * (is_complex ? 2 : 1); ++i) {
    const std::uint64_t word = word_at(values, i, type.size);
    if (type.kind < kind::real) {
      words.push_back(integer_word(word, type, shape.empty()));
    } else {
      (is_complex && i % 2 == 1 ? imag : real).push_back(real_of(word, type));
    }
  }
  if (type.kind >= kind::real) {
    const float_kind precision = float_kind_of(type);
    if (shape.empty()) {
      return is_complex ? format_complex_scalar(real[0], imag[0], precision)
                        : format_scalar(real[0], precision, false, true);
    }
    words = is_complex ? complex_words(real, imag, precision) : float_words(real, precision, false);
  }
  return lay_out(std::move(words), shape, summarised);
}

}  // namespace devarray::detail
