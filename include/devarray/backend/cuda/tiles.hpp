// Tiles on the GPU: each belongs to one block, and lies in shared memory if it fits.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/runtime/pool.hpp>
#include <devarray/runtime/stream.hpp>

#include <algorithm>
#include <cstddef>

#ifdef __CUDACC__
#include <devarray/backend/cuda/loads.hpp>
#endif

namespace devarray::detail::backend {

struct tile_team {
  static constexpr int size = 256;
  /// The memory that a tile should use. It leaves room for several blocks on a multiprocessor.
  static constexpr int64_t fast_bytes = int64_t{32} << 10;
  static constexpr int row_cost = 16;  ///< A row's partly used sectors, in elements.

  template <class Body>
  DEVARRAY_FN void each(int count, const Body& body) const {
    for (int i = member(); i < count; i += size) body(i);
    meet();
  }

  template <class Body>
  DEVARRAY_FN void each_simd(int count, const Body& body) const {
    each(count, body);
  }

  /// Neighbouring threads take neighbouring elements, however short the rows are.
  template <class Row>
  DEVARRAY_FN void each_row(int rows, int columns, const Row& row) const {
    const int rows_per_step = size / columns;
    const int columns_per_step = size - (rows_per_step * columns);
    int r = member() / columns;
    int column = member() - (r * columns);
    while (r < rows) {
      row(r, [column](const auto& body) { body(column); });
      column += columns_per_step;
      r += rows_per_step + (column >= columns ? 1 : 0);
      column -= column >= columns ? columns : 0;
    }
    meet();
  }

 private:
#ifdef __CUDA_ARCH__
  DEVARRAY_FN static int member() { return static_cast<int>(threadIdx.x); }
  DEVARRAY_FN static void meet() { __syncthreads(); }
#else
  DEVARRAY_FN static int member() { return 0; }
  DEVARRAY_FN static void meet() {}
#endif
};

#ifdef __CUDACC__

/// `spilled` is null, or has `bytes` for each block.
template <class Work>
__global__ void __launch_bounds__(tile_team::size)
    tile_kernel(const __grid_constant__ Work work, int64_t count, std::byte* spilled,
                int64_t bytes) {
  std::byte* const memory =
      spilled != nullptr ? spilled + (blockIdx.x * bytes) : block_memory<std::byte>();
  for (int64_t index = blockIdx.x; index < count; index += gridDim.x) {
    work(tile_team{}, index, memory);
  }
}

template <class Work>
void for_each_tile(int64_t count, int64_t bytes, const Work& work) {
  constexpr int64_t most_shared = int64_t{48} << 10;  // What every GPU gives without being asked.
  constexpr int64_t most_spilled = int64_t{256} << 20;
  const int64_t multiprocessors = current_device().multiprocessors;
  const auto start = [&](int64_t blocks, int64_t shared, std::byte* spilled) {
    start_kernel("a kernel on tiles", tile_kernel<Work>,
                 {static_cast<unsigned>(blocks), tile_team::size, current_native(),
                  static_cast<std::size_t>(shared)},
                 work, count, spilled, bytes);
    count_launch();
  };
  if (bytes <= most_shared) return start(std::min(count, 256 * multiprocessors), bytes, nullptr);
  bytes = ceil_div(bytes, 256) * 256;
  const int64_t blocks = std::min({count, 4 * multiprocessors, ceil_div(most_spilled, bytes)});
  const scratch spilled(blocks * bytes);
  start(blocks, 0, spilled.data());
}

#else

template <class Work>
void for_each_tile(int64_t /*count*/, int64_t /*bytes*/, const Work& /*work*/) {
  static_assert(never<Work>, "this needs nvcc: compile this file as CUDA (devarray_target)");
}

#endif

}  // namespace devarray::detail::backend
