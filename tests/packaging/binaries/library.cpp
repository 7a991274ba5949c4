// A shared library, which is built with hidden visibility as Python modules are.
#include "library.hpp"

#include <devarray/kernel.hpp>
#include <devarray/reduce.hpp>

namespace {

__global__ void add_ten(double* x) { x[threadIdx.x] += 10; }

}  // namespace

void add_one(devarray::device_array<double>& a) { a += 1; }

void add_ten_by_kernel(devarray::device_array<double>& a) {
  devarray::launch<add_ten>({.grid = 1, .block = a.size()}, a);
}

devarray::device_array<double> total(const devarray::device_array<double>& a) {
  return devarray::sum(a);
}

devarray::stream stream_in_use() { return devarray::current_stream(); }

void allocate(int count) { devarray::empty({count}); }
