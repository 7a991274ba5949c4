// Decompositions and eigenvalues.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/linalg/eigen.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/stack.hpp>
#include <devarray/linalg/svd.hpp>
#include <devarray/linalg/triangular.hpp>
#include <devarray/math/operands.hpp>

namespace devarray::linalg {

/// The options of `cholesky`.
struct cholesky_options {
  bool upper = false;  ///< Whether to read the upper triangle and return U, where `a = Uʰ U`.
};

/// The options of `qr`.
struct qr_options {
  qr_mode mode = qr_mode::reduced;
};

/// The lower triangular L with `a = L Lʰ`.
/// Only the lower triangle is read. A matrix that is not positive definite throws `linalg_error`,
/// so this waits for the device.
template <array_like X>
auto cholesky(const X& a, cholesky_options options = {}) {
  const detail::operation_scope named("cholesky");
  return detail::cholesky_factors(detail::readable_as<detail::solver_t<X>>(a), options.upper);
}

/// The factors of `a = Q R`: `auto [q, r] = qr(a)`.
template <array_like X>
auto qr(const X& a, qr_options options = {}) {
  return detail::qr_factors(detail::readable_as<detail::solver_t<X>>(a), options.mode);
}

/// The options of `svd`.
struct svd_options {
  bool full_matrices = true;  ///< Whether `u` and `vh` are square, or only as large as `s` needs.
  bool hermitian = false;     ///< Whether to read the lower triangle alone, as a Hermitian matrix.
};

/// The singular value decomposition of each matrix: `auto [u, s, vh] = svd(a)`.
template <array_like X>
auto svd(const X& a, svd_options options = {}) {
  const detail::operation_scope named("svd");
  using detail::singular_vectors;
  return detail::singular_problem("svd", detail::readable_as<detail::solver_t<X>>(a),
                                  options.hermitian)
      .solve(options.full_matrices ? singular_vectors::full : singular_vectors::reduced);
}

/// The singular values alone, in decreasing order.
template <array_like X>
auto svdvals(const X& a) {
  const detail::operation_scope named("svdvals");
  return detail::singular_problem("svdvals", detail::readable_as<detail::solver_t<X>>(a))
      .solve(detail::singular_vectors::none)
      .s;
}

/// The options of `eigh` and `eigvalsh`.
struct eigh_options {
  char uplo = 'L';  ///< The triangle to read: 'L' or 'U'.
};

/// The real eigenvalues of each Hermitian matrix, in increasing order, and its eigenvectors.
template <array_like X>
auto eigh(const X& a, eigh_options options = {}) {
  const detail::operation_scope named("eigh");
  return detail::hermitian_eigen("eigh", detail::readable_as<detail::solver_t<X>>(a), options.uplo,
                                 true);
}

/// The eigenvalues of `eigh` alone.
template <array_like X>
auto eigvalsh(const X& a, eigh_options options = {}) {
  const detail::operation_scope named("eigvalsh");
  return detail::hermitian_eigen("eigvalsh", detail::readable_as<detail::solver_t<X>>(a),
                                 options.uplo, false)
      .eigenvalues;
}

/// The eigenvalues of each matrix, in no particular order, and its right eigenvectors.
/// Both are always complex.
template <array_like X>
auto eig(const X& a) {
  const detail::operation_scope named("eig");
  return detail::general_eigen("eig", detail::readable_as<detail::solver_t<X>>(a), true);
}

/// The eigenvalues of `eig` alone.
template <array_like X>
auto eigvals(const X& a) {
  const detail::operation_scope named("eigvals");
  return detail::general_eigen("eigvals", detail::readable_as<detail::solver_t<X>>(a), false)
      .eigenvalues;
}

}  // namespace devarray::linalg
