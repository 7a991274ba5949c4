// Which part of a full convolution is wanted, and which way to it is faster.
#pragma once

#include <devarray/backend/convolution_costs.hpp>
#include <devarray/core/layout.hpp>
#include <devarray/fft/lengths.hpp>

#include <algorithm>
#include <cmath>

namespace devarray {

/// All of a convolution, its middle part, or the part where the inputs overlap wholly.
enum class convolve_mode : std::uint8_t { full, same, valid };

}  // namespace devarray

namespace devarray::detail {

inline void require_cover(std::string_view name, const dims& a, const dims& b, const dims& axes) {
  const auto covers = [&](const dims& large, const dims& small) {
    return std::all_of(axes.begin(), axes.end(),
                       [&](int64_t axis) { return large[axis] >= small[axis]; });
  };
  if (!covers(a, b) && !covers(b, a)) {
    fail<shape_error>(name, ": for the valid mode, one of the shapes ", a, " and ", b,
                      " must cover the other");
  }
}

/// The result is the box of `shape` that begins at `start` in the full convolution.
struct convolution_plan {
  dims start;
  dims shape;
  dims fft_axes;  ///< Where neither input has length 1. Along the rest, they broadcast.
  dims fft_lengths;

  /// SciPy's modes, for inputs that are not empty.
  convolution_plan(std::string_view name, const dims& a, const dims& b, convolve_mode mode,
                   const dims& axes) {
    if (a.rank() != b.rank())
      fail<shape_error>(name, ": shapes ", a, " and ", b, " differ in rank");
    for (int axis = 0; axis < a.rank(); ++axis) {
      const int64_t shorter = std::min(a[axis], b[axis]);
      const int64_t longer = std::max(a[axis], b[axis]);
      const bool is_summed = shorter > 1 && std::find(axes.begin(), axes.end(), axis) != axes.end();
      if (!is_summed && shorter != 1 && shorter != longer) {
        fail<shape_error>(name, ": shapes ", a, " and ", b, " do not broadcast along axis ", axis);
      }
      const int64_t full = is_summed ? longer + shorter - 1 : longer;
      const int64_t valid = is_summed ? longer - shorter + 1 : longer;
      shape.push_back(mode == convolve_mode::full   ? full
                      : mode == convolve_mode::same ? a[axis]
                                                    : valid);
      start.push_back((full - shape.back()) / 2);
      if (!is_summed) continue;
      fft_axes.push_back(axis);
      // What wraps round lands before `start`. An even length suits real transforms.
      fft_lengths.push_back(2 * fast_fft_length(ceil_div(full - start.back(), 2), true));
    }
    if (mode == convolve_mode::valid) require_cover(name, a, b, fft_axes);
  }

  layout wanted_part(layout full) const {
    for (int axis = 0; axis < full.rank(); ++axis) full.offset += start[axis] * full.strides[axis];
    full.shape = shape;
    return full;
  }

  /// `sum_size` and `fft_size` are the bytes of the real numbers that each method computes in.
  bool prefers_fft(const dims& a, const dims& b, int sum_size, int fft_size,
                   bool is_complex) const {
    if (fft_axes.empty()) return false;
    double outputs = 1;
    double taps = 1;
    dims padded = shape;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      outputs *= static_cast<double>(shape[axis]);
      taps *= static_cast<double>(std::min(a[axis], b[axis]));
    }
    for (int k = 0; k < fft_axes.rank(); ++k) padded[fft_axes[k]] = fft_lengths[k];
    double points = 1;
    for (const int64_t length : padded) points *= static_cast<double>(length);

    using costs = backend::convolution_costs;
    const double rows = outputs / static_cast<double>(shape.back());
    const double products =
        std::min(outputs * taps, static_cast<double>(product(a)) * static_cast<double>(product(b)));
    const double direct = std::max(products * costs::product_byte * sum_size * (is_complex ? 4 : 1),
                                   taps * std::max(costs::serial_tap, rows * costs::row_tap));
    const double fft_byte = points > costs::cached_points ? costs::large_fft_byte : costs::fft_byte;
    return costs::fft_setup +
               (points * std::log2(points) * fft_byte * fft_size * (is_complex ? 2 : 1)) <
           direct;
  }
};

}  // namespace devarray::detail
