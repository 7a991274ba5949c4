// Stream compaction on CUDA. One kernel turns flags into bits and counts each segment, and in the
// next a block adds up the earlier counts and then fills its part of the result.
#pragma once

#include <devarray/backend/cuda/flags.hpp>
#include <devarray/backend/cuda/together.hpp>

namespace devarray::detail::backend {

template <class Count>
__global__ void __launch_bounds__(block_threads)
    count_flags_kernel(const __grid_constant__ flag_set flags, const bool* const bytes,
                       Count* const total) {
  const int64_t start = blockIdx.x * flags.segment_length;
  unsigned count = 0;
  visit_together(reinterpret_cast<const std::uint8_t*>(bytes) + start,
                 static_cast<unsigned>(::min(flags.segment_length, flags.size - start)),
                 [&](std::uint8_t flag, unsigned /*index*/) { count += flag; });
  block_exclusive_sum(count, count);
  if (threadIdx.x == 0) atomicAdd(reinterpret_cast<unsigned long long*>(total), count);
}

/// Turns bytes into bits. A warp makes 32 words at a time.
template <class = void>
__global__ void __launch_bounds__(block_threads, 4)
    pack_flags_kernel(const __grid_constant__ flag_set flags, const bool* const bytes) {
  constexpr int window = warp_threads * warp_threads;
  const int64_t end = ::min((blockIdx.x + 1) * flags.segment_length, flags.size + flags.shift);
  unsigned count = 0;
#pragma unroll 1
  for (int64_t top = (blockIdx.x * flags.segment_length) + (warp_in_block() * window); top < end;
       top += block_threads * warp_threads) {
    const int64_t first = top + lane_in_warp() - flags.shift;
    const auto left = static_cast<int>(end - top - lane_in_warp());
    std::uint8_t found[warp_threads];
    const auto load = [&](bool is_whole) {
#pragma unroll
      for (int item = 0; item < warp_threads; ++item) {
        const bool is_inside =
            is_whole || (item * int{warp_threads} < left && (item > 0 || first >= 0));
        found[item] =
            is_inside ? reinterpret_cast<const std::uint8_t*>(bytes)[first + (item * warp_threads)]
                      : 0;
      }
    };
    top >= flags.shift&& top + window <= end ? load(true) : load(false);
    unsigned word = 0;
#pragma unroll
    for (int item = 0; item < warp_threads; ++item) {
      const unsigned bits = __ballot_sync(~0U, found[item] != 0);
      if (lane_in_warp() == item) word = bits;
    }
    flags.words[(top / warp_threads) + lane_in_warp()] = word;
    count += __popc(word);
  }
  block_exclusive_sum(count, count);
  if (threadIdx.x == 0) flags.counts[blockIdx.x] = count;
}

/// A block packs each tile in shared memory, so that its stores coalesce. A thread takes four packs
/// of neighbouring elements.
template <class Source, class T>
__global__ void __launch_bounds__(block_threads, 4)
    select_kernel(const __grid_constant__ flag_set flags, const Source source, T* out) {
  constexpr int width = std::min<int>(vector_bytes / sizeof(T), 4);
  constexpr int packs = 4;
  constexpr int words = packs * width;  // Of a warp.
  __shared__ T tile[words * block_threads];
  __shared__ unsigned long long earlier;
  if (threadIdx.x == 0) earlier = 0;
  __syncthreads();
  unsigned long long mine = 0;
  for (unsigned k = threadIdx.x; k < blockIdx.x; k += block_threads) mine += flags.counts[k];
  mine = warp_inclusive_sum(mine);
  if (lane_in_warp() == warp_threads - 1) atomicAdd(&earlier, mine);
  __syncthreads();
  out += earlier;

  const unsigned lane = lane_in_warp();
  const unsigned first_bit = lane * width % warp_threads;
  const int64_t end = ::min((blockIdx.x + 1) * flags.segment_length, flags.size + flags.shift);
#pragma unroll 1
  for (int64_t top = blockIdx.x * flags.segment_length; top < end; top += words * block_threads) {
    const int64_t window = top + (warp_in_block() * words * warp_threads);
    const bool has_word = lane < words && window + (lane * warp_threads) < end;
    const unsigned word =
        has_word ? flags.words[(static_cast<std::uint64_t>(window) / warp_threads) + lane] : 0;
    const bool is_inside = window >= flags.shift && window + (words * warp_threads) <= end;
    unsigned bits[packs];
    pack<T, width> values[packs];
#pragma unroll
    for (int k = 0; k < packs; ++k) {
      bits[k] = __shfl_sync(~0U, word, (k * width) + (lane * width / warp_threads));
      values[k] =
          source.template load<width>(window + ((k * warp_threads) + lane) * width - flags.shift,
                                      (bits[k] >> first_bit) & ((1U << width) - 1), is_inside);
    }
    unsigned count = 0;
    const unsigned slot = block_exclusive_sum(__popc(word), count);
#pragma unroll
    for (int k = 0; k < packs; ++k) {
      T* to = tile + __shfl_sync(~0U, slot, (k * width) + (lane * width / warp_threads)) +
              __popc(bits[k] & ((1U << first_bit) - 1));
#pragma unroll
      for (int i = 0; i < width; ++i) {
        if (((bits[k] >> first_bit) & (1U << i)) != 0) *to++ = values[k].at[i];
      }
    }
    __syncthreads();
    store_together(out, count, [&](unsigned k) { return tile[k]; });
    out += count;
  }
}

// A source loads those of `Width` elements from `first` on whose bits are `chosen`. If they are
// `inside` the array, it may load them all.

struct own_indices {
  template <int Width>
  __device__ pack<int64_t, Width> load(int64_t first, unsigned /*chosen*/,
                                       bool /*is_inside*/) const {
    return {first, first + 1};
  }
};

template <class Words>
struct spaced_elements {
  const Words* values;
  int64_t stride;

