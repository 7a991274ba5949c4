// What the two ways to convolve cost on each back end, in nanoseconds. Only the ratios matter.
#pragma once

#include <devarray/core/config.hpp>

#include <cstdint>

namespace devarray::detail::backend {

struct convolution_costs {
#ifdef DEVARRAY_CUDA
  // Estimated from an H100's bandwidths and launch latency, not measured.
  static constexpr std::int64_t group_points = 1 << 24;
  static constexpr double product_byte = 1e-4;
  static constexpr double row_tap = 0;
  static constexpr double serial_tap = 20;
  static constexpr double fft_byte = 3e-4;
  static constexpr double large_fft_byte = 3e-4;
  static constexpr double fft_setup = 60'000;
#else
  // Measured on one core of an AMD EPYC, with FFTW.
  /// The points of many short transforms that are taken through all their steps together.
  static constexpr std::int64_t group_points = 1 << 19;
  static constexpr double product_byte = 0.009;   ///< A product, for each byte of its type.
  static constexpr double row_tap = 3;            ///< Starting on a tap in a row of the output.
  static constexpr double serial_tap = 3;         ///< A tap, when one output is all there is to do.
  static constexpr double fft_byte = 0.08;        ///< For n log₂ n, and each byte of the type.
  static constexpr double large_fft_byte = 0.26;  ///< The same, for more than `cached_points`.
  static constexpr double fft_setup = 5000;
#endif
  static constexpr double cached_points = 1 << 18;
};

}  // namespace devarray::detail::backend
