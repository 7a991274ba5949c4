// Histograms on CUDA. Three things keep threads from queueing at a popular bin: each adds up a run
// of equal bins in registers, each block has its table in shared memory if it fits, and a small
// table has a copy for each lane.
#pragma once

#include <devarray/backend/cuda/atomic.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/runtime/stream.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/together.hpp>
#endif

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

#ifdef __CUDACC__

inline constexpr int bins_block_threads = 512;

template <class Sample>
inline constexpr int bins_items = sizeof(Sample) <= 4 ? 8 : 4;

/// A block counts in 32 bits, for which shared memory has an atomic instruction.
template <class Total>
using block_total_t = std::conditional_t<std::integral<Total>, unsigned, Total>;

template <class Samples, class Value>
__device__ __noinline__ int64_t bin_out_of_line(const Samples& samples, Value value) {
  return samples.bin_of(value);
}

/// Calls `add(value, weight)` on this thread's samples.
template <class Partial, class Samples, class Weight, class Add>
__device__ __forceinline__ void for_each_sample(const Samples& samples, const Weight& weight_of,
                                                int64_t count, const Add& add) {
  using sample = decltype(samples.read(0));
  constexpr int items = bins_items<sample>;
  constexpr int64_t tile = bins_block_threads * items;
  int64_t first = (blockIdx.x * tile) + threadIdx.x;
  if constexpr (requires { samples.values; }) first -= sector_shift(samples.values);
#pragma unroll 1
  for (; first < count; first += gridDim.x * tile) {
    if (first >= 0 && first + tile - bins_block_threads < count) {
      sample values[items];
      Partial weights[items];
#pragma unroll
      for (int item = 0; item < items; ++item) {
        values[item] = samples.read(first + (item * bins_block_threads));
        weights[item] = static_cast<Partial>(weight_of(first + (item * bins_block_threads)));
      }
#pragma unroll
      for (int item = 0; item < items; ++item) add(values[item], weights[item]);
      continue;
    }
#pragma unroll 1
    for (int64_t i = first; i < ::min(first + tile, count); i += bins_block_threads) {
      if (i >= 0) add(samples.read(i), static_cast<Partial>(weight_of(i)));
    }
  }
}

/// Calls `use` with a value's bin as an unsigned number, which is too large if there is none.
template <class Samples, class Value, class Use>
__device__ __forceinline__ void use_bin(const Samples& samples, const Value& value,
                                        const Use& use) {
  if constexpr (requires { typename Samples::estimate; }) {
    if (typename Samples::estimate bin = 0; samples.find_at_once(value, bin)) return use(bin);
    use(static_cast<std::uint64_t>(bin_out_of_line(samples, value)));
  } else {
    use(static_cast<std::uint64_t>(samples.bin_of(value)));
  }
}

/// `copies` of the table lie interleaved in shared memory. With none, sums go straight to `totals`.
template <class Samples, class Weight, class Total>
__global__ void __launch_bounds__(bins_block_threads, 2)
    bins_kernel(const __grid_constant__ Samples samples, const __grid_constant__ Weight weight_of,
                const int64_t count, Total* const totals, const int64_t bins,
                const unsigned copies) {
  using partial = block_total_t<Total>;
  extern __shared__ double bins_memory[];
  auto* const table = reinterpret_cast<partial*>(bins_memory);
  const unsigned shared_bins = copies > 0 ? static_cast<unsigned>(bins) : 0;
  for (unsigned i = threadIdx.x; i < shared_bins * copies; i += bins_block_threads) table[i] = 0;
  __syncthreads();

  partial* const my_table = table + (copies > 0 ? threadIdx.x & (copies - 1) : 0);
  int64_t run_bin = -1;
  partial run_total = 0;
  const auto end_run = [&] {
    if (run_bin < 0) return;
    if (copies == 0) {
      add_on_device(totals + run_bin, static_cast<Total>(run_total));
    } else {
      atomicAdd(my_table + (static_cast<unsigned>(run_bin) * copies), run_total);
    }
  };
  const auto add_in_runs = [&](const auto& value, partial weight) {
    if (const int64_t bin = samples.bin_of(value); bin != run_bin) {
      end_run();
      run_bin = bin;
      run_total = 0;
    }
    run_total += weight;
  };
  // Counts in shared memory are quick enough without runs.
  const auto count_at_once = [&](const auto& value, partial /*weight*/) {
    use_bin(samples, value, [&](auto bin) {
      if (bin < shared_bins)
        atomicAdd(my_table + (static_cast<unsigned>(bin) * copies), partial{1});
    });
  };
  if (std::integral<Total> && copies > 0) {
    for_each_sample<partial>(samples, weight_of, count, count_at_once);
  } else {
    for_each_sample<partial>(samples, weight_of, count, add_in_runs);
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
  constexpr int64_t fewest_samples =
      64;  // For a thread, to pay for clearing and adding the tables.
  const int64_t table_bytes = bins * int64_t{sizeof(block_total_t<Total>)};
  const unsigned copies =
      std::min(std::bit_floor(static_cast<unsigned>(most_shared_bytes / table_bytes)), lanes);
  const int64_t blocks =
      std::max(std::min(ceil_div(count, bins_block_threads * fewest_samples),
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
