// Histograms on the host: each part of the samples fills a table of its own.
#pragma once

#include <devarray/backend/host/search.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>

#include <algorithm>
#include <vector>

namespace devarray::detail::backend {

template <class Samples>
concept between_edges = requires(Samples samples) { samples.search(); };

template <class Samples, class Weight, class Total>
[[gnu::flatten]] void add_range_to_bins(const Samples samples, const Weight weight_of,
                                        int64_t first, int64_t last, Total* totals) {
  for (int64_t i = first; i < last; ++i) {
    if (const int64_t bin = samples.bin_of(samples.read(i)); bin >= 0) totals[bin] += weight_of(i);
  }
}

struct guess_bins_loop {
  template <class Samples>
  static void run(const Samples* samples, int64_t first, int count, int* bins) {
    const Samples local = *samples;  // Stores cannot change a local.
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) bins[i] = local.guess(local.values[first + i]);
  }
};

template <between_edges Samples, class Weight, class Total>
void add_range_to_bins(const Samples samples, const Weight weight_of, int64_t first, int64_t last,
                       Total* totals) {
  for (; first < last; first += math_tile) {
    const auto count = static_cast<int>(std::min(math_tile, last - first));
    const auto* const values = samples.values + first;
    if (samples.is_searched()) {
      int64_t bins[math_tile];
      search_tile(samples.search(), count, bins, values);
      for (int i = 0; i < count; ++i) {
        if (samples.has_bin(values[i])) totals[bins[i]] += weight_of(first + i);
      }
      continue;
    }
    int guesses[math_tile];
    run_vectorised<guess_bins_loop>(&samples, first, count, +guesses);
    for (int i = 0; i < count; ++i) {
      if (samples.is_in(values[i], guesses[i])) [[likely]] {
        totals[guesses[i]] += weight_of(first + i);
      } else if (const int64_t bin = samples.bin_of(values[i]); bin >= 0) {
        totals[bin] += weight_of(first + i);
      }
    }
  }
}

template <class Samples, class Weight, class Total>
void add_to_bins(const Samples& samples, const Weight& weight_of, int64_t count, Total* totals,
                 int64_t bins) {
  if (is_recording()) return defer([=] { add_to_bins(samples, weight_of, count, totals, bins); });
  count_launch();
  // The parts depend on the sizes alone, so that sums do not depend on the thread count.
  constexpr int64_t most_parts = 256;
  constexpr int64_t samples_per_total = 8;  // Bounds the tables' memory and the cost of merging.
  const int64_t parts =
      std::min({count / parallel_threshold, count / samples_per_total / bins, most_parts});
  if (parts < 2) return add_range_to_bins(samples, weight_of, 0, count, totals);

  const int64_t part_size = ceil_div(count, parts);
  const int64_t stride = bins + 16;  // No two tables share a cache line.
  std::vector<Total> memory(static_cast<std::size_t>(parts * stride));
  Total* const tables = memory.data();
  parallel_ranges(parts, part_size, [&](int64_t first, int64_t last) {
    for (int64_t part = first; part < last; ++part) {
      add_range_to_bins(samples, weight_of, part * part_size,
                        std::min((part + 1) * part_size, count), tables + (part * stride));
    }
  });
  parallel_ranges(bins, parts, [&](int64_t first, int64_t last) {
    for (int64_t part = 0; part < parts; ++part) {
      for (int64_t bin = first; bin < last; ++bin) totals[bin] += tables[(part * stride) + bin];
    }
  });
}

}  // namespace devarray::detail::backend
