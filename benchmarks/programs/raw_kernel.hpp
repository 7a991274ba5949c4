// The smallest kernel: a thread for each element, and no guard.
#pragma once

#include <devarray/kernel.hpp>

namespace raw_kernel {

[[maybe_unused]] static __global__ void add_kernel(const float* x1, const float* x2, float* y) {
  const unsigned i = (blockDim.x * blockIdx.x) + threadIdx.x;
  y[i] = x1[i] + x2[i];
}

}  // namespace raw_kernel
