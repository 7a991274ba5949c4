// Selection on the host. Threads take whole rows, or share the passes over a long one. In a long
// row, a sample brackets each wanted key, and only the keys within that bracket are searched.
#pragma once

#include <devarray/backend/host/quickselect.hpp>
#include <devarray/backend/host/select.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/plan/ranks.hpp>

#include <cmath>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace devarray::detail::backend {

/// The values that a thread takes at a time in a pass over a long row.
inline constexpr int64_t selection_chunk = int64_t{1} << 14;

/// Stores the keys, and raises `greatest` to the greatest of them.
struct keys_loop {
  template <class Key>
  static void run(const Key* values, int64_t count, to_key_op<Key> code, Key* keys, Key* greatest) {
    Key found = *greatest;
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; ++i) {
      keys[i] = code.distinct_key(values[i]);
      found = keys[i] > found ? keys[i] : found;
    }
    *greatest = found;
  }
};

/// The keys from `low` to `high`, and the number of those before them.
template <class Key>
struct bracket {
  Key low = 0;
  Key high = static_cast<Key>(~Key{0});
  int64_t less = 0;
  std::vector<Key> inside;
};

/// Adds no more than `most` keys to a bracket.
struct bracket_loop {
  static constexpr int64_t most = 2048;

  template <class Key>
  static void run(const Key* keys, int64_t count, bracket<Key>* to) {
    const Key low = to->low;
    const auto width = static_cast<Key>(to->high - low);
    bool flags[most + flags_per_word];
    Key less = 0;
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; ++i) {
      less = static_cast<Key>(less + (keys[i] < low ? 1 : 0));
      flags[i] = static_cast<Key>(keys[i] - low) <= width;
    }
    std::fill_n(flags + count, flags_per_word, false);
    Key inside[most];
    Key* end = inside;
    for (int64_t first = 0; first < count; first += flags_per_word) {
      for (std::uint64_t bits = flag_bits(flags + first); bits != 0; bits &= bits - 1) {
        *end++ = keys[first + std::countr_zero(bits)];
      }
    }
    to->less += static_cast<int64_t>(less);
    to->inside.insert(to->inside.end(), inside, end);
  }
};

/// One thread's means to find ranks in rows of one length.
template <class Key>
class rank_finder {
 public:
  using ranks = std::span<const wanted_rank<Key>>;

  explicit rank_finder(const coded_rows<Key>& rows) : code_(rows.code), length_(rows.length) {}

  /// The ranks are in increasing order. Returns the greatest key.
  Key find(const Key* row, ranks wanted) {
    Key greatest = 0;
    if (length_ >= 2 * selection_chunk && find_in_brackets(row, wanted, greatest)) return greatest;
    Key* const keys = room(2 * length_);
    run_widest<keys_loop>(row, length_, code_, keys, &greatest);
    quickselect(keys, keys + length_, length_, wanted);
    return greatest;
  }

 private:
  Key* room(int64_t count) {
    if (count > room_size_)
      room_ = std::make_unique_for_overwrite<Key[]>(static_cast<std::size_t>(count));
    room_size_ = std::max(room_size_, count);
    return room_.get();
  }

  /// False in the rare case that a bracket misses.
  bool find_in_brackets(const Key* row, ranks wanted, Key& greatest) {
    std::vector<ranks> groups;
    std::vector<bracket<Key>> brackets = sample(row, wanted, groups);
    const std::vector<bracket<Key>> empty = brackets;
    std::mutex merging;
    parallel_ranges(
        ceil_div(length_, selection_chunk), selection_chunk, [&](int64_t first, int64_t last) {
          std::vector<bracket<Key>> own = empty;
          Key own_greatest = 0;
          Key keys[bracket_loop::most];
          const int64_t end = std::min(last * selection_chunk, length_);
          for (int64_t at = first * selection_chunk; at < end; at += bracket_loop::most) {
            const int64_t count = std::min(bracket_loop::most, end - at);
            run_widest<keys_loop>(row + at, count, code_, +keys, &own_greatest);
            for (bracket<Key>& each : own) run_widest<bracket_loop>(+keys, count, &each);
          }
          const std::scoped_lock lock(merging);
          greatest = std::max(greatest, own_greatest);
          for (std::size_t k = 0; k < own.size(); ++k) {
            brackets[k].less += own[k].less;
            brackets[k].inside.insert(brackets[k].inside.end(), own[k].inside.begin(),
                                      own[k].inside.end());
          }
        });
    for (std::size_t k = 0; k < groups.size(); ++k) {
      auto& [low, high, less, inside] = brackets[k];
      const int64_t count = std::ssize(inside);
      if (groups[k].front().rank < less || groups[k].back().rank >= less + count) return false;
      quickselect(inside.data(), room(count), count, groups[k], less);
    }
    return true;
  }

