// Where the elements of an array lie in its buffer, and the rearrangements that move none of them.
#pragma once

#include <devarray/core/dims.hpp>

#include <optional>

namespace devarray::detail {

/// Element (i, j, …) is at `offset + i * strides[0] + j * strides[1] + …`, counted in elements.
struct layout {
  dims shape;
  dims strides;
  int64_t offset = 0;

  layout() {}  // NOLINT(modernize-use-equals-default): see `dims`.
  layout(const dims& extents, const dims& steps, int64_t first = 0)
      : shape(extents), strides(steps), offset(first) {}

  int rank() const { return shape.rank(); }
  int64_t size() const { return product(shape); }
  void add_axis(int64_t extent, int64_t stride) {
    shape.push_back(extent);
    strides.push_back(stride);
  }
  /// Gives it the shape (0,) in place, which is much faster than a copy of a fresh layout.
  void make_empty() {
    shape.clear();
    strides.clear();
    offset = 0;
    add_axis(0, 1);
  }
  friend bool operator==(const layout&, const layout&) = default;
};

layout contiguous_layout(const dims& shape);

/// Whether the elements follow one another in C order.
bool is_contiguous(const dims& shape, const dims& strides);

/// The lowest and the highest offset of an element, for a layout that is not empty.
struct offset_range {
  int64_t low;
  int64_t high;

  int64_t count() const { return high - low + 1; }
};

offset_range offsets_of(const layout& of);

inline bool broadcasts_to(const dims& from, const dims& to) {
  if (from.rank() > to.rank()) return false;
  int axis = to.rank() - from.rank();
  for (const int64_t extent : from) {
    if (extent != 1 && extent != to[axis]) return false;
    ++axis;
  }
  return true;
}

/// The strides that read `from` as if it had a shape that it is known to broadcast to.
dims broadcast_strides(const layout& from, const dims& shape);

layout broadcast_layout(const layout& from, const dims& shape);

/// The same elements, each once: axes that only repeat them shrink to 1.
layout without_repeats(layout of);

/// The size of `without_repeats(of)`.
inline int64_t distinct_size(const layout& of) {
  int64_t size = 1;
  for (int axis = 0; axis < of.rank(); ++axis) {
    if (of.strides[axis] != 0 || of.shape[axis] == 0) size *= of.shape[axis];
  }
  return size;
}

dims reversed_axes(int rank);

/// `values[axes[0]], values[axes[1]], …`
dims at_axes(const dims& values, const dims& axes);

layout transposed(const layout& of, const dims& axes);

/// The shape that `reshape` was asked for, with its −1 filled in.
dims resolve_reshape(const dims& from, const dims& wanted);

/// The same elements in C order under another shape of the same size, if strides can express it.
std::optional<layout> reshaped(const layout& of, const dims& shape);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/layout.ipp>
#endif
