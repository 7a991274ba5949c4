// Sorting rows on the host. Threads take whole rows, or the parts that pivots cut a long one into.
#pragma once

#include <devarray/backend/host/counting_sort.hpp>
#include <devarray/backend/host/serial_sort.hpp>
#include <devarray/backend/host/x86_compress.hpp>
#include <devarray/plan/ranks.hpp>
#include <devarray/runtime/pool.hpp>

#include <bit>
#include <functional>
#include <vector>

namespace devarray::detail::backend {

static_assert(network_loop<std::uint16_t>::longest < fewest_counted_keys,
              "a counted row comes alone");

/// About how many simple operations sorting takes for each key.
inline constexpr int64_t key_cost = 16;

/// The keys that a thread takes at a time in a pass over a long row, and the least worth cutting.
inline constexpr int64_t sort_chunk = int64_t{1} << 13;

struct count_below_loop {
  template <class Key>
  static void run(const Key* keys, int64_t count, Key pivot, int64_t* found) {
    unsigned below = 0;
    for (int64_t i = 0; i < count; ++i) below += keys[i] < pivot ? 1 : 0;
    *found = below;
  }
};

struct split_loop {
  template <class Key>
  static void run(const Key* keys, int64_t count, Key pivot, Key* to, int64_t low, int64_t high) {
    const auto place = [&](Key key) {
      const int64_t is_low = key < pivot ? 1 : 0;
      to[high + ((low - high) & -is_low)] = key;  // A branch would be mispredicted.
      low += is_low;
      high += 1 - is_low;
    };
    // Loading several at once keeps each load from waiting for the address of the store before it.
    const Key* const end = keys + count;
    for (; end - keys >= 8; keys += 8) {
      Key group[8];
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) group[i] = keys[i];
#pragma GCC unroll 8
      for (const Key key : group) place(key);
    }
    std::for_each(keys, end, place);
  }
};

/// Moves the keys to `to`, those under about their median first, and returns how many those are.
template <class Key>
int64_t split_at_median(const Key* keys, Key* to, int64_t count) {
  const int64_t samples = std::clamp<int64_t>(count / 256, 63, 1023);
  std::vector<Key> sample(static_cast<std::size_t>(samples));
  for (int64_t i = 0; i < samples; ++i)
    sample[static_cast<std::size_t>(i)] = keys[i * (count / samples)];
  std::nth_element(sample.begin(), sample.begin() + (samples / 2), sample.end());
  const Key pivot = sample[sample.size() / 2];

  const int64_t chunks = ceil_div(count, sort_chunk);
  const auto for_each_chunk = [&](const auto& visit) {
    parallel_ranges(chunks, 2 * sort_chunk, [&](int64_t first, int64_t last) {
      for (int64_t chunk = first; chunk < last; ++chunk) {
        visit(chunk, chunk * sort_chunk, std::min(sort_chunk, count - (chunk * sort_chunk)));
      }
    });
  };
  std::vector<int64_t> counts(static_cast<std::size_t>(chunks + 1));
  int64_t* const lows = counts.data();
  for_each_chunk([&](int64_t chunk, int64_t start, int64_t length) {
    run_vectorised<count_below_loop>(keys + start, length, pivot, lows + chunk + 1);
  });
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  for_each_chunk([&](int64_t chunk, int64_t start, int64_t length) {
    Key* low = to + lows[chunk];
    Key* high = to + lows[chunks] + start - lows[chunk];
    int64_t done = 0;
#ifdef __x86_64__
    if constexpr (sizeof(Key) >= 4) {
      if (x86::can_compress()) done = x86::split_keys(keys + start, length, pivot, low, high);
    }
#endif
    run_as_built<split_loop>(keys + start + done, length - done, pivot, to, low - to, high - to);
  });
  return lows[chunks];
}

