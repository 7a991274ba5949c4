// Loop nests over strided operands: the plans that both back ends run.
#pragma once

#include <devarray/core/function_ref.hpp>
#include <devarray/core/layout.hpp>

#include <array>
#include <cstddef>
#include <cstdlib>
#include <span>

namespace devarray::detail {

/// One operand of a loop nest. With an itemsize of 0 it has no memory: its value is its offset.
struct strided {
  std::byte* base = nullptr;
  int64_t itemsize = 0;
  int64_t offset = 0;
  dims strides;
  /// The step that computes it, if it is not in memory. Its strides are then those it would have.
  int step = in_memory;

  static constexpr int in_memory = -1;
  static constexpr int absent = -2;

  bool is_position() const { return itemsize == 0 && step == in_memory; }
  bool has_memory() const { return base != nullptr; }
  std::byte* address(int64_t further = 0) const {
    return has_memory() ? base + ((offset + further) * itemsize) : nullptr;
  }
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
int64_t step_bytes(std::span<const strided> operands, int64_t axis);

/// Keeps only `axes`, in that order.
void keep_axes(loop_nest& nest, const dims& axes);

/// Those of `axes` that are not of size 1, in the order in which `guides` lie in memory.
dims memory_order(const dims& shape, const dims& axes, std::span<const strided> guides);

/// Joins the neighbouring axes that every operand walks as one. Leaves at least one axis.
void merge_axes(loop_nest& nest);

/// Makes an elementwise nest follow its output through memory, on as few axes as possible.
void simplify(loop_nest& nest);

/// Calls `visit` on the part of `nest` before index `middle` of `axis`, and then on the rest.
void visit_both_parts(const loop_nest& nest, int axis, int64_t middle,
                      function_ref<void(const loop_nest&)> visit);

/// The outermost axis that can be split, in a nest of more than one element.
int first_long_axis(const loop_nest& nest);

/// Whether `operand` lies along `axis` in memory, rather than along the last axis.
inline bool lies_along(const strided& operand, int axis) {
  const int64_t stride = std::abs(operand.strides[axis]);
  return operand.itemsize != 0 && operand.step == strided::in_memory && stride != 0 &&
         stride < std::abs(operand.strides.back());
}

/// The axis along which a transposed input lies, if going by tiles pays; otherwise −1.
int transposed_axis(const loop_nest& nest);

/// A reduction as two nests over the same operands, whose offsets add: one step of `kept` for
/// each result, and inside it all of `reduced`, along which the output does not move.
struct reduction_nest {
  loop_nest kept;
  loop_nest reduced;
  bool reduced_is_fastest = true;  // Whether memory is contiguous along the reduced axes.
  int64_t first_index = 0;  // Of the first reduced element, where a back end counts them itself.

  int64_t results() const { return product(kept.shape); }
  int64_t length() const { return product(reduced.shape); }
};

/// About the most partial totals that a reduction keeps at once. A broadcast input can be far
/// larger than memory, so they must not grow with it. Tests lower it.
DEVARRAY_PER_PROCESS inline int64_t partials_limit = int64_t{1} << 24;

/// Splits `whole` at `axes`, which it orders as `guides` lie in memory, unless it `keeps_order`.
/// `spare` has room for a second set of operands.
reduction_nest plan_reduction(const loop_nest& whole, const dims& axes,
                              std::span<const strided> guides, std::span<strided> spare,
                              bool keeps_order);

/// The reduction that finishes `first`, whose `slots` partial results for each output lie at
/// `partials`: side by side if `slots_fastest`, and otherwise as `slots` whole outputs.
class merging_nest {
 public:
  merging_nest(const loop_nest& first, std::byte* partials, int64_t itemsize, int64_t slots,
               bool slots_fastest);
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

#if DEVARRAY_HOST_BODIES
#include <devarray/plan/loop.ipp>
#endif
