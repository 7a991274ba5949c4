// Sorting a row whose keys lie close together, by counting each of them.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/device/threads.hpp>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace devarray::detail::backend {

inline constexpr int64_t fewest_counted_keys = 1024;

template <class Key>
struct key_range {
  Key least;
  Key greatest;

  void cover(Key key) {
    least = std::min(least, key);
    greatest = std::max(greatest, key);
  }
  std::uint64_t span() const { return std::uint64_t{greatest} - least; }
};

struct key_range_loop {
  template <class Key>
  static void run(const Key* keys, int64_t count, key_range<Key>* found) {
    key_range<Key> range{keys[0], keys[0]};
    for (int64_t i = 0; i < count; ++i) range.cover(keys[i]);
    *found = range;
  }
};

/// Parts of a row count their keys apart. The counts then become the places where those keys go.
template <class Key>
class key_counts {
 public:
  key_counts(const Key* keys, int64_t length) : keys_(keys), length_(length) {
    if (length >= fewest_counted_keys) find_range();
    if (values_ > 0) count();
  }

  /// False if the keys are too few, or too far apart.
  explicit operator bool() const { return values_ > 0; }

  void store_sorted(Key* sorted) const {
    const int64_t* const starts = places_.data();
    parallel_ranges(length_, 1, [&](int64_t first, int64_t last) {
      int64_t value = std::upper_bound(starts, starts + values_, first) - starts - 1;
      for (; first < last; ++value) {
        const int64_t end = value + 1 < values_ ? std::min(starts[value + 1], last) : last;
        std::fill(sorted + first, sorted + end, static_cast<Key>(least_ + static_cast<Key>(value)));
        first = end;
      }
    });
  }

  void store_order(int64_t* order) {
    for_each_key([order](int64_t& place, int64_t index) { order[place++] = index; });
  }

 private:
  void find_range() {
    const auto widest = static_cast<std::uint64_t>(std::min<int64_t>(length_ / 4, 1 << 16));
    key_range<Key> all{keys_[0], keys_[0]};
    for (int64_t i = 1; i < 16; ++i) all.cover(keys_[i * (length_ / 16)]);
    if (all.span() >= widest) return;
    std::mutex guard;
    parallel_ranges(length_, 1, [&](int64_t first, int64_t last) {
      key_range<Key> part{};
      run_vectorised<key_range_loop>(keys_ + first, last - first, &part);
      const std::scoped_lock lock(guard);
      all.cover(part.least);
      all.cover(part.greatest);
    });
    least_ = all.least;
    if (all.span() < widest) values_ = static_cast<int64_t>(all.span()) + 1;
  }

  void count() {
    parts_ =
        std::clamp<int64_t>(length_ / std::max(4 * values_, parallel_threshold), 1, thread_count());
    places_.resize(static_cast<std::size_t>(parts_ * pitch()));
    for_each_key([](int64_t& total, int64_t /*index*/) { ++total; });
    int64_t place = 0;
    for (int64_t value = 0; value < values_; ++value) {
      for (int64_t part = 0; part < parts_; ++part) {
        place += std::exchange(places_[static_cast<std::size_t>((part * pitch()) + value)], place);
      }
    }
  }

  /// Calls `visit(its entry in its part's table, its index)`.
  template <class Visit>
  void for_each_key(const Visit& visit) {
    const int64_t size = ceil_div(length_, parts_);
    parallel_ranges(parts_, size, [&](int64_t first, int64_t last) {
      const Key* const keys = keys_;
      const Key least = least_;
      const Visit local = visit;  // Stores cannot change a local.
      for (int64_t part = first; part < last; ++part) {
        int64_t* const table = places_.data() + (part * pitch());
        const int64_t end = std::min((part + 1) * size, length_);
        for (int64_t i = part * size; i < end; ++i) local(table[keys[i] - least], i);
      }
    });
  }

  int64_t pitch() const { return values_ + 16; }  // No two tables share a cache line.

  const Key* keys_;
  int64_t length_;
  Key least_ = 0;
  int64_t values_ = 0;
  int64_t parts_ = 1;
  std::vector<int64_t> places_;
};

}  // namespace devarray::detail::backend
