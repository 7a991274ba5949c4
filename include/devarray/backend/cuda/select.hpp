// Stream compaction by CUB, with its temporaries from the pool.
#pragma once

#include <devarray/device/cuda.hpp>
#include <devarray/runtime/pool.hpp>
#include <devarray/runtime/stream.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

namespace devarray::detail::backend {

/// CUB first says how much temporary memory it needs, and then runs.
template <class Call>
void select_by_cub(const Call& call) {
  std::size_t bytes = 0;
  forget_last_error();
  check(call(nullptr, bytes), "selecting by a mask");
  const scratch temporary(static_cast<int64_t>(bytes));
  check(call(temporary.data(), bytes), "selecting by a mask");
  count_launch();
}

template <class Count>
void count_selected(const bool* flags, int64_t size, Count* count) {
  select_by_cub([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(temporary, bytes, flags, count, size, current_native());
  });
}

template <class Value, class T>
void select(const bool* flags, int64_t size, const Value& value, T* out) {
  const auto values = thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), value);
  const scratch count(sizeof(int64_t));
  select_by_cub([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(temporary, bytes, values, flags, out,
                                      reinterpret_cast<int64_t*>(count.data()), size,
                                      current_native());
  });
}

}  // namespace devarray::detail::backend
