// The widths of margins, and the copies that fill them.
#pragma once

#include <devarray/scalar/dtype.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/shape/pad_mode.hpp>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace devarray::detail {

/// One value for all ends, `{before, after}` for all axes, or such a pair for each axis.
template <class Value>
class pad_ends {
 public:
  struct ends {
    Value before;
    Value after;

    ends(Value at_start, Value at_end) : before(at_start), after(at_end) {}
  };

  template <scalar S>
    requires std::convertible_to<S, Value>
  pad_ends(S both) : pad_ends(both, both) {}
  pad_ends(Value before, Value after) : axes_{{before, after}} {}
  pad_ends(std::initializer_list<ends> axes) : axes_(axes) {}
  /// From a range of pairs, such as a vector of `std::pair` or `std::array`.
  template <class Range>
    requires requires(const Range& axes) { std::get<1>(*axes.begin()); }
  pad_ends(const Range& axes) {
    for (const auto& [before, after] : axes) axes_.emplace_back(before, after);
  }

  ends of_axis(int axis, const dims& shape, std::string_view what) const {
    if (axes_.size() != 1 && axes_.size() != shape.size()) {
      fail<value_error>("pad: ", axes_.size(), " pairs of ", what, " for the shape ", shape);
    }
    return axes_[axes_.size() == 1 ? 0 : static_cast<std::size_t>(axis)];
  }

 private:
  std::vector<ends> axes_;
};

using pad_widths = pad_ends<integer>;

/// The padded array is filled from the middle outwards, by copies within itself.
struct pad_plan {
  /// Each layout runs outwards along `axis`.
  struct step {
    layout to;
    layout from;    // Not used when padding with a constant.
    layout inside;  // All that is filled before it, so its last position is the edge.
    int axis;
    bool is_after;
    bool is_odd = false;
  };

  dims shape;
  pad_mode mode;
  layout middle;
  std::vector<step> steps;

  pad_plan(const dims& given, const pad_widths& widths, pad_mode how,
           reflect_type reflection = reflect_type::even)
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
      if (given[axis] == 0 && shape[axis] > 0 && mode != pad_mode::constant && mode != pad_mode::empty) {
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

 private:
  /// The part of the result that has margins only on its first `axes` axes.
  layout padded_on(int axes, const dims& given, const pad_widths& widths) const {
    layout part = contiguous_layout(shape);
    for (int axis = axes; axis < shape.rank(); ++axis) {
      part = narrowed(part, axis, widths.of_axis(axis, given, "widths").before, given[axis]);
    }
    return part;
  }

  /// Fills an axis of `line` whose first `length` positions hold the values.
  void extend(const layout& line, int axis, int64_t length, bool is_after, bool is_odd) {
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
};

}  // namespace devarray::detail