  /// A bracket for each group of ranks that lie close together.
  std::vector<bracket<Key>> sample(const Key* row, ranks wanted, std::vector<ranks>& groups) {
    const double root = std::cbrt(static_cast<double>(length_));
    const auto count = static_cast<int64_t>(root * root / 2);
    const int64_t step = length_ / count;
    // Four standard deviations of the median's place in the sample, and more for any other rank.
    const auto margin = static_cast<int64_t>(2 * std::sqrt(static_cast<double>(count))) + 2;
    const auto place_of = [&](const wanted_rank<Key>& each) {
      return static_cast<int64_t>(static_cast<double>(each.rank) / static_cast<double>(length_) *
                                  static_cast<double>(count));
    };
    for (std::size_t first = 0, last = 0; first < wanted.size(); first = last) {
      for (++last; last < wanted.size() &&
                   place_of(wanted[last]) - place_of(wanted[last - 1]) <= 2 * margin;)
        ++last;
      groups.push_back(wanted.subspan(first, last - first));
    }
    std::vector<bracket<Key>> brackets(groups.size());
    std::vector<wanted_rank<Key>> ends;
    for (std::size_t k = 0; k < groups.size(); ++k) {
      const int64_t low = place_of(groups[k].front()) - margin;
      const int64_t high = place_of(groups[k].back()) + margin;
      if (low > 0) ends.push_back({low, &brackets[k].low});
      if (high < count) ends.push_back({high, &brackets[k].high});
    }

    // Uneven steps keep a period in the data from showing in the sample.
    Key* const keys = room(2 * count);
    const double spacing = static_cast<double>(length_) / static_cast<double>(count);
    std::uint32_t jitter = 0;
    for (int64_t i = 0; i < count; ++i) {
      jitter = (jitter * 1664525U) + 1013904223U;
      const auto start =
          std::min(static_cast<int64_t>(static_cast<double>(i) * spacing), length_ - step);
      keys[i] = code_.distinct_key(row[start + ((int64_t{jitter} * step) >> 32U)]);
    }
    quickselect<Key>(keys, keys + count, count, ends);
    return brackets;
  }

  to_key_op<Key> code_;
  int64_t length_;
  std::unique_ptr<Key[]> room_;
  int64_t room_size_ = 0;
};

/// Calls `visit(row, finder)` on each row: in parallel, unless each had better have all the
/// threads.
template <class Key, class Visit>
void for_each_row(const coded_rows<Key>& rows, const Visit& visit) {
  constexpr int64_t cost_of_a_key = 4;
  const auto visit_rows = [&](int64_t first, int64_t last) {
    rank_finder<Key> finder(rows);
    for (int64_t row = first; row < last; ++row) visit(row, finder);
  };
  if (rows.length >= 8 * selection_chunk && rows.count < 4 * int64_t{thread_count()}) {
    visit_rows(0, rows.count);
  } else {
    parallel_ranges(rows.count, rows.length * cost_of_a_key, visit_rows);
  }
  count_launch();
}

template <class Key>
void find_places(const coded_rows<Key>& rows, const sorted_places& places, neighbours<Key>* found) {
  if (is_recording()) return defer([=] { find_places(rows, places, found); });
  const from_key_op<Key> value_of{rows.code};
  for_each_row(rows, [&](int64_t row, rank_finder<Key>& finder) {
    const small_array<wanted_rank<Key>> wanted(static_cast<std::size_t>(2 * places.count));
    wanted_rank<Key>* next = wanted.begin();
    for (int64_t place = 0; place < places.count; ++place) {
      const int64_t rank = places.rank(place, row, rows.count);
      neighbours<Key>& keys = found[(place * rows.count) + row];
      *next++ = {rank, &keys.below};
      *next++ = {std::min(rank + 1, rows.length - 1), &keys.above};
    }
    std::ranges::sort(wanted, {}, &wanted_rank<Key>::rank);
    const Key greatest = finder.find(rows.values + (row * rows.length), wanted.all());
    for (int64_t place = 0; place < places.count; ++place) {
      neighbours<Key>& keys = found[(place * rows.count) + row];
      keys = {value_of(keys.below), value_of(keys.above), value_of(greatest)};
    }
  });
}

