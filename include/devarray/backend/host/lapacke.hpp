// LAPACKE's declarations.
#pragma once

#include <devarray/device/recorder.hpp>
#include <devarray/plan/blas_types.hpp>

// Some releases include C's <complex.h>, whose macros would reach the user's code.
#pragma push_macro("I")
#pragma push_macro("complex")
#include <lapacke.h>
#pragma pop_macro("complex")
#pragma pop_macro("I")

namespace devarray::detail::backend {

inline void forbid_replaying_lapack() {
  forbid_recording("linalg", "the host back end cannot replay LAPACK");
}

/// LU with row exchanges, of a column-major matrix whose columns are `pitch` apart.
template <class T>
int getrf(int rows, int columns, T* a, int pitch, int* pivots) {
  return version_for<T>(LAPACKE_sgetrf_work, LAPACKE_dgetrf_work, LAPACKE_cgetrf_work,
                        LAPACKE_zgetrf_work)(LAPACK_COL_MAJOR, rows, columns, foreign(a), pitch,
                                             pivots);
}

template <class T>
int potrf(int n, T* a, int pitch) {
  return version_for<T>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work, LAPACKE_cpotrf_work,
                        LAPACKE_zpotrf_work)(LAPACK_COL_MAJOR, 'L', n, foreign(a), pitch);
}

}  // namespace devarray::detail::backend