/// Sorts one row, on all threads if it is long and they are free.
template <class Key>
void sort_row(Key* keys, int64_t length, serial_sorter<Key>& sort_alone) {
  const auto threads = static_cast<unsigned>(length < 4 * sort_chunk ? 1 : thread_count());
  if (threads == 1) return sort_alone(keys, length);

  // Halving leaves equal parts. Unless there is one for each thread, smaller ones share out better.
  const int64_t share = length / (std::has_single_bit(threads) ? threads : 4 * threads);
  const int64_t longest_part = std::max(share + (share / 2), sort_chunk);
  const scratch spare(length * int64_t{sizeof(Key)});
  const std::array<Key*, 2> buffers{keys, reinterpret_cast<Key*>(spare.data())};
  struct part {
    int64_t start;
    int64_t count;
    std::size_t depth;
  };
  const std::size_t deepest =
      static_cast<std::size_t>(std::bit_width(threads)) + 2;  // In case the pivots are poor.
  std::vector<part> parts{{0, length, 0}};
  for (std::size_t k = 0; k < parts.size();) {
    const auto [start, count, depth] = parts[k];
    if (count <= longest_part || depth >= deepest) {
      ++k;
      continue;
    }
    const int64_t low =
        split_at_median(buffers[depth % 2] + start, buffers[(depth + 1) % 2] + start, count);
    parts[k] = {start + low, count - low, depth + 1};
    if (low == 0) ++k;  // Most of its keys are equal, and no pivot would part them.
    if (low > 0) parts.push_back({start, low, depth + 1});
  }
  parallel_ranges(std::ssize(parts), parallel_threshold, [&](int64_t first, int64_t last) {
    serial_sorter<Key> sort;
    for (int64_t k = first; k < last; ++k) {
      const auto [start, count, depth] = parts[static_cast<std::size_t>(k)];
      if (depth % 2 == 1) std::copy_n(buffers[1] + start, count, keys + start);
      sort(keys + start, count);
    }
  });
}

/// Calls `visit(first, count, sorter)` on batches of rows: in parallel, unless each row had better
/// have all the threads.
template <class Key, class Visit>
void for_each_batch(int64_t rows, int64_t length, const Visit& visit) {
  const int64_t batch = serial_sorter<Key>::rows_at_once(length);
  const auto visit_batches = [&](int64_t first, int64_t last) {
    serial_sorter<Key> sorter;
    for (int64_t row = first * batch; row < last * batch; row += batch) {
      visit(row, std::min(batch, rows - row), sorter);
    }
  };
  if (length >= 4 * sort_chunk && rows < 2 * int64_t{thread_count()}) {
    visit_batches(0, rows);
  } else {
    parallel_ranges(ceil_div(rows, batch), batch * length * key_cost, visit_batches);
  }
  count_launch();
}

template <class Key>
void sort_batch(Key* keys, int64_t rows, int64_t length, serial_sorter<Key>& sorter) {
  if (rows == 1) return sort_row(keys, length, sorter);
  sorter(keys, rows, length);
}

/// Turns values into keys, or back.
template <bool ToKeys>
struct recode_loop {
  template <class Key>
  static void run(const Key* from, Key* to, int64_t count, to_key_op<Key> code) {
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; ++i) {
      to[i] = ToKeys ? code.distinct_key(from[i]) : from_key_op<Key>{code}(from[i]);
    }
  }
};

template <bool ToKeys, class Key>
void recode(const Key* from, Key* to, int64_t count, const to_key_op<Key>& code) {
  if (from == to && !code.changes_bits()) return;
  const auto recode_range = [&](int64_t first, int64_t last) {
    run_vectorised<recode_loop<ToKeys>>(from + first, to + first, last - first, code);
  };
  count < sort_chunk ? recode_range(0, count) : parallel_ranges(count, 1, recode_range);
}

template <class Key>
void sort_rows(const coded_rows<Key>& rows, Key* sorted) {
  if (is_recording()) return defer([=] { sort_rows(rows, sorted); });
  const int64_t length = rows.length;
  for_each_batch<Key>(
      rows.count, length, [&](int64_t first, int64_t count, serial_sorter<Key>& sorter) {
        Key* const keys = sorted + (first * length);
        recode<true>(rows.values + (first * length), keys, count * length, rows.code);
        if (const key_counts<Key> counts(keys, length); counts) {
          counts.store_sorted(keys);
        } else {
          sort_batch(keys, count, length, sorter);
        }
        recode<false>(keys, keys, count * length, rows.code);
      });
}

