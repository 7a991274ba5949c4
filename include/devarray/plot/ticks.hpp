// Round values to mark on an axis.
#pragma once

#include <devarray/array/format.hpp>
#include <devarray/plot/scale.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

namespace devarray::detail {

struct tick {
  double fraction;
  std::string label;
  /// Short, and with no line of the grid.
  bool is_minor = false;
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

/// Powers of ten, with their multiples where there is room. Within one decade, those of a linear
/// axis.
inline std::vector<tick> log_ticks(const axis_scale& axis, int intervals) {
  const double decades = axis.high() - axis.low();
  std::vector<tick> ticks;
  if (const axis_scale values{std::pow(10, axis.from), std::pow(10, axis.to)};
      decades < 1 && values.is_resolvable()) {
    ticks = nice_ticks(values, intervals);
    for (tick& mark : ticks) mark.fraction = axis.fraction(std::log10(values.value(mark.fraction)));
    return ticks;
  }
  const double each = 0.7 * decades / std::max(intervals, 4);
  int every = 1;
  for (const int next : {2, 5, 10, 20, 50, 100, 200}) {
    if (every < each) every = next;
  }
  const bool is_plain = axis.low() > -4 && axis.high() < 6;
  const auto label = [&](int digit, int power) {
    const std::string lead = std::to_string(digit);
    if (!is_plain) return lead + decimal{lead, power}.exponent_text(2);
    return tick_label(digit * std::pow(10, power), power, 1);
  };
  for (auto power = static_cast<int>(std::floor(axis.low())); power <= axis.high() + 1; ++power) {
    for (int digit = 1; digit <= (every == 1 ? 9 : 1); ++digit) {
      const double fraction = axis.fraction(power + std::log10(digit));
      const bool is_named =
          digit == 1 ? power % every == 0 : decades < 2.5 && (digit == 2 || digit == 5);
      if (fraction < -1e-9 || fraction > 1 + 1e-9 || (!is_named && every > 10)) continue;
      ticks.push_back({fraction, is_named ? label(digit, power) : "", !is_named});
    }
  }
  return ticks;
}

inline std::vector<tick> ticks_for(const axis_scale& axis, int intervals, bool whole) {
  return axis.is_log ? log_ticks(axis, intervals) : nice_ticks(axis, intervals, whole);
}

}  // namespace devarray::detail
