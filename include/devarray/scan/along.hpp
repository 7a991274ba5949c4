// The axis argument of scans and sorts, and the one way to the scan primitive.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/backend/scan.hpp>
#include <devarray/reduce/axes.hpp>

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

/// The running totals of `x`, with a reducer as `plan/formula.hpp` describes. It need not commute.
template <class Reducer, array_like X>
device_array<typename Reducer::result_type> running_totals(const Reducer& reducer, const X& x,
                                                           const along_axis& along) {
  using result_type = typename Reducer::result_type;
  const operation_scope named("scan");
  auto value = to_lazy(x);
  region result = allocate_region(value.shape, sizeof(result_type));
  if constexpr (require_kernels<X>()) {
    if (result.buffer) {
      std::array<strided, operand_count<decltype(value.formula)> + 1> operands;
      const auto bind = [&] {
        loop_nest nest{value.shape, operands};
        bind_operands(operands, value.shape, result, value.operands);
        simplify(nest);
        return nest;
      };
      loop_nest nest = bind();
      if constexpr (stored<X>) {
        if (transposed_axis(nest) >= 0) {  // A copy goes by tiles, and so uses whole cache lines.
          value = lazy_input<value_type_t<X>>(evaluate(value));
          nest = bind();
        }
      }
      const int64_t width = contiguous_layout(along.shape).strides[along.axis];
      const int64_t planes = x.size() / along.length() / width;
      backend::scan(value.formula, reducer, scan_nest{nest, planes, along.length(), width});
    }
  }
  result.elements = contiguous_layout(along.shape);
  return adopt<result_type>(std::move(result));
}

}  // namespace devarray::detail
