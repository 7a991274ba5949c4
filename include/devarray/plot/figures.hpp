// The plain part of plotting, as the code for arrays sees it, with none of Cairo's own names.
#pragma once

#include <devarray/array/host_array.hpp>
#include <devarray/plot/reduced.hpp>
#include <devarray/plot/scale.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace devarray::detail {

void check_picture_size(const char* operation, const plot::picture_size& size);

/// The range of y that the curves take within the x axis, where they cross its ends included.
value_range range_in_view(const std::vector<polyline>& curves, const axis_scale& x);

/// How the values along one axis of curves are changed before they are drawn.
struct curve_axis {
  const char* limits_name;
  std::optional<plot::limits> limits;
  bool is_log;
  axis_offset offset = limits && !is_log ? axis_offset(*limits) : axis_offset();

  /// Chooses an offset for the values, if they need one. They must then be read again.
  bool takes_offset(const value_range& values);

  /// From the limits, or else over the values, which have been changed.
  axis_scale scale(const value_range& values, double margin) const;
};

void save_curves(const std::string& path, const std::vector<polyline>& curves,
                 const axis_scale& x_scale, const curve_axis& x, const curve_axis& y,
                 const plot::line_options& options);

/// The offset of the colour map, from the ends that are given and otherwise those of the data.
axis_offset color_offset(const value_range& data, const plot::imshow_options& options);

/// The ends of the colour map. The offset has been subtracted from `data`.
axis_scale color_scale(value_range data, const plot::imshow_options& options,
                       const axis_offset& offset);

/// `reduce(cells)` gives a level for each cell, or red, green and blue if the shape has three axes.
void save_image(const std::string& path, const dims& shape, const axis_scale& colors,
                const axis_offset& offset, const plot::imshow_options& options,
                function_ref<host_array<std::uint8_t>(const dims& cells)> reduce);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/plot/figures.ipp>
#endif
