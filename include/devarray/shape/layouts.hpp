// The changes of layout behind the functions that move no element.
#pragma once

#include <devarray/core/subscript.hpp>

#include <algorithm>
#include <string_view>

namespace devarray::detail {

inline void require_axes(std::string_view operation, const dims& shape, int fewest) {
  if (shape.rank() < fewest) {
    fail<shape_error>(operation, ": needs rank ", fewest, " or more, but the shape is ", shape);
  }
}

bool lists_axis(const dims& axes, int64_t axis);

/// The axes of `of` that are not among `axes`.
layout without_axes(const layout& of, const dims& axes);

/// `count` positions of one axis, from `first`.
layout narrowed(layout of, int axis, int64_t first, int64_t count);

/// The shape as three axes: those before `first`, those from there up to `last`, and the rest.
inline dims grouped_shape(const dims& shape, int first, int last) {
  dims groups{1, 1, 1};
  for (int axis = 0; axis < shape.rank(); ++axis) {
    groups[int{axis >= first} + int{axis >= last}] *= shape[axis];
  }
  return groups;
}

/// Axes of size 1 at `axes`, which count the axes of the result.
layout expanded(layout of, const dims& axes);

/// NumPy's `atleast_1d`, `atleast_2d` and `atleast_3d`: the third axis is added at the back.
layout with_rank_at_least(layout of, int rank);

layout squeezed(const layout& of, const dims& axes);

layout swapped(layout of, int64_t first, int64_t second);

layout with_axes_moved(const layout& of, const dims& source, const dims& destination);

layout flipped(layout of, const dims& axes);

layout quarter_turned(layout of, int64_t turns, const dims& axes);

/// The diagonal of two axes, as a last axis in their place.
layout diagonal_layout(const layout& of, int64_t offset, const dims& axes);

layout sliding_windows(layout of, const dims& window, const dims& axes);

/// The size of the square matrix whose diagonal `k` is a vector of this shape.
int64_t side_for_diagonal(const dims& vector, int64_t k);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/shape/layouts.ipp>
#endif
