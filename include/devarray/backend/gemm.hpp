// The matrix product primitives: on cuBLAS or CBLAS, and on the host our own loops for integers.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/plan/blas_types.hpp>
#include <devarray/plan/gemm_plan.hpp>

#if defined(DEVARRAY_CUDA) ? __has_include(<cublas_v2.h>) : __has_include(<cblas.h>)
#define DEVARRAY_HAS_BLAS true
#else
#define DEVARRAY_HAS_BLAS false
#endif

namespace devarray::detail::backend {

#ifdef DEVARRAY_CUDA
template <class T>
using gemm_t = T;
inline constexpr bool multiplies_integers = false;
#else
/// CBLAS has no 16-bit floats.
template <class T>
using gemm_t = compute_t<T>;
inline constexpr bool multiplies_integers = true;
#endif

template <class T>
constexpr void require_blas() {
  static_assert(DEVARRAY_HAS_BLAS || never<T>,
                "floating matrix products need cuBLAS, or on the host CBLAS: install the CUDA "
                "toolkit's cuBLAS or libopenblas-dev");
}

/// False if the batches of the factors must be made contiguous first.
template <class T>
bool takes_batch(const gemm_plan& plan, const T* a, const T* b);

/// Multiplies factors that suit BLAS. `T` is a `gemm_t`.
template <class T>
void gemm(const gemm_plan& plan, const T* a, const T* b, T* c);

/// Long sums with few results for each element that they read are quicker as a reduction.
inline bool takes_integers(const gemm_plan& plan) {
  return plan.k() <= 8 || (plan.m() > 1 && plan.n() > 2);
}

/// Multiplies factors of any layout. `T` is `bool` or unsigned.
template <class T>
void multiply_integers(const gemm_plan& plan, const T* a, const T* b, T* c);

}  // namespace devarray::detail::backend

#ifdef DEVARRAY_CUDA
#if DEVARRAY_BODIES && DEVARRAY_HAS_BLAS
#include <devarray/backend/cuda/gemm.ipp>
#endif
#elif DEVARRAY_BODIES
#include <devarray/backend/host/integer_products.ipp>
#if DEVARRAY_HAS_BLAS
#include <devarray/backend/host/gemm.ipp>
#endif
#endif
