// Histograms on CUDA. Three things keep threads from queueing at a popular bin: each adds up a run
// of equal bins in registers, each block has its table in shared memory if it fits, and a small
// table has a copy for each lane.
#pragma once

#include <devarray/backend/cuda/atomic.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/runtime/stream.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

#ifdef __CUDACC__

inline constexpr int bins_block_threads = 512;
inline constexpr int bins_items = 4;

/// A block counts in 32 bits, for which shared memory has an atomic instruction.
template <class Total>
using block_total_t = std::conditional_t<std::integral<Total>, unsigned, Total>;

/// `copies` of the table lie interleaved in shared memory. With none, sums go straight to `totals`.
template <class Samples, class Weight, class Total>
__global__ void __launch_bounds__(bins_block_threads)
    bins_kernel(const Samples samples, const Weight weight_of, const int64_t count,
                Total* const totals, const int64_t bins, const unsigned copies) {
  using partial = block_total_t<Total>;
  extern __shared__ double bins_memory[];
  auto* const table = reinterpret_cast<partial*>(bins_memory);
  const unsigned shared_bins = copies > 0 ? static_cast<unsigned>(bins) : 0;
  for (unsigned i = threadIdx.x; i < shared_bins * copies; i += bins_block_threads) table[i] = 0;
  __syncthreads();

  int64_t run_bin = -1;
  partial run_total = 0;
  const auto end_run = [&] {
    if (run_bin < 0) return;
    if (copies == 0) {
      add_on_device(totals + run_bin, static_cast<Total>(run_total));
    } else {
      atomicAdd(table + (static_cast<unsigned>(run_bin) * copies) + (threadIdx.x & (copies - 1)),
                run_total);
    }
  };
  constexpr int64_t tile = bins_block_threads * bins_items;
  for (int64_t first = (blockIdx.x * tile) + threadIdx.x; first < count;
       first += gridDim.x * tile) {
    decltype(samples.read(0)) values[bins_items];
    partial weights[bins_items];
#pragma unroll
    for (int item = 0; item < bins_items; ++item) {
      const int64_t i = first + (item * bins_block_threads);
      if (i >= count) break;
      values[item] = samples.read(i);
      weights[item] = static_cast<partial>(weight_of(i));
    }
#pragma unroll
    for (int item = 0; item < bins_items; ++item) {
      if (first + (item * bins_block_threads) >= count) break;
      if (const int64_t bin = samples.bin_of(values[item]); bin != run_bin) {
        end_run();
        run_bin = bin;
        run_total = 0;
      }
      run_total += weights[item];
    }
  }
  end_run();
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < shared_bins; bin += bins_block_threads) {
    partial total = 0;
    // Neighbouring threads begin at different copies, and so read different banks.
    for (unsigned k = 0; k < copies; ++k)
      total += table[(bin * copies) + ((bin + k) & (copies - 1))];
    if (total != 0) add_on_device(totals + bin, static_cast<Total>(total));
  }
}

template <class Samples, class Weight, class Total>
void add_to_bins(const Samples& samples, const Weight& weight_of, int64_t count, Total* totals,
                 int64_t bins) {
  constexpr int64_t most_shared_bytes = 48 * 1024;  // What a kernel gets without asking.
  constexpr int64_t blocks_per_multiprocessor = 4;
  constexpr int64_t most_per_block = int64_t{1} << 31;
  constexpr unsigned lanes = 32;
  const int64_t table_bytes = bins * int64_t{sizeof(block_total_t<Total>)};
  const unsigned copies =
      std::min(std::bit_floor(static_cast<unsigned>(most_shared_bytes / table_bytes)), lanes);
  const int64_t blocks =
      std::max(std::min(ceil_div(count, bins_block_threads * bins_items),
                        blocks_per_multiprocessor * current_device().multiprocessors),
               ceil_div(count, most_per_block));
  start_kernel("counting into bins", bins_kernel<Samples, Weight, Total>,
               {static_cast<unsigned>(blocks), bins_block_threads, current_native(),
                static_cast<std::size_t>(table_bytes * copies)},
               samples, weight_of, count, totals, bins, copies);
  count_launch();
}

#else

template <class Samples, class Weight, class Total>
void add_to_bins(const Samples& /*samples*/, const Weight& /*weight_of*/, int64_t /*count*/,
                 Total* /*totals*/, int64_t /*bins*/) {
  static_assert(never<Samples>, "this needs nvcc: compile this file as CUDA (devarray_target)");
}

#endif

}  // namespace devarray::detail::backend
