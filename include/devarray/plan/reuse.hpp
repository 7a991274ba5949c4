// What a formula costs, and the forms that let a part of it be computed once and read many times.
#pragma once

#include <devarray/plan/formula.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace devarray::detail {

/// About how many simple operations `Op` takes. An operation may state its own `cost`.
template <class Op>
inline constexpr std::int64_t op_cost = 1;
template <class Op>
  requires requires { Op::cost; }
inline constexpr std::int64_t op_cost<Op> = Op::cost;

/// An operation that costs more than reading its result back from the cache.
template <class Op>
inline constexpr bool is_costly_op = op_cost<Op> >= 8;

template <class Op>
concept is_users_op = requires { typename Op::callable; };

/// Marks where a named expression was pasted into a formula.
struct named_op {
  static constexpr int cost = 0;

  template <class T>
  DEVARRAY_FN T operator()(T value) const {
    return value;
  }
};

/// An operand whose values are those of a shared expression, and may not be in memory.
template <class T>
struct computed : input<T> {};

/// A costly part of a formula. It has one more operand, which holds its values if they were worth
/// computing beforehand, and is absent otherwise.
template <class Formula>
struct reusable {
  using value_type = typename Formula::value_type;
  using operand_types =
      decltype(typename Formula::operand_types{} + type_list<maybe<value_type>>{});

  Formula formula;

  template <std::size_t First, class Values>
  DEVARRAY_FN value_type evaluate(const Values& values) const {
    constexpr std::size_t stored = First + operand_count<Formula>;
    return values.template has<stored>() ? values.template get<stored>()
                                         : formula.template evaluate<First>(values);
  }
};

/// What decides how a formula is run.
template <class Formula>
struct formula_traits {
  static constexpr std::int64_t cost = 0;
  static constexpr bool is_costly = false;
  static constexpr bool runs_users_code = false;
  static constexpr bool has_named = false;
  static constexpr bool has_computed = false;

  /// How many parts become `reusable`. Only a costly part that meets another array can find itself
  /// broadcast, and `MeetsArray` says whether this formula does.
  template <bool MeetsArray>
  static constexpr std::size_t part_count = 0;
};

template <class T>
struct formula_traits<computed<T>> : formula_traits<input<T>> {
  static constexpr bool has_computed = true;
};

template <class Formula>
struct formula_traits<reusable<Formula>> : formula_traits<Formula> {};

template <class Op, class... Args>
struct formula_traits<applied<Op, Args...>> {
  static constexpr std::int64_t cost = (op_cost<Op> + ... + formula_traits<Args>::cost);
  static constexpr bool is_costly = (is_costly_op<Op> || ... || formula_traits<Args>::is_costly);
  static constexpr bool runs_users_code =
      (is_users_op<Op> || ... || formula_traits<Args>::runs_users_code);
  static constexpr bool has_named =
      (std::is_same_v<Op, named_op> || ... || formula_traits<Args>::has_named);
  static constexpr bool has_computed = (formula_traits<Args>::has_computed || ...);

  static constexpr int array_arguments = (0 + ... + (operand_count<Args> > 0 ? 1 : 0));

  template <bool MeetsArray>
  static constexpr bool is_part = MeetsArray && is_costly_op<Op> && array_arguments > 0;

  template <bool MeetsArray>
  static constexpr bool arguments_meet_array =
      array_arguments > 1 || (MeetsArray && !is_part<MeetsArray>);

  template <bool MeetsArray>
  static constexpr std::size_t part_count =
      (std::size_t{is_part<MeetsArray>} + ... +
       formula_traits<Args>::template part_count<arguments_meet_array<MeetsArray>>);
};

template <bool MeetsArray, class Op, class... Args, std::size_t... Index>
auto with_reusable_arguments(const applied<Op, Args...>& formula,
                             std::index_sequence<Index...> all);

/// The same formula with its costly parts made `reusable`.
template <bool MeetsArray = false, class Formula>
auto with_reusable_parts(const Formula& formula) {
  using traits = formula_traits<Formula>;
  if constexpr (traits::template part_count<MeetsArray> == 0) {
    return formula;
  } else {
    auto rebuilt = with_reusable_arguments<traits::template arguments_meet_array<MeetsArray>>(
        formula, typename Formula::argument_indices{});
    if constexpr (traits::template is_part<MeetsArray>) {
      return reusable<decltype(rebuilt)>{rebuilt};
    } else {
      return rebuilt;
    }
  }
}

template <bool MeetsArray, class Op, class... Args, std::size_t... Index>
auto with_reusable_arguments(const applied<Op, Args...>& formula,
                             std::index_sequence<Index...> /*all*/) {
  return applied<Op, decltype(with_reusable_parts<MeetsArray>(slot_at<Index>(formula.args)))...>{
      formula.op, {{with_reusable_parts<MeetsArray>(slot_at<Index>(formula.args))}...}};
}

/// Calls `visit(part, first)` on each reusable part and the number of its first operand, inner
/// parts before outer ones.
template <std::size_t First, class Formula, class Visit>
void visit_reusable_parts(const Formula& /*formula*/, const Visit& /*visit*/) {}

template <std::size_t First, class Formula, class Visit>
void visit_reusable_parts(const reusable<Formula>& part, const Visit& visit);

template <std::size_t First, class Op, class... Args, class Visit>
void visit_reusable_parts(const applied<Op, Args...>& formula, const Visit& visit) {
  if constexpr (formula_traits<applied<Op, Args...>>::is_costly) {
    [&]<std::size_t... Index>(std::index_sequence<Index...> /*all*/) {
      (visit_reusable_parts<First + operands_before<Index, Args...>>(slot_at<Index>(formula.args),
                                                                     visit),
       ...);
    }(std::index_sequence_for<Args...>{});
  }
}

template <std::size_t First, class Formula, class Visit>
void visit_reusable_parts(const reusable<Formula>& part, const Visit& visit) {
  visit_reusable_parts<First>(part.formula, visit);
  visit(part.formula, First);
}

}  // namespace devarray::detail
