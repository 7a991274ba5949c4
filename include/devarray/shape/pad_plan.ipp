// The bodies of pad_plan.hpp.
#pragma once

#include <devarray/shape/pad_plan.hpp>

namespace devarray::detail {

DEVARRAY_INLINE pad_plan::pad_plan(const dims& given, const pad_widths& widths, pad_mode how,
                                   reflect_type reflection)
    : shape(given), mode(how) {
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const auto [before, after] = widths.of_axis(axis, given, "widths");
    if (before < 0 || after < 0) {
      fail<value_error>("pad: a negative width in ", dims{before, after});
    }
    if (__builtin_add_overflow(shape[axis], before.value, &shape[axis]) ||
        __builtin_add_overflow(shape[axis], after.value, &shape[axis])) {
      fail<shape_error>("pad: the widths ", dims{before, after}, " overflow 64 bits");
    }
    if (given[axis] == 0 && shape[axis] > 0 && mode != pad_mode::constant &&
        mode != pad_mode::empty) {
      fail<value_error>("pad: only a constant can extend axis ", axis, " of shape ", given);
    }
  }
  checked_size(shape);
  middle = padded_on(0, given, widths);
  const bool mirrors = mode == pad_mode::reflect || mode == pad_mode::symmetric;
  const bool is_odd = mirrors && reflection == reflect_type::odd;
  for (int axis = 0; axis < shape.rank() && mode != pad_mode::empty; ++axis) {
    const auto [before, after] = widths.of_axis(axis, given, "widths");
    const layout line = padded_on(axis + 1, given, widths);
    const int64_t length = given[axis];
    extend(narrowed(line, axis, before, length + after), axis, length, true, is_odd);
    extend(flipped(narrowed(line, axis, 0, before + length), axis), axis, length, false, is_odd);
  }
}

DEVARRAY_INLINE layout pad_plan::padded_on(int axes, const dims& given,
                                           const pad_widths& widths) const {
  layout part = contiguous_layout(shape);
  for (int axis = axes; axis < shape.rank(); ++axis) {
    part = narrowed(part, axis, widths.of_axis(axis, given, "widths").before, given[axis]);
  }
  return part;
}

DEVARRAY_INLINE void pad_plan::extend(const layout& line, int axis, int64_t length, bool is_after,
                                      bool is_odd) {
  int64_t filled = length;
  const auto room = [&] { return line.shape[axis] - filled; };
  const auto append = [&](const layout& from, int64_t count) {
    if (count == 0) return;
    steps.push_back({narrowed(line, axis, filled, count), from, narrowed(line, axis, 0, filled),
                     axis, is_after, is_odd && length > 1});
    filled += count;
  };
  const auto append_mirrored = [&] {
    const int64_t mirrored = mode == pad_mode::reflect ? filled - 1 : filled;
    const int64_t count = std::min(mirrored, room());
    append(flipped(narrowed(line, axis, mirrored - count, count), axis), count);
  };
  if (mode == pad_mode::constant || mode == pad_mode::edge || mode == pad_mode::linear_ramp ||
      length <= 1) {
    return append(narrowed(line, axis, length - 1, 1), room());
  }
  if (mode != pad_mode::wrap) append_mirrored();
  while (is_odd && room() > 0) append_mirrored();
  // From here the values are periodic, and each copy doubles them.
  const int64_t period = mode == pad_mode::reflect ? filled - 1 : filled;
  for (int64_t whole = period; room() > 0; whole *= 2) {
    const int64_t count = std::min(whole, room());
    append(narrowed(line, axis, filled - whole, count), count);
  }
}

}  // namespace devarray::detail
