// From arrays to the points of the curves in a picture.
#pragma once

#include <devarray/array.hpp>
#include <devarray/plot/line_figure.hpp>
#include <devarray/plot/thinning.hpp>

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

struct subtract_offset_op {
  plot_number offset;

  DEVARRAY_FN double operator()(double nearest, double rest) const {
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
device_view<const Real> less_offset(const curve_values& values, const axis_offset& offset) {
  const device_view<const Real> nearest = values.nearest;
  if (offset.is_zero()) return nearest;
  const device_view<const Real> rest =
      values.rest.size() > 0 ? values.rest : readable(zeros<Real>({1}));
  return fuse(subtract_offset_op{offset.value}, nearest, rest);
}

struct curve_data {
  curve_values x;
  curve_values y;
  std::string label;
};

template <class Real>
void draw_lines(const std::string& path, const std::vector<curve_data>& curves,
                const plot::line_options& options) {
  canvas picture("line", options.size);
  axis_offset x_offset = options.xlim ? axis_offset(*options.xlim) : axis_offset();
  axis_offset y_offset = options.ylim ? axis_offset(*options.ylim) : axis_offset();
  std::vector<device_view<const Real>> xs(curves.size());
  std::vector<value_survey> surveys(curves.size());
  std::vector<polyline> lines(curves.size());

  // Each step is done again if the range that it finds calls for an offset.
  const auto survey_x = [&] {
    value_range all;
    for (std::size_t i = 0; i < curves.size(); ++i) {
      xs[i] = less_offset<Real>(curves[i].x, x_offset);
      surveys[i] = survey_of(xs[i](newaxis));
      all.include(surveys[i].finite);
    }
    return all;
  };
  value_range all_x = survey_x();
  if (!options.xlim) x_offset = axis_offset(all_x);
  if (!options.xlim && !x_offset.is_zero()) all_x = survey_x();
  const axis_scale x =
      options.xlim ? checked_scale("line", "xlim", *options.xlim, x_offset) : scale_over(all_x);

  const auto thin = [&] {
    for (std::size_t i = 0; i < curves.size(); ++i) {
      lines[i] = {thinned_curve(xs[i], less_offset<Real>(curves[i].y, y_offset), surveys[i], x,
                                picture.width()),
                  curves[i].label};
    }
  };
  thin();
  if (!options.ylim) y_offset = axis_offset(range_in_view(lines, x));
  if (!options.ylim && !y_offset.is_zero()) thin();

  draw_curves(picture, lines, x, x_offset, y_offset, options);
  picture.save(path);
}

}  // namespace devarray::detail
