// The factorisation primitives, on cuSOLVER and cuBLAS or on LAPACKE and CBLAS.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/plan/blas_types.hpp>

#if defined(DEVARRAY_CUDA) ? __has_include(<cusolverDn.h>) && __has_include(<cublas_v2.h>) \
                           : __has_include(<lapacke.h>) && __has_include(<cblas.h>)
#define DEVARRAY_HAS_LAPACK true
#else
#define DEVARRAY_HAS_LAPACK false
#endif

namespace devarray::detail::backend {

template <class T>
constexpr void require_lapack() {
  static_assert(DEVARRAY_HAS_LAPACK || never<T>,
                "factorisations need cuSOLVER, or on the host LAPACKE: install the CUDA toolkit's "
                "cuSOLVER or liblapacke-dev");
}

/// For stacks that are finite and not empty. These overwrite `a`, and `status` gets LAPACK's `info`
/// for each matrix. Vectors that are not wanted have a null pointer.
template <class T>
struct lapack {
  using stack = column_major<T>;
  using real = real_t<T>;

  /// The pivots count from 1.
  static void lu(const stack& a, int* pivots, int* status);
  static void lu_solve(const stack& a, const int* pivots, const stack& b);

  /// Of the lower triangle. The other is spoilt.
  static void cholesky(const stack& a, int* status);

  /// Householder reflectors, and Q over them.
  static void qr(const stack& a, const stack& scales);
  static void expand_q(const stack& q, const stack& scales);

  /// Both triangles are given, and the vectors replace them.
  static void eigh(const stack& a, real* values, bool with_vectors, int* status);

  /// A real matrix's vectors are packed as in LAPACK.
  static void eig(const stack& a, complex<real>* values, const stack& vectors, int* status);

  /// There are no more columns than rows.
  static void svd(const stack& a, real* values, const stack& u, const stack& vh, int* status);
};

#ifdef DEVARRAY_CUDA
inline constexpr bool factorises_small_matrices = false;
#else
inline constexpr bool factorises_small_matrices = true;
#endif

inline constexpr int largest_small_matrix = 32;

/// Whether `small_matrices` is quicker than the library. It fills vectors with several matrices.
inline bool takes_small_matrices(int64_t count, int64_t rows, int64_t columns) {
  const int64_t largest = count >= 16 ? largest_small_matrix : 12;
  return count > 0 && rows > 0 && columns > 0 && rows <= largest && columns <= largest;
}

/// Whole operations on small matrices, with results in C order. Each leaves out the matrices that
/// would fail or have extreme values, and says whether there were none.
template <class T>
struct small_matrices {
  using matrices = strided_matrices<T>;

  static bool solve(const matrices& a, const matrices& b, T* x);
  static bool invert(const matrices& a, T* inverses);

  /// With `logarithms`, the results are the signs.
  static bool determinants(const matrices& a, T* results, real_t<T>* logarithms);

  static bool cholesky(const matrices& a, bool is_upper, T* factors);
};

}  // namespace devarray::detail::backend

#if DEVARRAY_BODIES && DEVARRAY_HAS_LAPACK
#include <devarray/backend/lapack.ipp>
#endif
