// Thinning peaks so that none is nearer to another than a distance. SciPy takes them from the
// highest down, and each removes its neighbours. This gives the same peaks with no sort and no long
// chain of dependent steps.
//
// Say that a peak leads in a direction if no higher one is near it on that side. The first peak
// that leads rightwards is kept. So is the next that does and is far enough from it, and so on,
// because whatever is higher on its left has been removed. The same holds from the right. Between
// two of these kept peaks, those that neither removes are all near their highest, which is kept
// too.
#pragma once

#include <devarray/indexing/functions.hpp>
#include <devarray/signal/range_search.hpp>

namespace devarray::detail {

/// Whether peak i leads in the direction of `Step`. Of two equal peaks, the later counts as higher.
template <class T, int Step>
struct leading_peak {
  range_search<T> heights;
  int64_t distance;

  DEVARRAY_FN void operator()(int64_t k, const int64_t* peaks, bool* leads) const {
    const int64_t i = Step > 0 ? k : heights.size - 1 - k;
    const T own = heights.values[i];
    // Peaks are at least 2 apart, which bounds how many are near.
    const int64_t ahead = heights.size - 1 - k;
    const int64_t end = i + (Step * (1 + (ahead < distance / 2 ? ahead : distance / 2)));
    const int64_t higher =
        heights.template walk<Step>(i + Step, end, [&](sample_range<T> of, int, int64_t) {
          return Step > 0 ? of.high < own : of.high <= own;
        });
    leads[k] = higher == end || (peaks[higher] - peaks[i]) * Step >= distance;
  }
};

/// Follows the chain from the first leader, each link going to the first that is far enough. Blocks
/// of leaders find their ways out at the same time, so that one thread only has to hop between
/// blocks.
struct follow_leaders {
  enum step : std::uint8_t { link, find_exits, hop, mark };
  static constexpr int64_t block = 1024;

  const int64_t* peaks;
  const int64_t* leaders;  ///< Counted from the end at which the chain begins.
  int64_t count;
  int64_t last_peak;  ///< −1 if that is the left end.
  int64_t distance;
  int64_t* next;
  int64_t* exits;
  int64_t* entries;  ///< One for each block, or 0 if the chain has none there.
  bool* is_kept;

  DEVARRAY_FN int64_t peak_of(int64_t k) const {
    return last_peak < 0 ? leaders[k] : last_peak - leaders[k];
  }
  DEVARRAY_FN int64_t place(int64_t k) const {
    return last_peak < 0 ? peaks[peak_of(k)] : -peaks[peak_of(k)];
  }

  DEVARRAY_FN int64_t first_far_enough(int64_t k) const {
    const int64_t wanted = place(k) + distance;
    int64_t near = k;
    int64_t far = k + 1;
    while (far < count && place(far) < wanted) {
      near = far;
      far = count - far < far - k ? count : far + (far - k);
    }
    while (far - near > 1) {
      const int64_t middle = near + ((far - near) / 2);
      (place(middle) < wanted ? near : far) = middle;
    }
    return far;
  }

  DEVARRAY_FN void operator()(int64_t index, step now) const {
    const int64_t end = (index + 1) * block < count ? (index + 1) * block : count;
    if (now == link) {
      next[index] = first_far_enough(index);
    } else if (now == find_exits) {
      for (int64_t k = end - 1; k >= index * block; --k)
        exits[k] = next[k] >= end ? next[k] : exits[next[k]];
    } else if (now == hop) {
      for (int64_t k = 0; k < count; k = exits[k]) entries[k / block] = k;
    } else if (index == 0 || entries[index] != 0) {
      for (int64_t k = entries[index]; k < end; k = next[k]) is_kept[peak_of(k)] = true;
    }
  }
};

/// Each peak of the chains keeps itself, and the highest that is left before the next one.
template <class T>
struct fill_gaps {
  int64_t count;
  int64_t distance;

  DEVARRAY_FN void operator()(int64_t i, const int64_t* peaks, const T* heights,
                              const bool* is_chained, bool* is_kept) const {
    if (!is_chained[i]) return;
    is_kept[i] = true;
    int64_t next = i + 1;
    while (next < count && !is_chained[next]) ++next;
    if (next == count) return;
    int64_t best = i;
    for (int64_t k = i + 1; peaks[next] - peaks[k] >= distance; ++k) {
      if (peaks[k] - peaks[i] >= distance && (best == i || heights[k] >= heights[best])) best = k;
    }
    is_kept[best] = true;
  }
};

template <int Step, class T>
void mark_chain(const device_array<int64_t>& peaks, const searchable<T>& heights, int64_t distance,
                device_array<bool>& is_kept) {
  using index = dependent_t<int64_t, T>;
  auto leads = empty<dependent_t<bool, T>>(peaks.shape());
  devarray::for_each(peaks.shape(), leading_peak<T, Step>{heights.search(), distance}, peaks,
                     leads);
  const device_array<index> leaders = flatnonzero(leads);
  const int64_t count = leaders.size();
  const int64_t blocks = ceil_div(count, follow_leaders::block);
  auto links = empty<index>({2, count});
  auto entries = zeros<index>({blocks});
  auto* const next = write_pointer<index>(links);
  const dependent_t<follow_leaders, T> chain{read_pointer(peaks),
                                             read_pointer(leaders),
                                             count,
                                             Step > 0 ? -1 : peaks.size() - 1,
                                             distance,
                                             next,
                                             next + count,
                                             write_pointer<index>(entries),
                                             write_pointer<bool>(is_kept)};
  devarray::for_each({count}, chain, follow_leaders::link);
  devarray::for_each({blocks}, chain, follow_leaders::find_exits);
  devarray::for_each({1}, chain, follow_leaders::hop);
  devarray::for_each({blocks}, chain, follow_leaders::mark);
}

/// Which of the peaks, of which there is at least one, are kept.
template <class T>
device_array<bool> spaced_peaks(const device_array<int64_t>& peaks, const device_array<T>& heights,
                                int64_t distance) {
  using flag = dependent_t<bool, T>;
  searchable<T> search(heights);
  if (distance / 2 > range_search<T>::fan) search.summarize();
  auto is_chained = zeros<flag>(peaks.shape());
  mark_chain<1>(peaks, search, distance, is_chained);
  mark_chain<-1>(peaks, search, distance, is_chained);
  auto is_kept = zeros<flag>(peaks.shape());
  devarray::for_each(peaks.shape(), fill_gaps<T>{peaks.size(), distance}, peaks, heights,
                     is_chained, is_kept);
  return is_kept;
}

}  // namespace devarray::detail
