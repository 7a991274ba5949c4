// Solving equations and inverting matrices.
#pragma once

#include <devarray/linalg/least_squares.hpp>
#include <devarray/linalg/lu.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/stack.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/scalar/exact.hpp>

#include <optional>

namespace devarray::linalg {

/// The `x` of `a @ x = b`.
/// `b` is one vector if it is 1-d, and otherwise a stack of matrices. A singular matrix throws
/// `linalg_error`, so this waits for the device.
template <array_like A, array_like B = detail::braced<double>>
auto solve(const A& a, const B& b) {
  const detail::operation_scope named("solve");
  using T = detail::solver_t<A, B>;
  return detail::solve_systems(detail::readable_as<T>(a), detail::readable_as<T>(b));
}

/// The inverse of each matrix. A singular one throws `linalg_error`, so this waits for the device.
template <array_like X>
auto inv(const X& a) {
  const detail::operation_scope named("inv");
  return detail::invert_matrices("inv", detail::readable_as<detail::solver_t<X>>(a));
}

/// The options of `pinv`. A threshold is a number, or an array with one for each matrix.
struct pinv_options {
  /// Singular values up to this times the largest count as zero. By default 1e-15.
  detail::threshold rcond{};
  bool hermitian = false;    ///< Whether to read the lower triangle alone, as a Hermitian matrix.
  detail::threshold rtol{};  ///< The array API standard's name for `rcond`.
};

/// The options of `lstsq`.
struct lstsq_options {
  /// Singular values up to this times the largest count as zero. By default max(m, n) · ε, with
  /// the ε of `double`.
  std::optional<double> rcond{};
};

/// The Moore–Penrose pseudo-inverse of each matrix, computed in double precision.
template <array_like X>
auto pinv(const X& a, const pinv_options& options = {}) {
  const detail::operation_scope named("pinv");
  using T = detail::solver_t<X>;
  return detail::rounded_to<T>(detail::pseudo_inverses(
      detail::readable_as<detail::wide_t<T>>(a), options.rcond, options.rtol, options.hermitian));
}

/// The least-squares solution of `a @ x = b`, computed in double precision.
/// `auto [x, residuals, rank, s] = lstsq(a, b)`. `b` is one vector if it is 1-d, and otherwise a
/// stack of matrices.
template <array_like A, array_like B = detail::braced<double>>
auto lstsq(const A& a, const B& b, lstsq_options options = {}) {
  const detail::operation_scope named("lstsq");
  using namespace detail;
  using T = solver_t<A, B>;
  auto found = least_squares(readable_as<wide_t<T>>(a), readable_as<wide_t<T>>(b), options.rcond);
  return lstsq_result<T>{rounded_to<T>(std::move(found.x)),
                         rounded_to<real_t<T>>(std::move(found.residuals)), std::move(found.rank),
                         rounded_to<real_t<T>>(std::move(found.s))};
}

}  // namespace devarray::linalg
