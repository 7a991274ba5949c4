// The indices of triangles, diagonals and open grids.
#pragma once

#include <devarray/indexing/functions.hpp>
#include <devarray/kernel/for_each.hpp>

#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>
#include <utility>

namespace devarray::detail {

/// The elements of a triangle in C order. `height` rows from `top` have any, and the longest has
/// `width`. From the narrow end, each row is one longer than the last until they are full.
struct triangle_walk {
  bool is_lower;
  int64_t columns;
  int64_t top = 0;
  int64_t height = 0;
  int64_t width = 0;
  int64_t full_rows = 0;  // They come last in a lower triangle, and first in an upper one.

  triangle_walk(std::string_view operation, bool lower, int64_t rows, int64_t its_columns,
                int64_t k)
      : is_lower(lower), columns(its_columns) {
    if (rows < 0 || columns < 0) {
      fail<shape_error>(operation, ": there is no matrix of shape ", dims{rows, columns});
    }
    checked_size({rows, columns});
    if (rows == 0 || columns == 0) return;
    // An upper triangle is a lower one that is turned by half a circle.
    const int64_t diagonal = std::clamp(k, -rows, columns);
    const int64_t reach = lower ? diagonal : columns - rows - diagonal;
    height = std::max<int64_t>(rows - std::max<int64_t>(-reach, 0), 0);
    width = std::clamp<int64_t>(rows + reach, 0, columns);
    full_rows = std::min(rows + reach - width + 1, height);
    top = lower ? rows - height : 0;
  }

  /// The length of row `i`, counted from the narrow end.
  DEVARRAY_FN int64_t length(int64_t i) const {
    const int64_t missing = height - full_rows - i;
    return width - (missing > 0 ? missing : 0);
  }

  /// How many elements the first `count` rows from the narrow end have.
  DEVARRAY_FN int64_t size_of(int64_t count) const {
    const int64_t short_rows = count < height - full_rows ? count : height - full_rows;
    return (short_rows * length(0)) + (short_rows * (short_rows - 1) / 2) +
           ((count - short_rows) * width);
  }

  DEVARRAY_FN void operator()(int64_t i, int64_t j, int64_t* rows, int64_t* its_columns) const {
    const int64_t from_narrow = is_lower ? i : height - 1 - i;
    const int64_t count = length(from_narrow);
    if (j >= count) return;
    const int64_t start = is_lower ? size_of(i) : size_of(height) - size_of(from_narrow + 1);
    rows[start + j] = top + i;
    its_columns[start + j] = is_lower ? j : columns - count + j;
  }
};

template <class I>
std::array<device_array<I>, 2> triangle_indices(const triangle_walk& walk) {
  const int64_t count = walk.size_of(walk.height);
  std::array found{empty<I>({count}), empty<I>({count})};
  devarray::for_each({walk.height, walk.width}, walk, found[0], found[1]);
  return found;
}

inline void require_matrix_shape(std::string_view operation, const dims& shape) {
  if (shape.rank() != 2) fail<shape_error>(operation, ": needs a matrix, not shape ", shape);
}

inline void require_equal_extents(std::string_view operation, const dims& shape) {
  if (shape.rank() < 2 || shape != dims::filled(shape.rank(), shape[0])) {
    fail<shape_error>(operation, ": needs two or more axes of one size, not shape ", shape);
  }
}

/// The C-order indices that `fill_diagonal` writes to.
inline expression<input<position>> diagonal_places(const dims& shape, bool wrap) {
  if (shape.rank() != 2) require_equal_extents("fill_diagonal", shape);
  int64_t step = 0;
  for (const int64_t stride : contiguous_layout(shape).strides) step += stride;
  const int64_t once = std::min(shape[0], shape[1]);
  return positions({{wrap && once > 0 ? ceil_div(product(shape), step) : once}, {step}});
}

/// One argument of `ix_`, along its own axis.
template <array_like X>
auto along_own_axis(const X& x, int axis, int rank) {
  if (x.ndim() != 1) fail<shape_error>("ix_: each array must have one axis, not shape ", x.shape());
  dims shape = dims::filled(rank, 1);
  shape[axis] = -1;
  if constexpr (mask_like<X>) {
    return flatnonzero(x).reshape(shape);
  } else {
    return x.copy().reshape(shape);
  }
}

template <std::size_t... Axis, class... Xs>
auto open_grid(std::index_sequence<Axis...> /*axes*/, const Xs&... lists) {
  return std::make_tuple(along_own_axis(lists, Axis, sizeof...(Xs))...);
}

}  // namespace devarray::detail
