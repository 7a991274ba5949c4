// The bodies of formats.hpp that read and write TIFF, with libtiff.
#pragma once

#include <devarray/io/image/formats.hpp>

// Before 4.5, libtiff had one handler of errors for the whole process.
#if __has_include(<tiffvers.h>)
#include <tiffvers.h>
#endif
#if defined(TIFFLIB_VERSION) && TIFFLIB_VERSION >= 20221213

#include <devarray/io/image/tiff_stack.hpp>

#include <algorithm>
#include <cstdint>
#include <string>

namespace devarray::detail {

DEVARRAY_INLINE region load_tiff(input_file& file, const imread_options& options,
                                 const load_target& target) {
  return tiff_stack(file, options).load(target);
}

inline void start_tiff_page(tiff_stream& out, dtype type, const image_shape& shape, bool compress) {
  constexpr int formats[] = {SAMPLEFORMAT_UINT, SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT,
                             SAMPLEFORMAT_IEEEFP, SAMPLEFORMAT_COMPLEXIEEEFP};
  constexpr int64_t strip_bytes = int64_t{1} << 18;
  const int size = static_cast<int>(itemsize(type));
  const int64_t strip_rows =
      std::clamp<int64_t>(strip_bytes / (shape.columns * shape.channels * size), 1, shape.rows);
  out.set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(shape.columns));
  out.set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(shape.rows));
  out.set(TIFFTAG_BITSPERSAMPLE, type.kind == kind::boolean ? 1 : 8 * size);
  out.set(TIFFTAG_SAMPLEFORMAT, formats[static_cast<int>(type.kind)]);
  out.set(TIFFTAG_SAMPLESPERPIXEL, shape.channels);
  out.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  out.set(TIFFTAG_PHOTOMETRIC, shape.channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  out.set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(strip_rows));
  out.set(TIFFTAG_COMPRESSION, compress ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
  const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (shape.channels % 2 == 0) out.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
}

DEVARRAY_INLINE void save_tiff(const std::string& path, const chunked_array& image,
                               const imwrite_options& options) {
  const std::string context = file_context("imwrite", path);
  const image_shape shape(context, image.shape);
  // Plain TIFF's offsets end at 4 GiB. Tags need room too, and deflate can make data grow a little.
  const int64_t bytes = product(image.shape) * static_cast<int64_t>(itemsize(image.type));
  const bool is_big = bytes + (bytes / 100) + (shape.pages * 512) > (int64_t{1} << 32) - 4096;
  replacement_file file("imwrite", path);
  {
    tiff_stream out(context, file.stream(), is_big ? "w8" : "w");
    out.set(TIFFTAG_IMAGEDESCRIPTION, tifffile_description(image.shape).c_str());
    std::uint32_t row = 0;
    for_each_row(image, shape, [&](char* samples) {
      if (row == 0) start_tiff_page(out, image.type, shape, options.compress);
      out.check(TIFFWriteScanline(*out, samples, row, 0) == 1);
      if (++row < shape.rows) return;
      out.check(TIFFWriteDirectory(*out) != 0);
      row = 0;
    });
  }
  file.commit();
}

}  // namespace devarray::detail

#else

namespace devarray::detail {

DEVARRAY_COLD region load_tiff(input_file& file, const imread_options& /*options*/,
                               const load_target& /*target*/) {
  fail_without(file.context(), "libtiff-dev (4.5 or later)");
}

DEVARRAY_COLD void save_tiff(const std::string& path, const chunked_array& /*image*/,
                             const imwrite_options& /*options*/) {
  fail_without(file_context("imwrite", path), "libtiff-dev (4.5 or later)");
}

}  // namespace devarray::detail

#endif
