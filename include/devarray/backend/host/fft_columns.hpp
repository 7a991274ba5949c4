// FFTs down columns. FFTW's estimated plans walk columns where they lie, missing the cache at every
// step, so a few columns at a time are copied into the rows of a tile and transformed there.
// Many rows go through tiles too, since FFTW reads a row in an order that no processor foresees.
#pragma once

#include <devarray/backend/host/fft_direct.hpp>
#include <devarray/core/function_ref.hpp>

#include <algorithm>
#include <cstring>

namespace devarray::detail::backend {

/// The columns of a tile fill whole cache lines of each row of the array.
constexpr int64_t fft_tile_width(int64_t real_size) { return 128 / real_size; }

/// Neighbouring columns of an array, and the rows of a tile that they are copied to or from.
struct column_copy {
  int64_t length;
  int64_t width;
  int64_t row_stride;
  int64_t column_stride;
  int64_t tile_pitch;
};

/// A narrow tile repeats its last column, so that FFTW reads no garbage.
template <class T>
void gather_columns(column_copy copy, int64_t tile_width, const std::byte* columns,
                    std::byte* tile) {
  if (copy.row_stride == 1) {
    for (int64_t j = 0; j < tile_width; ++j) {
      std::memcpy(tile + (j * copy.tile_pitch * int64_t{sizeof(T)}),
                  columns + (std::min(j, copy.width - 1) * copy.column_stride * int64_t{sizeof(T)}),
                  static_cast<std::size_t>(copy.length) * sizeof(T));
    }
    return;
  }
  for (int64_t i = 0; i < copy.length; ++i) {
    const T* const row = reinterpret_cast<const T*>(columns) + (i * copy.row_stride);
    for (int64_t j = 0; j < fft_tile_width(sizeof(real_t<T>)); ++j) {
      reinterpret_cast<T*>(tile)[(j * copy.tile_pitch) + i] =
          row[std::min(j, copy.width - 1) * copy.column_stride];
    }
  }
}

template <class T>
void scatter_columns(column_copy copy, const std::byte* tile, std::byte* columns) {
  if (copy.row_stride == 1) {
    for (int64_t j = 0; j < copy.width; ++j) {
      std::memcpy(columns + (j * copy.column_stride * int64_t{sizeof(T)}),
                  tile + (j * copy.tile_pitch * int64_t{sizeof(T)}),
                  static_cast<std::size_t>(copy.length) * sizeof(T));
    }
    return;
  }
  for (int64_t i = 0; i < copy.length; ++i) {
    T* const row = reinterpret_cast<T*>(columns) + (i * copy.row_stride);
    for (int64_t j = 0; j < copy.width; ++j) {
      row[j * copy.column_stride] = reinterpret_cast<const T*>(tile)[(j * copy.tile_pitch) + i];
    }
  }
}

/// All that a transform of columns needs to know of its element types.
struct column_routines {
  fftw_calls fftw;
  void (*gather)(column_copy, int64_t, const std::byte*, std::byte*);
  void (*scatter)(column_copy, const std::byte*, std::byte*);
};

/// The columns are the last batch axis of the problem.
class column_fft final : public fft_method {
 public:
  /// Receives a tile of results, and the offset in bytes at which they belong in the output.
  using tile_sink = function_ref<void(const column_copy&, const std::byte* tile, int64_t offset)>;

  static bool suits(const fft_problem& problem) {
    const int64_t length = problem.signal.lengths[0];
    if (has_rows(problem)) {
      return problem.size() >= uncached_rows && length >= 64 && length <= 2 * small_fft;
    }
    return problem.size() >= small_fft && length >= 32 && length <= small_fft &&
           problem.batch.rank() > 0 &&
           problem.batch.lengths.back() >= fft_tile_width(problem.real_size) &&
           problem.signal.output_strides[0] != 1;
  }

  [[gnu::cold, gnu::noinline]] column_fft(const fft_problem& problem,
                                          const column_routines& routines)
      : problem_(problem),
        routines_(routines),
        tile_(tile_for(problem)),
        transform_(tile_, routines.fftw, nullptr, nullptr) {}

  void execute(std::byte* input, std::byte* output) const override {
    for_each_tile(input, [&](const column_copy& copy, const std::byte* tile, int64_t offset) {
      routines_.scatter(copy, tile, output + offset);
    });
  }

  [[gnu::noinline]] void for_each_tile(const std::byte* input, tile_sink sink) const {
    const int64_t length = problem_.signal.lengths[0];
    const int64_t columns = problem_.batch.lengths.back();
    parallel_ranges(problem_.size() / length / columns * ceil_div(columns, tile_width()),
                    tile_width() * length,
                    [&](int64_t first, int64_t last) { run_tiles(input, sink, first, last); });
  }

 private:
  /// From so many elements on, rows do not stay in a core's cache.
  static constexpr int64_t uncached_rows = int64_t{1} << 18;

  static bool has_rows(const fft_problem& problem) {
    return problem.signal.input_strides[0] == 1 && problem.signal.output_strides[0] == 1;
  }

  static fft_problem tile_for(const fft_problem& whole) {
    const int64_t length = whole.signal.lengths[0];
    const int64_t pitch = (ceil_div(length, 16) * 16) + 8;  // Never a power of two.
    fft_problem tile{whole.kind, whole.real_size, whole.is_measured};
    tile.signal.add(length, 1, 1);
    const int64_t rows =
        std::min(ceil_div(8192, length * whole.input_size()), whole.batch.lengths.back());
    tile.batch.add(has_rows(whole) ? rows : fft_tile_width(whole.real_size), pitch, pitch);
    return tile;
  }

  int64_t tile_width() const { return tile_.batch.lengths[0]; }

  [[gnu::noinline]] void run_tiles(const std::byte* input, tile_sink sink, int64_t first,
                                   int64_t last) const {
    const fft_axes& batch = problem_.batch;
    const int64_t columns = batch.lengths.back();
    const int64_t tiles_across = ceil_div(columns, tile_width());
    const int64_t pitch = tile_.batch.input_strides[0];
    const fft_buffer rows(tile_, fft_buffer::input);
    const fft_buffer results(tile_, fft_buffer::output);
    for (int64_t tile = first; tile < last; ++tile) {
      const int64_t column = tile % tiles_across * tile_width();
      const int64_t width = std::min(tile_width(), columns - column);
      const fft_offsets at =
          locate_in_batch(problem_, batch.rank(), (tile / tiles_across * columns) + column);
      routines_.gather({problem_.input_length(0), width, problem_.signal.input_strides[0],
                        batch.input_strides.back(), pitch},
                       tile_width(), input + at.input, rows.first());
      transform_.execute(rows.first(), results.first());
      sink({problem_.output_length(0), width, problem_.signal.output_strides[0],
            batch.output_strides.back(), pitch},
           results.first(), at.output);
    }
  }

  fft_problem problem_;
  column_routines routines_;
  fft_problem tile_;
  direct_fft transform_;
};

}  // namespace devarray::detail::backend
