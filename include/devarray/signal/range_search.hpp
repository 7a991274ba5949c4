// Walking along a sequence until a value stops the walk, in logarithmic time: the least and the
// greatest value of each block, of each block of blocks and so on, let it pass whole blocks.
#pragma once

#include <devarray/backend/teams.hpp>
#include <devarray/kernel/for_each.hpp>

namespace devarray::detail {

/// `high` is NaN if any value is.
template <class T>
struct sample_range {
  T low;
  T high;
};

template <class T>
struct range_search {
  static constexpr int shift = 4;
  static constexpr int64_t fan = 1 << shift;
  static constexpr int most_levels = 64 / shift;

  const T* values;
  int64_t size;
  const sample_range<T>* ranges = nullptr;  ///< Of whole blocks only.
  int levels = 0;
  int64_t level_starts[most_levels] = {};

  /// At level 0, a block is one value.
  DEVARRAY_FN sample_range<T> range(int level, int64_t block) const {
    if (level == 0) return {values[block], values[block]};
    return ranges[level_starts[level] + block];
  }

  /// The first index from `from` on, in steps of `Step` (1 or −1), whose value does not pass; or
  /// else `end`. `passes(range, level, block)` tells whether all of a block does.
  template <int Step, class Passes>
  DEVARRAY_FN int64_t walk(int64_t from, int64_t end, const Passes& passes) const {
    // Most walks end within a few steps.
    int64_t at = from;
    for (const int64_t stop = from + (Step * fan); at != stop; at += Step) {
      if (at == end || !passes(sample_range<T>{values[at], values[at]}, 0, at)) return at;
    }
    int level = 0;
    int highest = levels;
    while (at != end) {
      const int64_t edge = Step > 0 ? at : at + 1;
      const int64_t left = (end - at) * Step;
      while (level < highest && (edge & ((fan << (level * shift)) - 1)) == 0) ++level;
      while ((int64_t{1} << (level * shift)) > left) highest = --level;
      const int64_t block = at >> (level * shift);
      if (passes(range(level, block), level, block)) {
        at += Step * (int64_t{1} << (level * shift));
      } else if (level == 0) {
        break;
      } else {
        highest = --level;
      }
    }
    return at;
  }

  /// The first index in a block, in the direction of `Step`, of its least value.
  template <int Step>
  DEVARRAY_FN int64_t place_of_least(int level, int64_t block) const {
    const T least = range(level, block).low;
    for (; level > 0; --level) {
      block = (block * fan) + (Step > 0 ? 0 : fan - 1);
      while (range(level - 1, block).low != least) block += Step;
    }
    return block;
  }
};

/// A team reads the parts of some blocks in their order in memory, and then a thread takes a block.
template <class T>
struct summarize_blocks {
  using team = backend::team;
  static constexpr int fan = range_search<T>::fan;
  static constexpr int blocks = 64;
  static constexpr int pitch = blocks + 2;

  range_search<T> search;
  int level;
  int64_t count;
  sample_range<T>* ranges;

  DEVARRAY_FN void operator()(const team& own, unsigned index) const {
    const int64_t first = int64_t{index} * blocks;
    const int used = count - first < blocks ? static_cast<int>(count - first) : blocks;
    T* const lows = own.memory<T>();
    T* const highs = level == 1 ? lows : lows + (fan * pitch);
    team::visit(used, fan, [&](int block, int k) {
      const sample_range<T> part = search.range(level - 1, ((first + block) * fan) + k);
      lows[(k * pitch) + block] = part.low;
      if (level > 1) highs[(k * pitch) + block] = part.high;
    });
    team::sync();
    team::visit(used, [&](int block) {
      sample_range<T> all{lows[block], highs[block]};
      for (int k = 1; k < fan; ++k) {
        const T low = lows[(k * pitch) + block];
        const T high = highs[(k * pitch) + block];
        all.low = low < all.low ? low : all.low;
        all.high = high > all.high ? high : all.high;
        all.high = std::isnan(high) ? high : all.high;
      }
      ranges[first + block] = all;
    });
  }
};

/// A contiguous sequence that can be searched while this lives.
template <class T>
class searchable {
 public:
  explicit searchable(const device_view<const T>& values)
      : values_(values), search_{read_pointer(values), values.size()} {}

  /// Until then, a search goes value by value.
  void summarize() {
    if (search_.ranges != nullptr || search_.size < search_.fan) return;
    ranges_ = empty<sample_range<T>>({search_.size / (search_.fan - 1)});
    auto* const ranges = write_pointer<sample_range<T>>(ranges_);
    search_.ranges = ranges;
    int64_t used = 0;
    for (int64_t count = search_.size / search_.fan; count > 0; count /= search_.fan) {
      search_.level_starts[++search_.levels] = used;
      using kernel = summarize_blocks<T>;
      backend::run_teams(
          {ceil_div(count, kernel::blocks), kernel::fan * kernel::pitch * sizeof(sample_range<T>),
           2 * kernel::fan * kernel::blocks},
          kernel{search_, search_.levels, count, ranges + used});
      used += count;
    }
  }

  const range_search<T>& search() const { return search_; }

 private:
  device_view<const T> values_;
  device_array<sample_range<T>> ranges_;
  range_search<T> search_;
};

}  // namespace devarray::detail
