// The range of an axis.
#pragma once

#include <devarray/core/error.hpp>
#include <devarray/plot/options.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <string_view>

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
  /// Whether the values are the common logarithms of what the axis shows.
  bool is_log = false;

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
  bool is_resolvable() const;
};

/// A scale over `range`, with `margin` of its span added at each end. Any range will do.
axis_scale scale_over(const value_range& range, double margin = 0);

/// The same for logarithms, which stay where their powers can be told apart.
axis_scale log_scale_over(value_range range, double margin);

/// What is subtracted from the values on an axis, where doubles could not tell them apart: a round
/// integer, such as the start of a run of times in nanoseconds. It is usually 0.
struct axis_offset {
  plot_number value;
  std::string text;

  axis_offset() = default;
  explicit axis_offset(const value_range& range);
  explicit axis_offset(const plot::limits& ends)
      : axis_offset(value_range{std::min<double>(ends.from, ends.to),
                                std::max<double>(ends.from, ends.to)}) {}

  bool is_zero() const { return text.empty(); }

  /// The label of the axis, which says what its ticks show: "time − 1700000000000000000".
  std::string label(const std::string& given, const char* otherwise) const;
};

axis_scale checked_scale(std::string_view operation, std::string_view option,
                         const plot::limits& ends, const axis_offset& offset);

axis_scale checked_log_scale(std::string_view option, const plot::limits& ends);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/plot/scale.ipp>
#endif
