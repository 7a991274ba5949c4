// An ordinary CUDA kernel with pointer parameters, which also runs on the CPU.
//
//   g++ -std=c++20 -O3 -fopenmp -Iinclude examples/raw_kernel.cpp
#include <devarray/kernel.hpp>

#include <iostream>

namespace da = devarray;

__global__ void add(const float* x1, const float* x2, float* y) {
  const unsigned i = blockDim.x * blockIdx.x + threadIdx.x;
  y[i] = x1[i] + x2[i];
}

int main() {
  std::cout << "raw_kernel on " << da::current_device().name << '\n';

  const auto x1 = da::arange<float>(25).reshape({5, 5});
  const auto x2 = da::arange<float>(25).reshape({5, 5});
  auto y = da::empty<float>({5, 5});
  da::launch<add>({.grid = 5, .block = 5}, x1, x2, y);
  std::cout << y << '\n';
}
