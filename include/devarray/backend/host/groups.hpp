// Totals of groups on the host: each part of the elements fills a table of its own.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

/// Neighbours often share a key, so a run of them is looked up once and totalled in registers.
struct group_loop {
  template <class Groups, class Reducer, class Total>
  static void run(Groups groups, Reducer reducer, int64_t columns, int64_t i, int64_t last,
                  Total* totals) {
    for (int64_t r = i / columns; i < last; ++r) {
      const auto row = reducer.row(r);
      const int64_t start = r * columns;
      const int64_t end = std::min(start + columns, last);
      while (i < end) {
        const auto key = groups.key(i);
        const int64_t group = groups.group_of(key);
        if (group < 0) {
          while (++i < end && groups.key(i) == key) {
          }
          continue;
        }
        Total total = reducer.as_total(row, i - start, i);
        while (++i < end && groups.key(i) == key) {
          total = reducer.combine(total, reducer.as_total(row, i - start, i));
        }
        totals[group] = reducer.combine(totals[group], total);
      }
    }
  }
};

template <class Groups, class Reducer, class Total>
void reduce_groups(const Groups& groups, const Reducer& reducer, int64_t rows, int64_t columns,
                   Total* totals, int64_t count) {
  if (is_recording()) {
    return defer([=] { reduce_groups(groups, reducer, rows, columns, totals, count); });
  }
  count_launch();
  std::fill_n(totals, count, reducer.identity());
  const int64_t size = rows * columns;
  if (size == 0) return;

  // The parts depend on the sizes alone. Their tables take at most two bytes for each element.
  constexpr int64_t most_parts = 64;
  const int64_t stride = count + 16;  // No two tables share a cache line.
  const int64_t table_bytes = stride * int64_t{sizeof(Total)};
  const int64_t wanted = std::min({size / parallel_threshold, 2 * size / table_bytes, most_parts});
  const auto parts = static_cast<int64_t>(std::bit_floor(static_cast<std::uint64_t>(wanted)));
  if (parts < 2)
    return run_as_built<group_loop>(groups, reducer, columns, int64_t{0}, size, totals);

  const scratch memory(parts * table_bytes);
  auto* const tables = reinterpret_cast<Total*>(memory.data());
  const int64_t part_size = ceil_div(size, parts);
  parallel_ranges(parts, part_size, [&](int64_t first, int64_t last) {
    for (int64_t part = first; part < last; ++part) {
      Total* const table = tables + (part * stride);
      std::fill_n(table, count, reducer.identity());
      run_as_built<group_loop>(groups, reducer, columns, part * part_size,
                               std::min((part + 1) * part_size, size), table);
    }
  });
  parallel_ranges(count, parts, [&](int64_t first, int64_t last) {
    for (const Total* table = tables; table < tables + (parts * stride); table += stride) {
      for (int64_t g = first; g < last; ++g) totals[g] = reducer.combine(totals[g], table[g]);
    }
  });
}

}  // namespace devarray::detail::backend
