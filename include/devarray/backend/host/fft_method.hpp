// What the host's methods for an FFT have in common.
#pragma once

#include <devarray/core/dims.hpp>

#include <cstddef>

namespace devarray::detail::backend {

/// Below this many elements a transform stays in one core's cache, and on one thread.
inline constexpr int64_t small_fft = int64_t{1} << 15;

/// One of the host's ways to carry out a problem.
class fft_method {
 public:
  fft_method() = default;
  fft_method(const fft_method&) = delete;
  fft_method& operator=(const fft_method&) = delete;
  virtual ~fft_method() = default;

  virtual void execute(std::byte* input, std::byte* output) const = 0;
};

}  // namespace devarray::detail::backend
