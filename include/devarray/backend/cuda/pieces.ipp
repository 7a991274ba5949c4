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

DEVARRAY_INLINE void for_each_piece(const loop_nest& nest,
                                    function_ref<void(const loop_nest&)> visit,
                                    int64_t most_elements) {
  const int axis = product(nest.shape) == 0 ? -1 : axis_to_split(nest, most_elements);
  if (axis < 0) return visit(nest);

  const int64_t half = nest.shape[axis] / 2;
  visit_both_parts(nest, axis, half >= vector_bytes ? half / vector_bytes * vector_bytes : half,
                   [&](const loop_nest& part) { for_each_piece(part, visit, most_elements); });
}

DEVARRAY_INLINE bool stays_aligned(const strided& operand, const dims& shape, int axes, int width) {
  if (reinterpret_cast<std::uintptr_t>(operand.address()) %
          static_cast<std::uintptr_t>(operand.itemsize * width) !=
      0) {
    return false;
  }
  for (int axis = 0; axis < axes; ++axis) {
    if (shape[axis] != 1 && operand.strides[axis] % width != 0) return false;
  }
  return true;
}

DEVARRAY_INLINE bool moves_in_packs(const strided& operand) {
  return !operand.is_position() && operand.strides.back() != 0;
}

DEVARRAY_INLINE bool can_pack(const dims& shape, std::span<const strided> operands, int width) {
  if (shape.back() < width || (shape.rank() > 1 && shape.back() % width != 0)) return false;
  return std::all_of(operands.begin(), operands.end(), [&](const strided& each) {
    return !moves_in_packs(each) ||
           (each.strides.back() == 1 && stays_aligned(each, shape, shape.rank() - 1, width));
  });
}

}  // namespace devarray::detail::backend
