// The bodies of lapack.hpp: the calls of the back end in use.
#pragma once

#include <devarray/backend/lapack.hpp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/lapack.hpp>
#else
#include <devarray/backend/host/lapack.hpp>
#include <devarray/backend/host/small_matrices.ipp>
#endif

namespace devarray::detail::backend {

template <class T>
void lapack<T>::lu(const stack& a, int* pivots, int* status) {
  lapack_calls<T>::lu(a, pivots, status);
}

template <class T>
void lapack<T>::lu_solve(const stack& a, const int* pivots, const stack& b) {
  lapack_calls<T>::lu_solve(a, pivots, b);
}

template <class T>
void lapack<T>::cholesky(const stack& a, int* status) {
  lapack_calls<T>::cholesky(a, status);
}

template <class T>
void lapack<T>::qr(const stack& a, const stack& scales) {
  lapack_calls<T>::qr(a, scales);
}

template <class T>
void lapack<T>::expand_q(const stack& q, const stack& scales) {
  lapack_calls<T>::expand_q(q, scales);
}

template <class T>
void lapack<T>::eigh(const stack& a, real* values, bool with_vectors, int* status) {
  lapack_calls<T>::eigh(a, values, with_vectors, status);
}

template <class T>
void lapack<T>::eig(const stack& a, complex<real>* values, const stack& vectors, int* status) {
  lapack_calls<T>::eig(a, values, vectors, status);
}

template <class T>
void lapack<T>::svd(const stack& a, real* values, const stack& u, const stack& vh, int* status) {
  lapack_calls<T>::svd(a, values, u, vh, status);
}

}  // namespace devarray::detail::backend
