// Sorting rows on CUDA: short ones in shared memory, and longer ones with CUB's radix sorts.
#pragma once

#include <devarray/backend/cuda/map.hpp>
#include <devarray/backend/cuda/sort_network.hpp>
#include <devarray/runtime/pool.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include <algorithm>
#include <array>

namespace devarray::detail::backend {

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

/// Turns values into keys, or back.
template <class Op, class Key>
void recode(const Op& op, const Key* from, Key* to, int64_t count) {
  std::array operands{
      strided{reinterpret_cast<std::byte*>(to), sizeof(Key), 0, {1}},
      strided{reinterpret_cast<std::byte*>(const_cast<Key*>(from)), sizeof(Key), 0, {1}}};
  loop_nest nest{{count}, operands};
  map(evaluator_for(applied<Op, input<Key>>{op, {}}), nest);
}

template <class Key>
void sort_long_rows(Key* keys, int64_t rows, int64_t length) {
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
void sort_rows(const coded_rows<Key>& rows, Key* sorted) {
  if (rows.length <= network_length<Key, false>) return sort_by_network<false>(rows, sorted);
  const int64_t size = rows.count * rows.length;
  if (rows.values != sorted || rows.code.changes_bits())
    recode(rows.code, rows.values, sorted, size);
  sort_long_rows(sorted, rows.count, rows.length);
  if (rows.code.changes_bits()) recode(from_key_op<Key>{rows.code}, sorted, sorted, size);
}

template <class Key>
void order_rows(Key* keys, int64_t* order, int64_t rows, int64_t length) {
  if (length <= network_length<Key, true>)
    return sort_by_network<true>(coded_rows<Key>{keys, {}, rows, length}, order);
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
