// Keeping cuFFT's planning out of a stream capture, where it can crash.
#pragma once

#include <devarray/backend/cuda/capture.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/runtime/stream.hpp>

#include <algorithm>

namespace devarray::detail::backend {

/// Above this prime factor cuFFT turns to Bluestein's algorithm, whose planning uses the device.
inline constexpr int64_t largest_cufft_radix = 127;

/// The capture to pause while a plan for these lengths is made, or null.
inline capture* capture_in_the_way(const dims& lengths) {
  const auto has_large_factor = [](int64_t length) {
    for (int64_t factor = 2; factor <= largest_cufft_radix && length > 1; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    return length > 1;
  };
  if (std::none_of(lengths.begin(), lengths.end(), has_large_factor)) return nullptr;
  if (capture::current == nullptr) {
    forbid_capturing(current_native(), "fft: a first plan with a large prime factor",
                     "run the transform once before, or record it with da::graph");
  }
  return capture::current;
}

}  // namespace devarray::detail::backend
