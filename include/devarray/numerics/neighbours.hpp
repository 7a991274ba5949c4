// Shifted views along one axis, which pair each element with its neighbours.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/shape/layouts.hpp>

#include <algorithm>

namespace devarray::detail {

/// `x` without `front` positions at the start of an axis and `back` at its end.
template <class T>
device_view<T> trimmed(const device_view<T>& x, int axis, int64_t front, int64_t back) {
  const int64_t count = std::max<int64_t>(x.shape(axis) - front - back, 0);
  return rearranged(x, [&](const layout& of) { return narrowed(of, axis, front, count); });
}

/// `op(later, earlier)` for each two neighbours along an axis, lazily.
template <class Op, class T>
auto of_neighbours(Op op, const device_view<const T>& x, int axis) {
  return fuse(op, trimmed(x, axis, 1, 0), trimmed(x, axis, 0, 1));
}

}  // namespace devarray::detail
