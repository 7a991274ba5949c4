// Sorting rows that fit a block. Each thread sorts 128 bytes of a row in its registers, and the
// threads of a row then merge as a bitonic network does. One kernel serves every length, where
// CUB's block sorts need one for each.
#pragma once

#include <devarray/backend/cuda/together.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/plan/ranks.hpp>
#include <devarray/runtime/stream.hpp>

#include <bit>

namespace devarray::detail::backend {

/// A key of 64 bits and its index, which breaks ties.
struct alignas(vector_bytes) indexed_key {
  std::uint64_t key;
  unsigned index;

  __device__ bool operator<(const indexed_key& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }
};

/// What is sorted: a key or, for a stable order, a key above its index.
template <class Key, bool IsIndexed>
using sorted_item_t =
    std::conditional_t<IsIndexed, std::conditional_t<sizeof(Key) == 8, indexed_key, std::uint64_t>,
                       std::conditional_t<sizeof(Key) == 8, std::uint64_t, unsigned>>;

inline constexpr unsigned sort_thread_bytes = 128;

template <class Item>
inline constexpr int sort_items = sort_thread_bytes / sizeof(Item);

/// The longest row that the network sorts.
template <class Key, bool IsIndexed>
inline constexpr int64_t network_length = block_threads * sort_items<sorted_item_t<Key, IsIndexed>>;

struct network_plan {
  int64_t rows;
  divisor length;
  unsigned pitch;  // Of a row among the items: a power of two, or whole threads.
  divisor row_threads;
  unsigned block_rows;
};

/// The items of a block. A thread's packs are permuted, so that those of eight threads lie in
/// different banks.
template <class T>
__device__ T& shared_item(unsigned byte) {
  return *bytes_after(block_memory<T>(), byte ^ ((byte >> 3U) & 0x70U));
}

template <class Item>
struct thread_items {
  static constexpr int count = sort_items<Item>;
  static constexpr int width = vector_bytes / sizeof(Item);

  Item at[count];

  __device__ __forceinline__ void read() {
#pragma unroll
    for (int k = 0; k < count; k += width) {
      const uint4 words = pack_of(threadIdx.x, k);
      memcpy(at + k, &words, vector_bytes);
    }
  }

  __device__ __forceinline__ void write() const {
#pragma unroll
    for (int k = 0; k < count; k += width) {
      uint4 words;
      memcpy(&words, at + k, vector_bytes);
      pack_of(threadIdx.x, k) = words;
    }
  }

  /// Batcher's odd-even merge sort of each `run` items.
  template <int Sorted = 1>
  __device__ __forceinline__ void sort_runs(unsigned run) {
    if constexpr (Sorted < count) {
      if (Sorted >= run) return;
      merge_runs<Sorted, Sorted>();
      sort_runs<2 * Sorted>(run);
    }
  }

  /// Sorts items that rise and then fall.
  template <int Distance = count / 2>
  __device__ __forceinline__ void sort_bitonic() {
#pragma unroll
    for (int k = 0; k < count; ++k) {
      if ((k & Distance) == 0) order(at[k], at[k + Distance]);
    }
    if constexpr (Distance > 1) sort_bitonic<Distance / 2>();
  }

  /// Keeps the lesser, or the greater, of each item and its match in another thread.
  template <bool Mirrored>
  __device__ __forceinline__ void meet(unsigned thread, bool keeps_greater) {
#pragma unroll
    for (int k = 0; k < count; k += width) {
      const uint4 words = pack_of(thread, k);
      Item others[width];
      memcpy(others, &words, vector_bytes);
#pragma unroll
      for (int i = 0; i < width; ++i) {
        Item& mine = at[Mirrored ? count - 1 - (k + i) : k + i];
        if ((others[i] < mine) != keeps_greater) mine = others[i];
      }
    }
  }

 private:
  __device__ static uint4& pack_of(unsigned thread, int item) {
    const unsigned first = (thread * sort_thread_bytes) + ((thread % 8) * vector_bytes);
    return *bytes_after(block_memory<uint4>(), first ^ static_cast<unsigned>(item * sizeof(Item)));
  }

  __device__ static void order(Item& low, Item& high) {
    const Item a = low;
    const Item b = high;
    low = b < a ? b : a;
    high = a < b ? b : a;
  }

