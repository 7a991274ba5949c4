// Formulas: what an expression computes for one element, with nothing of shapes or memory.
//
// A formula's operands are numbered from left to right. `evaluate<First>(values)` takes its own
// from `values.get<First>()` onwards, so each back end is free in how it loads them.
#pragma once

#include <devarray/core/config.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace devarray::detail {

template <class... Ts>
struct type_list {
  static constexpr std::size_t size = sizeof...(Ts);
};

template <class... As, class... Bs>
type_list<As..., Bs...> operator+(type_list<As...>, type_list<Bs...>);

template <std::size_t Index, class T>
struct slot {
  T value;
};

template <class Indices, class... Ts>
struct indexed_slots;

template <std::size_t... Index, class... Ts>
struct indexed_slots<std::index_sequence<Index...>, Ts...> : slot<Index, Ts>... {};

/// A tuple that is trivially copyable, works on the device and is quick to compile.
template <class... Ts>
using slots = indexed_slots<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t Index, class T>
DEVARRAY_FN constexpr const T& slot_at(const slot<Index, T>& of) {
  return of.value;
}

template <std::size_t Index, class T>
DEVARRAY_FN constexpr T& slot_at(slot<Index, T>& of) {
  return of.value;
}

/// Stands for the element type of an operand that has no memory, and whose value is its offset.
struct position {};

/// Stands for the element type of an operand that may be absent.
template <class T>
struct maybe {};

template <class T>
inline constexpr bool may_be_absent = false;
template <class T>
inline constexpr bool may_be_absent<maybe<T>> = true;

template <class T>
struct operand_value : std::type_identity<T> {};
template <>
struct operand_value<position> : std::type_identity<std::int64_t> {};
template <class T>
struct operand_value<maybe<T>> : std::type_identity<T> {};

template <class T>
using operand_value_t = typename operand_value<T>::type;

/// The next operand's element.
template <class T>
struct input {
  using value_type = operand_value_t<T>;
  using operand_types = type_list<T>;

  template <std::size_t First, class Values>
  DEVARRAY_FN value_type evaluate(const Values& values) const {
    return values.template get<First>();
  }
};

template <class Formula>
inline constexpr bool is_plain_input = false;
template <class T>
inline constexpr bool is_plain_input<input<T>> = !std::is_same_v<T, position>;

/// The same value for every element.
template <class T>
struct constant {
  using value_type = T;
  using operand_types = type_list<>;

  T value;

  template <std::size_t First, class Values>
  DEVARRAY_FN T evaluate(const Values& /*values*/) const {
    return value;
  }
};

template <class Formula>
inline constexpr std::size_t operand_count = Formula::operand_types::size;

/// How many operands the formulas before the one at `Index` have.
template <std::size_t Index, class... Formulas>
inline constexpr std::size_t operands_before = [] {
  std::size_t seen = 0;
  std::size_t count = 0;
  ((count += ++seen <= Index ? operand_count<Formulas> : 0), ...);
  return count;
}();

/// A scalar operation on the values of other formulas.
template <class Op, class... Args>
struct applied {
  using value_type =
      std::remove_cvref_t<std::invoke_result_t<const Op&, typename Args::value_type...>>;
  using operand_types = decltype((type_list<>{} + ... + typename Args::operand_types{}));
  using argument_indices = std::index_sequence_for<Args...>;

  Op op;
  slots<Args...> args;

  template <std::size_t First, class Values>
  DEVARRAY_FN value_type evaluate(const Values& values) const {
    return call<First>(values, std::index_sequence_for<Args...>{});
  }

 private:
  template <std::size_t First, class Values, std::size_t... Index>
  DEVARRAY_FN value_type call([[maybe_unused]] const Values& values,
                              std::index_sequence<Index...> /*indices*/) const {
    return op(
        slot_at<Index>(args).template evaluate<First + operands_before<Index, Args...>>(values)...);
  }
};

// A reducer is what a reduction does with a formula's values. It has the types `accumulator` and
// `result_type`, and `identity()`, `as_total(value)`, `combine(a, b)` and `finish(accumulator)`.
// Back ends may reorder and regroup, so `combine` must commute and associate.
//
// A reducer whose accumulator is slow, as `double` is for `float` values, may offer runs. An engine
// is free to ignore them. Otherwise it folds a few values into a `run_total`, as it would into an
// accumulator, and then looks at that run once:
//
//   empty_run(), start_run(value), extend_run(a, b)   are the run's identity, as_total and combine.
//   run_suffices(run)   is false if the run left its range. Fold those values again, with as_total.
//   end_run(run)        is otherwise their accumulator.
//
// The limits below are those of NumPy's own pairwise sum, so no result is less accurate than its.
// A reducer that derives from another and changes `as_total` must also change `start_run`, or set
// `run_total` to `void`.

/// The most values of a run that are added one after another. A run has at most 128, unless it is a
/// sum's and the rest of it is a tree.
inline constexpr int longest_chain = 16;

template <class Reducer>
concept has_runs = !std::is_void_v<typename Reducer::run_total>;

/// A scan may use runs only if the reducer can also give results from them, and then its totals
/// commute. It extends each run strictly in order, and may make it as long as it likes, as
/// NumPy's `cumsum` does. `origin = run_origin(accumulator, whole run)`
/// stands for all that came before the run, unless `origin_suffices(origin)` is false, and
/// `finish_run(origin, run so far)` is a result.
template <class Reducer>
concept has_scan_runs = has_runs<Reducer> && requires(const Reducer& reducer) {
  reducer.run_origin(reducer.identity(), reducer.empty_run());
};

/// A reducer of (value, index) pairs that can say when it `prefers` one value to another. Its
/// `value_reducer` finds the best value alone.
template <class Reducer>
concept finds_index =
    requires(typename Reducer::accumulator pair) { Reducer::prefers(pair.value, pair.value); };

/// The reducer that carries on from the partial results of another.
template <class Reducer>
struct merging : Reducer {
  using accumulator = typename Reducer::accumulator;
  using run_total = void;

  DEVARRAY_FN accumulator as_total(const accumulator& partial) const { return partial; }
};

}  // namespace devarray::detail
