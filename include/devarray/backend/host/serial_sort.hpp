// Sorting unsigned keys on one thread: short rows side by side in a network, and others with
// Highway if it is there, or else by radix.
#pragma once

#include <devarray/backend/host/gather.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#ifdef DEVARRAY_HIGHWAY
#include <hwy/contrib/sort/vqsort.h>
#endif

namespace devarray::detail::backend {

/// An insertion sort with no branch on the keys, which would be mispredicted.
template <class Key>
void sort_few(Key* keys, int64_t count) {
  for (int64_t next = 1; next < count; ++next) {
    Key sinking = keys[next];
    for (int64_t i = next; i > 0; --i) {
      const Key below = keys[i - 1];
      keys[i] = below > sinking ? below : sinking;
      sinking = below > sinking ? sinking : below;
    }
    keys[0] = sinking;
  }
}

/// Batcher's merge exchange, on rows that are turned so that each has a lane of the vector units.
template <class Key>
struct network_loop {
  static constexpr int lanes = 64 / sizeof(Key);
  static constexpr int longest = 512;  // The turned rows then fit the first-level cache.

  static void run(Key* keys, int rows, int length) {
    alignas(64) Key turned[longest][lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const Key* const row = keys + (int64_t{std::min(lane, rows - 1)} * length);
      for (int i = 0; i < length; ++i) turned[i][lane] = row[i];
    }
    const auto top = static_cast<int>(std::bit_ceil(static_cast<unsigned>(length)) / 2);
    for (int bit = top; bit > 0; bit /= 2) {
      exchange_pairs(turned, length, bit, bit, 0);
      for (int span = top; span > bit; span /= 2)
        exchange_pairs(turned, length, span - bit, bit, bit);
    }
    for (int lane = 0; lane < rows; ++lane, keys += length) {
      for (int i = 0; i < length; ++i) keys[i] = turned[i][lane];
    }
  }

  /// Orders the keys at i and i + `distance`, for each i whose `bit` is as in `wanted`.
  [[gnu::always_inline]] static void exchange_pairs(Key (*turned)[lanes], int length, int distance,
                                                    int bit, int wanted) {
    for (int i = wanted; i + distance < length; i = (((i | bit) + 1) & ~bit) | wanted) {
      Key* const low = turned[i];
      Key* const high = turned[i + distance];
      DEVARRAY_INDEPENDENT_ITERATIONS
#pragma GCC unroll 2  // Fully unrolled before it is vectorised, the loop would stay scalar.
      for (int lane = 0; lane < lanes; ++lane) {
        const Key a = low[lane];
        const Key b = high[lane];
        low[lane] = a < b ? a : b;
        high[lane] = a < b ? b : a;
      }
    }
  }
};

/// A byte at a time from the lowest, skipping those that all keys share.
template <class Key>
void sort_by_bytes(Key* keys, Key* spare, int64_t count) {
  const auto byte_of = [](Key key, std::size_t byte) {
    return std::size_t{key} >> (8 * byte) & 255U;
  };
  std::array<std::array<int64_t, 256>, sizeof(Key)> counts{};
  for (int64_t i = 0; i < count; ++i) {
    for (std::size_t byte = 0; byte < sizeof(Key); ++byte) ++counts[byte][byte_of(keys[i], byte)];
  }
  Key* from = keys;
  for (std::size_t byte = 0; byte < sizeof(Key); ++byte) {
    auto& next = counts[byte];
    if (next[byte_of(*from, byte)] == count) continue;
    std::exclusive_scan(next.begin(), next.end(), next.begin(), int64_t{0});
    for (int64_t i = 0; i < count; ++i) spare[next[byte_of(from[i], byte)]++] = from[i];
    std::swap(from, spare);
  }
  if (from != keys) std::copy_n(from, count, keys);
}

// The two sorters differ in layout, so each has symbols of its own, and one program can hold both.
#ifdef DEVARRAY_HIGHWAY
inline namespace with_highway {
#else
inline namespace without_highway {
#endif

/// One thread's means to sort. A template, so that only programs which sort need the library.
template <class Key>
class serial_sorter {
 public:
  /// The rows that are best sorted in one call.
  static int64_t rows_at_once(int64_t length) {
    return length <= network::longest ? network::lanes : 1;
  }

  /// Sorts at most that many rows.
  void operator()(Key* keys, int64_t rows, int64_t length) {
    if (rows == 1) return (*this)(keys, length);
    run_widest<network>(keys, static_cast<int>(rows), static_cast<int>(length));
  }

  void operator()(Key* keys, int64_t count) {
    if (count <= few) return sort_few(keys, count);
#ifdef DEVARRAY_HIGHWAY
    sorter_(keys, static_cast<std::size_t>(count), hwy::SortAscending());
#else
    sort_by_bytes(keys, reinterpret_cast<Key*>(spare_.get(count * int64_t{sizeof(Key)})), count);
#endif
  }

 private:
  using network = network_loop<Key>;

#ifdef DEVARRAY_HIGHWAY
  static constexpr int64_t few = 48;
  hwy::Sorter sorter_;
#else
  static constexpr int64_t few = 16 * sizeof(Key);
  tile_buffer spare_;
#endif
};

}  // namespace with_highway, or without_highway
}  // namespace devarray::detail::backend
