// Stream compaction by CUB, with its temporaries from the pool.
#pragma once

#include <devarray/device/cuda.hpp>
#include <devarray/runtime/pool.hpp>
#include <devarray/runtime/stream.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <algorithm>
#include <limits>

namespace devarray::detail::backend {

/// CUB first says how much temporary memory it needs, and then runs.
template <class Call>
void select_by_cub(const Call& call) {
  std::size_t bytes = 0;
  check_cub("selecting by a mask", [&] { return call(nullptr, bytes); });
  const scratch temporary(static_cast<int64_t>(bytes));
  check_cub("selecting by a mask", [&] { return call(temporary.data(), bytes); });
  count_launch();
}

template <class Count>
void count_selected(const bool* flags, int64_t size, Count* count) {
  select_by_cub([&](void* temporary, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(temporary, bytes, flags, count, size, current_native());
  });
}

/// Before CUB 2.8, which came with CUDA 12.9, a selection counts its items in an `int`.
#if CUB_VERSION >= 200800
using select_size = int64_t;
#else
using select_size = int;
#endif

/// Selects at most `piece` items at a time, and between pieces waits to learn where the next goes.
template <class Iterator, class T>
void select_values(const bool* flags, int64_t size, Iterator values, T* out,
                   int64_t piece = (std::numeric_limits<select_size>::max() / 2) + 1) {
  const scratch count(sizeof(int64_t));
  for (int64_t done = 0; done < size; done += piece) {
    if (done > 0) {
      int64_t selected = 0;
      download(&selected, count.data(), sizeof selected, current_native());
      out += selected;
    }
    const auto items = static_cast<select_size>(std::min(piece, size - done));
    select_by_cub([&](void* temporary, std::size_t& bytes) {
      return cub::DeviceSelect::Flagged(temporary, bytes, values + done, flags + done, out,
                                        reinterpret_cast<int64_t*>(count.data()), items,
                                        current_native());
    });
  }
}

template <class Index>
void select_indices(const bool* flags, int64_t size, Index* out) {
  select_values(flags, size, thrust::counting_iterator<Index>(0), out);
}

template <class Words>
struct spaced_elements {
  const Words* first;
  int64_t stride;

  DEVARRAY_FN Words operator()(int64_t index) const { return first[index * stride]; }
};

template <class Words>
void select(const bool* flags, int64_t size, const Words* values, int64_t stride, Words* out) {
  const spaced_elements<Words> element{values, stride};
  select_values(flags, size,
                thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), element),
                out);
}

}  // namespace devarray::detail::backend
