// Independent running totals, one for each lane of the vector units.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/plan/formula.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

namespace devarray::detail::backend {

/// A reducer's own totals, under the names of runs.
template <class Reducer>
struct plain_runs {
  using run_total = typename Reducer::accumulator;

  Reducer reducer;

  run_total empty_run() const { return reducer.identity(); }
  template <class Value>
  run_total start_run(const Value& value) const {
    return reducer.as_total(value);
  }
  run_total extend_run(const run_total& a, const run_total& b) const {
    return reducer.combine(a, b);
  }
  static constexpr bool run_suffices(const run_total& /*run*/) { return true; }
  static run_total end_run(const run_total& run) { return run; }
};

/// A reducer may name a cheaper one as its `shortcut`, which the host prefers to its runs. Where
/// that one's total `suffices`, it is `widened` to the reducer's own.
template <class Shortcut>
struct shortcut_runs : plain_runs<Shortcut> {
  static bool run_suffices(const typename Shortcut::accumulator& run) {
    return Shortcut::suffices(run);
  }
  static auto end_run(const typename Shortcut::accumulator& run) { return Shortcut::widened(run); }
};

template <class Reducer, class Value>
concept has_shortcut_for =
    requires { std::declval<typename Reducer::shortcut>().as_total(std::declval<Value>()); };

/// The quickest way to fold a few `Value`s.
template <class Value, class Reducer>
auto quickest_runs(const Reducer& reducer) {
  if constexpr (has_shortcut_for<Reducer, Value>) {
    return shortcut_runs<typename Reducer::shortcut>{};
  } else if constexpr (has_runs<Reducer>) {
    return reducer;
  } else {
    return plain_runs<Reducer>{reducer};
  }
}

/// As many lanes as fill four AVX2 registers, which hides the time that an addition takes.
template <class T>
inline constexpr int lane_count = std::clamp<int>(128 / std::min(sizeof(T), alignof(T)), 16, 64);

/// A struct's lanes are kept member by member, or else they would be shuffled at every step.
template <class T, int Count>
class lanes {
  using word = std::conditional_t<alignof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr bool is_split = sizeof(T) > alignof(T) && sizeof(T) <= 4 * sizeof(word) &&
                                   alignof(T) == sizeof(word);
  // NOLINTNEXTLINE(bugprone-sizeof-expression): only the chosen branch must divide evenly.
  static constexpr std::size_t parts = is_split ? sizeof(T) / sizeof(word) : 1;
  struct words {
    word of[parts];
  };

 public:
  T operator[](int lane) const {
    if constexpr (is_split) {
      return [&]<std::size_t... Part>(std::index_sequence<Part...> /*all*/) {
        return __builtin_bit_cast(T, (words{{values_[Part][lane]...}}));
      }(std::make_index_sequence<parts>{});
    } else {
      return values_[0][lane];
    }
  }

  void set(int lane, const T& value) {
    if constexpr (is_split) {
      const auto split = __builtin_bit_cast(words, value);
#pragma GCC unroll 4
      for (std::size_t part = 0; part < parts; ++part) values_[part][lane] = split.of[part];
    } else {
      values_[0][lane] = value;
    }
  }

 private:
  std::conditional_t<is_split, word, T> values_[parts][Count];
};

// Fully unrolled before it is vectorised, a loop over lanes would stay scalar.
#define DEVARRAY_EACH_LANE(lane, count)    \
  DEVARRAY_INDEPENDENT_ITERATIONS _Pragma( \
      "GCC unroll 4") for (int lane = 0; lane < (count); ++lane)  // NOLINT(*-macro-parentheses)

/// Folds `rows` rows, `step` values apart, each value into the lane of its column.
template <int Count, class Runs, class Value>
lanes<typename Runs::run_total, Count> fold_down(const Runs& runs, const Value* values,
                                                 std::int64_t rows, std::int64_t step,
                                                 std::int64_t bytes_ahead) {
  lanes<typename Runs::run_total, Count> totals;
  DEVARRAY_EACH_LANE(lane, Count) totals.set(lane, runs.empty_run());
  for (; rows > 0; --rows, values += step) {
    prefetch_past(values, Count, bytes_ahead);
    DEVARRAY_EACH_LANE(lane, Count) {
      totals.set(lane, runs.extend_run(totals[lane], runs.start_run(values[lane])));
    }
  }
  return totals;
}

/// Each level has lanes of its own, which lets all of them stay in registers.
template <class Runs, class T, int Count>
T fold_across(const Runs& runs, const lanes<T, Count>& totals) {
  if constexpr (Count == 1) {
    return totals[0];
  } else {
    lanes<T, Count / 2> halves;
#pragma GCC unroll 2
    for (int lane = 0; lane < Count / 2; ++lane) {
      halves.set(lane, runs.extend_run(totals[lane], totals[lane + (Count / 2)]));
    }
    return fold_across(runs, halves);
  }
}

/// Folds at least `Count` contiguous values. The last few come in a row that overlaps the others.
template <int Count, class Runs, class Value>
typename Runs::run_total fold_run(const Runs& runs, const Value* values, std::int64_t length) {
  auto totals = fold_down<Count>(runs, values, length / Count, Count, prefetch_distance);
  if (const int repeated = Count - static_cast<int>(length % Count); repeated < Count) {
    const Value* const last = values + length - Count;
    DEVARRAY_EACH_LANE(lane, Count) {
      const auto extended = runs.extend_run(totals[lane], runs.start_run(last[lane]));
      totals.set(lane, lane < repeated ? totals[lane] : extended);
    }
  }
  return fold_across(runs, totals);
}

}  // namespace devarray::detail::backend
