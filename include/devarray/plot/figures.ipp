// The bodies of figures.hpp.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/plot/figures.hpp>

#include <algorithm>
#include <cmath>

#if __has_include(<cairo.h>) || __has_include(<cairo/cairo.h>)
#include <devarray/plot/image_figure.hpp>
#include <devarray/plot/line_figure.hpp>
#elif !defined(DEVARRAY_PRECOMPILED)
#error "<devarray/plot.hpp> needs Cairo: install libcairo2-dev, and link with -lcairo"
#endif

namespace devarray::detail {

DEVARRAY_COLD void check_picture_size(const char* operation, const plot::picture_size& size) {
  constexpr int min_side = 200;
  constexpr int max_side = 16384;
  if (std::min(size.width.value, size.height.value) < min_side ||
      std::max(size.width.value, size.height.value) > max_side) {
    fail<value_error>(operation, ": the size is ", size.width.value, " by ", size.height.value,
                      ", but each side must be from ", min_side, " to ", max_side, " pixels");
  }
}

DEVARRAY_INLINE value_range range_in_view(const std::vector<polyline>& curves,
                                          const axis_scale& x) {
  value_range range;
  for (const polyline& curve : curves) {
    const plot_point* before = nullptr;
    for (const plot_point& p : curve.points) {
      if (is_drawable(p) && p.x >= x.low() && p.x <= x.high()) range.include({p.y, p.y});
      for (const double end : {x.from, x.to}) {
        if (!curve.has_line() || before == nullptr || !is_drawable(p) ||
            (before->x < end) == (p.x < end))
          continue;
        const double y = axis_scale{before->y, p.y}.value(axis_scale{before->x, p.x}.fraction(end));
        if (std::isfinite(y)) range.include({y, y});
      }
      before = is_drawable(p) ? &p : nullptr;
    }
  }
  return range;
}

DEVARRAY_COLD bool curve_axis::takes_offset(const value_range& values) {
  if (limits || is_log) return false;
  offset = axis_offset(values);
  return !offset.is_zero();
}

DEVARRAY_COLD axis_scale curve_axis::scale(const value_range& values, double margin) const {
  if (!limits) return is_log ? log_scale_over(values, margin) : scale_over(values, margin);
  return is_log ? checked_log_scale(limits_name, *limits)
                : checked_scale("line", limits_name, *limits, offset);
}

DEVARRAY_COLD axis_offset color_offset(const value_range& data,
                                       const plot::imshow_options& options) {
  if (options.cmap == plot::cmap::diverging && !(options.vmin && options.vmax)) return {};
  return axis_offset(
      plot::limits(options.vmin.value_or(data.low), options.vmax.value_or(data.high)));
}

DEVARRAY_COLD axis_scale color_scale(value_range data, const plot::imshow_options& options,
                                     const axis_offset& offset) {
  if (options.vmin && options.vmax) {
    return checked_scale("imshow", "the colour map", {*options.vmin, *options.vmax}, offset);
  }
  const auto end = options.vmin ? options.vmin : options.vmax;
  if (!end && options.cmap == plot::cmap::diverging && data.low <= data.high) {
    const double reach = std::max(std::abs(data.low), std::abs(data.high));
    data = {-reach, reach};
  }
  if (!end) return scale_over(data);
  const double given = end->minus(offset.value);
  if (!std::isfinite(given)) fail<value_error>("imshow: vmin or vmax is ", given, ", not finite");
  data.include({given, given});
  (options.vmin ? data.low : data.high) = given;
  const axis_scale open = scale_over(data);
  return options.vmin ? axis_scale{given, open.to} : axis_scale{open.from, given};
}

#if __has_include(<cairo.h>) || __has_include(<cairo/cairo.h>)

DEVARRAY_INLINE void save_curves(const std::string& path, const std::vector<polyline>& curves,
                                 const axis_scale& x_scale, const curve_axis& x,
                                 const curve_axis& y, const plot::line_options& options) {
  constexpr double headroom = 0.05;
  canvas picture("line", options.size);
  draw_curves(
      picture, curves,
      {options.title, x.offset.label(options.xlabel, "x"), y.offset.label(options.ylabel, "y"),
       x_scale, y.scale(range_in_view(curves, x_scale), headroom)});
  picture.save(path);
}

DEVARRAY_INLINE void save_image(const std::string& path, const dims& shape,
                                const axis_scale& colors, const axis_offset& offset,
                                const plot::imshow_options& options,
                                function_ref<host_array<std::uint8_t>(const dims& cells)> reduce) {
  image_figure figure(shape, colors, offset, options);
  figure.save(path, reduce(figure.cells()).data());
}

#else

DEVARRAY_COLD void save_curves(const std::string& path, const std::vector<polyline>& /*curves*/,
                               const axis_scale& /*x_scale*/, const curve_axis& /*x*/,
                               const curve_axis& /*y*/, const plot::line_options& /*options*/) {
  fail_without(file_context("line", path), "libcairo2-dev");
}

DEVARRAY_COLD void save_image(const std::string& path, const dims& /*shape*/,
                              const axis_scale& /*colors*/, const axis_offset& /*offset*/,
                              const plot::imshow_options& /*options*/,
                              function_ref<host_array<std::uint8_t>(const dims&)> /*reduce*/) {
  fail_without(file_context("imshow", path), "libcairo2-dev");
}

#endif

}  // namespace devarray::detail
