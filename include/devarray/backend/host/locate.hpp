// The inner loops of argmin and argmax. They compare values alone, and then look for the winner.
#pragma once

#include <devarray/backend/host/fold.hpp>

#include <algorithm>
#include <cstdint>

namespace devarray::detail::backend {

template <class Reducer, class Value>
struct locate_along_loop {
  using accumulator = typename Reducer::accumulator;
  using compared = decltype(accumulator::value);
  static constexpr int lanes = lane_count<compared>;
  static constexpr bool takes_tiny_rows = false;

  static void run(const void* erased, const value_block* given) {
    constexpr int longest = 16 * lanes;
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    const value_block block = *given;
    auto* const totals = static_cast<accumulator*>(block.totals);
    for (int64_t row = 0; row < block.rows; ++row) {
      accumulator total = block.is_first ? reducer.identity() : totals[row];
      // The piece that holds the winner so far. Only the last such piece is searched.
      const Value* winning = nullptr;
      int winning_length = 0;
      for (int64_t start = 0, left = block.columns; left > 0;) {
        const Value* const values =
            static_cast<const Value*>(block.values) + (row * block.step) + start;
        const int length = left < longest + lanes ? static_cast<int>(left) : longest;
        const auto best =
            fold_run<lanes>(plain_runs<typename Reducer::value_reducer>{}, values, length);
        const int64_t first = block.first_index + start;
        if (reducer.combine(total, reducer.as_total({best, first})).index == first) {
          total = {best, first};
          winning = values;
          winning_length = length;
        }
        start += length;
        left -= length;
      }
      if (winning != nullptr) {
        // With no branch, since nothing predicts where the winner is.
        int at = winning_length;
        for (int i = 0; i < winning_length; ++i) {
          const int loses = -int{Reducer::prefers(total.value, static_cast<compared>(winning[i]))};
          const int candidate = i + (loses & winning_length);
          at = candidate < at ? candidate : at;
        }
        total = {static_cast<compared>(winning[at]), total.index + at};
      }
      totals[row] = total;
    }
  }
};

template <class Reducer, class Value>
struct locate_down_loop {
  using accumulator = typename Reducer::accumulator;
  using compared = decltype(accumulator::value);
  using row_number = std::conditional_t<sizeof(compared) == 8, int64_t, int>;

  static void run(const void* erased, const value_block* given) {
    constexpr int64_t strip = 512;
    const Reducer reducer = *static_cast<const Reducer*>(erased);
    const value_block block = *given;
    if (block.rows == 0) {  // A rank of a distributed array may hold no rows.
      std::fill_n(static_cast<accumulator*>(block.totals), block.columns, reducer.identity());
      return;
    }
    const int64_t indices_per_row = block.columns / block.width;
    for (int64_t left = 0; left < block.columns; left += strip) {
      const int64_t columns = std::min(strip, block.columns - left);
      const Value* values = static_cast<const Value*>(block.values) + left;
      compared best[strip];
      row_number found[strip];
      for (int64_t i = 0; i < columns; ++i) {
        best[i] = static_cast<compared>(values[i]);
        found[i] = 0;
      }
      for (row_number row = 1; row < block.rows; ++row) {
        values += block.step;
        prefetch_past(values, columns, 2 * block.step * int64_t{sizeof(Value)});
        for (int64_t i = 0; i < columns; ++i) {
          const auto value = static_cast<compared>(values[i]);
          const compared old_best = best[i];
          const row_number old_row = found[i];
          const bool wins = Reducer::prefers(value, old_best);
          best[i] = wins ? value : old_best;
          found[i] = std::max<row_number>(old_row, wins ? row : 0);
        }
      }
      auto* const totals = static_cast<accumulator*>(block.totals) + left;
      for (int64_t i = 0; i < columns; ++i) {
        const int64_t within = indices_per_row > 1 ? (left + i) / block.width : 0;
        const accumulator winner =
            reducer.as_total({best[i], block.first_index + (found[i] * indices_per_row) + within});
        totals[i] = block.is_first ? winner : reducer.combine(totals[i], winner);
      }
    }
  }
};

}  // namespace devarray::detail::backend
