// The bodies of layouts.hpp.
#pragma once

#include <devarray/shape/layouts.hpp>

namespace devarray::detail {

DEVARRAY_INLINE bool lists_axis(const dims& axes, int64_t axis) {
  return std::find(axes.begin(), axes.end(), axis) != axes.end();
}

DEVARRAY_INLINE layout without_axes(const layout& of, const dims& axes) {
  layout result{{}, {}, of.offset};
  for (const int64_t axis : all_axes(of.rank())) {
    if (!lists_axis(axes, axis)) result.add_axis(of.shape[axis], of.strides[axis]);
  }
  return result;
}

DEVARRAY_INLINE layout narrowed(layout of, int axis, int64_t first, int64_t count) {
  if (count > 0) of.offset += first * of.strides[axis];
  of.shape[axis] = count;
  return of;
}

DEVARRAY_INLINE layout expanded(layout of, const dims& axes) {
  const int rank = of.rank() + axes.rank();
  const dims added = normalize_axes("expand_dims", axes, rank);
  for (int axis = 0; axis < rank; ++axis) {
    if (!lists_axis(added, axis)) continue;
    of.shape.insert(axis, 1);
    of.strides.insert(axis, 0);
  }
  return of;
}

DEVARRAY_INLINE layout with_rank_at_least(layout of, int rank) {
  while (of.rank() < rank) of = expanded(of, {of.rank() < 2 ? 0 : 2});
  return of;
}

DEVARRAY_INLINE layout squeezed(const layout& of, const dims& axes) {
  const dims dropped = normalize_axes("squeeze", axes, of.rank());
  for (const int64_t axis : dropped) {
    if (of.shape[axis] != 1) {
      fail<shape_error>("squeeze: axis ", axis, " of shape ", of.shape, " is not of size 1");
    }
  }
  return without_axes(of, dropped);
}

DEVARRAY_INLINE layout swapped(layout of, int64_t first, int64_t second) {
  const int a = normalize_axis("swapaxes", first, of.rank());
  const int b = normalize_axis("swapaxes", second, of.rank());
  std::swap(of.shape[a], of.shape[b]);
  std::swap(of.strides[a], of.strides[b]);
  return of;
}

DEVARRAY_INLINE layout with_axes_moved(const layout& of, const dims& source,
                                       const dims& destination) {
  const dims from = normalize_axes("moveaxis", source, of.rank());
  const dims to = normalize_axes("moveaxis", destination, of.rank());
  if (from.rank() != to.rank()) {
    fail<value_error>("moveaxis: cannot move the axes ", source, " to ", destination);
  }
  dims order = dims::filled(of.rank(), -1);
  for (int i = 0; i < from.rank(); ++i) order[to[i]] = from[i];
  for (const int64_t axis : all_axes(of.rank())) {
    if (!lists_axis(from, axis)) *std::find(order.begin(), order.end(), -1) = axis;
  }
  return transposed(of, order);
}

DEVARRAY_INLINE layout flipped(layout of, const dims& axes) {
  for (const int64_t axis : normalize_axes("flip", axes, of.rank())) {
    if (of.shape[axis] < 2) continue;
    of.offset += (of.shape[axis] - 1) * of.strides[axis];
    of.strides[axis] = -of.strides[axis];
  }
  return of;
}

DEVARRAY_INLINE layout quarter_turned(layout of, int64_t turns, const dims& axes) {
  if (axes.rank() != 2) fail<value_error>("rot90: a plane has two axes, not ", axes);
  const dims plane = normalize_axes("rot90", axes, of.rank());
  for (int64_t turn = 0; turn < ((turns % 4) + 4) % 4; ++turn) {
    of = swapped(flipped(of, {plane[1]}), plane[0], plane[1]);
  }
  return of;
}

DEVARRAY_INLINE layout diagonal_layout(const layout& of, int64_t offset, const dims& axes) {
  require_axes("diagonal", of.shape, 2);
  const dims plane = normalize_axes("diagonal", axes, of.rank());
  const int64_t rows = of.shape[plane[0]];
  const int64_t columns = of.shape[plane[1]];
  const int64_t above = std::clamp(offset, -rows, columns);
  const int64_t length =
      above >= 0 ? std::min(rows, columns - above) : std::min(rows + above, columns);
  layout result = without_axes(of, plane);
  result.add_axis(length, of.strides[plane[0]] + of.strides[plane[1]]);
  if (length > 0) {
    result.offset += above >= 0 ? above * of.strides[plane[1]] : -above * of.strides[plane[0]];
  }
  return result;
}

DEVARRAY_INLINE layout sliding_windows(layout of, const dims& window, const dims& axes) {
  if (window.rank() != axes.rank()) {
    fail<value_error>("sliding_window_view: the window ", window, " does not match the axes ",
                      axes);
  }
  const dims shape = of.shape;
  for (int i = 0; i < axes.rank(); ++i) {
    const int axis = normalize_axis("sliding_window_view", axes[i], shape.rank());
    if (window[i] < 0 || window[i] > of.shape[axis]) {
      fail<shape_error>("sliding_window_view: the window ", window, " does not fit in ", shape);
    }
    of.shape[axis] -= window[i] - 1;
    of.add_axis(window[i], of.strides[axis]);
  }
  checked_size(of.shape);
  return of;
}

DEVARRAY_INLINE int64_t side_for_diagonal(const dims& vector, int64_t k) {
  if (vector.rank() != 1) {
    fail<shape_error>("diag: needs a vector or a matrix, but the shape is ", vector);
  }
  int64_t side = 0;
  if (k < 0 ? __builtin_sub_overflow(vector[0], k, &side)
            : __builtin_add_overflow(vector[0], k, &side)) {
    fail<shape_error>("diag: no matrix is large enough for diagonal ", k);
  }
  return side;
}

}  // namespace devarray::detail
