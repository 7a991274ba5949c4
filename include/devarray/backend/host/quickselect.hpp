// Finding the keys of some ranks on one thread.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/core/dims.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace devarray::detail::backend {

/// A rank to find, and where its key goes.
template <class Key>
struct wanted_rank {
  int64_t rank;
  Key* key;
};

/// Moves the keys under `limit` to the front of `to` and the others to its back, with no branch on
/// a key, which would be mispredicted. Counts the former.
struct move_apart_loop {
  template <class Key>
  static void run(const Key* keys, int64_t count, Key limit, Key* to, int64_t* lows) {
    int64_t low = 0;
    Key* back = to + count - 1;
    const auto place = [&](Key key) {
      to[low] = key;
      back[low] = key;
      --back;
      low += key < limit ? 1 : 0;
    };
    // Loading several at once keeps each load from waiting for the address of the store before it.
    const Key* const end = keys + count;
    for (; end - keys >= 8; keys += 8) {
      std::array<Key, 8> group;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i) group[i] = keys[i];
#pragma GCC unroll 8
      for (const Key key : group) place(key);
    }
    std::for_each(keys, end, place);
    *lows = low;
  }
};

/// Of a few keys, the one that has `rank` others before it.
struct rank_among_few_loop {
  static constexpr int most = 16;

  template <class Key>
  static void run(const Key* keys, int64_t step, int count, int rank, Key* found) {
    Key few[most];
    for (int i = 0; i < most; ++i) few[i] = i < count ? keys[i * step] : static_cast<Key>(~Key{0});
    Key less[most] = {};
    for (int other = 0; other < count; ++other) {
#pragma GCC unroll 2  // Fully unrolled before it is vectorised, the loop would stay scalar.
      for (int i = 0; i < most; ++i)
        less[i] = static_cast<Key>(less[i] + (few[other] < few[i] ? 1 : 0));
    }
    Key best = 0;
    for (int i = 0; i < count; ++i)
      best = std::max(best, less[i] <= static_cast<Key>(rank) ? few[i] : Key{0});
    *found = best;
  }
};

/// Finds ranks that are in increasing order, counted from `skipped` before the first key. It spoils
/// the keys, and as many at `spare`.
template <class Key>
void quickselect(Key* keys, Key* spare, int64_t count, std::span<const wanted_rank<Key>> wanted,
                 int64_t skipped = 0, int poor_pivots = 0) {
  constexpr int few = rank_among_few_loop::most;
  constexpr int most_poor_pivots = 6;
  while (!wanted.empty() && count > few) {
    // A pivot a little to the middle of the rank leaves the rank in the smaller part.
    const int64_t share = (wanted[wanted.size() / 2].rank - skipped) * few / count;
    Key limit = 0;
    run_vectorised<rank_among_few_loop>(
        keys, count / few, few, static_cast<int>(share < few / 2 ? share + 1 : share - 1), &limit);
    if (poor_pivots >= most_poor_pivots) {
      // Halving the range of the keys ends within as many steps as they have bits.
      const auto [least, greatest] = std::minmax_element(keys, keys + count);
      limit = static_cast<Key>(*greatest - ((*greatest - *least) / 2));
    }
    int64_t low = 0;
    run_as_built<move_apart_loop>(keys, count, limit, spare, &low);
    const bool is_least = low == 0;  // Then the keys that equal it go first, and are done with.
    if (is_least && limit == static_cast<Key>(~Key{0})) low = count;
    if (low == 0)
      run_as_built<move_apart_loop>(keys, count, static_cast<Key>(limit + 1), spare, &low);
    std::swap(keys, spare);

    std::size_t lower = 0;
    while (lower < wanted.size() && wanted[lower].rank - skipped < low) ++lower;
    const int64_t left = lower == wanted.size() ? low : count - low;
    poor_pivots += left > count - (count / 16) ? 1 : 0;
    if (is_least) {
      for (const auto& each : wanted.first(lower)) *each.key = limit;
    } else if (lower == wanted.size()) {
      count = low;
      continue;
    } else if (lower > 0) {
      quickselect(keys, spare, low, wanted.first(lower), skipped, poor_pivots);
    }
    wanted = wanted.subspan(lower);
    keys += low;
    spare += low;
    count -= low;
    skipped += low;
  }
  for (const auto& each : wanted) {
    run_vectorised<rank_among_few_loop>(keys, int64_t{1}, static_cast<int>(count),
                                        static_cast<int>(each.rank - skipped), each.key);
  }
}

}  // namespace devarray::detail::backend
