// A guarded kernel, as CUDA's users write it.
#pragma once

#include <devarray/kernel.hpp>

#include <cstdint>

namespace saxpy {

[[maybe_unused]] static __global__ void kernel(const float* x, const float* y, float* out,
                                               std::int64_t n) {
  const std::int64_t i = (blockIdx.x * std::int64_t{blockDim.x}) + threadIdx.x;
  if (i < n) out[i] = (2 * x[i]) + y[i];
}

}  // namespace saxpy
