// What a block's threads do together: add up counts, and load or store consecutive values. CUB's
// block primitives need the block's size at compile time, and seconds to parse.
#pragma once

#include <devarray/backend/cuda/loads.hpp>

namespace devarray::detail::backend {

/// The sum of the values of this lane and the earlier ones.
template <class T>
__device__ T warp_inclusive_sum(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_threads; distance *= 2) {
    const T earlier = __shfl_up_sync(~0U, value, distance);
    if (lane_in_warp() >= distance) value += earlier;
  }
  return value;
}

/// The sum of the earlier threads' values. `total` gets that of all.
__device__ inline unsigned block_exclusive_sum(unsigned value, unsigned& total) {
  constexpr unsigned most_warps = block_threads / warp_threads;
  __shared__ unsigned warp_totals[most_warps];
  const unsigned up_to = warp_inclusive_sum(value);
  __syncthreads();
  if (lane_in_warp() == warp_threads - 1) warp_totals[warp_in_block()] = up_to;
  __syncthreads();
  unsigned warps_up_to =
      lane_in_warp() < blockDim.x / warp_threads ? warp_totals[lane_in_warp()] : 0;
#pragma unroll
  for (unsigned distance = 1; distance < most_warps; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(~0U, warps_up_to, distance);
    if (lane_in_warp() >= distance) warps_up_to += earlier;
  }
  total = __shfl_sync(~0U, warps_up_to, most_warps - 1);
  return __shfl_sync(~0U, warps_up_to, static_cast<int>(warp_in_block())) -
         __shfl_sync(~0U, up_to, warp_threads - 1) + up_to - value;
}

/// How many elements come before `address` in its 32-byte sector.
template <class T>
__device__ int sector_shift(const T* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % sector_bytes / sizeof(T));
}

/// Calls `visit(value, index)` once on each of `count` values, in some thread of the block. All but
/// those at the two ends are loaded in packs, `Bytes` at a time.
template <int Bytes = bytes_in_flight, class T, class Visit>
__device__ __forceinline__ void visit_together(const T* values, unsigned count,
                                               const Visit& visit) {
  constexpr unsigned width = vector_bytes / sizeof(T);
  constexpr unsigned per_sector = sector_bytes / sizeof(T);
  constexpr unsigned batch = Bytes / vector_bytes;
  const unsigned head = ::min((per_sector - sector_shift(values)) % per_sector, count);
  const unsigned end = count - ((count - head) % width);
  const unsigned step = opaque(blockDim.x * width);
  const int64_t step_bytes = opaque(int64_t{step} * int64_t{sizeof(T)});
  const T* from = values + head + (threadIdx.x * width);
#pragma unroll 1
  for (unsigned first = head + (threadIdx.x * width); first < end; first += batch * step) {
    pack<T, width> packs[batch] = {};
#pragma unroll
    for (unsigned k = 0; k < batch; ++k) {
      if (first + (k * step) < end) packs[k] = load_whole<pack<T, width>>(from);
      from = bytes_after(from, step_bytes);
    }
#pragma unroll
    for (unsigned k = 0; k < batch; ++k) {
      if (first + (k * step) >= end) break;
#pragma unroll
      for (unsigned i = 0; i < width; ++i) visit(packs[k].at[i], first + (k * step) + i);
    }
  }
#pragma unroll 1
  for (unsigned k = threadIdx.x; k < head + (count - end); k += blockDim.x) {
    const unsigned index = k < head ? k : end + (k - head);
    visit(values[index], index);
  }
}

/// Stores `value_at(index)` for each of `count` indices, a warp's whole sectors at a time.
template <class T, class ValueAt>
__device__ __forceinline__ void store_together(T* to, unsigned count, const ValueAt& value_at) {
  const unsigned threads = opaque(blockDim.x);
  unsigned index = threadIdx.x - sector_shift(to);
  T* place = to + static_cast<int>(index);
  if (index < count) store_whole(place, static_cast<T>(value_at(index)));
  const int64_t step = opaque(int64_t{threads} * int64_t{sizeof(T)});
#pragma unroll 1
  for (index += threads; index < count; index += threads) {
    place = bytes_after(place, step);
    store_whole(place, static_cast<T>(value_at(index)));
  }
}

}  // namespace devarray::detail::backend
