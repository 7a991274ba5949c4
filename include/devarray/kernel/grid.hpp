// What a kernel can ask about its launch: its place in the grid, and its shared memory.
#pragma once

#include <devarray/backend/launch.hpp>
#include <devarray/core/dims.hpp>

#include <concepts>

namespace devarray::detail {

struct grid_xy {
  int64_t x, y;
};
struct grid_xyz {
  int64_t x, y, z;
};

template <int N>
DEVARRAY_FN auto first_axes(grid_xyz point) {
  static_assert(N >= 1 && N <= 3, "a grid has 1, 2 or 3 axes");
  if constexpr (N == 1) {
    return point.x;
  } else if constexpr (N == 2) {
    return grid_xy{point.x, point.y};
  } else {
    return point;
  }
}

/// The indices from `first` up to `last` in steps, as a range that is its own iterator.
struct index_range {
  int64_t first;
  int64_t last;
  int64_t step;

  DEVARRAY_FN index_range begin() const { return *this; }
  DEVARRAY_FN int64_t end() const { return last; }
  DEVARRAY_FN int64_t operator*() const { return first; }
  DEVARRAY_FN void operator++() { first += step; }
  DEVARRAY_FN bool operator!=(int64_t limit) const { return first < limit; }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// This thread's position in the whole grid: an `int64_t` for N = 1, otherwise `x`, `y` and `z`.
template <int N>
DEVARRAY_KERNEL_FN auto grid() {
  return detail::first_axes<N>(detail::backend::grid_position<detail::grid_xyz>());
}

/// The number of threads along the grid's first N axes: the step of a grid-stride loop.
template <int N>
DEVARRAY_KERNEL_FN auto gridsize() {
  return detail::first_axes<N>(detail::backend::grid_extent<detail::grid_xyz>());
}

/// This thread's share of the indices below `count`, for a range-based `for`. The threads along x
/// get each index once: coalesced on CUDA, and contiguous on the host.
template <std::integral I>
DEVARRAY_KERNEL_FN auto grid_stride(I count) {
  return detail::backend::grid_share<detail::dependent_t<detail::index_range, I>>(
      static_cast<int64_t>(count));
}

/// The block's `shared_bytes` of shared memory, aligned to 16 bytes: CUDA's `extern __shared__`.
template <class T>
DEVARRAY_KERNEL_FN T* dynamic_shared() {
  return detail::backend::dynamic_shared<T>();
}

}  // namespace devarray::inline DEVARRAY_ABI
