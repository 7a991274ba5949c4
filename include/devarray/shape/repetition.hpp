// Repeating whole arrays, and their elements.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/reduce/extremes.hpp>
#include <devarray/scalar/ops/gather.hpp>
#include <devarray/scalar/search.hpp>
#include <devarray/scan/along.hpp>
#include <devarray/scan/functions.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/shape/views.hpp>

#include <algorithm>
#include <concepts>
#include <string_view>

namespace devarray::detail {

/// Repeats the axes from `first_repeated` on, `count` times, which makes `axis` that much longer.
template <class T>
device_array<T> repeat_axes(std::string_view operation, const device_view<const T>& x, int axis,
                            int first_repeated, int64_t count) {
  dims shape = x.shape();
  if (count < 0) fail<value_error>(operation, ": the count, ", count, ", is negative");
  shape[axis] = checked_size({shape[axis], count});
  dims groups = grouped_shape(x.shape(), first_repeated, first_repeated);
  const auto pieces = x.reshape(groups);
  groups[1] = count;
  return broadcast_to(pieces, groups).copy().reshape(shape);
}

template <class T>
device_array<T> tiled(const device_view<const T>& x, dims reps) {
  dims shape = x.shape();
  while (shape.rank() < reps.rank()) shape.insert(0, 1);
  while (reps.rank() < shape.rank()) reps.insert(0, 1);
  device_view<const T> copies = x.reshape(shape);
  const auto is_repeated = [](int64_t count) { return count != 1; };
  const auto first =
      static_cast<int>(std::find_if(reps.begin(), reps.end(), is_repeated) - reps.begin());
  if (first == reps.rank()) return copies.copy();
  for (int axis = reps.rank() - 1; axis > first; --axis) {
    if (reps[axis] == 1) continue;
    copies = readable(repeat_axes("tile", copies, axis, axis, reps[axis]));
  }
  return repeat_axes("tile", copies, first, first, reps[first]);
}

inline void check_repeat_shape(const dims& counts, int64_t extent) {
  if (counts.rank() > 1 || (product(counts) != 1 && product(counts) != extent)) {
    fail<shape_error>("repeat: counts of shape ", counts, " for an axis of size ", extent);
  }
}

/// Each position of an axis, as often as its count says. Waits for the total.
template <class Count>
device_array<int64_t> repeated_positions(const device_view<const Count>& given, int64_t extent) {
  check_repeat_shape(given.shape(), extent);
  if (extent == 0) return {};
  const auto counts = broadcast_to(given, {extent});
  const auto [least, greatest] = extremes_of("repeat", counts);
  if (integer_less(least, 0)) fail<value_error>("repeat: the count, ", +least, ", is negative");
  checked_size({extent, greatest});  // So the total does not overflow.
  const auto ends = cumsum<int64_t>(counts);
  const auto places = flat_indices({ends(-1).item()});
  return fuse(search_op<dependent_t<int64_t, Count>>{read_pointer(ends), extent, true}, places);
}

/// `repeats` is one integer, or an array with a count for each position along the axis.
template <array_like X, class Repeats>
device_array<value_type_t<X>> repeated(const X& x, const Repeats& repeats,
                                       const along_axis& along) {
  using T = value_type_t<X>;
  if constexpr (std::integral<Repeats>) {
    return repeat_axes("repeat", readable(x).reshape(along.shape), along.axis, along.axis + 1,
                       integer(repeats));
  } else if constexpr (requires {
                         requires array_like<Repeats> && std::integral<value_type_t<Repeats>>;
                       }) {
    const auto sources = repeated_positions(readable(repeats), along.length());
    const auto values = contiguous<T>(x);
    const layout whole = contiguous_layout(along.shape);
    return fuse(gather_op<T>{read_pointer(values), whole.strides[along.axis]},
                positions(narrowed(whole, along.axis, 0, 1)),
                laid_along(readable(sources), along.axis, whole.rank()));
  } else {
    static_assert(never<Repeats>,
                  "repeats are an integer or a device array of integers: convert with "
                  ".astype<int64_t>(), or move host data with da::to_device(x)");
    return {};
  }
}

}  // namespace devarray::detail
