// Products, powers, diagonals and traces of matrices.
#pragma once

#include <devarray/linalg/lu.hpp>
#include <devarray/matmul/functions.hpp>
#include <devarray/shape/dimensions.hpp>

#include <utility>

namespace devarray::linalg {

using devarray::cross;
using devarray::matmul;
using devarray::matrix_transpose;
using devarray::tensordot;
using devarray::vecdot;

/// The options of `diagonal` and `trace`.
struct diagonal_options {
  integer offset = 0;  ///< How far the diagonal lies above the main one.
};

/// A diagonal of each matrix. Unlike `da::diagonal`, it takes the last two axes.
template <array_like X>
auto diagonal(X&& x, diagonal_options options = {}) {
  return devarray::diagonal(std::forward<X>(x), options.offset, -2, -1);
}

/// The sum along a diagonal of each matrix. Unlike `da::trace`, it takes the last two axes.
template <class T = void, array_like X>
auto trace(const X& x, diagonal_options options = {}) {
  return devarray::trace<T>(x, options.offset, -2, -1);
}

/// The outer product. Unlike `da::outer`, it takes only vectors.
template <array_like A, array_like B = detail::braced_for<A>>
auto outer(const A& a, const B& b) {
  if (a.ndim() != 1 || b.ndim() != 1) {
    detail::fail<shape_error>("outer: needs two vectors, but the shapes are ", a.shape(), " and ",
                              b.shape());
  }
  return devarray::outer(a, b);
}

/// Each matrix to the power `n`, in its own type.
/// A negative power is one of the inverse, and needs floating matrices.
template <array_like X>
auto matrix_power(const X& a, integer n) {
  const detail::operation_scope named("matrix_power");
  return detail::matrix_powers(a, n);
}

}  // namespace devarray::linalg
