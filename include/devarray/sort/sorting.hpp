// Sorting along an axis. NaN comes last, and complex numbers go by real part first.
#pragma once

#include <devarray/scan/along.hpp>
#include <devarray/sort/along.hpp>
#include <devarray/sort/partitioning.hpp>

namespace devarray {

/// The options of `sort` and `argsort`.
struct sort_options {
  bool descending = false;  ///< Whether the greatest comes first. NaN still comes last.
};

}  // namespace devarray

namespace devarray::inline DEVARRAY_ABI {

/// The values in order along an axis, or with `_` flattened.
/// Each keeps its bits. Like NumPy's, it is not stable, which shows only among zeros of both signs
/// and among NaNs.
template <array_like X>
auto sort(const X& x, detail::optional_axis axis, sort_options options = {}) {
  return detail::sorted_along(x, detail::along_existing_axis("sort", x.shape(), axis),
                              options.descending);
}
template <array_like X>
auto sort(const X& x, sort_options options = {}) {
  return devarray::sort(x, -1, options);
}

/// The indices that sort an axis.
/// Stable in either direction: equal values, the two zeros and all NaNs keep their order.
template <array_like X>
device_array<int64_t> argsort(const X& x, detail::optional_axis axis, sort_options options = {}) {
  return detail::order_along(x, {"argsort", x.shape(), axis}, options.descending);
}
template <array_like X>
device_array<int64_t> argsort(const X& x, sort_options options = {}) {
  return argsort(x, -1, options);
}

/// The values with each `kth` where `sort` puts it, none greater before it and none less after it.
/// For up to three `kth` it takes time linear in the length.
template <array_like X>
auto partition(const X& x, const detail::partition_places& kth, detail::optional_axis axis = -1) {
  return detail::partitioned_along<false>(
      "partition", x, kth, detail::along_existing_axis("partition", x.shape(), axis));
}

/// The indices that partition an axis.
template <array_like X>
device_array<int64_t> argpartition(const X& x, const detail::partition_places& kth,
                                   detail::optional_axis axis = -1) {
  return detail::partitioned_along<true>("argpartition", x, kth, {"argpartition", x.shape(), axis});
}

/// The indices that sort stably by several keys of one shape, the last of which counts most.
/// They are a tuple or a range of arrays, or lie along the first axis of one array.
template <class Keys>
device_array<int64_t> lexsort(const Keys& keys, integer axis = -1) {
  return detail::order_by_keys(keys, axis);
}

}  // namespace devarray::inline DEVARRAY_ABI
