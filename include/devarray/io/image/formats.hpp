// The image formats as the public functions see them, with none of their libraries' own names.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/image/options.hpp>
#include <devarray/io/loading.hpp>

#include <string>

namespace devarray::detail {

/// These tell PNG from TIFF, and refuse anything else.
bool holds_png(const input_file& file);
bool names_png(const std::string& path);

region load_png(input_file& file, const imread_options& options, const load_target& target);
void save_png(const std::string& path, const chunked_array& image);

region load_tiff(input_file& file, const imread_options& options, const load_target& target);
void save_tiff(const std::string& path, const chunked_array& image, const imwrite_options& options);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#if !__has_include(<png.h>) && !__has_include(<tiffio.h>)
#error "<devarray/imageio.hpp> needs libpng or libtiff: install libpng-dev and libtiff-dev"
#endif
#include <devarray/io/image/formats.ipp>
#include <devarray/io/image/png.ipp>
#include <devarray/io/image/tiff.ipp>
#endif
