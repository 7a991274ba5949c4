// Products of vectors, matrices and tensors.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/options.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/einsum.hpp>
#include <devarray/matmul/einsum_plan.hpp>
#include <devarray/matmul/multiply.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/matmul/products.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/layouts.hpp>

#include <array>
#include <concepts>
#include <string_view>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `matmul`.
struct matmul_options {
  bool tf32 = false;  ///< Whether a GPU may round `float` inputs to 10 bits for its tensor cores.
};

/// NumPy's `a @ b`.
/// The last two axes are matrices and the others broadcast; a 1-d operand is a vector. Integers are
/// exact, and 16-bit floats accumulate in `float`.
template <array_like A, array_like B = detail::braced_for<A>>
auto matmul(const A& a, const B& b, matmul_options options = {}) {
  using T = detail::factor_t<A, B>;
  return detail::matrix_product("matmul", detail::readable_as<T>(a), detail::readable_as<T>(b),
                                options.tf32);
}
template <array_like B>
auto matmul(const detail::braced_for<B>& a, const B& b) {
  return matmul(detail::readable(a), b);
}

/// The sum over the axes `a_axes` of `a`, paired with `b_axes` of `b`.
template <array_like A, array_like B = detail::braced_for<A>>
auto tensordot(const A& a, const B& b, const dims& a_axes, const dims& b_axes) {
  using T = detail::factor_t<A, B>;
  return detail::contract_axes("tensordot", detail::readable_as<T>(a), detail::readable_as<T>(b),
                               a_axes, b_axes);
}

/// The sum over the last `count` axes of `a` and the first `count` of `b`.
template <array_like A, array_like B = detail::braced_for<A>>
auto tensordot(const A& a, const B& b, integer count = 2) {
  const dims last = detail::last_axes(a.shape(), b.shape(), count);
  return tensordot(a, b, last, detail::all_axes(last.rank()));
}

/// The sum over the last axis of `a` and the last but one of `b`; a plain product if one is 0-d.
template <array_like A, array_like B = detail::braced_for<A>>
auto dot(const A& a, const B& b) {
  using T = detail::factor_t<A, B>;
  const auto left = detail::readable_as<T>(a);
  const auto right = detail::readable_as<T>(b);
  if (a.ndim() == 0 || b.ndim() == 0) return detail::contract_axes("dot", left, right, {}, {});
  if (b.ndim() <= 2) return detail::matrix_product("dot", left, right);
  return detail::contract_axes("dot", left, right, -1, -2);
}
template <array_like B>
auto dot(const detail::braced_for<B>& a, const B& b) {
  return dot(detail::readable(a), b);
}

/// The sum over the last axis of each; a plain product if one is 0-d.
template <array_like A, array_like B = detail::braced_for<A>>
auto inner(const A& a, const B& b) {
  using T = detail::factor_t<A, B>;
  const dims axes = a.ndim() == 0 || b.ndim() == 0 ? dims{} : dims{-1};
  return detail::contract_axes("inner", detail::readable_as<T>(a), detail::readable_as<T>(b), axes,
                               axes);
}

/// The sum of `conj(a) * b` over all elements, taken in C order.
template <array_like A, array_like B = detail::braced_for<A>>
auto vdot(const A& a, const B& b) {
  if (a.size() != b.size()) {
    detail::fail<shape_error>("vdot: the sizes of ", a.shape(), " and ", b.shape(), " differ");
  }
  return detail::conjugate_dot<detail::factor_t<A, B>>("vdot", detail::readable(a),
                                                       detail::readable(b).reshape(a.shape()), _);
}

/// The sum of `conj(a) * b` along one axis of each. The other axes broadcast.
template <array_like A, array_like B = detail::braced_for<A>>
auto vecdot(const A& a, const B& b, integer axis = -1) {
  const auto left = detail::with_axis_last("vecdot", a, axis);
  const auto right = detail::with_axis_last("vecdot", b, axis);
  if (left.shape(-1) != right.shape(-1)) {
    detail::fail<shape_error>("vecdot: ", a.shape(), " and ", b.shape(), " differ along axis ",
                              axis.value);
  }
  return detail::conjugate_dot<detail::factor_t<A, B>>("vecdot", left, right, -1);
}

/// The matrix of each element of `a` times each of `b`, both taken in C order.
template <array_like A, array_like B = detail::braced_for<A>>
auto outer(const A& a, const B& b) {
  return detail::elementwise_product<detail::factor_t<A, B>>(
             detail::readable(a).reshape({a.size(), 1}), detail::readable(b).reshape({b.size()}))
      .eval();
}
template <array_like B>
auto outer(const detail::braced_for<B>& a, const B& b) {
  return outer(detail::readable(a), b);
}

/// The Kronecker product: a copy of `b` in the place of each element of `a`, times that element.
template <array_like A, array_like B = detail::braced_for<A>>
auto kron(const A& a, const B& b) {
  using T = detail::factor_t<A, B>;
  return detail::kronecker_product(detail::readable_as<T>(a), detail::readable_as<T>(b));
}
template <array_like B>
auto kron(const detail::braced_for<B>& a, const B& b) {
  return kron(detail::readable(a), b);
}

/// The axes along which the vectors of `cross` lie.
struct cross_options {
  detail::named_only tag{};
  integer axisa = -1;  ///< In the first operand.
  integer axisb = -1;  ///< In the second.
  integer axisc = -1;  ///< In the result.
};

/// The cross product of vectors of three elements. The other axes broadcast.
template <array_like A, array_like B = detail::braced_for<A>>
auto cross(const A& a, const B& b, cross_options options = {}) {
  using T = detail::factor_t<A, B>;
  return detail::cross_products(detail::readable_as<T>(a), detail::readable_as<T>(b),
                                {options.axisa, options.axisb, options.axisc});
}
template <array_like B>
auto cross(const detail::braced_for<B>& a, const B& b) {
  return cross(detail::readable(a), b);
}
template <array_like A, array_like B = detail::braced_for<A>, std::integral I>
auto cross(const A& a, const B& b, I axis) {
  return cross(a, b, {.axisa = axis, .axisb = axis, .axisc = axis});
}

/// The sum along a diagonal. Integers widen to 64 bits unless a type is named.
template <class T = void, array_like X>
auto trace(const X& x, integer offset = 0, integer axis1 = 0, integer axis2 = 1) {
  using U = detail::chosen_t<T, detail::sum_t<value_type_t<X>>>;
  detail::require_axes("trace", x.shape(), 2);
  detail::normalize_axes("trace", {axis1, axis2}, x.ndim());
  const auto terms = diagonal(x, offset, axis1, axis2);
  return detail::reduction("trace", terms.shape(), -1).run(detail::sum_reducer<U>{}, terms);
}

/// Einstein summation with NumPy's subscripts, such as `einsum("bij,bjk->bik", a, b)`.
/// The result is always a new array.
template <array_like First, array_like... Rest>
auto einsum(std::string_view subscripts, const First& first, const Rest&... rest) {
  using T = detail::factor_t<First, Rest...>;
  const std::array<dims, 1 + sizeof...(Rest)> shapes{first.shape(), rest.shape()...};
  const detail::einsum_equation equation(subscripts, shapes);
  return detail::einsum_as<T>(equation, first, rest...);
}

}  // namespace devarray::inline DEVARRAY_ABI
