// What PNG and TIFF share: rows of packed samples, and their way to and from an array.
#pragma once

#include <devarray/io/loading.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

namespace devarray::detail {

/// The type of samples that are unsigned integers of so many bits.
inline dtype unsigned_sample(int bits) {
  if (bits == 1) return {kind::boolean, 1};
  return {kind::unsigned_integer,
          static_cast<int>(std::bit_ceil(static_cast<unsigned>(ceil_div(bits, 8))))};
}

/// How a row stores its pixels. Whole bytes are in the host's order, and other samples follow one
/// another from the highest bit.
struct pixel_format {
  int bits = 8;
  int samples = 1;
  dtype sample_type;
  /// Whether the first sample counts from white.
  bool is_inverted = false;
  /// If there is one, the first sample picks a colour of `palette_channels` bytes.
  std::string palette = {};
  int palette_channels = 3;

  dtype type() const { return palette.empty() ? sample_type : dtype_of<std::uint8_t>(); }
  int channels() const { return palette.empty() ? samples : samples - 1 + palette_channels; }
  int64_t row_bytes(int64_t pixels) const { return ceil_div(pixels * samples * bits, 8); }
  int64_t pixel_bytes() const { return channels() * static_cast<int64_t>(itemsize(type())); }

  void unpack(const std::string& context, const char* row, int64_t pixels, char* out) const {
    const std::size_t size = itemsize(type());
    if (static_cast<std::size_t>(bits) == 8 * size && !is_inverted && palette.empty()) {
      std::memcpy(out, row, static_cast<std::size_t>(row_bytes(pixels)));
      return;
    }
    for (int64_t i = 0; i < pixels * samples;) {
      std::uint64_t first = sample_at(row, i++);
      if (is_inverted) first ^= ~std::uint64_t{0} >> (64 - bits);
      if (palette.empty()) {
        out = std::copy_n(reinterpret_cast<const char*>(&first), size, out);
      } else if (first * static_cast<unsigned>(palette_channels) < palette.size()) {
        out = std::copy_n(&palette[first * static_cast<unsigned>(palette_channels)],
                          palette_channels, out);
      } else {
        fail<io_error>(context, ": a pixel has colour ", first, ", which the palette lacks");
      }
      for (int sample = 1; sample < samples; ++sample) {
        const std::uint64_t value = sample_at(row, i++);
        out = std::copy_n(reinterpret_cast<const char*>(&value), size, out);
      }
    }
  }

 private:
  std::uint64_t sample_at(const char* row, int64_t index) const {
    std::uint64_t value = 0;
    if (bits % 8 == 0) {
      std::memcpy(&value, row + (index * (bits / 8)), static_cast<std::size_t>(bits / 8));
      return value;
    }
    const int64_t end = (index + 1) * bits;
    for (int64_t byte = index * bits / 8; byte * 8 < end; ++byte) {
      value = (value << 8) | static_cast<unsigned char>(row[byte]);
    }
    return (value >> (-end & 7)) & ((std::uint64_t{1} << bits) - 1);
  }
};

/// The page that `imread` was asked for, counted from the front.
inline int64_t checked_page(const std::string& context, int64_t page, int64_t pages) {
  if (page < -pages || page >= pages) {
    fail<index_error>(context, ": page ", page, " is out of range for a file of ", pages);
  }
  return page < 0 ? page + pages : page;
}

/// Fills `image`, a layout of rows, columns and channels. `read(first, count, out)` unpacks rows,
/// `at_once` at a time but for the last.
inline void load_rows(array_loader& loader, const layout& image, int64_t pixel_bytes,
                      int64_t at_once, function_ref<void(int64_t, int64_t, char*)> read) {
  const int64_t rows = image.shape[0];
  const int64_t row_bytes = image.shape[1] * pixel_bytes;
  const int64_t fitting = file_chunk_bytes / (image.size() / rows * loader.widest_item());
  const int64_t band_rows = std::max<int64_t>(fitting / at_once, 1) * at_once;
  std::string band(static_cast<std::size_t>(std::min(band_rows, rows) * row_bytes), '\0');
  for (int64_t top = 0; top < rows; top += band_rows) {
    const int64_t bottom = std::min(top + band_rows, rows);
    for (int64_t row = top; row < bottom; row += at_once) {
      read(row, std::min(at_once, bottom - row), band.data() + ((row - top) * row_bytes));
    }
    const subscript in_band[] = {slice(top, bottom)};
    loader.put(subscripted(image, in_band), band.data());
  }
}

/// An array as the images of a file. A short last axis holds the channels.
struct image_shape {
  int64_t pages = 1;
  int64_t rows = 0;
  int64_t columns = 0;
  int channels = 1;

  image_shape(const std::string& context, dims shape) {
    constexpr int64_t longest = std::numeric_limits<std::int32_t>::max();
    if (shape.rank() < 2 || product(shape) == 0 ||
        *std::max_element(shape.begin(), shape.end()) > longest) {
      fail<shape_error>(context, ": an image has two or more axes of 1 to ", longest,
                        " elements, but the shape is ", shape);
    }
    if (shape.rank() > 2 && shape.back() <= 4) {
      channels = static_cast<int>(shape.back());
      shape.erase(shape.rank() - 1);
    }
    rows = shape[-2];
    columns = shape[-1];
    pages = product(shape) / rows / columns;
  }
};

/// Hands over each row in turn, which `take` may change. Bools are packed eight to a byte.
inline void for_each_row(const chunked_array& image, const image_shape& shape,
                         function_ref<void(char* row)> take) {
  const std::size_t size =
      static_cast<std::size_t>(shape.columns * shape.channels) * itemsize(image.type);
  std::string pending;
  image.for_each_chunk([&](const std::string& bytes) {
    pending += bytes;
    std::size_t at = 0;
    for (; at + size <= pending.size(); at += size) {
      char* const row = &pending[at];
      for (std::size_t i = 0; image.type.kind == kind::boolean && i < size; ++i) {
        row[i / 8] = static_cast<char>((i % 8 == 0 ? 0 : row[i / 8]) | (row[i] << (7 - (i % 8))));
      }
      take(row);
    }
    pending.erase(0, at);
  });
}

}  // namespace devarray::detail
