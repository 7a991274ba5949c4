// The bodies of pieces.hpp.
#pragma once

#include <devarray/backend/cuda/pieces.hpp>

#include <algorithm>
#include <span>

namespace devarray::detail::backend {

/// The axis to halve, or −1 if the nest fits one launch.
inline int axis_to_split(const loop_nest& nest, int64_t most_elements) {
  for (const strided& each : nest.operands) {
    int64_t total = 0;
    int64_t longest = 0;
    int longest_axis = -1;
    for (int axis = 0; axis < nest.rank(); ++axis) {
      const int64_t reach = (nest.shape[axis] - 1) * std::abs(each.strides[axis]);
      total += reach;
      if (reach > longest) longest_axis = axis;
      longest = std::max(longest, reach);
    }
    if (total > piece_limit) return longest_axis;
  }
  return product(nest.shape) <= most_elements ? -1 : first_long_axis(nest);
}

DEVARRAY_INLINE bool fits_one_piece(const loop_nest& nest) {
  return axis_to_split(nest, piece_limit) < 0;
}

DEVARRAY_INLINE void for_each_piece(const loop_nest& nest,
                                    function_ref<void(const loop_nest&)> visit,
                                    int64_t most_elements) {
  const int axis = product(nest.shape) == 0 ? -1 : axis_to_split(nest, most_elements);
  if (axis < 0) return visit(nest);

  const int64_t half = nest.shape[axis] / 2;
  visit_both_parts(nest, axis, half >= vector_bytes ? half / vector_bytes * vector_bytes : half,
                   [&](const loop_nest& part) { for_each_piece(part, visit, most_elements); });
}

}  // namespace devarray::detail::backend
