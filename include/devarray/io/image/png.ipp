// The bodies of formats.hpp that read and write PNG, with libpng.
#pragma once

#include <devarray/io/image/formats.hpp>

#if __has_include(<png.h>)

#include <devarray/io/image/pixels.hpp>

#include <png.h>

#include <csetjmp>
#include <cstdio>
#include <string>

namespace devarray::detail {

/// libpng's state for one file.
class png_stream {
 public:
  png_stream(std::string context, std::FILE* file, bool writes)
      : context_(std::move(context)), file_(file), writes_(writes) {
    const auto stop = [](png_structp from, const char* message) {
      auto& cause = static_cast<png_stream*>(png_get_error_ptr(from))->cause_;
      std::snprintf(cause, sizeof cause, "%s", message);
      png_longjmp(from, 1);
    };
    const auto ignore = [](png_structp /*from*/, const char* /*message*/) {};
    png = (writes ? png_create_write_struct : png_create_read_struct)(PNG_LIBPNG_VER_STRING, this,
                                                                      stop, ignore);
    info = png_create_info_struct(png);
    if (info == nullptr) {
      destroy();
      fail<out_of_memory>(context_, ": cannot start libpng");
    }
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  png_stream(const png_stream&) = delete;
  png_stream& operator=(const png_stream&) = delete;
  ~png_stream() { destroy(); }

  /// libpng jumps out of `calls` on an error, so they must hold nothing that has a destructor.
  [[gnu::noinline]] void run(function_ref<void()> calls) {
    if (setjmp(png_jmpbuf(png)) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
      fail<io_error>(context_, writes_ ? ": cannot write: " : ": cannot read: ",
                     std::ferror(file_) != 0 ? std::strerror(errno) : +cause_);
    }
    calls();
  }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  void destroy() {
    writes_ ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
  }

  std::string context_;
  std::FILE* file_;
  bool writes_;
  char cause_[200] = "";
};

/// The bytes of deflated pixels. Refuses a file that is cut short, and one whose later frames
/// libpng would pass over.
inline std::uint64_t png_data_bytes(const input_file& file) {
  constexpr std::uint64_t signature_bytes = 8;
  constexpr std::uint64_t frame_bytes = 12;  // A chunk's length, name and checksum.
  std::uint64_t total = 0;
  for (std::uint64_t at = signature_bytes;;) {
    const std::string chunk = file.bytes_at(at, frame_bytes);
    if (chunk.size() < frame_bytes) fail<io_error>(file.context(), ": the file is cut short");
    const std::uint64_t length = png_get_uint_32(reinterpret_cast<png_const_bytep>(chunk.data()));
    const std::string name = chunk.substr(4, 4);
    if (name == "IEND") return total;
    if (name == "IDAT") total += length;
    if (name == "fdAT") {
      fail<io_error>(file.context(), ": it is an animated PNG: save its frames as a TIFF stack");
    }
    at += frame_bytes + length;
  }
}

inline pixel_format png_pixel_format(const png_stream& in, bool raw) {
  const int bits = png_get_bit_depth(in.png, in.info);
  pixel_format format{bits, png_get_channels(in.png, in.info), unsigned_sample(bits)};
  if (png_get_color_type(in.png, in.info) != PNG_COLOR_TYPE_PALETTE) return format;
  format.sample_type = dtype_of<std::uint8_t>();
  if (raw) return format;
  png_colorp colors = nullptr;
  png_bytep alphas = nullptr;
  int color_count = 0;
  int alpha_count = 0;
  png_get_PLTE(in.png, in.info, &colors, &color_count);
  png_get_tRNS(in.png, in.info, &alphas, &alpha_count, nullptr);
  format.palette_channels = alpha_count > 0 ? 4 : 3;
  for (int i = 0; i < color_count; ++i) {
    const png_byte entry[] = {colors[i].red, colors[i].green, colors[i].blue,
                              i < alpha_count ? alphas[i] : png_byte{255}};
    format.palette.append(entry, entry + format.palette_channels);
  }
  return format;
}

DEVARRAY_INLINE region load_png(input_file& file, const imread_options& options,
                                const load_target& target) {
  const std::string& context = file.context();
  const std::uint64_t held = png_data_bytes(file);
  checked_page(context, options.page.value_or(0), 1);
  png_stream in(context, file.stream(), false);
  in.run([&] {
    png_set_crc_action(in.png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_keep_unknown_chunks(in.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Text and the like.
    png_read_info(in.png, in.info);
    png_set_swap(in.png);
  });
  const int64_t rows = png_get_image_height(in.png, in.info);
  const int64_t columns = png_get_image_width(in.png, in.info);
  const pixel_format format = png_pixel_format(in, options.raw);
  if (format.row_bytes(columns) > static_cast<int64_t>(held * best_deflate_ratio) / rows) {
    fail<io_error>(context, ": the file states ", rows, " rows of ", columns,
                   " pixels, more than its ", held, " bytes can hold");
  }

  const dims shape{rows, columns, format.channels()};
  array_loader loader(context, format.type(), shape, target);
  std::string row(static_cast<std::size_t>(format.row_bytes(columns)), '\0');
  const auto load = [&](const layout& image) {
    if (image.size() == 0) return;
    load_rows(loader, image, format.pixel_bytes(), 1, [&](int64_t, int64_t, char* out) {
      in.run([&] { png_read_row(in.png, reinterpret_cast<png_bytep>(row.data()), nullptr); });
      format.unpack(context, row.data(), image.shape[1], out);
    });
  };
  if (png_get_interlace_type(in.png, in.info) == PNG_INTERLACE_NONE) {
    load(loader.array().elements);
  } else {
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
      const subscript pixels[] = {slice(PNG_PASS_START_ROW(pass), _, PNG_PASS_ROW_OFFSET(pass)),
                                  slice(PNG_PASS_START_COL(pass), _, PNG_PASS_COL_OFFSET(pass))};
      load(subscripted(loader.array().elements, pixels));
    }
  }
  in.run([&] { png_read_end(in.png, nullptr); });
  return loader.array().with(contiguous_layout(shape[2] > 1 ? shape : dims{rows, columns}));
}

DEVARRAY_INLINE void save_png(const std::string& path, const chunked_array& image) {
  const std::string context = file_context("imwrite", path);
  const image_shape shape(context, image.shape);
  if (shape.pages > 1) {
    fail<shape_error>(context, ": a PNG file holds one image of 1 to 4 channels, but the shape is ",
                      image.shape, ": write a stack as .tif");
  }
  const bool is_bitmap = image.type.kind == kind::boolean && shape.channels == 1;
  if (!is_bitmap && (image.type.kind != kind::unsigned_integer || image.type.size > 2)) {
    fail<value_error>(context, ": a PNG file holds uint8, uint16 or one channel of bool, not ",
                      dtype_name(image.type), ": scale and convert with astype, or write .tif");
  }
  constexpr int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                 PNG_COLOR_TYPE_RGB_ALPHA};
  const int color_type = color_types[shape.channels - 1];
  replacement_file file("imwrite", path);
  png_stream out(context, file.stream(), true);
  out.run([&] {
    png_set_IHDR(out.png, out.info, static_cast<png_uint_32>(shape.columns),
                 static_cast<png_uint_32>(shape.rows), is_bitmap ? 1 : 8 * image.type.size,
                 color_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(out.png, out.info);
    png_set_swap(out.png);
  });
  for_each_row(image, shape, [&](const char* row) {
    out.run([&] { png_write_row(out.png, reinterpret_cast<png_const_bytep>(row)); });
  });
  out.run([&] { png_write_end(out.png, nullptr); });
  file.commit();
}

}  // namespace devarray::detail

#else

namespace devarray::detail {

DEVARRAY_COLD region load_png(input_file& file, const imread_options& /*options*/,
                              const load_target& /*target*/) {
  fail_without(file.context(), "libpng-dev");
}

DEVARRAY_COLD void save_png(const std::string& path, const chunked_array& /*image*/) {
  fail_without(file_context("imwrite", path), "libpng-dev");
}

}  // namespace devarray::detail

#endif
