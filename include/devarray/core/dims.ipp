// The bodies of dims.hpp.
#pragma once

#include <devarray/core/dims.hpp>

namespace devarray::detail {

DEVARRAY_INLINE int64_t checked_size(const dims& shape, std::size_t itemsize) {
  auto bytes = static_cast<int64_t>(itemsize);
  for (const int64_t extent : shape) {
    if (extent < 0) fail<shape_error>("negative extent in the shape ", shape);
    if (extent > 0 && __builtin_mul_overflow(bytes, extent, &bytes)) {
      fail<shape_error>("an array of shape ", shape, " is too large: its size overflows 64 bits");
    }
  }
  return product(shape);
}

DEVARRAY_INLINE int normalize_axis(std::string_view operation, int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    fail<index_error>(operation, ": axis ", axis, " is out of range for an array of rank ", rank);
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

DEVARRAY_INLINE dims normalize_axes(std::string_view operation, const dims& axes, int rank) {
  dims result;
  for (const int64_t given : axes) {
    const int axis = normalize_axis(operation, given, rank);
    for (const int64_t earlier : result) {
      if (earlier == axis) fail<value_error>(operation, ": repeated axis in ", axes);
    }
    result.push_back(axis);
  }
  return result;
}

DEVARRAY_INLINE dims all_axes(int rank) {
  dims axes;
  for (int axis = 0; axis < rank; ++axis) axes.push_back(axis);
  return axes;
}

DEVARRAY_INLINE dims broadcast(const dims& a, const dims& b) {
  dims result = a.rank() >= b.rank() ? a : b;
  const dims& shorter = a.rank() >= b.rank() ? b : a;
  int axis = result.rank() - shorter.rank();
  for (const int64_t extent : shorter) {
    if (result[axis] == 1) {
      result[axis] = extent;
    } else if (extent != 1 && extent != result[axis]) {
      fail<shape_error>("cannot broadcast ", a, " with ", b);
    }
    ++axis;
  }
  return result;
}

}  // namespace devarray::detail
