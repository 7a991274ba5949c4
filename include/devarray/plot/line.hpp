// From arrays to the points of the curves in a picture.
#pragma once

#include <devarray/array.hpp>
#include <devarray/plot/thinning.hpp>

#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace devarray::detail {

/// A copy of one coordinate of a curve, as the two parts of `plot_number`.
struct curve_values {
  device_view<const double> nearest;
  device_view<const double> rest;  ///< Empty unless the values are 64-bit integers.
};

struct rest_op {
  template <class T>
  DEVARRAY_FN double operator()(T value) const {
    return plot_number(value).rest;
  }
};

struct to_axis_op {
  plot_number offset;
  bool is_log;

  DEVARRAY_FN double operator()(double nearest, double rest) const {
    // Negative values go where 0 does, so that sorted values stay sorted.
    if (is_log) return std::log10(nearest < 0 ? 0 : nearest);
    return (nearest - offset.nearest) + (rest - offset.rest);
  }
};

template <class X>
curve_values values_of_curve(const X& values) {
  if (values.ndim() != 1) {
    fail<shape_error>("line: a curve has one axis, but the shape is ", values.shape());
  }
  curve_values copy;
  if constexpr (require_drawable<X>()) {
    copy.nearest = view_of<const double>(evaluate(converted<double>(to_lazy(values))));
    if constexpr (wide_integer<value_type_t<X>>)
      copy.rest = device_view<const double>(fuse(rest_op{}, values));
  }
  return copy;
}

/// `Real` is `double`, here and below, so that only programs that draw curves compile the kernels.
template <class Real>
device_view<const Real> placed_on_axis(const curve_values& values, const curve_axis& axis) {
  device_view<const Real> nearest = values.nearest;
  if (axis.offset.is_zero() && !axis.is_log) return nearest;
  const device_view<const Real> rest =
      values.rest.size() > 0 ? values.rest : readable(zeros<Real>({1}));
  return fuse(to_axis_op{axis.offset.value, axis.is_log}, nearest, rest);
}

struct curve_data {
  curve_values x;
  curve_values y;
  std::string label;
  std::optional<plot::style> style;
};

template <class Real>
void draw_lines(const std::string& path, const std::vector<curve_data>& curves,
                const plot::line_options& options) {
  check_picture_size("line", options.size);
  curve_axis x{"xlim", options.xlim, options.xscale == plot::scale::log};
  curve_axis y{"ylim", options.ylim, options.yscale == plot::scale::log};
  std::vector<device_view<const Real>> xs(curves.size());
  std::vector<value_survey> surveys(curves.size());
  std::vector<polyline> lines;
  double margin = 0;
  for (const curve_data& each : curves) {
    lines.push_back({{}, each.label, each.style.value_or(options.style)});
    if (lines.back().has_markers()) margin = 0.03;  // Keeps the outer ones off the frame.
  }

  // Each step is done again if the range that it finds calls for an offset.
  const auto survey_x = [&] {
    value_range all;
    for (std::size_t i = 0; i < curves.size(); ++i) {
      xs[i] = placed_on_axis<Real>(curves[i].x, x);
      surveys[i] = survey_of(xs[i](newaxis));
      all.include(surveys[i].finite);
    }
    return all;
  };
  value_range all_x = survey_x();
  if (x.takes_offset(all_x)) all_x = survey_x();
  const axis_scale x_scale = x.scale(all_x, margin);

  const auto thin = [&] {
    for (std::size_t i = 0; i < curves.size(); ++i) {
      lines[i].points = thinned_curve(xs[i], placed_on_axis<Real>(curves[i].y, y), surveys[i],
                                      x_scale, options.size.width, lines[i].has_markers());
    }
  };
  thin();
  if (y.takes_offset(range_in_view(lines, x_scale))) thin();
  save_curves(path, lines, x_scale, x, y, options);
}

}  // namespace devarray::detail
