// The one matrix product that the others are built on: on BLAS, or for integers our own loops.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/backend/gemm.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>

#include <concepts>
#include <string_view>

namespace devarray::detail {

/// The common type of the factors of a product.
template <class... Xs>
using factor_t = promote_t<value_type_t<Xs>...>;

/// The product of two values, for a sum that is to be a `T`. Floating ones are in double precision.
template <class T, bool ConjugatesFirst = false>
struct term_op {
  using term = std::conditional_t<std::integral<T>, T, wide_t<T>>;

  template <class A, class B>
  DEVARRAY_FN term operator()(A a, B b) const {
    const auto first = convert<term>(a);
    return ops::multiply{}(ConjugatesFirst ? conjugated(first) : first, convert<term>(b));
  }
};

/// A stack of matrices in a layout that BLAS can read: copied only if it must be.
template <class T>
device_view<const T> blas_ready(const device_view<const T>& x) {
  const layout& given = layout_of(x);
  if (factor_of(given, batch_of(given.shape)).suits_blas()) return x;
  layout distinct = without_repeats(given);
  for (const int axis : {x.ndim() - 2, x.ndim() - 1}) distinct.shape[axis] = given.shape[axis];
  return packed_once<T>(x, distinct);
}

/// A stack with a matrix of its own at each index of `batch`.
template <class T>
device_view<const T> whole_batch(const device_view<const T>& x, const dims& batch) {
  return contiguous<T>(broadcast_to(x, joined(batch, {x.shape(-2), x.shape(-1)})));
}

/// BLAS has no integers. Where the back end has no loop for them, their product is one reduction
/// over (batch, m, k, n).
template <class T>
device_array<T> multiply_exactly(const gemm_plan& plan, const device_view<const T>& a,
                                 const device_view<const T>& b) {
  if constexpr (backend::multiplies_integers) {
    if (backend::takes_integers(plan)) {
      using bits =
          std::conditional_t<std::same_as<T, bool>, T, type_of<kind::unsigned_integer, sizeof(T)>>;
      region c = allocate_region(joined(plan.batch, {plan.m(), plan.n()}), sizeof(T));
      backend::multiply_integers(plan, reinterpret_cast<const bits*>(read_pointer(a)),
                                 reinterpret_cast<const bits*>(read_pointer(b)),
                                 reinterpret_cast<bits*>(c.order_write()));
      return adopt<T>(std::move(c));
    }
  }
  const dims shape = joined(plan.batch, {plan.m(), plan.k(), plan.n()});
  const dims in_a = joined(plan.a.batch_strides, {plan.a.row_stride, plan.a.column_stride, 0});
  const dims in_b = joined(plan.b.batch_strides, {0, plan.b.row_stride, plan.b.column_stride});
  return reduction("matmul", shape, -2)
      .run(wide_sum_reducer<T>{},
           fuse(term_op<T>{}, with_layout(a, {shape, in_a, layout_of(a).offset}),
                with_layout(b, {shape, in_b, layout_of(b).offset})));
}

/// The product of two stacks that are not empty. Its elements are in C order, and the caller gives
/// it its shape.
template <class T>
device_array<T> multiply_stacks(device_view<const T> a, device_view<const T> b, const dims& batch,
                                bool tf32) {
  if constexpr (!std::integral<T>) {
    a = blas_ready(a);
    b = blas_ready(b);
  }
  const operation_scope named("matmul");
  gemm_plan plan = plan_gemm(layout_of(a), layout_of(b), batch);
  plan.tf32 = tf32;
  bool takes_batch = plan.batch.rank() + 3 <= max_rank;
  if constexpr (!std::integral<T>) {
    takes_batch = backend::takes_batch(plan, read_pointer(a), read_pointer(b));
  }
  if (!takes_batch) {
    return multiply_stacks(whole_batch(a, batch), whole_batch(b, batch), batch, tf32);
  }
  if (plan.is_swapped) std::swap(a, b);
  if constexpr (std::integral<T>) {
    return multiply_exactly(plan, a, b);
  } else {
    backend::require_blas<T>();
    region c = allocate_region(joined(plan.batch, {plan.m(), plan.n()}), sizeof(T));
    backend::gemm(plan, read_pointer(a), read_pointer(b), reinterpret_cast<T*>(c.order_write()));
    return adopt<T>(std::move(c));
  }
}

template <class T>
device_array<T> matrix_product(std::string_view operation, const device_view<const T>& a,
                               const device_view<const T>& b, bool tf32 = false) {
  static_assert(numeric<T>, "this element type has no arithmetic: use da::vectorize");
  if constexpr (!std::same_as<T, backend::gemm_t<T>>) {
    using wide = backend::gemm_t<T>;
    return cast_to<T>(matrix_product(operation, readable_as<wide>(a), readable_as<wide>(b))).eval();
  } else {
    const product_shapes shapes(operation, layout_of(a), layout_of(b));
    if (checked_size(shapes.result) == 0 || shapes.a.shape.back() == 0) {
      return zeros<T>(shapes.result);
    }
    return multiply_stacks(with_layout(a, shapes.a), with_layout(b, shapes.b), shapes.batch,
                           tf32 && std::same_as<real_t<T>, float>)
        .reshape(shapes.result);
  }
}

}  // namespace devarray::detail
