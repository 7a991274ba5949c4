// Reading and writing images, pixel for pixel.
#pragma once

#include <devarray/io/image/formats.hpp>

#include <string>

namespace devarray::inline DEVARRAY_ABI {

/// Reads a PNG or TIFF file as (pages, rows, columns, channels), less a single page or channel.
///
/// The stored type converts as in `da::load`, and nothing is scaled.
template <class T>
device_array<detail::device_type_t<T>> imread(const std::string& path,
                                              const imread_options& options = {}) {
  using element = detail::device_type_t<T>;
  detail::input_file file("imread", path);
  const auto load = detail::holds_png(file) ? detail::load_png : detail::load_tiff;
  return detail::adopt<element>(load(file, options, detail::load_target_for<element>()));
}

/// Writes a PNG or TIFF file, as the path's extension says. A failure leaves the old file whole.
template <array_like X>
void imwrite(const std::string& path, const X& image, const imwrite_options& options = {}) {
  if (detail::names_png(path)) {
    detail::save_png(path, detail::savable(image));
  } else {
    detail::save_tiff(path, detail::savable(image), options);
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
