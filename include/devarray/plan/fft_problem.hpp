// One call to an FFT library, described the same way for both back ends.
#pragma once

#include <devarray/core/dims.hpp>

#include <cstdint>

namespace devarray::detail {

/// No kind normalises. `from_real` runs forward; `to_real` runs backward and destroys its input.
enum class fft_kind : std::uint8_t { forward, backward, from_real, to_real };

/// Axes with their strides on both sides, each counted in that side's elements.
struct fft_axes {
  dims lengths;
  dims input_strides;
  dims output_strides;

  int rank() const { return lengths.rank(); }
  void add(int64_t length, int64_t input_stride, int64_t output_stride) {
    lengths.push_back(length);
    input_strides.push_back(input_stride);
    output_strides.push_back(output_stride);
  }
  friend bool operator==(const fft_axes&, const fft_axes&) = default;
};

struct fft_problem {
  fft_kind kind = fft_kind::forward;
  bool in_place = false;     // Only between complex arrays.
  bool is_measured = false;  // Whether the planner times its candidates.
  int misalignment = 0;      // Of the input, in bytes past a multiple of `backend::fft_alignment`.
  fft_axes signal{};         // The spectrum of a real signal keeps half of the last of these.
  fft_axes batch{};

  bool is_complex() const { return kind == fft_kind::forward || kind == fft_kind::backward; }
  int64_t size() const { return product(signal.lengths) * product(batch.lengths); }

  dims input_lengths() const { return stored_lengths(kind == fft_kind::to_real); }
  dims output_lengths() const { return stored_lengths(kind == fft_kind::from_real); }

  friend bool operator==(const fft_problem&, const fft_problem&) = default;

 private:
  dims stored_lengths(bool is_halved) const {
    dims lengths = signal.lengths;
    if (is_halved) lengths.back() = (lengths.back() / 2) + 1;
    return lengths;
  }
};

}  // namespace devarray::detail
