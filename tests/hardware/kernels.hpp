// Work that a program and its shared library both compile, with the same templates in each.
#pragma once

#include <devarray/kernel.hpp>
#include <devarray/reduce.hpp>
#include <devarray/sort.hpp>

namespace da = devarray;

using device_floats = da::device_array<float>;

/// `run_kernels` in the library.
float run_in_library(device_floats& values);

template <class T>
__global__ void add_one(T* values) {
  values[da::grid<1>()] += 1;
}

struct twice {
  DEVARRAY_FN void operator()(std::int64_t i, float* values) const { values[i] *= 2; }
};

/// Turns each x into -(2x + 2), sorts them, and returns their sum. Each binary has its own copy.
static float run_kernels(device_floats& values) {
  da::launch<add_one<float>>({.block = values.size()}, values);
  da::for_each(values.shape(), twice{}, values);
  values(da::_) = da::sort(-values);
  return da::sum(values).item();
}