/// Of some values, those that go before a pivot, with it, and after it.
using part_sizes = std::array<int64_t, 3>;

struct count_parts_loop {
  template <class Key>
  static void run(const Key* values, int64_t count, to_key_op<Key> code, Key pivot,
                  part_sizes* sizes) {
    Key less = 0;
    Key equal = 0;
    for (int64_t i = 0; i < count; ++i) {
      const Key key = code.distinct_key(values[i]);
      less = static_cast<Key>(less + (key < pivot ? 1 : 0));
      equal = static_cast<Key>(equal + (key == pivot ? 1 : 0));
    }
    *sizes = {static_cast<int64_t>(less), static_cast<int64_t>(equal),
              count - static_cast<int64_t>(less + equal)};
  }
};

/// Stores each value from `first` up to `last`, or its index, at the next place of its part.
template <class Result>
struct fill_parts_loop {
  static constexpr int64_t batch = 256;

  template <class Key>
  static void run(const Key* values, int64_t first, int64_t last, to_key_op<Key> code, Key pivot,
                  Result* to, part_sizes next) {
    auto [low, same, high] = next;
    for (; first < last; first += batch) {
      const int64_t count = std::min(batch, last - first);
      std::uint8_t parts[batch];
      Result results[batch];
      std::uint8_t seen = 0;
      for (int64_t i = 0; i < count; ++i) {
        const Key key = code.distinct_key(values[first + i]);
        parts[i] = key < pivot ? 1 : (key == pivot ? 2 : 4);
        seen |= parts[i];
        results[i] = static_cast<Result>(
            std::is_signed_v<Result> ? first + i : static_cast<int64_t>(values[first + i]));
      }
      if (seen == 1 || seen == 2 || seen == 4) {
        int64_t& place = seen == 1 ? low : (seen == 2 ? same : high);
        std::copy_n(results, count, to + place);
        place += count;
        continue;
      }
      // Each result goes to the end of every part, and one of them keeps it. A branch would be
      // mispredicted.
      const auto keep = [&](unsigned shift, int64_t& place) {
        Result kept[batch + 1];
        int64_t size = 0;
#pragma GCC unroll 8
        for (int64_t i = 0; i < count; ++i) {
          kept[size] = results[i];
          size += (parts[i] >> shift) & 1U;
        }
        std::copy_n(kept, size, to + place);
        place += size;
      };
      if ((seen & 1U) != 0) keep(0, low);
      if ((seen & 2U) != 0) keep(1, same);
      if ((seen & 4U) != 0) keep(2, high);
    }
  }
};

template <class Key>
void partition_rows(const coded_rows<Key>& rows, int64_t rank, Key* parted, int64_t* order) {
  if (is_recording()) return defer([=] { partition_rows(rows, rank, parted, order); });
  const int64_t chunks = ceil_div(rows.length, selection_chunk);
  const auto for_each_chunk = [&](const auto& visit) {
    const auto visit_range = [&](int64_t first, int64_t last) {
      for (int64_t chunk = first; chunk < last; ++chunk) {
        visit(static_cast<std::size_t>(chunk), chunk * selection_chunk,
              std::min((chunk + 1) * selection_chunk, rows.length));
      }
    };
    chunks == 1 ? visit_range(0, 1) : parallel_ranges(chunks, selection_chunk, visit_range);
  };
  for_each_row(rows, [&](int64_t row, rank_finder<Key>& finder) {
    const int64_t start = row * rows.length;
    const Key* const values = rows.values + start;
    Key pivot = 0;
    const wanted_rank<Key> wanted{rank, &pivot};
    finder.find(values, {&wanted, 1});

    const small_array<part_sizes> places(static_cast<std::size_t>(chunks));
    for_each_chunk([&](std::size_t chunk, int64_t first, int64_t last) {
      run_widest<count_parts_loop>(values + first, last - first, rows.code, pivot, &places[chunk]);
    });
    int64_t filled = 0;
    for (std::size_t part = 0; part < 3; ++part) {
      for (part_sizes& each : places) filled += std::exchange(each[part], filled);
    }
    for_each_chunk([&](std::size_t chunk, int64_t first, int64_t last) {
      if (parted != nullptr) {
        run_widest<fill_parts_loop<Key>>(values, first, last, rows.code, pivot, parted + start,
                                         places[chunk]);
      } else {
        run_vectorised<fill_parts_loop<int64_t>>(values, first, last, rows.code, pivot,
                                                 order + start, places[chunk]);
      }
    });
  });
}

}  // namespace devarray::detail::backend
