// Subscripts with index arrays and masks, alone or among the basic ones.
#pragma once

#include <devarray/indexing/selection.hpp>
#include <devarray/indexing/subscript_plan.hpp>
#include <devarray/math/sequences.hpp>

#include <array>
#include <tuple>

namespace devarray::detail {

template <class... Index>
subscript_plan plan_subscripts(const layout& of, const Index&... index) {
  const std::array list{mixed_subscript(index)...};
  return {of, list};
}

/// An index array as it is, and a mask as the flat indices of its set flags.
template <class Index>
auto index_values(Index&& index) {
  if constexpr (mask_like<Index>) {
    return lazy_input<index_t<Index>>(indices_of_nonzero(to_indices(std::forward<Index>(index))));
  } else if constexpr (array_like<Index>) {
    return to_indices(std::forward<Index>(index));
  } else {
    return _;
  }
}

inline dims broadcast_indices(const dims& earlier, const dims& next) {
  try {
    return broadcast(earlier, next);
  } catch (const shape_error&) {
    fail<index_error>("cannot broadcast indices of shape ", earlier, " with ", next);
  }
}

// Functions, since CUDA 12.4 cannot expand a pack in a lambda within a generic lambda.
template <class Given, class Value, class Visit>
void visit_if_array(Value& value, const Visit& visit) {
  if constexpr (array_like<Given>) visit(value, std::bool_constant<mask_like<Given>>{});
}
template <class... Index, class Values, class Visit, std::size_t... At>
void visit_arrays(Values& values, const Visit& visit, std::index_sequence<At...> /*all*/) {
  (visit_if_array<Index>(slot_at<At>(values), visit), ...);
}

/// Broadcasts and checks the arrays among the subscripts, and makes one index of them.
template <class... Index>
index_picks pick_by_indices(const subscript_plan& plan, Index&&... index) {
  using I = index_t<Index...>;
  slots<decltype(index_values(std::forward<Index>(index)))...> values{
      {index_values(std::forward<Index>(index))}...};
  const auto for_each_index = [&](const auto& visit) {
    visit_arrays<Index...>(values, visit, std::index_sequence_for<Index...>{});
  };

  dims shape;
  for_each_index(
      [&](auto& each, auto /*is_mask*/) { shape = broadcast_indices(shape, each.shape); });
  if (product(shape) == 0) return {plan.axes, make_operand(allocate_region(shape, sizeof(I)))};

  static constexpr bool is_alone = (int{array_like<Index>} + ...) == 1;
  operand flat;
  auto target = plan.targets.begin();
  for_each_index([&](auto& each, auto is_mask) {
    operand coordinate;
    if constexpr (is_mask) {
      coordinate = std::move(each.operands[0]);
    } else {
      coordinate = indices_in_range(std::move(each), *target,
                                    is_alone ? index_type::any : index_type::int64);
    }
    if constexpr (!is_alone) {
      flat = with_coordinate<I>(std::move(flat), std::move(coordinate), target->extent);
    } else {
      flat = std::move(coordinate);
    }
    ++target;
  });
  return {plan.axes, std::move(flat)};
}

template <class First, class... Rest>
decltype(auto) first_array(First&& first, [[maybe_unused]] Rest&&... rest) {
  if constexpr (array_like<First>) {
    return std::forward<First>(first);
  } else {
    return first_array(std::forward<Rest>(rest)...);
  }
}

/// A lone mask stays one, so that a write of one value never has to count it.
template <class... Index>
auto picks_for(const subscript_plan& plan, Index&&... index) {
  if constexpr ((int{array_like<Index>} + ...) == 1 && (mask_like<Index> || ...)) {
    return picks_by_mask(plan.axes, first_array(std::forward<Index>(index)...));
  } else {
    return pick_by_indices(plan, std::forward<Index>(index)...);
  }
}

template <class... Index>
constexpr bool require_subscripts() {
  constexpr bool valid =
      ((basic_subscript<Index> || index_array<Index> || mask_like<Index>) && ...);
  static_assert(
      valid,
      "a subscript is an integer, da::slice, da::_, da::ellipsis, da::newaxis or a device "
      "array of integers or bools: convert with .astype<int64_t>() or da::to_device(x)");
  return valid;
}

/// `a(indices)` needs no plan.
template <class Indices>
index_picks picks_along_first(const region& array, Indices&& indices) {
  if (array.shape().empty()) fail<index_error>("too many indices: 1 for an array of shape ()");
  if constexpr (is_owner<std::remove_cvref_t<Indices>>) {
    // The usual case, in which small gathers spend much of their time, needs no expression.
    const region& given = access::region_of(indices);
    if (given.buffer) {
      const auto [lowest, highest] = known_bounds<value_type_t<Indices>>(given);
      if (!integer_less(lowest, 0) && integer_less(highest, array.shape()[0])) {
        return {{0, 1}, make_operand(given)};
      }
    }
  }
  return {{0, 1},
          indices_in_range(to_indices(std::forward<Indices>(indices)), {"", array.shape()[0], 0},
                           index_type::any)};
}

/// An index array for each of the first axes, whose number is known only now.
template <class Arrays>
index_picks picks_along_leading(const dims& shape, const Arrays& arrays) {
  const auto count = static_cast<int>(std::size(arrays));
  if (count == 0 || count > shape.rank()) {
    fail<index_error>(count, " index arrays cannot index an array of shape ", shape);
  }
  dims common;
  for (const auto& each : arrays) common = broadcast_indices(common, each.shape());
  operand flat;
  int axis = 0;
  for (const auto& each : arrays) {
    flat = with_coordinate<index_t<Arrays>>(flat, given_indices(each, {"", shape[axis], axis}),
                                            shape[axis]);
    ++axis;
  }
  return {{0, count}, std::move(flat)};
}

template <class Source, class Picks>
auto selected(const region& array, Picks picks) {  // NOLINT(*-value-param): one branch moves it.
  using T = value_type_t<Source>;
  if constexpr (std::is_const_v<element_t<Source>>) {
    return access::make<selection<T, read_only_picks<!stored<Source>>>>(
        adopt<T>(picks.template gather<T>(array)));
  } else {
    return access::make<selection<T, Picks>>(array, std::move(picks));
  }
}

template <>
struct advanced_subscripts<true> {
  /// `whole` holds the elements of a `Source`.
  template <class Source, class... Index>
  static auto select_in(const region& whole, Index&&... index) {
    if constexpr (sizeof...(Index) == 1 &&
                  (is_subscript_group<std::remove_cvref_t<Index>> && ...)) {
      return select_by_group<Source>(whole, index...);
    } else if constexpr (!require_subscripts<Index...>()) {
      return device_array<value_type_t<Source>>();
    } else if constexpr (sizeof...(Index) == 1 && (index_array<Index> && ...)) {
      return selected<Source>(whole, picks_along_first(whole, std::forward<Index>(index)...));
    } else {
      const subscript_plan plan = plan_subscripts(whole.elements, index...);
      return selected<Source>(whole.with(plan.arranged),
                              picks_for(plan, std::forward<Index>(index)...));
    }
  }

  template <class Expression, class... Index>
  static auto select(const Expression& source, Index&&... index) {
    return select_in<Expression>(evaluate(to_whole_formula(source)), std::forward<Index>(index)...);
  }

 private:
  template <class Source, class Group>
  static auto select_by_group(const region& whole, const Group& group) {
    if constexpr (range_of_arrays<Group>) {
      return selected<Source>(whole, picks_along_leading(whole.shape(), group));
    } else {
      return std::apply([&](const auto&... each) { return select_in<Source>(whole, each...); },
                        group);
    }
  }
};

}  // namespace devarray::detail
