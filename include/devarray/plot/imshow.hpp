// From a 2-D array to the colour levels of its picture.
#pragma once

#include <devarray/array.hpp>
#include <devarray/plot/image_figure.hpp>
#include <devarray/plot/thinning.hpp>

#include <string>

namespace devarray::detail {

template <class T>
void draw_image(const std::string& path, const device_view<const T>& image,
                const plot::imshow_options& options) {
  const bool has_both_ends = options.vmin && options.vmax;
  value_range data = has_both_ends ? value_range() : survey_of(image).finite;
  const axis_offset offset = color_offset(data, options);
  if (!has_both_ends && !offset.is_zero()) data = survey_of(image, offset.value).finite;
  const axis_scale colors = color_scale(data, options, offset);
  image_figure figure(image.shape(), colors, offset, options);
  auto levels = empty<std::uint8_t>(figure.cells());
  devarray::for_each(figure.cells(), average_cell<T>{colors, offset.value}, image, levels);
  figure.save(path, levels.copy_to_host().data());
}

}  // namespace devarray::detail
