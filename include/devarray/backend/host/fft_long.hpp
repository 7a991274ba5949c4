// Complex FFTs too long for the cache. Seen as a matrix, the signal needs transforms down its
// columns, twiddle factors with a transposition, and transforms down the columns again.
#pragma once

#include <devarray/backend/host/fft_columns.hpp>
#include <devarray/runtime/pool.hpp>

#include <cmath>
#include <memory>
#include <numbers>

namespace devarray::detail::backend {

/// The powers of a root of unity. Two small tables give any of them, where one for all would be as
/// large as the signal.
class root_powers {
 public:
  [[gnu::cold]] root_powers(int64_t length, bool is_forward) {
    const int64_t count = fine_count + ceil_div(length, fine_count);
    tables_ = std::make_unique<complex<double>[]>(static_cast<std::size_t>(count));
    const long double turn = (is_forward ? -2 : 2) * std::numbers::pi_v<long double>;
    for (int64_t k = 0; k < count; ++k) {
      const int64_t power = k < fine_count ? k : (k - fine_count) * fine_count;
      const long double angle =
          turn * static_cast<long double>(power) / static_cast<long double>(length);
      tables_.get()[k] = complex<double>(std::cos(angle), std::sin(angle));
    }
  }

  /// Stores `from[i]` times the power `i * step` in `to[i]`.
  template <class T>
  void twiddle(const std::byte* from, int64_t count, int64_t step, std::byte* to) const {
    const complex<double>* const low = fine();
    const complex<double>* const high = low + fine_count;
    for (int64_t i = 0; i < count; ++i) {
      const auto power = static_cast<std::size_t>(i * step);
      reinterpret_cast<T*>(to)[i] = reinterpret_cast<const T*>(from)[i] *
                                    T(high[power / fine_count] * low[power % fine_count]);
    }
  }

  /// Power k is `coarse(k / fine_count) * fine()[k % fine_count]`.
  static constexpr int64_t fine_count = 1024;
  const complex<double>* fine() const { return tables_.get(); }
  complex<double> coarse(int64_t index) const { return fine()[fine_count + index]; }

 private:
  std::unique_ptr<complex<double>[]> tables_;
};

class long_fft final : public fft_method {
 public:
  using twiddler = void (root_powers::*)(const std::byte*, int64_t, int64_t, std::byte*) const;

  static bool suits(const fft_problem& problem) {
    const int64_t length = problem.signal.lengths[0];
    if (length < shortest || problem.batch.rank() > 1) return false;
    const int64_t height = height_for(length);
    return problem.signal.output_strides[0] == 1 && height >= 32 && length / height <= small_fft;
  }

  [[gnu::cold]] long_fft(const fft_problem& problem, const column_routines& routines,
                         twiddler twiddle)
      : problem_(problem),
        length_(problem.signal.lengths[0]),
        height_(height_for(length_)),
        first_(columns(height_, problem.signal.input_strides[0]), routines),
        second_(columns(length_ / height_, 1), routines),
        powers_(length_, problem.kind == fft_kind::forward),
        twiddle_(twiddle) {}

  void execute(std::byte* input, std::byte* output) const override {
    const int64_t size = problem_.output_size();
    const scratch spare(problem_.in_place ? length_ * size : 0);
    for (int64_t signal = 0; signal < problem_.size() / length_; ++signal) {
      const fft_offsets at = locate_in_batch(problem_, problem_.batch.rank(), signal);
      std::byte* const middle = problem_.in_place ? spare.data() : output + at.output;
      const auto transpose = [&](const column_copy& copy, const std::byte* tile, int64_t offset) {
        for (int64_t j = 0, column = offset / size; j < copy.width; ++j, ++column) {
          (powers_.*twiddle_)(tile + (j * copy.tile_pitch * size), height_, column,
                              middle + (column * height_ * size));
        }
      };
      first_.for_each_tile(input + at.input, transpose);
      second_.execute(middle, output + at.output);
    }
  }

 private:
  /// FFTW alone was faster on 2^17 floats, and slower from here up, with 1 MiB of L2 cache a core.
  static constexpr int64_t shortest = int64_t{1} << 18;

  /// The largest divisor up to the root.
  static int64_t height_for(int64_t length) {
    auto height = static_cast<int64_t>(std::sqrt(static_cast<double>(length)));
    while (length % height != 0) --height;
    return height;
  }

  fft_problem columns(int64_t height, int64_t input_stride) const {
    const int64_t width = length_ / height;
    fft_problem part{problem_.kind, problem_.real_size, problem_.is_measured};
    part.signal.add(height, width * input_stride, width);
    part.batch.add(width, input_stride, 1);
    return part;
  }

  fft_problem problem_;
  int64_t length_;
  int64_t height_;
  column_fft first_;
  column_fft second_;
  root_powers powers_;
  twiddler twiddle_;
};

}  // namespace devarray::detail::backend