  template <int Width>
  __device__ pack<Words, Width> load(int64_t first, unsigned chosen, bool is_inside) const {
    pack<Words, Width> found{};
    if (is_inside && stride == 1) {
      if (chosen != 0) found = load_whole<pack<Words, Width>>(values + first);
      return found;
    }
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      if ((chosen & (1U << i)) != 0)
        found.at[i] = load_whole<Words>(values + ((first + i) * stride));
    }
    return found;
  }
};

template <class Source, class T>
void select_flagged(const flag_set& flags, const Source& source, T* out) {
  start_kernel("selecting by a mask", select_kernel<Source, T>,
               {flags.segments(), block_threads, current_native()}, flags, source, out);
  count_launch();
}

template <class Count>
void count_selected(const bool* flags, int64_t size, Count* count) {
  const flag_set set(size, 0);
  zero_bytes(count, sizeof(Count), current_native());
  start_kernel("selecting by a mask", count_flags_kernel<Count>,
               {set.segments(), block_threads, current_native()}, set, flags, count);
  count_launch();
}

template <class Source, class T>
void select_by_bytes(const bool* bytes, int64_t size, int64_t shift, const Source& source, T* out) {
  flag_set flags(size, shift);
  const scratch memory(flags.bytes_needed());
  flags.place(memory);
  start_kernel("selecting by a mask", pack_flags_kernel<dependent_t<void, T>>,
               {flags.segments(), block_threads, current_native()}, flags, bytes);
  select_flagged(flags, source, out);
}

template <class Index>
void select_indices(const bool* flags, int64_t size, Index* out) {
  select_by_bytes(flags, size, sector_phase(flags, 1), own_indices{}, out);
}

template <class Words>
void select(const bool* flags, int64_t size, const Words* values, int64_t stride, Words* out) {
  select_by_bytes(flags, size, sector_phase(values, sizeof(Words)),
                  spaced_elements<Words>{values, stride}, out);
}

template <class Words>
void select(const flag_set& flags, const Words* values, int64_t stride, Words* out) {
  select_flagged(flags, spaced_elements<Words>{values, stride}, out);
}

}  // namespace devarray::detail::backend
