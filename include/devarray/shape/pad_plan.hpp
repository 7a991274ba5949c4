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
           reflect_type reflection = reflect_type::even);

 private:
  /// The part of the result that has margins only on its first `axes` axes.
  layout padded_on(int axes, const dims& given, const pad_widths& widths) const;

  /// Fills an axis of `line` whose first `length` positions hold the values.
  void extend(const layout& line, int axis, int64_t length, bool is_after, bool is_odd);
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/shape/pad_plan.ipp>
#endif
