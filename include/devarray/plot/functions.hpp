// Drawing curves and images as PNG files.
#pragma once

#include <devarray/plot/imshow.hpp>
#include <devarray/plot/line.hpp>
#include <devarray/plot/options.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace devarray::plot {

/// One of several curves in a picture, with its text in the legend. It holds a copy of the values.
struct curve : detail::curve_data {
  /// `y` against `x`.
  template <array_like X, array_like Y>
  curve(const X& xs, const Y& ys, std::string text = {}, std::optional<plot::style> shown = {})
      : curve_data{detail::values_of_curve(xs), detail::values_of_curve(ys), std::move(text),
                   shown} {
    if (xs.size() != ys.size()) {
      detail::fail<shape_error>("line: x has shape ", xs.shape(), " and y has shape ", ys.shape());
    }
  }
  /// `y` against its index.
  template <array_like Y>
  curve(const Y& ys, std::string text = {}, std::optional<plot::style> shown = {})
      : curve(detail::cast_to<detail::dependent_t<double, Y>>(detail::flat_indices({ys.size()})),
              ys, std::move(text), shown) {}
};

/// Draws curves as a PNG file: `line(path, {{x, a, "first"}, {x, b, "second"}})`.
template <class Dependent = void>
void line(const std::string& path, const std::vector<curve>& curves,
          const line_options& options = {}) {
  detail::draw_lines<detail::dependent_t<double, Dependent>>(path, {curves.begin(), curves.end()},
                                                             options);
}

/// Draws `y` against `x`. A long curve is reduced on the device, and keeps its peaks.
template <array_like X, array_like Y>
void line(const std::string& path, const X& x, const Y& y, const line_options& options = {}) {
  line<detail::dependent_t<void, Y>>(path, {curve(x, y)}, options);
}

/// Draws `y` against its index.
template <array_like Y>
void line(const std::string& path, const Y& y, const line_options& options = {}) {
  line<detail::dependent_t<void, Y>>(path, {curve(y)}, options);
}

/// Draws a real 2-D array beside a colour bar, or an RGB or RGBA image, as a PNG file.
template <array_like X>
void imshow(const std::string& path, const X& image, const imshow_options& options = {}) {
  if constexpr (detail::require_drawable<X>()) {
    detail::check_picture_size("imshow", options.size);
    if (image.ndim() == 2) return detail::draw_image(path, detail::readable(image), options);
    if (image.ndim() != 3 || image.shape(2) < 3 || image.shape(2) > 4) {
      detail::fail<shape_error>("imshow: an image has two axes, or a third with 3 or 4 colours, ",
                                "but the shape is ", image.shape());
    }
    detail::draw_color_image(path, detail::readable(image), options);
  }
}

}  // namespace devarray::plot