  template <int Sorted, int Distance>
  __device__ __forceinline__ void merge_runs() {
#pragma unroll
    for (int k = 0; k + Distance < count; ++k) {
      const bool is_lower = ((k & Distance) == 0) == (Distance == Sorted);
      if (is_lower && k / (2 * Sorted) == (k + Distance) / (2 * Sorted))
        order(at[k], at[k + Distance]);
    }
    if constexpr (Distance > 1) merge_runs<Sorted, Distance / 2>();
  }
};

/// Sorts the rows in shared memory. Every comparison puts the lesser item first, so the threads
/// that would fill a row up to a power of two can be left out.
template <class Item>
__device__ __forceinline__ void sort_shared_rows(const network_plan& plan) {
  thread_items<Item> items;
  items.read();
  items.sort_runs(plan.pitch);
  unsigned row = threadIdx.x;
  const unsigned lane = plan.row_threads.take_digit(row);
  const unsigned lanes = row < plan.block_rows ? plan.row_threads.value : 0;
#pragma unroll 1
  for (unsigned sorted = 1; sorted < plan.row_threads.value; sorted *= 2) {
#pragma unroll 1
    for (unsigned distance = sorted; distance > 0; distance /= 2) {
      const unsigned other = lane ^ (distance == sorted ? (2 * sorted) - 1 : distance);
      items.write();
      __syncthreads();
      if (other < lanes && distance == sorted) {
        items.template meet<true>(threadIdx.x - lane + other, other < lane);
      } else if (other < lanes) {
        items.template meet<false>(threadIdx.x - lane + other, other < lane);
      }
      __syncthreads();
    }
    items.sort_bitonic();
  }
  items.write();
}

/// Writes the sorted values, or the indices that sort each row stably.
template <class Key, bool IsIndexed>
__global__ void __launch_bounds__(block_threads, 4)
    sort_network_kernel(const Key* const values, const to_key_op<Key> code,
                        const __grid_constant__ network_plan plan,
                        std::conditional_t<IsIndexed, int64_t, Key>* const results) {
  using item = sorted_item_t<Key, IsIndexed>;
  const int64_t first_row = int64_t{blockIdx.x} * plan.block_rows;
  const int64_t first = first_row * plan.length.value;
  const unsigned count =
      static_cast<unsigned>(::min(int64_t{plan.block_rows}, plan.rows - first_row)) *
      plan.length.value;
  const unsigned gap = opaque((plan.pitch - plan.length.value) * unsigned{sizeof(item)});
  const auto item_at = [&](unsigned index) -> item& {
    return shared_item<item>((index * unsigned{sizeof(item)}) +
                             (plan.length.quotient(index) * gap));
  };

  // The gaps after rows hold the greatest item, which stays where it is.
#pragma unroll
  for (unsigned k = 0; k < sort_thread_bytes / vector_bytes; ++k) {
    block_memory<uint4>()[threadIdx.x + (k * blockDim.x)] = {~0U, ~0U, ~0U, ~0U};
  }
  __syncthreads();
  visit_together<2 * bytes_in_flight>(values + first, count, [&](Key value, unsigned index) {
    if constexpr (!IsIndexed) {
      item_at(index) = code.distinct_key(value);
    } else if constexpr (sizeof(Key) == 8) {
      item_at(index) = {value, index};
    } else {
      item_at(index) = (std::uint64_t{value} << 32U) | index;
    }
  });
  __syncthreads();
  sort_shared_rows<item>(plan);
  __syncthreads();
  store_together(results + first, count, [&](unsigned index) {
    const item found = item_at(index);
    if constexpr (!IsIndexed) {
      return from_key_op<Key>{code}(static_cast<Key>(found));
    } else {
      const unsigned row_start = plan.length.quotient(index) * plan.length.value;
      if constexpr (sizeof(Key) == 8)
        return int64_t{found.index - row_start};
      else
        return int64_t{static_cast<unsigned>(found) - row_start};
    }
  });
}

/// For an order, the values are keys already.
template <bool IsIndexed, class Key, class Result>
void sort_by_network(const coded_rows<Key>& rows, Result* results) {
  constexpr int64_t items = sort_items<sorted_item_t<Key, IsIndexed>>;
  const int64_t row_threads = ceil_div(rows.length, items);
  const int64_t pitch =
      row_threads > 1 ? row_threads * items : std::bit_ceil(static_cast<unsigned>(rows.length));
  const int64_t block_rows = std::min(block_threads * items / pitch, rows.count);
  const int64_t threads = ceil_div(block_rows * pitch, items * warp_threads) * warp_threads;
  start_kernel(
      "sorting", sort_network_kernel<Key, IsIndexed>,
      {static_cast<unsigned>(ceil_div(rows.count, block_rows)), static_cast<unsigned>(threads),
       current_native(), static_cast<std::size_t>(threads * sort_thread_bytes)},
      rows.values, rows.code,
      {rows.count, divisor(rows.length), static_cast<unsigned>(pitch), divisor(row_threads),
       static_cast<unsigned>(block_rows)},
      results);
  count_launch();
}

}  // namespace devarray::detail::backend
