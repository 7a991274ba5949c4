// Deleting and inserting parts along an axis. With no axis, the array is flattened first.
//
// `obj` is an integer, a `slice`, integers in braces, an index array or a mask. An integer never
// waits for the device, and neither does a slice in `delete_`.
#pragma once

#include <devarray/indexing/choices.hpp>
#include <devarray/indexing/splices.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// NumPy's `delete`: a copy without the parts that `obj` picks.
template <array_like X, class Obj = detail::braced<int64_t>>
auto delete_(const X& x, const Obj& obj,  // NOLINT(readability-identifier-naming): a keyword.
             detail::optional_axis axis = _) {
  const detail::operation_scope named("delete_");
  using namespace detail;
  if (axis.axis) normalize_axis("delete_", *axis.axis, x.ndim());
  const picked_axes axes = axes_named("delete_", x.shape(), axis);
  const auto kept = remaining_indices<index_t<X>>(
      obj,
      {"delete_", axes.extent(x.shape()), axis.axis ? std::optional(axes.first) : std::nullopt});
  return gathered(x, {axes, make_operand(access::region_of(kept))});
}

/// A copy with `values`, a scalar or an array, before the parts that `obj` picks.
template <array_like X, class Obj = detail::braced<int64_t>,
          class Values = detail::braced<value_type_t<X>>>
auto insert(const X& x, const Obj& obj, const Values& values, detail::optional_axis axis = _) {
  const detail::operation_scope named("insert");
  using T = value_type_t<X>;
  if constexpr (detail::require_writable<T, Values>()) {
    return detail::inserter<T>(detail::readable(x), axis).at(obj, detail::as_view<T>(values));
  } else {
    return device_array<T>();
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
