// The bodies of scale.hpp.
#pragma once

#include <devarray/plot/scale.hpp>

namespace devarray::detail {

DEVARRAY_INLINE bool axis_scale::is_resolvable() const {
  return std::abs(half_span()) > std::max(1e-300, 1e-14 * std::max(std::abs(from), std::abs(to)));
}

DEVARRAY_INLINE axis_scale scale_over(const value_range& range, double margin) {
  if (range.low > range.high) return {};
  const axis_scale tight{range.low, range.high};
  double extra = tight.half_span() * (2 * margin);
  if (!tight.is_resolvable()) extra = std::abs(range.low) < 1e-290 ? 1 : std::abs(range.low) / 20;
  constexpr double largest = std::numeric_limits<double>::max();
  return {std::max(range.low - extra, -largest), std::min(range.high + extra, largest)};
}

DEVARRAY_INLINE axis_scale log_scale_over(value_range range, double margin) {
  if (range.low <= range.high && range.high - range.low < 1e-9)
    range = {range.low - 0.5, range.high + 0.5};
  const axis_scale open = scale_over(range, margin);
  return {open.from, open.to, true};
}

DEVARRAY_INLINE axis_offset::axis_offset(const value_range& range) {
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

DEVARRAY_INLINE std::string axis_offset::label(const std::string& given,
                                               const char* otherwise) const {
  return is_zero() ? given : (given.empty() ? otherwise : given) + text;
}

DEVARRAY_INLINE axis_scale checked_scale(std::string_view operation, std::string_view option,
                                         const plot::limits& ends, const axis_offset& offset) {
  const axis_scale result{ends.from.minus(offset.value), ends.to.minus(offset.value)};
  if (!std::isfinite(result.from) || !std::isfinite(result.to) || !result.is_resolvable()) {
    fail<value_error>(operation, ": ", option, " runs from ", ends.from.nearest, " to ",
                      ends.to.nearest, ", but needs two finite values that differ");
  }
  return result;
}

DEVARRAY_INLINE axis_scale checked_log_scale(std::string_view option, const plot::limits& ends) {
  checked_scale("line", option, ends, {});
  const axis_scale result{std::log10(ends.from.nearest), std::log10(ends.to.nearest), true};
  if (!(ends.from > 0 && ends.to > 0 && result.is_resolvable())) {
    fail<value_error>("line: ", option, " runs from ", ends.from.nearest, " to ", ends.to.nearest,
                      ", but a logarithmic axis needs two positive values that differ");
  }
  return result;
}

}  // namespace devarray::detail
