// The axis argument of scans and sorts, and the one way to the scan primitive.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/backend/scan.hpp>
#include <devarray/reduce/axes.hpp>

#include <array>
#include <span>

namespace devarray::detail {

/// The shape that a scan or a sort works on and returns, and its checked axis.
struct along_axis {
  dims shape;
  int axis;

  /// As in NumPy, a 0-d array counts as having one axis.
  along_axis(std::string_view operation, const dims& of, optional_axis given)
      : shape(given.axis && !of.empty() ? of : dims{product(of)}),
        axis(normalize_axis(operation, given.axis.value_or(0), shape.rank())) {}

  int64_t length() const { return shape[axis]; }
};

/// Has `scan` fill a new array from the inputs of a formula of this `shape`.
inline region run_scan(const dims& shape, const erased_lazy& inputs, const along_axis& along,
                       int64_t itemsize, function_ref<void(const scan_nest&)> scan) {
  region result = allocate_region(shape, itemsize);
  if (result.buffer) {
    bound_operands bound(shape, result, inputs, storing::all);
    simplify(bound.nest());
    const int64_t width = contiguous_layout(along.shape).strides[along.axis];
    scan({bound.nest(), product(shape) / along.length() / width, along.length(), width});
  }
  result.elements = contiguous_layout(along.shape);
  return result;
}

/// Whether reading `of` in C order would use only a little of each cache line.
inline bool is_transposed(const layout& of) {
  std::array operands{strided{nullptr, 1, 0, contiguous_layout(of.shape).strides},
                      strided{nullptr, 1, 0, of.strides}};
  loop_nest nest{of.shape, operands};
  simplify(nest);
  return transposed_axis(nest) >= 0;
}

/// The running totals of `x`, with a reducer as `plan/formula.hpp` describes. It need not commute.
template <class Reducer, array_like X>
device_array<typename Reducer::result_type> running_totals(const Reducer& reducer, const X& x,
                                                           const along_axis& along) {
  using result_type = typename Reducer::result_type;
  const operation_scope named("scan");
  auto value = to_lazy(x);
  if constexpr (is_view<X>) {
    // A copy goes by tiles, and so uses whole cache lines.
    if (is_transposed({x.shape(), x.strides()}))
      value = lazy_input<value_type_t<X>>(evaluate(value));
  }
  const planned_formula planned(value.formula);
  return adopt<result_type>(run_scan(value.shape, planned.inputs_of(value), along,
                                     sizeof(result_type), [&](const scan_nest& plan) {
                                       if constexpr (require_kernels<X>())
                                         backend::scan(planned.formula, reducer, plan);
                                     }));
}

}  // namespace devarray::detail
