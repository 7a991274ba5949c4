// Scans on the host. Where there are too few columns to share among threads, a first pass totals
// segments of a fixed length, so the grouping does not depend on the number of threads.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/plan/scan_nest.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <vector>

namespace devarray::detail::backend {

/// The shape of contiguous values that are scanned down their rows.
struct scan_block {
  int64_t planes;
  int64_t rows;
  int64_t columns;
};

/// Advances a total for each column, from the identity if `is_first`. With `Stores`, it also
/// writes the result at each element.
template <class Reducer, class Value, bool Stores>
struct scan_loop {
  using accumulator = typename Reducer::accumulator;
  using result_type = typename Reducer::result_type;

  static void run(const void* erased, const void* from, scan_block block, bool is_first,
                  void* running, void* to) {
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    const auto* const values = static_cast<const Value*>(from);
    auto* const totals = static_cast<accumulator*>(running);
    auto* const results = static_cast<result_type*>(to);
    const int64_t plane_size = block.rows * block.columns;
    for (int64_t at = 0; at < block.planes * plane_size;) {
      const int64_t end = at + plane_size;
      if (block.columns == 1) {
        *totals = along(reducer, values, results, at, end, is_first ? reducer.identity() : *totals);
        at = end;
        continue;
      }
      if (is_first) std::fill_n(totals, block.columns, reducer.identity());
      for (; at < end; at += block.columns) {
        DEVARRAY_INDEPENDENT_ITERATIONS
        for (int64_t i = 0; i < block.columns; ++i) {
          totals[i] = reducer.combine(totals[i], reducer.as_total(values[at + i]));
          if constexpr (Stores) results[at + i] = reducer.finish(totals[i]);
        }
      }
    }
  }

  /// Groups do not wait for the running total, so the processor overlaps them.
  static accumulator along(const Reducer& reducer, const Value* values, result_type* results,
                           int64_t at, int64_t end, accumulator total) {
    constexpr int group = 4;
    for (; at + group <= end; at += group) {
      prefetch_past(values + at, 1, prefetch_distance);
      if constexpr (Stores) prefetch_past(results + at, 1, prefetch_distance);
      accumulator within = reducer.as_total(values[at]);
#pragma GCC unroll 4
      for (int i = 1; i < group; ++i) {
        if constexpr (Stores) results[at + i - 1] = reducer.finish(reducer.combine(total, within));
        within = reducer.combine(within, reducer.as_total(values[at + i]));
      }
      total = reducer.combine(total, within);
      if constexpr (Stores) results[at + group - 1] = reducer.finish(total);
    }
    for (; at < end; ++at) {
      total = reducer.combine(total, reducer.as_total(values[at]));
      if constexpr (Stores) results[at] = reducer.finish(total);
    }
    return total;
  }
};

/// A reducer with its type erased.
struct scanner {
  using loop = void (*)(const void* reducer, const void* values, scan_block block, bool is_first,
                        void* totals, void* results);
  const void* reducer;
  int64_t total_size;
  loop total;
  loop store;
};

template <class Value, class Reducer>
scanner scanner_for(const Reducer& reducer) {
  return {&reducer, sizeof(typename Reducer::accumulator),
          run_as_built<scan_loop<Reducer, Value, false>>,
          run_as_built<scan_loop<Reducer, Value, true>>};
}

/// `carry` is the same scan over the totals of `loops`.
void run_scan(const evaluator& formula, const scanner& loops, const scanner& carry,
              const scan_nest& plan);

template <class Formula, class Reducer>
void scan(const Formula& formula, const Reducer& reducer, const scan_nest& plan) {
  if (is_recording()) {
    return defer(
        [formula, reducer, again = plan,
         operands = std::vector(plan.nest.operands.begin(), plan.nest.operands.end())]() mutable {
          again.nest.operands = operands;
          backend::scan(formula, reducer, again);
        });
  }
  const carrying<Reducer> carrier{reducer};
  run_scan(evaluator_for(formula), scanner_for<typename Formula::value_type>(reducer),
           scanner_for<typename Reducer::accumulator>(carrier), plan);
}

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/host/scan.ipp>
#endif
