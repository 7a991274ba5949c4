// The matrix product primitive, on cuBLAS or CBLAS.
//
// `gemm(plan, a, b, c)` multiplies factors that suit BLAS, of the type `gemm_t<T>`.
// `takes_batch(plan, a, b)` is false if their batches must be made contiguous first.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/plan/blas_types.hpp>
#include <devarray/plan/gemm_plan.hpp>

#if defined(DEVARRAY_CUDA) && __has_include(<cublas_v2.h>)
#include <devarray/backend/cuda/gemm.hpp>
#elif !defined(DEVARRAY_CUDA) && __has_include(<cblas.h>)
#include <devarray/backend/host/gemm.hpp>
#else

namespace devarray::detail::backend {

template <class T>
using gemm_t = T;

template <class T>
bool takes_batch(const gemm_plan& /*plan*/, const T* /*a*/, const T* /*b*/) {
  return true;
}

template <class T>
void gemm(const gemm_plan& /*plan*/, const T* /*a*/, const T* /*b*/, T* /*c*/) {
  static_assert(never<T>,
                "floating matrix products need cuBLAS, or on the host CBLAS: install the CUDA "
                "toolkit's cuBLAS or libopenblas-dev");
}

}  // namespace devarray::detail::backend

#endif
