// Lists of the taps that count, made on the device so that the host need not see the weights.
#pragma once

#include <devarray/ndimage/tiles.hpp>

#include <algorithm>

namespace devarray::detail::image {

template <class Weight>
struct tap {
  int offset;
  Weight weight;
};

struct tap_summary {
  int count;
  /// If not 0, each tap after the first also stands for its mirror image, times this sign.
  int mirror_sign;
};

template <class Weight>
struct tap_pointers {
  tap<Weight>* taps;
  tap_summary* summary;
};

template <class Weight>
class tap_list {
 public:
  explicit tap_list(int64_t capacity)
      : taps_(allocate_region({capacity}, sizeof(tap<Weight>))),
        summary_(allocate_region({}, sizeof(tap_summary))) {}

  /// For use on the stream that made the list.
  tap_pointers<Weight> pointers() const {
    return {to_write<tap<Weight>>(taps_), to_write<tap_summary>(summary_)};
  }

 private:
  region taps_;
  region summary_;
};

/// Each member of the team counts the taps of its share, and then writes them in their place.
template <class Weight, class Candidates>
struct write_taps {
  Candidates candidates;
  int64_t count;
  tap_pointers<Weight> list;

  DEVARRAY_FN void operator()(team members, int64_t /*index*/, std::byte* memory) const {
    auto* const counts = reinterpret_cast<int*>(memory);
    const auto visit_share = [&](int member, tap<Weight>* to) {
      int found = 0;
      for (int64_t i = count * member / team::size; i < count * (member + 1) / team::size; ++i) {
        tap<Weight> next{};
        if (!candidates(i, next)) continue;
        if (to != nullptr) to[found] = next;
        ++found;
      }
      return found;
    };
    members.each(team::size, [&](int member) { counts[member] = visit_share(member, nullptr); });
    members.each(team::size, [&](int member) {
      int earlier = 0;
      for (int other = 0; other < member; ++other) earlier += counts[other];
      const int end = earlier + visit_share(member, list.taps + earlier);
      if (member == team::size - 1) *list.summary = {end, 0};
    });
  }
};

/// The taps for which `candidates(i, tap)` is true, in order. At most `capacity` of `count` are.
template <class Weight, class Candidates>
tap_list<Weight> list_taps(const Candidates& candidates, int64_t count, int64_t capacity) {
  tap_list<Weight> list(capacity);
  backend::for_each_tile(1, team::size * int64_t{sizeof(int)},
                         write_taps<Weight, Candidates>{candidates, count, list.pointers()});
  return list;
}

/// Which elements of a window belong to it.
struct footprint_reader {
  tap_layout layout;
  const bool* flags;  ///< Null if all do.

  DEVARRAY_FN bool has(int index) const { return flags == nullptr || flags[layout.source(index)]; }
};

template <class Weight>
struct weighted_candidates {
  footprint_reader footprint;
  real_reader weights;
  bool skips_zeros;

  DEVARRAY_FN bool operator()(int64_t i, tap<Weight>& found) const {
    const auto index = static_cast<int>(i);
    const double weight = weights(footprint.layout.source(index));
    found = {footprint.layout.offset(index), static_cast<Weight>(weight)};
    return footprint.has(index) && !(skips_zeros && weight == 0);
  }
};

/// Applies `totals[p] = step(totals[p], p, tap)` for some taps, in one loop over the tile.
template <class Value, class Step, class... Tap>
DEVARRAY_FN void fold_group(team members, int span, Value* totals, Step step, Tap... taps) {
  members.each_simd(span, [=](int p) {
    Value total = totals[p];
    ((total = step(total, p, taps)), ...);
    totals[p] = total;
  });
}

/// The same for the taps from `first` to `last`, in order.
template <class Value, class Step>
DEVARRAY_FN void fold_taps(team members, int span, Value* totals, Step step,
                           const tap<Value>* first, const tap<Value>* last) {
  for (; last - first >= 4; first += 4) {
    fold_group(members, span, totals, step, first[0], first[1], first[2], first[3]);
  }
  for (; first < last; ++first) fold_group(members, span, totals, step, *first);
}

}  // namespace devarray::detail::image
