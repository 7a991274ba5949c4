// The arguments that reductions share, and the one way to the reduction primitive.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/array/views.hpp>
#include <devarray/backend/reduce.hpp>
#include <devarray/reduce/reducers.hpp>

#include <algorithm>
#include <optional>
#include <span>

namespace devarray::detail {

/// A reduction's axes, checked against a shape, and what follows from them.
struct reduction {
  std::string_view name;
  dims shape;
  dims axes;
  bool keepdims;
  int64_t first_index = 0;  ///< That of the first element, if this is part of a larger reduction.

  [[gnu::noinline]] reduction(std::string_view operation, const dims& of, const axis_list& given,
                              bool keep = false)
      : name(operation), shape(of), axes(given.resolve(operation, of.rank())), keepdims(keep) {}

  /// How many elements go into each result.
  int64_t length() const { return product(at_axes(shape, axes)); }

  /// The result's shape with the reduced axes at size 1, which broadcasts against the input.
  [[gnu::noinline]] dims kept_shape() const {
    dims kept = shape;
    for (const int64_t axis : axes) kept[axis] = 1;
    return kept;
  }

  [[gnu::noinline]] dims result_shape() const {
    dims result = kept_shape();
    for (int i = keepdims ? 0 : axes.rank(); i > 0; --i)
      result.erase(static_cast<int>(axes[i - 1]));
    return result;
  }

  /// For reductions with no identity.
  void require_elements() const {
    if (length() == 0) {
      fail<value_error>(name, ": nothing to reduce along the axes ", axes, " of shape ", shape);
    }
  }

  /// Reduces `x`, which has this shape, with a reducer as `plan/formula.hpp` describes. One that
  /// finds an index counts in C order, among the elements that go into each result.
  template <class Reducer, array_like X>
  device_array<typename Reducer::result_type> run(const Reducer& reducer, X&& x) const {
    using result_type = typename Reducer::result_type;
    constexpr bool counts = finds_index<Reducer> && backend::counts_indices;
    const auto value = [&] {
      if constexpr (finds_index<Reducer> && !counts) {
        return to_whole_formula(fuse(with_index_op{}, std::forward<X>(x), indices()));
      } else {
        return to_whole_formula(std::forward<X>(x));
      }
    }();
    const planned_formula planned(value.formula);
    return adopt<result_type>(
        run(planned.inputs_of(value), sizeof(result_type), counts,
            [&](reduction_nest& plan, std::span<const backend::evaluator> steps) {
              if constexpr (require_kernels<X>())
                backend::reduce(planned.formula, reducer, plan, steps);
            }));
  }

 private:
  [[gnu::noinline]] expression<input<position>> indices() const {
    const dims strides = contiguous_layout(at_axes(shape, axes)).strides;
    layout offsets{shape, dims::filled(shape.rank(), 0), first_index};
    for (int i = 0; i < axes.rank(); ++i) offsets.strides[axes[i]] = strides[i];
    return positions(offsets);
  }

  [[gnu::noinline]] region run(
      const erased_lazy& inputs, int64_t itemsize, bool keeps_order,
      function_ref<void(reduction_nest&, std::span<const backend::evaluator>)> reduce) const {
    const operation_scope named(name);
    region result = allocate_region(kept_shape(), itemsize);
    if (result.buffer) {
      // A step's inputs can keep the kept axes from merging, which would change how a sum down
      // columns is grouped. It must not matter whether shared values happen to be stored.
      const bool has_last_axis = !axes.empty() && axes.back() == shape.rank() - 1;
      const bool may_regroup = !has_last_axis && shape.rank() - axes.rank() > 1;
      bound_operands bound(shape, result, inputs,
                           may_regroup ? storing::all_but_huge : storing::where_it_pays);
      const small_array<strided> spare(bound.nest().operands.size());
      reduction_nest plan =
          plan_reduction(bound.nest(), axes, bound.inputs(), spare.all(), keeps_order);
      plan.first_index = first_index;
      reduce(plan, bound.steps());
    }
    result.elements = contiguous_layout(result_shape());
    return result;
  }
};

}  // namespace devarray::detail
