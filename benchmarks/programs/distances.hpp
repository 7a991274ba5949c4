// The distances between a molecule's atoms: a block for each molecule, and a thread for each pair.
#pragma once

#include <devarray/kernel.hpp>

#include <cmath>

namespace distances {

namespace da = devarray;

[[maybe_unused]] static __global__ void kernel(da::span<const double, 3> xyz,
                                               da::span<float, 3> d) {
  const unsigned m = blockIdx.x;
  const double dx = xyz(m, threadIdx.y, 0) - xyz(m, threadIdx.x, 0);
  const double dy = xyz(m, threadIdx.y, 1) - xyz(m, threadIdx.x, 1);
  const double dz = xyz(m, threadIdx.y, 2) - xyz(m, threadIdx.x, 2);
  d(m, threadIdx.y, threadIdx.x) = std::sqrt(static_cast<float>((dx * dx) + (dy * dy) + (dz * dz)));
}

}  // namespace distances
