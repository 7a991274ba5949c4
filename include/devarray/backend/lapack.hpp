// The factorisation primitives, on cuSOLVER and cuBLAS or on LAPACKE.
//
// `lapack<T>` has these, for stacks that are finite and not empty. They overwrite `a`, and
// `status` gets LAPACK's `info` for each matrix.
//   lu(a, pivots, status), lu_solve(a, pivots, b)    pivots count from 1
//   cholesky(a, status)                              the lower triangle; the other is spoilt
//   qr(a, scales), expand_q(q, scales)               Householder reflectors, and Q over them
//   eigh(a, values, with_vectors, status)            both triangles are given; vectors replace them
//   eig(a, values, vectors, status)                  a real matrix's vectors are packed as in
//   LAPACK svd(a, values, u, vh, status)                    no more columns than rows
// Vectors that are not wanted have a null pointer.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/plan/blas_types.hpp>

#if defined(DEVARRAY_CUDA) && __has_include(<cusolverDn.h>) && __has_include(<cublas_v2.h>)
#include <devarray/backend/cuda/lapack.hpp>
#elif !defined(DEVARRAY_CUDA) && __has_include(<lapacke.h>)
#include <devarray/backend/host/lapack.hpp>
#else

namespace devarray::detail::backend {

template <class T>
struct lapack {
  static_assert(never<T>,
                "factorisations need cuSOLVER, or on the host LAPACKE: install the CUDA toolkit's "
                "cuSOLVER or liblapacke-dev");

  static void lu(const auto&... /*arguments*/) {}
  static void lu_solve(const auto&... /*arguments*/) {}
  static void cholesky(const auto&... /*arguments*/) {}
  static void qr(const auto&... /*arguments*/) {}
  static void expand_q(const auto&... /*arguments*/) {}
  static void eigh(const auto&... /*arguments*/) {}
  static void eig(const auto&... /*arguments*/) {}
  static void svd(const auto&... /*arguments*/) {}
};

}  // namespace devarray::detail::backend

#endif
