// FFTs down columns. FFTW's estimated plans walk columns where they lie, missing the cache at every
// step, so a few columns at a time are copied into the rows of a tile and transformed there.
#pragma once

#include <devarray/backend/host/fftw.hpp>
#include <devarray/scalar/complex.hpp>

#include <algorithm>

namespace devarray::detail::backend {

/// Below this many elements a transform stays in one core's cache, and on one thread.
inline constexpr int64_t small_fft = int64_t{1} << 15;

/// The columns are the last batch axis of the problem.
template <class Real>
class column_fft {
 public:
  static bool suits(const fft_problem& problem) {
    const int64_t length = problem.signal.lengths[0];
    return problem.size() >= small_fft && length >= 32 && length <= small_fft &&
           problem.batch.rank() > 0 && problem.batch.lengths.back() >= tile_width &&
           problem.signal.output_strides[0] != 1;
  }

  explicit column_fft(const fft_problem& problem)
      : problem_(problem),
        tile_(tile_for(problem)),
        transform_(tile_, 1, input_buffer(tile_, sizeof(Real)).first(),
                   output_buffer(tile_, sizeof(Real)).first()) {}

  void execute(void* input, void* output) const {
    if (problem_.kind == fft_kind::from_real) {
      transform_into<Real>(input, static_cast<complex<Real>*>(output));
    } else if (problem_.kind == fft_kind::to_real) {
      transform_into<complex<Real>>(input, static_cast<Real*>(output));
    } else {
      transform_into<complex<Real>>(input, static_cast<complex<Real>*>(output));
    }
  }

  /// Calls `use(results, pitch, width, offset)` with the transforms of `width` columns, which are
  /// `pitch` apart in `results` and belong from `offset` on in the output.
  template <class In, class Out, class Use>
  void for_each_tile(const In* input, const Use& use) const {
    const fft_axes& batch = problem_.batch;
    const int64_t columns = batch.lengths.back();
    const int64_t tiles_across = ceil_div(columns, tile_width);
    const auto run = [&](int64_t first, int64_t last) {
      const fft_buffer rows = input_buffer(tile_, sizeof(Real));
      const fft_buffer results = output_buffer(tile_, sizeof(Real));
      for (int64_t tile = first; tile < last; ++tile) {
        const int64_t column = tile % tiles_across * tile_width;
        const int64_t width = std::min(tile_width, columns - column);
        const In* from = input + (column * batch.input_strides.back());
        int64_t offset = column * batch.output_strides.back();
        int64_t rest = tile / tiles_across;
        for (int axis = batch.rank() - 2; axis >= 0; rest /= batch.lengths[axis--]) {
          from += rest % batch.lengths[axis] * batch.input_strides[axis];
          offset += rest % batch.lengths[axis] * batch.output_strides[axis];
        }
        gather(from, width, reinterpret_cast<In*>(rows.first()));
        transform_.execute(rows.first(), results.first());
        use(reinterpret_cast<const Out*>(results.first()), pitch(), width, offset);
      }
    };
    parallel_ranges(product(batch.lengths) / columns * tiles_across,
                    tile_width * problem_.signal.lengths[0], run);
  }

 private:
  static constexpr int64_t tile_width = 128 / sizeof(Real);  // Whole cache lines of each row.

  static fft_problem tile_for(const fft_problem& whole) {
    const int64_t length = whole.signal.lengths[0];
    const int64_t pitch = (ceil_div(length, 16) * 16) + 8;  // Never a power of two.
    fft_problem tile{.kind = whole.kind, .is_measured = whole.is_measured};
    tile.signal.add(length, 1, 1);
    tile.batch.add(tile_width, pitch, pitch);
    return tile;
  }

  int64_t pitch() const { return tile_.batch.input_strides[0]; }

  /// A narrow tile repeats its last column, so that FFTW reads no garbage.
  template <class In>
  void gather(const In* from, int64_t width, In* rows) const {
    const int64_t step = problem_.batch.input_strides.back();
    for (int64_t i = 0, count = problem_.input_lengths()[0]; i < count; ++i) {
      const In* const row = from + (i * problem_.signal.input_strides[0]);
      for (int64_t j = 0; j < tile_width; ++j) {
        rows[(j * pitch()) + i] = row[std::min(j, width - 1) * step];
      }
    }
  }

  template <class In, class Out>
  void transform_into(void* input, Out* output) const {
    const int64_t step = problem_.batch.output_strides.back();
    const int64_t count = problem_.output_lengths()[0];
    for_each_tile<In, Out>(static_cast<const In*>(input), [&](const Out* results, int64_t pitch,
                                                              int64_t width, int64_t offset) {
      for (int64_t i = 0; i < count; ++i) {
        Out* const row = output + offset + (i * problem_.signal.output_strides[0]);
        for (int64_t j = 0; j < width; ++j) row[j * step] = results[(j * pitch) + i];
      }
    });
  }

  fft_problem problem_;
  fft_problem tile_;
  fftw_transform<Real> transform_;
};

}  // namespace devarray::detail::backend
