// The inner loops of a reduction, compiled once for each reducer and value type.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/plan/formula.hpp>

#include <algorithm>
#include <cstdint>

namespace devarray::detail::backend {

/// A reducer may name a cheaper one as its `shortcut`. Where that one's total of some values
/// `suffices`, it is `widened` to the reducer's own. Otherwise the values are folded again.
template <class Reducer, class Value>
concept has_shortcut = requires(Value value) { Reducer::shortcut::as_total(value); };

/// One total for each of `rows` contiguous rows.
template <class Reducer, class Value>
struct fold_rows_loop {
  using accumulator = typename Reducer::accumulator;
  static constexpr int lanes = 16;  // Independent totals, for the vector units and for accuracy.

  static void run(const void* erased, const void* from, int64_t rows, int64_t length, void* to) {
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    const auto* values = static_cast<const Value*>(from);
    auto* const totals = static_cast<accumulator*>(to);
    // With their length known, the shortest rows vectorise across one another.
    if constexpr (std::is_floating_point_v<Value>) {
      if (length == 2) return fold_fixed<2>(reducer, values, rows, totals);
      if (length == 3) return fold_fixed<3>(reducer, values, rows, totals);
      if (length == 4) return fold_fixed<4>(reducer, values, rows, totals);
      if (length == 8) return fold_fixed<8>(reducer, values, rows, totals);
    }
    for (int64_t row = 0; row < rows; ++row, values += length) {
      const int64_t in_lanes = length / lanes * lanes;
      accumulator total = in_lanes > 0 ? fold_lanes(reducer, values, in_lanes) : reducer.identity();
      for (int64_t i = in_lanes; i < length; ++i) {
        total = reducer.combine(total, reducer.as_total(values[i]));
      }
      totals[row] = total;
    }
  }

  template <int Length>
  static void fold_fixed(const Reducer& reducer, const Value* values, int64_t rows,
                         accumulator* totals) {
    constexpr int chunk = 128 / Length;
    for (int64_t start = 0; start < rows; start += chunk) {
      prefetch_past(values + (start * Length), chunk * Length, prefetch_distance);
      const int64_t end = std::min(start + chunk, rows);
      DEVARRAY_INDEPENDENT_ITERATIONS
      for (int64_t row = start; row < end; ++row) {
        accumulator total = reducer.identity();
#pragma GCC unroll 16
        for (int i = 0; i < Length; ++i) {
          total = reducer.combine(total, reducer.as_total(values[(row * Length) + i]));
        }
        totals[row] = total;
      }
    }
  }

  static accumulator fold_lanes(const Reducer& reducer, const Value* values, int64_t count) {
    if constexpr (has_shortcut<Reducer, Value>) {
      using shortcut = typename Reducer::shortcut;
      const auto quick = fold_rows_loop<shortcut, Value>::fold_lanes({}, values, count);
      if (shortcut::suffices(quick)) return shortcut::widened(quick);
    }
    accumulator totals[lanes];
    for (accumulator& total : totals) total = reducer.identity();
    for (int64_t i = 0; i < count; i += lanes) {
      prefetch_past(values + i, lanes, prefetch_distance);
#pragma GCC unroll 4  // Fully unrolled before it is vectorised, the loop would stay scalar.
      for (int lane = 0; lane < lanes; ++lane) {
        totals[lane] = reducer.combine(totals[lane], reducer.as_total(values[i + lane]));
      }
    }
    return fold_halves<lanes>(reducer, totals);
  }

  /// Each level has an array of its own, which lets all of them stay in registers.
  template <int Count>
  static accumulator fold_halves(const Reducer& reducer, const accumulator* totals) {
    if constexpr (Count == 1) {
      return totals[0];
    } else {
      accumulator halves[Count / 2];
      for (int lane = 0; lane < Count / 2; ++lane) {
        halves[lane] = reducer.combine(totals[lane], totals[lane + (Count / 2)]);
      }
      return fold_halves<Count / 2>(reducer, halves);
    }
  }
};

/// Rows of values, `pitch` bytes apart. Of a single row, that is a hint of where the next one is.
struct row_block {
  const void* values;
  int64_t columns;
  int64_t rows;
  int64_t pitch;
};

/// Adds rows, in their order, to a row of totals, or begins the totals with them.
template <class Reducer, class Value>
struct add_rows_loop {
  using accumulator = typename Reducer::accumulator;

  static void run(const void* erased, row_block block, bool is_first, void* to) {
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    auto* const totals = static_cast<accumulator*>(to);
    if (is_first) {
      for (int64_t i = 0; i < block.columns; ++i) totals[i] = reducer.identity();
    }
    int64_t row = 0;
    // Several rows at once keep more loads in flight, and store each total less often.
    if constexpr (std::is_floating_point_v<Value>) {
      for (; row + 4 <= block.rows; row += 4) add<4>(reducer, block, row, totals);
    }
    for (; row < block.rows; ++row) add<1>(reducer, block, row, totals);
  }

  template <int Rows>
  static void add(const Reducer& reducer, const row_block& block, int64_t row,
                  accumulator* totals) {
    constexpr int chunk = 64;
    const int64_t step = block.pitch / int64_t{sizeof(Value)};
    const Value* const values = static_cast<const Value*>(block.values) + (row * step);
    // After a block's last rows, a long strip most often goes on to the right.
    const bool is_last = block.rows > 1 && row + Rows == block.rows;
    const int64_t ahead =
        is_last ? prefetch_distance : std::max(Rows * block.pitch, prefetch_distance);
    for (int64_t start = 0; start < block.columns; start += chunk) {
      for (int k = 0; k < Rows; ++k) prefetch_past(values + (k * step) + start, chunk, ahead);
      const int64_t end = std::min(start + chunk, block.columns);
      DEVARRAY_INDEPENDENT_ITERATIONS
      for (int64_t i = start; i < end; ++i) {
        accumulator total = totals[i];
#pragma GCC unroll 4
        for (int k = 0; k < Rows; ++k) {
          total = reducer.combine(total, reducer.as_total(values[(k * step) + i]));
        }
        totals[i] = total;
      }
    }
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
  const void* reducer;
  int64_t total_size;
  void (*fold_rows)(const void* reducer, const void* values, int64_t rows, int64_t length,
                    void* totals);
  void (*add_rows)(const void* reducer, row_block block, bool is_first, void* totals);
  void (*finish)(const void* reducer, const void* totals, int64_t count, void* results);
};

template <class Value, class Reducer>
folder folder_for(const Reducer& reducer) {
  return {&reducer, sizeof(typename Reducer::accumulator),
          run_vectorised<fold_rows_loop<Reducer, Value>>,
          run_vectorised<add_rows_loop<Reducer, Value>>, run_as_built<finish_loop<Reducer>>};
}

}  // namespace devarray::detail::backend
