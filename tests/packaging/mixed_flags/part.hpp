// The code that two files compile with different flags. PART names one, and OTHER_PART the other.
#pragma once

#include <devarray/kernel.hpp>
#include <devarray/sort.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace da = devarray;

namespace OTHER_PART {
__device__ int count_threads();
bool barriers_and_sorting_work();
bool checks_bounds();
}  // namespace OTHER_PART

namespace PART {

// NOLINTBEGIN(misc-definitions-in-headers)

__device__ int count_threads() { return __syncthreads_count(1); }

/// Waits once in each file.
__global__ void reverse(da::span<int> values) {
  __shared__ int copy[100];
  copy[threadIdx.x] = values(threadIdx.x);
  const int count = OTHER_PART::count_threads();
  values(threadIdx.x) = copy[count - 1 - static_cast<int>(threadIdx.x)];
  __syncthreads();
}

bool barriers_and_sorting_work() {
  std::vector<int> expected(100);
  for (int i = 0; i < 100; ++i) expected[static_cast<std::size_t>(i)] = i * 7919 % 1009;
  auto values = da::to_device(expected);
  std::vector<int> found(100);

  da::launch<reverse>({.block = 100}, values);
  values.copy_to_host(found);
  if (!std::equal(found.begin(), found.end(), expected.rbegin())) return false;

  // Long enough for several threads.
  while (expected.size() < 150000) expected.push_back(expected.back() * 31 % 100003 + 1);
  found.resize(expected.size());
  da::sort(da::to_device(expected)).copy_to_host(found);
  std::sort(expected.begin(), expected.end());
  return found == expected;
}

bool checks_bounds() try {
  int memory[] = {1, 2, 3};
  const std::int64_t extent = 2;
  const std::int64_t stride = 1;
  return da::span<int>(memory, &extent, &stride)[2U] != 3;
} catch (const da::index_error&) {
  return true;
}

// NOLINTEND(misc-definitions-in-headers)

}  // namespace PART
