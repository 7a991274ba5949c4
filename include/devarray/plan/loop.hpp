// Loop nests over strided operands: the plans that both back ends run.
#pragma once

#include <devarray/core/function_ref.hpp>
#include <devarray/core/layout.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <vector>

namespace devarray::detail {

/// One operand of a loop nest. With an itemsize of 0 it has no memory: its value is its offset.
struct strided {
  std::byte* base = nullptr;
  int64_t itemsize = 0;
  int64_t offset = 0;
  dims strides;

  bool is_position() const { return itemsize == 0; }
  std::byte* address(int64_t further = 0) const { return base + ((offset + further) * itemsize); }
};

/// A nest of loops, outermost first. `operands[0]` is written and the others are read.
struct loop_nest {
  dims shape;
  std::span<strided> operands;

  int rank() const { return shape.rank(); }
  strided& output() const { return operands.front(); }
  std::span<strided> inputs() const { return operands.subspan(1); }
};

/// How far a step along `axis` moves through the memory of `operands`.
[[gnu::noinline]] inline int64_t step_bytes(std::span<const strided> operands, int64_t axis) {
  int64_t bytes = 0;
  for (const strided& each : operands) bytes += std::abs(each.strides[axis]) * each.itemsize;
  return bytes;
}

/// Keeps only `axes`, in that order.
[[gnu::noinline]] inline void keep_axes(loop_nest& nest, const dims& axes) {
  nest.shape = at_axes(nest.shape, axes);
  for (strided& each : nest.operands) each.strides = at_axes(each.strides, axes);
}

/// Those of `axes` that are not of size 1, in the order in which `guides` lie in memory.
[[gnu::noinline]] inline dims memory_order(const dims& shape, const dims& axes,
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

/// Joins the neighbouring axes that every operand walks as one. Leaves at least one axis.
[[gnu::noinline]] inline void merge_axes(loop_nest& nest) {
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

/// Makes an elementwise nest follow its output through memory, on as few axes as possible.
inline void simplify(loop_nest& nest) {
  if (nest.rank() > 1) {
    keep_axes(nest, memory_order(nest.shape, all_axes(nest.rank()), nest.operands.first(1)));
  }
  merge_axes(nest);
}

/// Calls `visit` on the part of `nest` before index `middle` of `axis`, and then on the rest.
[[gnu::noinline]] inline void visit_both_parts(const loop_nest& nest, int axis, int64_t middle,
                                               function_ref<void(const loop_nest&)> visit) {
  std::vector<strided> operands(nest.operands.begin(), nest.operands.end());
  loop_nest part{nest.shape, operands};
  part.shape[axis] = middle;
  visit(part);
  for (strided& each : operands) each.offset += middle * each.strides[axis];
  part.shape[axis] = nest.shape[axis] - middle;
  visit(part);
}

/// The outermost axis that can be split, in a nest of more than one element.
inline int first_long_axis(const loop_nest& nest) {
  int axis = 0;
  while (nest.shape[axis] == 1) ++axis;
  return axis;
}

/// Whether `operand` lies along `axis` in memory, rather than along the last axis.
inline bool lies_along(const strided& operand, int axis) {
  const int64_t stride = std::abs(operand.strides[axis]);
  return !operand.is_position() && stride != 0 && stride < std::abs(operand.strides.back());
}

/// The axis along which a transposed input lies, if going by tiles pays; otherwise −1.
[[gnu::noinline]] inline int transposed_axis(const loop_nest& nest) {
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

/// A reduction as two nests over the same operands, whose offsets add: one step of `kept` for
/// each result, and inside it all of `reduced`, along which the output does not move.
struct reduction_nest {
  loop_nest kept;
  loop_nest reduced;
  bool reduced_is_fastest = true;  // Whether memory is contiguous along the reduced axes.

  int64_t results() const { return product(kept.shape); }
  int64_t length() const { return product(reduced.shape); }
};

/// About the most partial totals that a reduction keeps at once. A broadcast input can be far
/// larger than memory, so they must not grow with it. Tests lower it.
inline int64_t partials_limit = int64_t{1} << 24;

/// Splits `whole` at `axes`. `spare` has room for a second set of operands.
[[gnu::noinline]] inline reduction_nest plan_reduction(const loop_nest& whole, const dims& axes,
                                                       std::span<strided> spare) {
  dims kept_axes;
  for (const int64_t axis : all_axes(whole.rank())) {
    if (std::find(axes.begin(), axes.end(), axis) == axes.end()) kept_axes.push_back(axis);
  }
  const dims kept = memory_order(whole.shape, kept_axes, whole.inputs());
  const dims reduced = memory_order(whole.shape, axes, whole.inputs());
  reduction_nest plan{whole, {whole.shape, spare}};
  plan.reduced_is_fastest =
      kept.empty() || (!reduced.empty() && step_bytes(whole.inputs(), reduced.back()) <=
                                               step_bytes(whole.inputs(), kept.back()));
  std::copy(whole.operands.begin(), whole.operands.end(), spare.begin());
  for (strided& each : spare) each.offset = 0;
  keep_axes(plan.kept, kept);
  keep_axes(plan.reduced, reduced);
  merge_axes(plan.kept);
  merge_axes(plan.reduced);
  return plan;
}

/// The reduction that finishes `first`, whose `slots` partial results for each output lie at
/// `partials`: side by side if `slots_fastest`, and otherwise as `slots` whole outputs.
class merging_nest {
 public:
  merging_nest(const loop_nest& first, std::byte* partials, int64_t itemsize, int64_t slots,
               bool slots_fastest)
      : kept_{first.output(), {partials, itemsize, 0, contiguous_layout(first.shape).strides}},
        reduced_{strided{nullptr, first.output().itemsize, 0, {0}},
                 {partials, itemsize, 0, {slots_fastest ? 1 : product(first.shape)}}},
        plan_{
            {first.shape, kept_}, {{slots}, reduced_}, slots_fastest || product(first.shape) == 1} {
    if (slots_fastest) {
      for (int64_t& stride : kept_[1].strides) stride *= slots;
    }
  }
  merging_nest(const merging_nest&) = delete;
  merging_nest& operator=(const merging_nest&) = delete;
  ~merging_nest() = default;

  reduction_nest& plan() { return plan_; }

 private:
  std::array<strided, 2> kept_;
  std::array<strided, 2> reduced_;
  reduction_nest plan_;
};

}  // namespace devarray::detail