/// Orders a row's indices stably by sorting words that hold an index below as many of its key's
/// leading bits as fit. Those that tie then go round again.
template <class Key>
struct index_packer {
  using word = dependent_t<std::uint64_t, Key>;
  const Key* keys;
  int index_bits;

  /// The bits that keys up to `range` lose.
  int dropped_bits(word range) const {
    return std::max(static_cast<int>(std::bit_width(range)) + index_bits - 64, 0);
  }

  /// The least key, and how far above it the greatest is.
  template <class Index>
  std::pair<word, word> extent(int64_t count, const Index& index) const {
    word least = ~word{0};
    word greatest = 0;
    for (int64_t i = 0; i < count; ++i) {
      least = std::min<word>(least, keys[index(i)]);
      greatest = std::max<word>(greatest, keys[index(i)]);
    }
    return {least, greatest - least};
  }

  /// Fills the words for the whole row, and tells whether the keys lost bits.
  bool pack(word* words, int64_t count) const {
    std::pair<word, word> range{0, std::numeric_limits<Key>::max()};
    if (dropped_bits(range.second) > 0) range = extent(count, std::identity{});
    const int dropped = dropped_bits(range.second);
    for_each_index(count, [words, dropped, least = range.first, *this](int64_t i) {
      words[i] = ((keys[i] - least) >> dropped << index_bits) | static_cast<word>(i);
    });
    return dropped > 0;
  }

  /// Turns sorted words into indices.
  void unpack(word* words, int64_t count, bool lost_bits, serial_sorter<word>& sorter) const {
    const word mask = (word{1} << index_bits) - 1;
    if (!lost_bits) return for_each_index(count, [words, mask](int64_t i) { words[i] &= mask; });
    for (int64_t start = 0, end = 0; start < count; start = end) {
      const word last_tie = words[start] | mask;
      for (; end < count && words[end] <= last_tie; ++end) words[end] &= mask;
      if (end - start > 1) break_ties(words + start, end - start, sorter);
    }
  }

 private:
  void break_ties(word* indices, int64_t count, serial_sorter<word>& sorter) const {
    const auto [least, range] = extent(count, [&](int64_t i) { return indices[i]; });
    if (range == 0) return;
    const int dropped = dropped_bits(range);
    for (word& each : std::span(indices, indices + count)) {
      each |= (keys[each] - least) >> dropped << index_bits;
    }
    sort_row(indices, count, sorter);
    unpack(indices, count, dropped > 0, sorter);
  }

  template <class Visit>
  static void for_each_index(int64_t count, const Visit& visit) {
    const auto visit_range = [&](int64_t first, int64_t last) {
      const Visit local = visit;  // Stores cannot change a local.
      for (int64_t i = first; i < last; ++i) local(i);
    };
    if (count < sort_chunk) return visit_range(0, count);
    parallel_ranges(count, 1, visit_range);
  }
};

template <class Key>
void order_rows(Key* keys, int64_t* order, int64_t rows, int64_t length) {
  if (is_recording()) return defer([=] { order_rows(keys, order, rows, length); });
  using word = typename index_packer<Key>::word;
  const auto index_bits = static_cast<int>(std::bit_width(static_cast<word>(length - 1)));
  auto* const words = reinterpret_cast<word*>(order);
  for_each_batch<word>(
      rows, length, [&](int64_t first, int64_t count, serial_sorter<word>& sorter) {
        if (key_counts<Key> counts(keys + (first * length), length); counts) {
          return counts.store_order(order + (first * length));
        }
        const int64_t end = (first + count) * length;
        bool lost_bits = false;
        for (int64_t at = first * length; at < end; at += length) {
          lost_bits |= index_packer<Key>{keys + at, index_bits}.pack(words + at, length);
        }
        sort_batch(words + (first * length), count, length, sorter);
        for (int64_t at = first * length; at < end; at += length) {
          index_packer<Key>{keys + at, index_bits}.unpack(words + at, length, lost_bits, sorter);
        }
      });
}

}  // namespace devarray::detail::backend
