// The inner loops of a reduction, compiled once for each reducer and value type.
#pragma once

#include <devarray/backend/host/lanes.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/plan/reuse.hpp>

#include <algorithm>
#include <cstdint>

namespace devarray::detail::backend {

/// Rows of contiguous values that begin `step` values apart, and the totals that they go into.
struct value_block {
  const void* values;
  int64_t rows;
  int64_t columns;
  int64_t step;
  void* totals;
  bool is_first;  ///< Whether the totals are yet to be set.

  /// For a reduction that finds an index: that of the first value. When folding down, a row may
  /// hold several of the reduction's own, each `width` long.
  int64_t first_index = 0;
  int64_t width = 0;
};

template <class Reducer, class Value>
using runs_for = decltype(quickest_runs<Value>(std::declval<Reducer>()));

template <class Reducer, class Value>
inline constexpr int lanes_for = lane_count<typename runs_for<Reducer, Value>::run_total>;

/// Adds each row to the total of each column, with no runs: for the few values that those leave.
template <class Reducer, class Value>
struct add_carefully_loop {
  static void run(const Reducer* given, const Value* values, int64_t rows, int64_t columns,
                  int64_t step, typename Reducer::accumulator* totals) {
    const Reducer reducer = *given;
    for (; rows > 0; --rows, values += step) {
      DEVARRAY_INDEPENDENT_ITERATIONS
      for (int64_t i = 0; i < columns; ++i) {
        totals[i] = reducer.combine(totals[i], reducer.as_total(values[i]));
      }
    }
  }
};

/// Rows of 2 to 4 real numbers, such as points, are common enough to have loops of their own.
inline constexpr int64_t longest_tiny_row = 4;

/// One total for each row, which is tiny or at least as long as there are lanes.
template <class Reducer, class Value>
struct fold_along_loop {
  using accumulator = typename Reducer::accumulator;
  static constexpr int lanes = lanes_for<Reducer, Value>;
  static constexpr bool takes_tiny_rows =
      std::is_floating_point_v<Value> &&
      std::is_floating_point_v<typename runs_for<Reducer, Value>::run_total>;

  static void run(const void* erased, const value_block* given) {
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    const auto runs = quickest_runs<Value>(reducer);
    const value_block block = *given;
    auto* const totals = static_cast<accumulator*>(block.totals);
    if constexpr (takes_tiny_rows) {
      if (block.columns == 2) return fold_tiny<2>(reducer, runs, block);
      if (block.columns == 3) return fold_tiny<3>(reducer, runs, block);
      if (block.columns == 4) return fold_tiny<4>(reducer, runs, block);
    }
    for (int64_t row = 0; row < block.rows; ++row) {
      const Value* values = static_cast<const Value*>(block.values) + (row * block.step);
      accumulator total = block.is_first ? reducer.identity() : totals[row];
      for (int64_t left = block.columns; left > 0;) {
        const int64_t length = left < (longest_chain + 1) * lanes ? left : longest_chain * lanes;
        const auto run = fold_run<lanes>(runs, values, length);
        total =
            reducer.combine(total, runs.run_suffices(run) ? runs.end_run(run)
                                                          : fold_again(reducer, values, length));
        values += length;
        left -= length;
      }
      totals[row] = total;
    }
  }

  /// With their length known, rows vectorise across one another.
  template <int Length, class Runs>
  static void fold_tiny(const Reducer& reducer, const Runs& runs, const value_block& block) {
    const auto* const values = static_cast<const Value*>(block.values);
    auto* const totals = static_cast<accumulator*>(block.totals);
    const auto run_of = [&](int64_t row) {
      auto run = runs.empty_run();
#pragma GCC unroll 4
      for (int i = 0; i < Length; ++i)
        run = runs.extend_run(run, runs.start_run(values[(row * Length) + i]));
      return run;
    };
    int failures = 0;
    prefetch_past(values, block.rows * Length, block.rows * Length * int64_t{sizeof(Value)});
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t row = 0; row < block.rows; ++row) {
      const auto run = run_of(row);
      failures |= int{!runs.run_suffices(run)};
      totals[row] = runs.end_run(run);
    }
    for (int64_t row = 0; failures != 0 && row < block.rows; ++row) {
      if (runs.run_suffices(run_of(row))) continue;
      totals[row] = fold_again(reducer, values + (row * Length), Length);
    }
  }

  [[gnu::noinline, gnu::cold]] static accumulator fold_again(Reducer reducer, const Value* values,
                                                             int64_t length) {
    accumulator totals[lanes];
    const int64_t used = std::min<int64_t>(length, lanes);
    std::fill_n(totals, used, reducer.identity());
    const auto add = [&](const Value* from, int64_t rows, int64_t columns) {
      run_as_built<add_carefully_loop<Reducer, Value>>(&std::as_const(reducer), from, rows, columns,
                                                       int64_t{lanes}, +totals);
    };
    add(values, length / lanes, lanes);
    add(values + (length / lanes * lanes), 1, length % lanes);
    for (int lane = 1; lane < used; ++lane) totals[0] = reducer.combine(totals[0], totals[lane]);
    return totals[0];
  }
};

/// One total for each column.
template <class Reducer, class Value>
struct fold_down_loop {
  using accumulator = typename Reducer::accumulator;
  static constexpr int lanes = lanes_for<Reducer, Value>;

