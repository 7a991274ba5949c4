// The bodies of layout.hpp.
#pragma once

#include <devarray/core/layout.hpp>

#include <algorithm>
#include <optional>

namespace devarray::detail {

DEVARRAY_INLINE layout contiguous_layout(const dims& shape) {
  layout result{shape, shape};
  int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    result.strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return result;
}

DEVARRAY_INLINE bool is_contiguous(const dims& shape, const dims& strides) {
  int64_t expected = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    if (shape[axis] != 1 && strides[axis] != expected) return product(shape) == 0;
    expected *= shape[axis];
  }
  return true;
}

DEVARRAY_INLINE offset_range offsets_of(const layout& of) {
  offset_range range{of.offset, of.offset};
  for (int axis = 0; axis < of.rank(); ++axis) {
    const int64_t reach = (of.shape[axis] - 1) * of.strides[axis];
    (reach < 0 ? range.low : range.high) += reach;
  }
  return range;
}

DEVARRAY_INLINE dims broadcast_strides(const layout& from, const dims& shape) {
  dims strides = shape;
  const int added = shape.rank() - from.rank();
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const bool repeats = axis < added || from.shape[axis - added] == 1;
    strides[axis] = repeats ? 0 : from.strides[axis - added];
  }
  return strides;
}

DEVARRAY_INLINE layout broadcast_layout(const layout& from, const dims& shape) {
  if (!broadcasts_to(from.shape, shape)) {
    fail<shape_error>("cannot broadcast ", from.shape, " to ", shape);
  }
  return {shape, broadcast_strides(from, shape), from.offset};
}

DEVARRAY_INLINE layout without_repeats(layout of) {
  for (int axis = 0; axis < of.rank(); ++axis) {
    if (of.strides[axis] == 0) of.shape[axis] = std::min<int64_t>(of.shape[axis], 1);
  }
  return of;
}

DEVARRAY_INLINE dims reversed_axes(int rank) {
  dims axes = all_axes(rank);
  std::reverse(axes.begin(), axes.end());
  return axes;
}

DEVARRAY_INLINE dims at_axes(const dims& values, const dims& axes) {
  dims picked;
  for (const int64_t axis : axes) picked.push_back(values[axis]);
  return picked;
}

DEVARRAY_INLINE layout transposed(const layout& of, const dims& axes) {
  if (axes.rank() != of.rank()) {
    fail<value_error>("transpose: the axes ", axes, " do not match the shape ", of.shape);
  }
  const dims order = normalize_axes("transpose", axes, of.rank());
  return {at_axes(of.shape, order), at_axes(of.strides, order), of.offset};
}

DEVARRAY_INLINE dims resolve_reshape(const dims& from, const dims& wanted) {
  dims shape = wanted;
  int64_t* const unknown = std::find(shape.begin(), shape.end(), -1);
  if (unknown != shape.end()) *unknown = 1;
  bool fits = std::none_of(shape.begin(), shape.end(), [](int64_t extent) { return extent < 0; });
  if (fits && unknown != shape.end()) {
    const int64_t known = checked_size(shape);
    fits = known != 0;
    if (fits) *unknown = product(from) / known;
  }
  if (!fits || checked_size(shape) != product(from)) {
    fail<shape_error>("cannot reshape ", from, " into ", wanted);
  }
  return shape;
}

DEVARRAY_INLINE std::optional<layout> reshaped(const layout& of, const dims& shape) {
  layout result = contiguous_layout(shape);
  result.offset = of.offset;
  if (is_contiguous(of.shape, of.strides)) return result;

  // From the last axis, new axes use up a run of evenly spaced elements, which old axes extend.
  int old_axis = of.rank();
  int64_t run = 1;
  int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    while (run % shape[axis] != 0) {
      --old_axis;
      if (of.shape[old_axis] == 1) continue;
      if (run == 1) stride = of.strides[old_axis];
      if (of.strides[old_axis] != stride * run) return std::nullopt;
      run *= of.shape[old_axis];
    }
    result.strides[axis] = stride;
    stride *= shape[axis];
    run /= shape[axis];
  }
  return result;
}

}  // namespace devarray::detail
