// The precompiled library: factorisations on LAPACKE or cuSOLVER.
#include <devarray/backend/lapack.hpp>

#if DEVARRAY_HAS_LAPACK

#include <devarray/backend/lapack.ipp>

namespace devarray::detail::backend {

template struct lapack<float>;
template struct lapack<double>;
template struct lapack<complex<float>>;
template struct lapack<complex<double>>;

#ifndef DEVARRAY_CUDA
template struct small_matrices<float>;
template struct small_matrices<double>;
template struct small_matrices<complex<float>>;
template struct small_matrices<complex<double>>;
#endif

}  // namespace devarray::detail::backend

#endif
