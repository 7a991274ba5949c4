// The precompiled library: matrix products on CBLAS or cuBLAS.
#include <devarray/backend/gemm.hpp>

#if DEVARRAY_HAS_BLAS

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/gemm.ipp>
#else
#include <devarray/backend/host/gemm.ipp>
#endif

namespace devarray::detail::backend {

template bool takes_batch(const gemm_plan&, const float*, const float*);
template void gemm(const gemm_plan&, const float*, const float*, float*);
template bool takes_batch(const gemm_plan&, const double*, const double*);
template void gemm(const gemm_plan&, const double*, const double*, double*);
template bool takes_batch(const gemm_plan&, const complex<float>*, const complex<float>*);
template void gemm(const gemm_plan&, const complex<float>*, const complex<float>*, complex<float>*);
template bool takes_batch(const gemm_plan&, const complex<double>*, const complex<double>*);
template void gemm(const gemm_plan&, const complex<double>*, const complex<double>*,
                   complex<double>*);

#ifdef DEVARRAY_CUDA
template bool takes_batch(const gemm_plan&, const float16*, const float16*);
template void gemm(const gemm_plan&, const float16*, const float16*, float16*);
template bool takes_batch(const gemm_plan&, const bfloat16*, const bfloat16*);
template void gemm(const gemm_plan&, const bfloat16*, const bfloat16*, bfloat16*);
#endif

}  // namespace devarray::detail::backend

#endif
