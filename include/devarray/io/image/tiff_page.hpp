// One page of a TIFF file: what its tags say, whether the file holds that, and its pixels.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/image/pixels.hpp>
#include <devarray/io/image/tiff_stream.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace devarray::detail {

/// The page on which the stream stands. Its blocks are tiles, or strips, which are tiles as wide as
/// the image. Each sample has blocks of its own if the page is planar.
class tiff_page {
 public:
  /// `keeps_numbers` leaves out a palette and inversion, and `raw` all else that shows a page.
  tiff_page(tiff_stream& in, bool keeps_numbers, bool raw)
      : in_(&in),
        rows_(in.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
        columns_(in.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
        compression_(in.tag<std::uint16_t>(TIFFTAG_COMPRESSION)),
        orientation_(raw ? ORIENTATION_TOPLEFT : in.tag<std::uint16_t>(TIFFTAG_ORIENTATION)) {
    format_.bits = in.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    format_.samples = in.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    if (in.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
      std::swap(planes_, format_.samples);
    format_.sample_type = sample_type();
    interpret_samples(keeps_numbers, raw);
    const bool is_tiled = TIFFIsTiled(*in) != 0;
    block_rows_ = is_tiled ? in.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                           : std::min<int64_t>(in.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), rows_);
    block_columns_ = is_tiled ? in.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : columns_;
    if (std::min({rows_, columns_, block_rows_, block_columns_}) == 0) refuse("it has no pixels");
    if (in.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
      refuse("it is a volume in one page: save it with a page for each slice");
    if (TIFFIsCODECConfigured(compression_) == 0)
      refuse("libtiff lacks compression method ", compression_);
    check_stored_shape(in.context(), {rows_, columns_, channels()});
    check_stored_shape(in.context(), {block_rows_, block_columns_, channels()});
  }

  dtype type() const { return format_.type(); }
  int64_t channels() const { return planes_ * format_.channels(); }

  /// Rows, columns and channels, as it is shown.
  dims shape() const {
    return is_transposed() ? dims{columns_, rows_, channels()} : dims{rows_, columns_, channels()};
  }

  /// The same as it is stored.
  dims stored_shape() const { return {planes_, rows_, columns_, format_.samples}; }
  bool is_planar() const { return planes_ > 1; }
  bool keeps_shape() const { return format_.palette.empty() && !is_transposed(); }

  int64_t bytes() const { return planes_ * rows_ * format_.row_bytes(columns_); }

  /// The fewest bytes of a file that can hold this page. Refuses it if its blocks cannot.
  int64_t check_size(std::uint64_t file_size) const {
    const int64_t blocks = planes_ * blocks_down() * blocks_across();
    const auto listed = TIFFIsTiled(**in_) != 0 ? TIFFNumberOfTiles : TIFFNumberOfStrips;
    if (blocks != listed(**in_)) refuse("its strips or tiles do not cover it");
    for (int64_t block = 0; block < blocks; ++block) {
      const std::uint64_t start = offset_of(block);
      const std::uint64_t held = TIFFGetStrileByteCount(**in_, static_cast<std::uint32_t>(block));
      if (start > file_size || held > file_size - start) refuse("the file is cut short");
      if (static_cast<int64_t>(held) < ceil_div(bytes_of(block), best_ratio())) {
        refuse("the file states ", bytes_of(block), " bytes for a strip or tile, more than its ",
               held, " can hold");
      }
    }
    return bytes() / best_ratio();
  }

  /// How many pages of this kind the file has room for from here on, if they follow one another
  /// with no tags of their own.
  int64_t room_for_pages(std::uint64_t file_size) const {
    if (compression_ != COMPRESSION_NONE || TIFFIsTiled(**in_) != 0) return 1;
    return static_cast<int64_t>(file_size - std::min(offset_of(0), file_size)) / bytes();
  }

  /// Fills `image`, which has this page's shape, with it or with a page so much `later`.
  void load(array_loader& loader, const layout& image, const input_file& file,
            int64_t later) const {
    const layout stored = in_stored_order(image);
    const int64_t row_bytes = format_.row_bytes(block_columns_);
    pixel_format format = format_;
    std::string bytes;
    for (int plane = 0; plane < planes_; ++plane, format.is_inverted = false) {
      const auto read = [&](int64_t top, int64_t count, char* out) {
        int64_t block = ((plane * blocks_down()) + (top / block_rows_)) * blocks_across();
        for (int64_t left = 0; left < columns_; left += block_columns_) {
          read_block(block++, file, later, bytes);
          for (int64_t row = 0; row < count; ++row) {
            format.unpack(in_->context(), bytes.data() + (row * row_bytes),
                          std::min(block_columns_, columns_ - left),
                          out + (((row * columns_) + left) * format.pixel_bytes()));
          }
        }
      };
      const subscript in_plane[] = {ellipsis, slice(plane, plane + format.channels())};
      load_rows(loader, subscripted(stored, in_plane), format.pixel_bytes(), block_rows_, read);
    }
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    fail<io_error>(in_->context(), ": ", cause...);
  }

  dtype sample_type() const {
    const int bits = format_.bits;
    const int size = std::has_single_bit(static_cast<unsigned>(bits)) ? bits / 8 : 0;
    const auto stored = in_->tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if ((stored == SAMPLEFORMAT_UINT || stored == SAMPLEFORMAT_VOID) &&
        ((bits >= 1 && bits <= 32) || bits == 64)) {
      return unsigned_sample(bits);
    }
    if (stored == SAMPLEFORMAT_INT && size >= 1 && size <= 8) return {kind::signed_integer, size};
    if (stored == SAMPLEFORMAT_IEEEFP && size >= 2 && size <= 8) return {kind::real, size};
    if (stored == SAMPLEFORMAT_COMPLEXIEEEFP && (size == 8 || size == 16))
      return {kind::complex, size / 2};
    refuse("cannot load samples of ", bits, " bits in sample format ", stored);
  }

  void interpret_samples(bool keeps_numbers, bool raw) {
    constexpr const char* cure = ": .raw = true gives the stored numbers";
    auto meaning = in_->tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (meaning == PHOTOMETRIC_YCBCR && compression_ == COMPRESSION_JPEG && planes_ == 1) {
      in_->set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
      meaning = PHOTOMETRIC_RGB;
    }
    if (std::uint16_t across = 0, down = 0; meaning == PHOTOMETRIC_YCBCR) {
      TIFFGetFieldDefaulted(**in_, TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
      if (across != 1 || down != 1) refuse("cannot load subsampled YCbCr: save it as RGB");
    }
    if (meaning == PHOTOMETRIC_LOGL || meaning == PHOTOMETRIC_LOGLUV)
      refuse("cannot load LogLuv: save it as RGB");
    if (meaning == PHOTOMETRIC_PALETTE && format_.bits == 1)
      format_.sample_type = dtype_of<std::uint8_t>();
    if (meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_RGB || raw) return;
    if (meaning != PHOTOMETRIC_MINISWHITE && meaning != PHOTOMETRIC_PALETTE) {
      refuse("its colours are not grey or RGB, but ",
             meaning == PHOTOMETRIC_SEPARATED ? "CMYK" : "of kind " + std::to_string(meaning),
             cure);
    }
    if (keeps_numbers) return;
    if (format_.sample_type.kind > kind::unsigned_integer)
      refuse("its palette or its inversion has no meaning for ", dtype_name(type()), cure);
    format_.is_inverted = meaning == PHOTOMETRIC_MINISWHITE;
    if (format_.is_inverted) return;
    std::uint16_t* maps[3] = {};
    if (format_.bits > 16 || planes_ > 1 || (format_.samples > 1 && format_.bits != 8) ||
        TIFFGetField(**in_, TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]) == 0) {
      refuse("its palette is missing or does not suit its samples", cure);
    }
    take_palette(maps);
  }

  void take_palette(std::uint16_t* const (&maps)[3]) {
    const int count = 1 << format_.bits;
    // Colours have 16 bits, but some programs write only the low 8.
    int shift = 0;
    for (const std::uint16_t* map : maps) {
      if (*std::max_element(map, map + count) > 255) shift = 8;
    }
    for (int i = 0; i < count; ++i) {
      for (const std::uint16_t* map : maps) format_.palette += static_cast<char>(map[i] >> shift);
    }
  }

  /// The most bytes that one can stand for.
  int64_t best_ratio() const {
    switch (compression_) {
      case COMPRESSION_NONE:
        return 1;
      case COMPRESSION_PACKBITS:
        return 64;
      case COMPRESSION_DEFLATE:
      case COMPRESSION_ADOBE_DEFLATE:
        return best_deflate_ratio;
      default:
        return 32768;  // Zstandard's, which is more than LZW, LZMA and JPEG reach.
    }
  }

  bool is_transposed() const { return orientation_ >= ORIENTATION_LEFTTOP; }

  /// An orientation names the sides on which the first row and the first column are shown.
  layout in_stored_order(const layout& image) const {
    constexpr int steps[][2] = {{1, 1}, {1, -1}, {-1, -1}, {-1, 1},
                                {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const int* const step = steps[std::clamp(orientation_, 1, 8) - 1];
    const subscript flips[] = {slice(_, _, step[0]), slice(_, _, step[1])};
    return subscripted(is_transposed() ? transposed(image, {1, 0, 2}) : image, flips);
  }

  int64_t blocks_down() const { return ceil_div(rows_, block_rows_); }
  int64_t blocks_across() const { return ceil_div(columns_, block_columns_); }
  std::uint64_t offset_of(int64_t block) const {
    return TIFFGetStrileOffset(**in_, static_cast<std::uint32_t>(block));
  }

  /// The last strip is short, but tiles are padded.
  int64_t bytes_of(int64_t block) const {
    const int64_t rest = rows_ - (block % blocks_down() * block_rows_);
    return format_.row_bytes(block_columns_) *
           (TIFFIsTiled(**in_) != 0 ? block_rows_ : std::min(block_rows_, rest));
  }

  void read_block(int64_t block, const input_file& file, int64_t later, std::string& out) const {
    const auto size = static_cast<std::size_t>(bytes_of(block));
    if (later == 0) {
      out.resize(size);
      in_->decode(static_cast<std::uint32_t>(block), out.data(), bytes_of(block));
      return;
    }
    out = file.bytes_at(offset_of(block) + static_cast<std::uint64_t>(later * bytes()), size);
    if (out.size() < size) refuse("the file is cut short");
    if (TIFFIsByteSwapped(**in_) == 0 || format_.bits % 8 != 0) return;
    const bool is_complex = format_.sample_type.kind == kind::complex;
    swap_bytes({.size = format_.bits / (is_complex ? 16 : 8)}, out.data(), size);
  }

  tiff_stream* in_;
  int64_t rows_;
  int64_t columns_;
  std::uint16_t compression_;
  int orientation_;
  int planes_ = 1;
  int64_t block_rows_ = 0;
  int64_t block_columns_ = 0;
  pixel_format format_;
};

}  // namespace devarray::detail
