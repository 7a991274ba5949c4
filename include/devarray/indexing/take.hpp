// From the arguments of take, put and their kin to a gather or a scatter.
#pragma once

#include <devarray/indexing/coordinates.hpp>
#include <devarray/indexing/subscripts.hpp>
#include <devarray/shape/layouts.hpp>

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

namespace devarray::detail {

/// The axes that an `axis` argument names. As in NumPy, a 0-d array counts as having one.
inline picked_axes axes_named(std::string_view operation, const dims& shape, optional_axis given) {
  if (!given.axis) return {0, shape.rank()};
  const int axis = normalize_axis(operation, *given.axis, std::max(shape.rank(), 1));
  return {axis, std::min(axis + 1, shape.rank())};
}

template <array_like X>
device_array<value_type_t<X>> gathered(const X& x, const index_picks& picks) {
  using T = value_type_t<X>;
  return adopt<T>(picks.gather<T>(access::region_of(readable(x))));
}

template <class Indices>
index_picks pick_along(std::string_view operation, const dims& shape, const Indices& indices,
                       optional_axis axis, index_mode mode = index_mode::raise,
                       index_type wanted = index_type::any) {
  const picked_axes axes = axes_named(operation, shape, axis);
  return {axes, given_indices(indices,
                              {operation, axes.extent(shape),
                               axis.axis ? std::optional(axes.first) : std::nullopt, mode},
                              wanted)};
}

struct flat_index_along {
  int64_t stride;

  DEVARRAY_FN int64_t operator()(int64_t across, int64_t along) const {
    return across + (along * stride);
  }
};

/// One element for each index: its own position on the other axes, and the index on `axis`.
template <class Indices>
index_picks pick_in_lines(std::string_view operation, const dims& shape, const Indices& indices,
                          optional_axis axis) {
  const int along = axis.axis ? normalize_axis(operation, *axis.axis, shape.rank()) : 0;
  if (indices.ndim() != (axis.axis ? shape.rank() : 1)) {
    fail<shape_error>(operation, ": indices of shape ", indices.shape(),
                      " have the wrong rank for shape ", shape);
  }
  if (!axis.axis) return pick_along(operation, shape, indices, axis);
  const layout across = narrowed(contiguous_layout(shape), along, 0, 1);
  const dims result = broadcast_indices(across.shape, indices.shape());
  const picked_axes all{0, shape.rank()};
  if (product(result) == 0) return {all, make_operand(allocate_region(result, sizeof(int64_t)))};
  return {all, in_memory(apply_lazily(
                   flat_index_along{across.strides[along]}, to_lazy(positions(across)),
                   lazy_record<index_t<Indices>>(pick_along(operation, shape, indices, axis,
                                                            index_mode::raise, index_type::int64)
                                                     .indices)))};
}

/// Calls `write(region)` on what a function that changes `x` in place has to change.
template <class Values, class X, class Write>
void write_in_place(X&& x, const Write& write) {
  static_assert(stored<X>,
                "an expression is read-only: make an array of it with .eval() and write to that");
  if constexpr (stored<X>) {
    if constexpr (require_writable<element_t<X>, Values>()) {
      access::write_through(std::forward<X>(x), write);
    }
  }
}

template <array_like Condition, array_like X>
auto compressed(const Condition& condition, const X& x, optional_axis axis) {
  if (condition.ndim() != 1) {
    fail<shape_error>("compress: a condition of shape ", condition.shape(), " is not 1-d");
  }
  const picked_axes axes = axes_named("compress", x.shape(), axis);
  const auto indices = adopt<index_t<X>>(indices_of_nonzero(to_lazy(condition)));
  if (condition.size() > axes.extent(x.shape())) {
    return gathered(x, pick_along("compress", x.shape(), indices, axis));
  }
  return gathered(x, {axes, make_operand(access::region_of(indices))});
}

/// Writes at C-order indices. An array of values starts again when it runs out.
template <class T, class Indices, class Values>
void put_cyclically(const region& array, const Indices& indices, const Values& values,
                    index_mode mode) {
  if constexpr (array_like<Values>) {
    if (values.size() == 0) return;
    const auto picks = pick_along("put", array.shape(), indices, _, mode);
    const auto given = contiguous<T>(values);
    const dims shape = picks.shape(array.shape());
    if (given.size() == product(shape))
      return picks.template assign<T>(array, given.reshape(shape));
    const auto cycle = dependent_t<expression<input<position>>, T>(flat_indices(shape));
    picks.template assign<T>(
        array, gathered(given, pick_along("put", given.shape(), cycle, _, index_mode::wrap)));
  } else {
    pick_along("put", array.shape(), indices, _, mode).template assign<T>(array, values);
  }
}

template <class Op, array_like X, class... Index, class Values>
void combine_at(X&& x, const std::tuple<Index...>& indices, Values&& values) {
  constexpr bool has_array = (array_like<Index> || ...);
  static_assert(has_array,
                "add_at and its kin need a device array of indices: otherwise assign to x(i)");
  static_assert(std::same_as<Op, ops::add> || !complex_number<value_type_t<X>>,
                "maximum_at and minimum_at take no complex numbers: use da::real or da::abs");
  if constexpr (has_array && require_subscripts<Index...>()) {
    write_in_place<Values>(std::forward<X>(x), [&](const auto& array) {
      const auto combine = [&](const auto&... index) {
        const subscript_plan plan = plan_subscripts(array.elements, index...);
        pick_by_indices(plan, index...)
            .template combine<Op, value_type_t<X>>(array.with(plan.arranged),
                                                   std::forward<Values>(values));
      };
      std::apply(combine, indices);
    });
  }
}

}  // namespace devarray::detail
