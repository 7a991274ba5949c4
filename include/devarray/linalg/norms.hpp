// Norms and other numbers: condition numbers, determinants and ranks.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/linalg/arguments.hpp>
#include <devarray/linalg/least_squares.hpp>
#include <devarray/linalg/lu.hpp>
#include <devarray/linalg/magnitudes.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/stack.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/shape/layouts.hpp>

#include <limits>

namespace devarray::linalg {

/// The options of `vector_norm`.
struct vector_norm_options {
  detail::named_only tag{};
  bool keepdims = false;       ///< Whether the reduced axes stay, with size 1.
  detail::norm_order ord = 2;  ///< Any number, ±`INFINITY` included. 0 counts what is not zero.
};

/// The norm of the values along some axes, or of all of them.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto vector_norm(const X& x, const Axes& axes, const vector_norm_options& options = {}) {
  return detail::vector_norms({"vector_norm", x.shape(), axes, options.keepdims}, x, options.ord);
}
template <array_like X>
auto vector_norm(const X& x, const vector_norm_options& options = {}) {
  return vector_norm(x, _, options);
}

/// The options of `matrix_norm`.
struct matrix_norm_options {
  bool keepdims = false;           ///< Whether the last two axes stay, with size 1.
  detail::norm_order ord = "fro";  ///< "fro", "nuc", ±1, ±2 or ±`INFINITY`.
};

/// The norm of each matrix: Frobenius's, unless another is named.
template <array_like X>
auto matrix_norm(const X& x) {
  detail::require_axes("matrix_norm", x.shape(), 2);
  return detail::euclidean_norms({"matrix_norm", x.shape(), {-2, -1}}, x);
}
template <array_like X>
auto matrix_norm(const X& x, const matrix_norm_options& options) {
  auto norms = detail::matrix_norms("matrix_norm", x, options.ord);
  const detail::reduction over("matrix_norm", x.shape(), {-2, -1}, options.keepdims);
  return std::move(norms).reshape(over.result_shape());
}

/// The Euclidean norm of all the values, or along some axes. `_` is NumPy's `ord=None`.
template <array_like X>
auto norm(const X& x, all_t /*ord*/ = _, const axis_list& axes = _, reduce_options options = {}) {
  return detail::euclidean_norms({"norm", x.shape(), axes, options.keepdims}, x);
}

/// The norm of order `ord` of the vectors along one axis, or of the matrices along two.
template <array_like X>
auto norm(const X& x, const detail::norm_order& ord, const dims& axes,
          reduce_options options = {}) {
  const dims along = detail::norm_axes(axes, x.shape());
  const detail::reduction over("norm", x.shape(), along, options.keepdims);
  if (along.rank() == 1) return detail::vector_norms(over, x, ord);
  return detail::matrix_norms("norm", moveaxis(x, along, {-2, -1}), ord)
      .reshape(over.result_shape());
}

/// The norm of order `ord` of one vector or one matrix.
template <array_like X>
auto norm(const X& x, const detail::norm_order& ord, all_t /*axes*/ = _,
          reduce_options options = {}) {
  return norm(x, ord, detail::all_axes(x.ndim()), options);
}

/// The condition number of each matrix, in the 2-norm unless `p` is another order of `matrix_norm`.
/// Infinite for a singular matrix.
template <array_like X>
auto cond(const X& a) {
  return detail::spectral_conditions(detail::readable_as<detail::solver_t<X>>(a), false);
}
template <array_like X>
auto cond(const X& a, const detail::norm_order& p) {
  return detail::conditions(detail::readable_as<detail::solver_t<X>>(a), p);
}

/// The determinant of each matrix.
template <array_like X>
auto det(const X& a) {
  return detail::determinants("det", detail::readable_as<detail::solver_t<X>>(a));
}

/// Each determinant as a sign and a logarithm, which do not overflow.
template <array_like X>
auto slogdet(const X& a) {
  using T = detail::solver_t<X>;
  slogdet_result<T> result;
  result.sign = detail::determinants("slogdet", detail::readable_as<T>(a), &result.logabsdet);
  return result;
}

/// The options of `matrix_rank`. A threshold is a number, or an array with one for each matrix.
struct matrix_rank_options {
  detail::threshold tol{};  ///< Singular values up to this count as zero.
  bool hermitian = false;   ///< Whether to read the lower triangle alone, as a Hermitian matrix.
  /// The same, relative to the largest. By default max(m, n) · ε, but at most √ε.
  detail::threshold rtol{};
};

/// How many singular values of each matrix are above a threshold.
/// A vector has rank 1 unless it is zero.
template <array_like X>
device_array<int64_t> matrix_rank(const X& a, const matrix_rank_options& options = {}) {
  using T = detail::solver_t<X>;
  return detail::matrix_ranks(detail::readable_as<detail::wide_t<T>>(a),
                              std::numeric_limits<detail::real_t<T>>::epsilon(), options.tol,
                              options.rtol, options.hermitian);
}

}  // namespace devarray::linalg
