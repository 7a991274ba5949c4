// Laying copies of an array, or of its elements, side by side.
#pragma once

#include <devarray/shape/repetition.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// `reps[i]` copies side by side along each axis. Both are aligned at the last axis.
template <array_like X>
auto tile(const X& x, const dims& reps) {
  return detail::tiled(detail::readable(x), reps);
}

/// Each part along an axis, or each element if there is none, several times in a row.
/// `repeats` is one integer, or an array with a count for each, which waits for the device.
template <array_like X, class Repeats = detail::braced<int64_t>>
device_array<value_type_t<X>> repeat(const X& x, const Repeats& repeats,
                                     detail::optional_axis axis = _) {
  return detail::repeated(x, repeats, {"repeat", x.shape(), axis});
}

}  // namespace devarray::inline DEVARRAY_ABI
