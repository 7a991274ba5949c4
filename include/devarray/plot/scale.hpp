// The range of an axis, and round values to mark on it.
#pragma once

#include <devarray/array/format.hpp>
#include <devarray/core/error.hpp>
#include <devarray/plot/options.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

/// The least and the greatest of some finite values; `low > high` while there are none.
struct value_range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  DEVARRAY_FN void include(const value_range& other) {
    if (other.low < low) low = other.low;
    if (other.high > high) high = other.high;
  }
};

/// A linear map from values to [0, 1]. It works in halves, so that no difference overflows.
struct axis_scale {
  double from = 0;
  double to = 1;

  DEVARRAY_FN double half_span() const { return (to / 2) - (from / 2); }
  DEVARRAY_FN double fraction(double value) const {
    return ((value / 2) - (from / 2)) / half_span();
  }
  DEVARRAY_FN double value(double fraction) const {
    return (from * (1 - fraction)) + (to * fraction);
  }
  double low() const { return std::min(from, to); }
  double high() const { return std::max(from, to); }

  /// Whether the ends are far enough apart for a double to mark values between them.
  bool is_resolvable() const {
    return std::abs(half_span()) > std::max(1e-300, 1e-14 * std::max(std::abs(from), std::abs(to)));
  }
};

/// A scale over `range`, with `margin` of its span added at each end. Any range will do.
inline axis_scale scale_over(const value_range& range, double margin = 0) {
  if (range.low > range.high) return {};
  const axis_scale tight{range.low, range.high};
  double extra = tight.half_span() * (2 * margin);
  if (!tight.is_resolvable()) extra = std::abs(range.low) < 1e-290 ? 1 : std::abs(range.low) / 20;
  constexpr double largest = std::numeric_limits<double>::max();
  return {std::max(range.low - extra, -largest), std::min(range.high + extra, largest)};
}

/// What is subtracted from the values on an axis, where doubles could not tell them apart: a round
/// integer, such as the start of a run of times in nanoseconds. It is usually 0.
struct axis_offset {
  plot_number value;
  std::string text;

  axis_offset() = default;
  explicit axis_offset(const value_range& range) {
    const double size = std::min(std::abs(range.low), std::abs(range.high));
    const double span = range.high - range.low;
    if (!(span >= 0 && size > 1e12 && size <= 0x1p64 && span < 1e-12 * size)) return;
    std::uint64_t unit = 10'000;  // More than the error of `size`.
    while (static_cast<double>(unit) < 10 * span) unit *= 10;
    const std::uint64_t round = convert<std::uint64_t>(size) / unit * unit;
    value = round;
    value.nearest = std::copysign(value.nearest, range.low);
    value.rest *= range.low < 0 ? -1 : 1;
    text = (range.low < 0 ? " + " : " \xe2\x88\x92 ") + std::to_string(round);
  }
  explicit axis_offset(const plot::limits& ends)
      : axis_offset(value_range{std::min<double>(ends.from, ends.to),
                                std::max<double>(ends.from, ends.to)}) {}

  bool is_zero() const { return text.empty(); }

  /// The label of the axis, which says what its ticks show: "time − 1700000000000000000".
  std::string label(const std::string& given, const char* otherwise) const {
    return is_zero() ? given : (given.empty() ? otherwise : given) + text;
  }
};

inline axis_scale checked_scale(std::string_view operation, std::string_view option,
                                const plot::limits& ends, const axis_offset& offset) {
  const axis_scale result{ends.from.minus(offset.value), ends.to.minus(offset.value)};
  if (!std::isfinite(result.from) || !std::isfinite(result.to) || !result.is_resolvable()) {
    fail<value_error>(operation, ": ", option, " runs from ", ends.from.nearest, " to ",
                      ends.to.nearest, ", but needs two finite values that differ");
  }
  return result;
}

struct tick {
  double fraction;
  std::string label;
};

/// A multiple of a step whose last digit is at 10^`last_digit`, on an axis that reaches `largest`.
inline std::string tick_label(double value, int last_digit, double largest) {
  if (value == 0) return "0";
  const bool scientific = (largest >= 1e7 && last_digit >= 4) || largest < 1e-3;
  const std::string sign = value < 0 ? "\xe2\x88\x92" : "";
  if (scientific) {
    const int first_digit = decimal::of(std::abs(value)).exponent;
    const decimal number =
        decimal::of(std::abs(value), std::max(first_digit - last_digit, 0)).trimmed();
    std::string digits = number.digits;
    if (digits.size() > 1) digits.insert(1, 1, '.');
    return sign + digits + number.exponent_text(2);
  }
  char text[48];
  char* const end = std::to_chars(text, text + sizeof text, std::abs(value),
                                  std::chars_format::fixed, std::max(-last_digit, 0))
                        .ptr;
  return sign + std::string(text, end);
}

/// Multiples of 1, 2 or 5 times a power of ten that cut the axis into at most about `intervals`.
/// The step is at least 1 if `whole`.
inline std::vector<tick> nice_ticks(const axis_scale& axis, int intervals, bool whole = false) {
  const double least = std::abs(axis.half_span()) / std::max(intervals, 4) * 2;
  int exponent = static_cast<int>(std::floor(std::log10(whole ? std::max(least, 1.0) : least)));
  const double leading = least / std::pow(10.0, exponent);
  double digit = 1;
  for (const double next : {2, 5, 10}) {
    if (leading > digit * 1.1) digit = next;
  }
  const double step = digit * std::pow(10.0, exponent);
  if (digit == 10) ++exponent;

  constexpr double slack = 1e-9;
  const auto first = static_cast<int64_t>(std::ceil((axis.low() / step) - slack));
  const auto last = static_cast<int64_t>(std::floor((axis.high() / step) + slack));
  const double largest = std::max(std::abs(axis.from), std::abs(axis.to));
  std::vector<tick> ticks;
  for (int64_t multiple = first; multiple <= last; ++multiple) {
    const double value = static_cast<double>(multiple) * step;
    ticks.push_back({axis.fraction(value), tick_label(value, exponent, largest)});
  }
  return ticks;
}

}  // namespace devarray::detail
