// The bodies of loop.hpp.
#pragma once

#include <devarray/plan/loop.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace devarray::detail {

DEVARRAY_INLINE int64_t step_bytes(std::span<const strided> operands, int64_t axis) {
  int64_t bytes = 0;
  for (const strided& each : operands) bytes += std::abs(each.strides[axis]) * each.itemsize;
  return bytes;
}

DEVARRAY_INLINE void keep_axes(loop_nest& nest, const dims& axes) {
  nest.shape = at_axes(nest.shape, axes);
  for (strided& each : nest.operands) each.strides = at_axes(each.strides, axes);
}

DEVARRAY_INLINE dims memory_order(const dims& shape, const dims& axes,
                                  std::span<const strided> guides) {
  dims order;
  for (const int64_t axis : axes) {
    if (shape[axis] == 1) continue;
    int place = order.rank();
    while (place > 0 && step_bytes(guides, order[place - 1]) < step_bytes(guides, axis)) --place;
    order.insert(place, axis);
  }
  return order;
}

DEVARRAY_INLINE void merge_axes(loop_nest& nest) {
  for (int axis = nest.rank() - 1; axis > 0; --axis) {
    const auto continues = [&](const strided& each) {
      return each.strides[axis - 1] == each.strides[axis] * nest.shape[axis];
    };
    if (!std::all_of(nest.operands.begin(), nest.operands.end(), continues)) continue;
    nest.shape[axis] *= nest.shape[axis - 1];
    nest.shape.erase(axis - 1);
    for (strided& each : nest.operands) each.strides.erase(axis - 1);
  }
  if (nest.rank() == 0) {
    nest.shape.push_back(1);
    for (strided& each : nest.operands) each.strides.push_back(1);
  }
}

DEVARRAY_INLINE void simplify(loop_nest& nest) {
  if (nest.rank() > 1) {
    keep_axes(nest, memory_order(nest.shape, all_axes(nest.rank()), nest.operands.first(1)));
  }
  merge_axes(nest);
}

DEVARRAY_INLINE void visit_both_parts(const loop_nest& nest, int axis, int64_t middle,
                                      function_ref<void(const loop_nest&)> visit) {
  std::vector<strided> operands(nest.operands.begin(), nest.operands.end());
  loop_nest part{nest.shape, operands};
  part.shape[axis] = middle;
  visit(part);
  for (strided& each : operands) each.offset += middle * each.strides[axis];
  part.shape[axis] = nest.shape[axis] - middle;
  visit(part);
}

DEVARRAY_INLINE int first_long_axis(const loop_nest& nest) {
  int axis = 0;
  while (nest.shape[axis] == 1) ++axis;
  return axis;
}

DEVARRAY_INLINE int transposed_axis(const loop_nest& nest) {
  constexpr int64_t shortest_side = 8;
  if (nest.shape.back() < shortest_side) return -1;
  for (const strided& input : nest.inputs()) {
    int best = -1;
    for (int axis = 0; axis < nest.rank() - 1; ++axis) {
      if (!lies_along(input, axis)) continue;
      if (best < 0 || std::abs(input.strides[axis]) < std::abs(input.strides[best])) best = axis;
    }
    if (best >= 0 && nest.shape[best] >= shortest_side) return best;
  }
  return -1;
}

/// The plan for a single row, whose axes need no ordering.
inline reduction_nest plan_row(const loop_nest& whole, std::span<strided> spare) {
  for (std::size_t k = 0; k < spare.size(); ++k) {
    spare[k] = whole.operands[k];
    spare[k].offset = 0;
    whole.operands[k].strides[0] = 1;
  }
  reduction_nest plan{whole, {whole.shape, spare}, true};
  plan.kept.shape[0] = 1;
  return plan;
}

DEVARRAY_INLINE reduction_nest plan_reduction(const loop_nest& whole, const dims& axes,
                                              std::span<const strided> guides,
                                              std::span<strided> spare, bool keeps_order) {
  if (whole.rank() == 1 && axes.rank() == 1 && whole.shape[0] > 1) return plan_row(whole, spare);
  dims kept_axes;
  for (const int64_t axis : all_axes(whole.rank())) {
    if (std::find(axes.begin(), axes.end(), axis) == axes.end()) kept_axes.push_back(axis);
  }
  const dims kept = memory_order(whole.shape, kept_axes, guides);
  const dims reduced = memory_order(whole.shape, axes, guides);
  reduction_nest plan{whole, {whole.shape, spare}};
  plan.reduced_is_fastest =
      kept.empty() ||
      (!reduced.empty() && step_bytes(guides, reduced.back()) <= step_bytes(guides, kept.back()));
  std::copy(whole.operands.begin(), whole.operands.end(), spare.begin());
  for (strided& each : spare) each.offset = 0;
  keep_axes(plan.kept, kept);
  keep_axes(plan.reduced, keeps_order ? memory_order(whole.shape, axes, {}) : reduced);
  merge_axes(plan.kept);
  merge_axes(plan.reduced);
  return plan;
}

DEVARRAY_INLINE merging_nest::merging_nest(const loop_nest& first, std::byte* partials,
                                           int64_t itemsize, int64_t slots, bool slots_fastest)
    : kept_{first.output(), {partials, itemsize, 0, contiguous_layout(first.shape).strides}},
      reduced_{strided{nullptr, first.output().itemsize, 0, {0}},
               {partials, itemsize, 0, {slots_fastest ? 1 : product(first.shape)}}},
      plan_{{first.shape, kept_}, {{slots}, reduced_}, slots_fastest || product(first.shape) == 1} {
  if (slots_fastest) {
    for (int64_t& stride : kept_[1].strides) stride *= slots;
  }
}

}  // namespace devarray::detail
