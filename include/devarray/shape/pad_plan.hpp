// The widths of margins, and the copies that fill them.
#pragma once

#include <devarray/shape/layouts.hpp>
#include <devarray/shape/pad_mode.hpp>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <vector>

namespace devarray::detail {

/// One width for all ends, `{before, after}` for all axes, or such a pair for each axis.
class pad_widths {
 public:
  struct ends {
    integer before;
    integer after;

    ends(integer at_start, integer at_end) : before(at_start), after(at_end) {}
  };

  template <std::integral I>
  pad_widths(I width) : pad_widths(width, width) {}
  pad_widths(integer before, integer after) : axes_{{before, after}} {}
  pad_widths(std::initializer_list<ends> axes) : axes_(axes) {}
  /// From a range of pairs, such as a vector of `std::pair` or `std::array`.
  template <class Range>
    requires requires(const Range& axes) { std::get<1>(*axes.begin()); }
  pad_widths(const Range& axes) {
    for (const auto& [before, after] : axes) axes_.emplace_back(before, after);
  }

  ends of_axis(int axis, const dims& shape) const {
    if (axes_.size() != 1 && axes_.size() != shape.size()) {
      fail<value_error>("pad: ", axes_.size(), " pairs of widths for the shape ", shape);
    }
    const ends width = axes_[axes_.size() == 1 ? 0 : static_cast<std::size_t>(axis)];
    if (width.before < 0 || width.after < 0) {
      fail<value_error>("pad: a negative width in ", dims{width.before, width.after});
    }
    return width;
  }

 private:
  std::vector<ends> axes_;
};

/// The padded array is filled from the middle outwards, by copies within itself.
struct pad_plan {
  struct step {
    layout to;
    layout from;  // Not used when padding with a constant.
  };

  dims shape;
  bool is_constant;
  layout middle;
  std::vector<step> steps;

  pad_plan(const dims& given, const pad_widths& widths, pad_mode mode)
      : shape(given), is_constant(mode == pad_mode::constant) {
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const auto [before, after] = widths.of_axis(axis, given);
      if (__builtin_add_overflow(shape[axis], before.value, &shape[axis]) ||
          __builtin_add_overflow(shape[axis], after.value, &shape[axis])) {
        fail<shape_error>("pad: the widths ", dims{before, after}, " overflow 64 bits");
      }
      if (given[axis] == 0 && shape[axis] > 0 && mode != pad_mode::constant) {
        fail<value_error>("pad: only a constant can extend axis ", axis, " of shape ", given);
      }
    }
    checked_size(shape);
    middle = padded_on(0, given, widths);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const auto [before, after] = widths.of_axis(axis, given);
      const layout line = padded_on(axis + 1, given, widths);
      const int64_t length = given[axis];
      extend(narrowed(line, axis, before, length + after), axis, length, mode);
      extend(flipped(narrowed(line, axis, 0, before + length), axis), axis, length, mode);
    }
  }

 private:
  /// The part of the result that has margins only on its first `axes` axes.
  layout padded_on(int axes, const dims& given, const pad_widths& widths) const {
    layout part = contiguous_layout(shape);
    for (int axis = axes; axis < shape.rank(); ++axis) {
      part = narrowed(part, axis, widths.of_axis(axis, given).before, given[axis]);
    }
    return part;
  }

  /// Fills an axis of `line` whose first `length` positions hold the values.
  void extend(const layout& line, int axis, int64_t length, pad_mode mode) {
    int64_t filled = length;
    const auto room = [&] { return line.shape[axis] - filled; };
    const auto append = [&](const layout& from, int64_t count) {
      if (count > 0) steps.push_back({narrowed(line, axis, filled, count), from});
      filled += count;
    };
    if (mode == pad_mode::constant || mode == pad_mode::edge || length <= 1) {
      return append(narrowed(line, axis, length - 1, 1), room());
    }
    if (mode != pad_mode::wrap) {
      const int64_t mirrored = mode == pad_mode::reflect ? length - 1 : length;
      const int64_t count = std::min(mirrored, room());
      append(flipped(narrowed(line, axis, mirrored - count, count), axis), count);
    }
    // From here the values are periodic, and each copy doubles them.
    const int64_t period = mode == pad_mode::reflect ? filled - 1 : filled;
    for (int64_t whole = period; room() > 0; whole *= 2) {
      const int64_t count = std::min(whole, room());
      append(narrowed(line, axis, filled - whole, count), count);
    }
  }
};

}  // namespace devarray::detail
