// Scans on the host. Where there are too few columns to share among threads, a first pass totals
// segments of a fixed length, so the grouping does not depend on the number of threads.
#pragma once

#include <devarray/backend/host/gather.hpp>
#include <devarray/plan/scan_nest.hpp>
#include <devarray/runtime/pool.hpp>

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

class scan_pass {
 public:
  scan_pass(const evaluator& formula, const scanner& loops, const scan_nest& plan)
      : formula_(formula),
        loops_(loops),
        plan_(plan),
        strips_(ceil_div(plan.width, tile_length)),
        rows_per_tile_(std::max<int64_t>(tile_length / plan.width, 1)) {}

  /// `carry` is the same scan over the totals of this one.
  void run(const scanner& carry) const {
    constexpr int64_t enough_tasks = 64;
    constexpr int64_t tiles_per_segment = 32;
    if (plan_.length <= rows_per_tile_ && strips_ == 1) return scan_small_planes();
    const int64_t segment =
        plan_.planes * strips_ < enough_tasks ? rows_per_tile_ * tiles_per_segment : plan_.length;
    const int64_t segments = ceil_div(plan_.length, segment);
    if (segments == 1) return scan_segments(segment, nullptr, true);

    const scratch totals(plan_.planes * segments * plan_.width * loops_.total_size);
    scan_segments(segment, totals.data(), false);
    const carrying_nest next(plan_, totals.data(), loops_.total_size, segments);
    scan_pass({.value_size = loops_.total_size}, carry, next.plan()).run(carry);
    scan_segments(segment, totals.data(), true);
  }

 private:
  void scan_small_planes() const {
    const int64_t size = plan_.length * plan_.width;
    const int64_t planes_per_tile = tile_length / size;
    parallel_ranges(plan_.planes, size * (formula_.cost + 1), [&](int64_t first, int64_t last) {
      tile_reader reader(formula_, plan_.nest.inputs());
      tile_buffer running;
      for (int64_t plane = first; plane < last; plane += planes_per_tile) {
        const int64_t planes = std::min(planes_per_tile, last - plane);
        loops_.store(loops_.reducer, reader.read({plan_.nest.shape, plane * size, planes * size}),
                     {planes, plan_.length, plan_.width}, true,
                     running.get(plan_.width * loops_.total_size),
                     plan_.nest.output().address(plane * size));
      }
    });
  }

  /// Either stores the results, each segment carrying on from the total before its own, or only
  /// finds each segment's total.
  void scan_segments(int64_t segment, std::byte* totals, bool stores) const {
    const int64_t segments = ceil_div(plan_.length, segment);
    const int64_t tasks = plan_.planes * segments * strips_;
    const int64_t size = loops_.total_size;
    const scanner::loop loop = stores ? loops_.store : loops_.total;
    const auto scan_strips = [&](int64_t first, int64_t last) {
      tile_reader reader(formula_, plan_.nest.inputs());
      tile_buffer buffer;
      std::byte* const running = buffer.get(std::min(tile_length, plan_.width) * size);
      for (int64_t task = first; task < last; ++task) {
        const int64_t left = task % strips_ * tile_length;
        const int64_t columns = std::min(tile_length, plan_.width - left);
        const int64_t slot = task / strips_;
        const int64_t begin = slot % segments * segment;
        const int64_t end = std::min(begin + segment, plan_.length);
        const int64_t total_at = ((slot * plan_.width) + left) * size;
        const bool carries = stores && begin > 0;
        if (carries) std::copy_n(totals + total_at - (plan_.width * size), columns * size, running);
        for (int64_t row = begin; row < end; row += rows_per_tile_) {
          const int64_t rows = std::min(rows_per_tile_, end - row);
          const int64_t start = (((slot / segments * plan_.length) + row) * plan_.width) + left;
          loop(loops_.reducer, reader.read({plan_.nest.shape, start, rows * columns}),
               {1, rows, columns}, row == begin && !carries, running,
               plan_.nest.output().address(start));
        }
        if (!stores) std::copy_n(running, columns * size, totals + total_at);
      }
    };
    parallel_ranges(tasks, product(plan_.nest.shape) / tasks * (formula_.cost + 1), scan_strips);
  }

  evaluator formula_;
  const scanner& loops_;
  const scan_nest& plan_;
  int64_t strips_;
  int64_t rows_per_tile_;
};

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
  const scanner loops = scanner_for<typename Formula::value_type>(reducer);
  scan_pass(evaluator_for(formula), loops, plan)
      .run(scanner_for<typename Reducer::accumulator>(carrier));
  count_launch();
}

}  // namespace devarray::detail::backend
