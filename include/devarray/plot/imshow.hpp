// From an array to the colours of its picture.
#pragma once

#include <devarray/array.hpp>
#include <devarray/plot/thinning.hpp>

#include <algorithm>
#include <cstdint>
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
  save_image(path, image.shape(), colors, offset, options, [&](const dims& cells) {
    auto levels = empty<std::uint8_t>(cells);
    devarray::for_each(cells, average_cell<T>{colors, offset.value}, image, levels);
    return levels.copy_to_host();
  });
}

template <class T>
void draw_color_image(const std::string& path, const device_view<const T>& image,
                      plot::imshow_options options) {
  constexpr bool is_integer = std::integral<T> && !std::same_as<T, bool>;
  constexpr double full = std::same_as<T, std::uint16_t> ? 65535 : is_integer ? 255 : 1;
  const auto range_of = [&](int64_t first, int64_t end) {
    value_range range{0, full};
    for (int64_t k = first; k < end; ++k) range.include(survey_of(image(_, _, k)).finite);
    return range;
  };
  options.cmap = plot::cmap::sequential;  // No map applies, so none centres the range.
  const axis_scale channels = color_scale(range_of(0, 3), options, {});
  const double opaque = range_of(3, image.shape(2)).high;
  save_image(path, image.shape(), channels, {}, options, [&](const dims& cells) {
    auto colors = empty<std::uint8_t>({cells[0], cells[1], 3});
    devarray::for_each(cells, average_colors<T>{channels, opaque}, image, colors);
    return colors.copy_to_host();
  });
}

}  // namespace devarray::detail
