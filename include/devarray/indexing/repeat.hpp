// Repeating each element, all equally often or each by its own count.
#pragma once

#include <devarray/indexing/take.hpp>
#include <devarray/scan.hpp>
#include <devarray/shape/tile.hpp>
#include <devarray/sort/search.hpp>

namespace devarray::detail {

/// Each position of an axis, as often as its count says. Waits for the total.
template <class Counts>
operand repeated_positions(const Counts& given, int64_t extent) {
  if (given.ndim() > 1 || (given.size() != 1 && given.size() != extent)) {
    fail<shape_error>("repeat: counts of shape ", given.shape(), " for an axis of size ", extent);
  }
  const auto counts = broadcast_to(readable(given), {extent});
  if (extent == 0) return make_operand(allocate_region({0}, sizeof(int64_t)));
  const auto bounds = bounds_of(counts);
  if (integer_less(bounds.lowest, 0)) {
    fail<value_error>("repeat: the count, ", +bounds.lowest, ", is negative");
  }
  checked_size({extent, bounds.highest});  // So the total does not overflow.
  const auto ends = cumsum<int64_t>(counts);
  const auto places = flat_indices({ends(-1).item()});
  return make_operand(access::region_of(searchsorted(ends, places, {.side = side::right})));
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Each part along an axis, or each element if there is none, several times in a row. `repeats` is
/// one integer, or an array with a count for each, which waits for the device.
template <detail::array_like X, class Repeats>
device_array<detail::value_type_t<X>> repeat(const X& x, const Repeats& repeats,
                                             detail::optional_axis axis = _) {
  const detail::along_axis along("repeat", x.shape(), axis);
  const auto values = detail::readable(x).reshape(along.shape);
  if constexpr (std::integral<Repeats>) {
    return detail::repeat_blocks("repeat", values, along.axis, along.axis + 1, integer(repeats));
  } else if constexpr (detail::require_index_arrays<Repeats>()) {
    return detail::gathered(values, {{along.axis, along.axis + 1},
                                     detail::repeated_positions(repeats, along.length())});
  } else {
    return {};
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