  static void run(const void* erased, const value_block* given) {
    const auto* const original = static_cast<const Reducer*>(erased);
    const Reducer reducer = *original;
    const auto runs = quickest_runs<Value>(reducer);
    const value_block block = *given;
    auto* const totals = static_cast<accumulator*>(block.totals);
    for (int64_t i = 0; block.is_first && i < block.columns; ++i) totals[i] = reducer.identity();
    const int64_t step_bytes = block.step * int64_t{sizeof(Value)};
    const int64_t ahead = std::abs(step_bytes) < 1024 ? longest_chain * step_bytes : 256;
    for (int64_t row = 0; row < block.rows; row += longest_chain) {
      const int64_t rows = std::min<int64_t>(longest_chain, block.rows - row);
      const Value* const values = static_cast<const Value*>(block.values) + (row * block.step);
      for (int64_t left = 0; left < block.columns; left += lanes) {
        if (block.columns >= lanes) {
          // The last few columns come with some that are done already.
          const int64_t first = std::min(left, block.columns - lanes);
          // If it were const, g++ would keep it in memory.
          auto found = fold_down<lanes>(runs, values + first, rows, block.step, ahead);
          if (add(reducer, runs, found, static_cast<int>(left - first), totals + first)) continue;
        }
        run_as_built<add_carefully_loop<Reducer, Value>>(
            original, values + left, rows, std::min<int64_t>(lanes, block.columns - left),
            block.step, totals + left);
      }
    }
  }

  template <class Runs, class Lanes>
  static bool add(const Reducer& reducer, const Runs& runs, const Lanes& found, int done,
                  accumulator* totals) {
    int failures = 0;
    DEVARRAY_EACH_LANE(lane, lanes) failures |= int{!runs.run_suffices(found[lane])};
    if (failures != 0) return false;
    if (done == 0) [[likely]] {
      DEVARRAY_EACH_LANE(lane, lanes)
      totals[lane] = reducer.combine(totals[lane], runs.end_run(found[lane]));
    } else {
      Lanes copy;
      DEVARRAY_EACH_LANE(lane, lanes) copy.set(lane, found[lane]);
      add_last(reducer, runs, &copy, done, totals);
    }
    return true;
  }

  /// It takes a copy of the lanes, so that its varying index does not keep them out of registers.
  template <class Runs, class Lanes>
  [[gnu::noinline]] static void add_last(Reducer reducer, Runs runs, const Lanes* found, int done,
                                         accumulator* totals) {
    for (int lane = done; lane < lanes; ++lane) {
      totals[lane] = reducer.combine(totals[lane], runs.end_run((*found)[lane]));
    }
  }
};

template <class Reducer>
struct merge_loop {
  static void run(const void* erased, const void* from, int64_t count, void* to) {
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    const auto* const later = static_cast<const typename Reducer::accumulator*>(from);
    auto* const totals = static_cast<typename Reducer::accumulator*>(to);
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; ++i) totals[i] = reducer.combine(totals[i], later[i]);
  }
};

template <class Reducer>
struct finish_loop {
  static void run(const void* erased, const void* from, int64_t count, void* to) {
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    const auto* const totals = static_cast<const typename Reducer::accumulator*>(from);
    auto* const results = static_cast<typename Reducer::result_type*>(to);
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; ++i) results[i] = reducer.finish(totals[i]);
  }
};

/// A reducer with its type erased.
struct folder {
  using block_loop = void (*)(const void* reducer, const value_block* block);
  using totals_loop = void (*)(const void* reducer, const void* from, int64_t count, void* to);

  const void* reducer;
  int64_t total_size;
  int64_t shortest_row;  ///< That `along` takes, unless it takes tiny ones.
  bool takes_tiny_rows;
  block_loop along;
  block_loop down;
  totals_loop merge;
  totals_loop finish;
  /// Whether no further value can change a total. Most reducers cannot tell.
  bool (*is_settled)(const void* total) = nullptr;
};

/// Whether AVX-512 suits a fold. A reducer whose runs are structs says whether it `is_real`.
template <class Reducer, class Value>
concept folds_simple_arithmetic =
    std::is_floating_point_v<Value> && !is_users_op<Reducer> &&
    (std::is_floating_point_v<typename runs_for<Reducer, Value>::run_total> ||
     finds_index<Reducer> || requires { requires Reducer::is_real; });

template <class Reducer, class Value, class Along, class Down>
folder folder_with(const Reducer& reducer) {
  using accumulator = typename Reducer::accumulator;
  folder erased{&reducer,
                sizeof(accumulator),
                Along::lanes,
                Along::takes_tiny_rows,
                run_vectorised<Along>,
                run_vectorised<Down>,
                run_as_built<merge_loop<Reducer>>,
                run_as_built<finish_loop<Reducer>>};
  if constexpr (folds_simple_arithmetic<Reducer, Value>) {
    erased.along = run_widest<Along>;
    erased.down = run_widest<Down>;
  }
  if constexpr (std::is_floating_point_v<accumulator>) {
    erased.finish = run_vectorised<finish_loop<Reducer>>;
  }
  if constexpr (requires { Reducer::settled; }) {
    erased.is_settled = [](const void* total) {
      return *static_cast<const accumulator*>(total) == Reducer::settled;
    };
  }
  return erased;
}

}  // namespace devarray::detail::backend
