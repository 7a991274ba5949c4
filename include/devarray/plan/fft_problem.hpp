// One call to an FFT library, described the same way for both back ends.
#pragma once

#include <devarray/core/dims.hpp>

#include <cstdint>

namespace devarray::detail {

/// No kind normalises. `from_real` runs forward; `to_real` runs backward and destroys its input.
enum class fft_kind : std::uint8_t { forward, backward, from_real, to_real };

constexpr bool is_complex_fft(fft_kind kind) {
  return kind == fft_kind::forward || kind == fft_kind::backward;
}

/// The bytes of an element on each side, for real numbers of `real_size` bytes.
constexpr int64_t fft_input_size(fft_kind kind, int64_t real_size) {
  return kind == fft_kind::from_real ? real_size : 2 * real_size;
}
constexpr int64_t fft_output_size(fft_kind kind, int64_t real_size) {
  return kind == fft_kind::to_real ? real_size : 2 * real_size;
}

/// Axes with their strides on both sides, each counted in that side's elements.
struct fft_axes {
  dims lengths;
  dims input_strides;
  dims output_strides;

  int rank() const { return lengths.rank(); }
  [[gnu::noinline]] void add(int64_t length, int64_t input_stride, int64_t output_stride) {
    lengths.push_back(length);
    input_strides.push_back(input_stride);
    output_strides.push_back(output_stride);
  }
  [[gnu::noinline]] friend bool operator==(const fft_axes& a, const fft_axes& b) {
    bool is_same = a.rank() == b.rank();
    for (int i = 0; is_same && i < a.rank(); ++i) {
      is_same = a.lengths[i] == b.lengths[i] && a.input_strides[i] == b.input_strides[i] &&
                a.output_strides[i] == b.output_strides[i];
    }
    return is_same;
  }
};

/// Equal problems can share a plan.
struct fft_problem {
  fft_kind kind = fft_kind::forward;
  int real_size = 0;         // 4 or 8 bytes.
  bool is_measured = false;  // Whether the planner times its candidates.
  bool in_place = false;     // Only between complex arrays.
  int misalignment = 0;      // Of the input, in bytes past a multiple of `alignment`.
  int device = 0;
  int threads = 1;
  fft_axes signal{};  // The spectrum of a real signal keeps half of the last of these.
  fft_axes batch{};

  static constexpr int alignment = 16;

  bool is_complex() const { return is_complex_fft(kind); }
  [[gnu::noinline]] int64_t size() const {
    return product(signal.lengths) * product(batch.lengths);
  }
  int64_t input_size() const { return fft_input_size(kind, real_size); }
  int64_t output_size() const { return fft_output_size(kind, real_size); }

  /// How many elements each side stores along a signal axis.
  int64_t input_length(int axis) const { return stored_length(axis, fft_kind::to_real); }
  int64_t output_length(int axis) const { return stored_length(axis, fft_kind::from_real); }

  friend bool operator==(const fft_problem&, const fft_problem&) = default;

 private:
  int64_t stored_length(int axis, fft_kind halving) const {
    const int64_t length = signal.lengths[axis];
    return kind == halving && axis + 1 == signal.rank() ? (length / 2) + 1 : length;
  }
};

}  // namespace devarray::detail
