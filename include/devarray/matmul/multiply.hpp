// The one matrix product that the others are built on: BLAS, or for integers a fused sum.
#pragma once

#include <devarray/array.hpp>
#include <devarray/backend/gemm.hpp>
#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `matmul`.
struct matmul_options {
  bool tf32 = false;  ///< Whether a GPU may round `float` inputs to 10 bits for its tensor cores.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// The common type of the factors of a product.
template <class... Xs>
using factor_t = promote_t<value_type_t<Xs>...>;

/// The axes of a shape from `first` up to `last`.
inline dims part_of(const dims& shape, int first, int last) {
  dims part;
  for (int axis = first; axis < last; ++axis) part.push_back(shape[axis]);
  return part;
}

inline dims joined(dims front, const dims& back) {
  for (const int64_t extent : back) front.push_back(extent);
  return front;
}

/// The shape of a stack of matrices without its last two axes.
inline dims batch_of(const dims& shape) { return part_of(shape, 0, shape.rank() - 2); }

template <stored X>
const layout& layout_of(const X& x) {
  return access::region_of(x).elements;
}

/// Other elements of the buffer that `x` is in.
template <class T>
device_view<const T> with_layout(const device_view<const T>& x, const layout& other) {
  return view_of<const T>(access::region_of(x).with(other));
}

/// A contiguous copy as `T`, in which what repeats is still stored once.
template <class T, class U>
device_view<const T> packed_once(const device_view<const U>& x, const layout& distinct) {
  const device_view<const T> copy = contiguous<T>(with_layout(x, distinct));
  return with_layout(copy, broadcast_layout(layout_of(copy), x.shape()));
}

/// `x` as a view of `T`: itself if it can be.
template <class T, array_like X>
device_view<const T> readable_as(const X& x) {
  if constexpr (std::same_as<T, value_type_t<X>>) {
    return readable(x);
  } else if constexpr (stored<X>) {
    return packed_once<T>(readable(x), without_repeats(layout_of(x)));
  } else {
    return contiguous<T>(x);
  }
}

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

/// The layouts of two factors as stacks of matrices, and the shapes of their product.
struct product_shapes {
  layout a;
  layout b;
  dims batch;
  dims result;

  product_shapes(std::string_view operation, const layout& left, const layout& right)
      : a(left), b(right) {
    const auto refuse = [&](const auto&... reason) {
      fail<shape_error>(operation, ": cannot multiply ", left.shape, " by ", right.shape, ": ",
                        reason...);
    };
    if (a.rank() == 0 || b.rank() == 0) refuse("for a 0-d array use *");
    if (a.rank() == 1) a = {{1, a.shape[0]}, {0, a.strides[0]}, a.offset};
    if (b.rank() == 1) b.add_axis(1, 0);
    if (a.shape.back() != b.shape[b.rank() - 2]) {
      refuse("the inner sizes ", a.shape.back(), " and ", b.shape[b.rank() - 2], " differ");
    }
    try {
      batch = broadcast(batch_of(a.shape), batch_of(b.shape));
    } catch (const shape_error&) {
      refuse("the batches do not broadcast");
    }
    result = batch;
    if (left.rank() > 1) result.push_back(a.shape[a.rank() - 2]);
    if (right.rank() > 1) result.push_back(b.shape.back());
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

/// BLAS has no integers, so their products are one reduction over (batch, m, k, n).
template <class T>
device_array<T> multiply_exactly(const gemm_plan& plan, const device_view<const T>& a,
                                 const device_view<const T>& b) {
  const dims shape = joined(plan.batch, {plan.m(), plan.k(), plan.n()});
  const dims in_a = joined(plan.a.batch_strides, {plan.a.row_stride, plan.a.column_stride, 0});
  const dims in_b = joined(plan.b.batch_strides, {0, plan.b.row_stride, plan.b.column_stride});
  return reduction("matmul", shape, -2)
      .run(wide_sum_reducer<T>{},
           fuse(term_op<T>{}, with_layout(a, {shape, in_a, layout_of(a).offset}),
                with_layout(b, {shape, in_b, layout_of(b).offset})));
}

/// The product of two stacks that are not empty, in C order but in any shape.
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
    device_array<T> c = empty<T>(joined(plan.batch, {plan.m(), plan.n()}));
    backend::gemm(plan, read_pointer(a), read_pointer(b), c.data());
    return c;
  }
}

template <class T>
device_array<T> matrix_product(std::string_view operation, const device_view<const T>& a,
                               const device_view<const T>& b, matmul_options options = {}) {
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
                           options.tf32 && std::same_as<real_t<T>, float>)
        .reshape(shapes.result);
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// NumPy's `a @ b`. The last two axes are matrices and the others broadcast; a 1-d operand is a
/// vector. Integers are exact, and 16-bit floats accumulate in `float`.
template <detail::array_like A, detail::array_like B>
auto matmul(const A& a, const B& b, matmul_options options = {}) {
  using T = detail::factor_t<A, B>;
  return detail::matrix_product("matmul", detail::readable_as<T>(a), detail::readable_as<T>(b),
                                options);
}

}  // namespace devarray::inline DEVARRAY_ABI
