// Sorting rows on CUDA: short ones in shared memory, and longer ones with CUB's radix sorts.
#pragma once

#include <devarray/backend/cuda/map.hpp>
#include <devarray/runtime/pool.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include <algorithm>
#include <array>

namespace devarray::detail::backend {

/// The keys that one block sorts in shared memory.
inline constexpr unsigned sort_tile = 2048;

/// A merge sort of as many whole rows as fit a tile. In each round, a key's new place follows from
/// a binary search in the neighbouring run. Writes the order, or if that is null the keys.
template <class Key>
__global__ void __launch_bounds__(block_threads)
    sort_short_rows_kernel(Key* const keys, int64_t* const order, const int64_t size,
                           const divisor length, const unsigned keys_per_block) {
  constexpr unsigned items = sort_tile / block_threads;
  __shared__ Key tile[sort_tile];
  const int64_t first = int64_t{blockIdx.x} * keys_per_block;
  const auto count = static_cast<unsigned>(std::min<int64_t>(keys_per_block, size - first));
  Key key[items];
  unsigned row_start[items];
  unsigned place[items];
#pragma unroll
  for (unsigned item = 0; item < items; ++item) {
    unsigned row = threadIdx.x + (item * block_threads);
    if (row < count) key[item] = keys[first + row];
    place[item] = length.take_digit(row);
    row_start[item] = row * length.value;
  }
#pragma unroll 1
  for (unsigned run = 1; run < length.value; run *= 2) {
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      if (row_start[item] < count) tile[row_start[item] + place[item]] = key[item];
    }
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      if (row_start[item] >= count) continue;
      const bool is_later = (place[item] & run) != 0;  // Then it goes after its equals.
      const unsigned neighbour = (place[item] ^ run) & ~(run - 1);
      const unsigned end = ::min(neighbour + run, length.value);
      unsigned passed = neighbour;
#pragma unroll 1
      for (unsigned step = run; step > 0; step /= 2) {
        if (passed + step > end) continue;
        const Key other = tile[row_start[item] + passed + step - 1];
        if (is_later ? other <= key[item] : other < key[item]) passed += step;
      }
      place[item] = (place[item] & ~run) + (passed - neighbour);
    }
    __syncthreads();
  }

  // One more trip through shared memory coalesces the stores.
#pragma unroll
  for (unsigned item = 0; item < items; ++item) {
    const auto origin = static_cast<Key>(threadIdx.x + (item * block_threads) - row_start[item]);
    if (row_start[item] < count) {
      tile[row_start[item] + place[item]] = order != nullptr ? origin : key[item];
    }
  }
  __syncthreads();
  for (unsigned index = threadIdx.x; index < count; index += block_threads) {
    if (order != nullptr) {
      order[first + index] = static_cast<int64_t>(tile[index]);
    } else {
      keys[first + index] = tile[index];
    }
  }
}

template <class Key>
void sort_short_rows(Key* keys, int64_t* order, int64_t rows, int64_t length) {
  const int64_t rows_per_block = sort_tile / length;
  const auto blocks = static_cast<unsigned>(ceil_div(rows, rows_per_block));
  start_kernel("sorting", sort_short_rows_kernel<Key>, {blocks, block_threads, current_native()},
               keys, order, rows * length, divisor(length),
               static_cast<unsigned>(rows_per_block * length));
  count_launch();
}

/// CUB sorts back and forth between the data and a spare buffer.
template <class T>
struct two_buffers {
  T* home;
  cub::DoubleBuffer<T> pair;

  two_buffers(T* data, const scratch& spare)
      : home(data), pair(data, reinterpret_cast<T*>(spare.data())) {}

  void bring_home(int64_t count) {
    if (pair.Current() == home) return;
    copy_bytes(home, pair.Current(), static_cast<std::size_t>(count) * sizeof(T), current_native());
  }
};

struct row_start_op {
  int length;
  DEVARRAY_FN int operator()(int row) const { return row * length; }
};

/// Sorts one row of any length, or several whose size fits an `int`. `order` is one buffer or none.
template <class Key, class... Order>
void radix_sort(int64_t rows, int64_t length, cub::DoubleBuffer<Key>& keys, Order&... order) {
  constexpr int bits = 8 * sizeof(Key);
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                      row_start_op{static_cast<int>(length)});
  const auto segments = static_cast<int>(rows);
  const auto size = static_cast<int>(rows * length);
  const native_stream stream = current_native();
  std::size_t bytes = 0;
  const auto call = [&](void* work) {
    using whole = cub::DeviceRadixSort;
    using segmented = cub::DeviceSegmentedRadixSort;
    if constexpr (sizeof...(Order) == 0) {
      return rows == 1 ? whole::SortKeys(work, bytes, keys, length, 0, bits, stream)
                       : segmented::SortKeys(work, bytes, keys, size, segments, starts, starts + 1,
                                             0, bits, stream);
    } else {
      return rows == 1 ? whole::SortPairs(work, bytes, keys, order..., length, 0, bits, stream)
                       : segmented::SortPairs(work, bytes, keys, order..., size, segments, starts,
                                              starts + 1, 0, bits, stream);
    }
  };
  check_cub("sorting", [&] { return call(nullptr); });
  const scratch work(std::max<int64_t>(static_cast<int64_t>(bytes), 1));
  check_cub("sorting", [&] { return call(work.data()); });
  count_launch();
}

/// How many long rows to sort in one call. CUB's segmented sort gives each row a single block and
/// counts in an `int`, so a few very long rows go one by one.
inline int64_t rows_per_radix_sort(int64_t rows, int64_t length) {
  constexpr int64_t keys_per_call_saved = 4096;
  const int64_t most = std::clamp<int64_t>(piece_limit / length, 1, rows);
  return length > most * keys_per_call_saved ? 1 : most;
}

template <class Key>
void sort_rows(Key* keys, int64_t rows, int64_t length) {
  if (length <= sort_tile) return sort_short_rows(keys, nullptr, rows, length);
  const int64_t step = rows_per_radix_sort(rows, length);
  const scratch spare(step * length * int64_t{sizeof(Key)});
  for (int64_t row = 0; row < rows; row += step) {
    const int64_t count = std::min(step, rows - row);
    two_buffers<Key> sorted(keys + (row * length), spare);
    radix_sort(count, length, sorted.pair);
    sorted.bring_home(count * length);
  }
}

template <class Key>
void order_rows(Key* keys, int64_t* order, int64_t rows, int64_t length) {
  if (length <= sort_tile) return sort_short_rows(keys, order, rows, length);
  std::array operands{strided{reinterpret_cast<std::byte*>(order), sizeof(int64_t), 0, {length, 1}},
                      strided{nullptr, 0, 0, {0, 1}}};
  loop_nest indices{{rows, length}, operands};
  map(evaluator_for(input<dependent_t<position, Key>>{}), indices);

  const int64_t step = rows_per_radix_sort(rows, length);
  const scratch spare_keys(step * length * int64_t{sizeof(Key)});
  const scratch spare_order(step * length * int64_t{sizeof(int64_t)});
  for (int64_t row = 0; row < rows; row += step) {
    const int64_t count = std::min(step, rows - row);
    two_buffers<Key> sorted(keys + (row * length), spare_keys);
    two_buffers<int64_t> ordered(order + (row * length), spare_order);
    radix_sort(count, length, sorted.pair, ordered.pair);
    ordered.bring_home(count * length);
  }
}

}  // namespace devarray::detail::backend
