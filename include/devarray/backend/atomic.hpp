// Atomic addition on one real number. DEVARRAY_FN code may run on the host with either back end.
#pragma once

#include <devarray/backend/cuda/atomic.hpp>
#include <devarray/backend/host/atomic.hpp>
#include <devarray/core/config.hpp>

namespace devarray::detail::backend {

/// Whether threads that scatter should add atomically, rather than take turns over the output.
#ifdef DEVARRAY_CUDA
inline constexpr bool atomics_are_cheap = true;
#else
inline constexpr bool atomics_are_cheap = false;
#endif

template <class T>
DEVARRAY_FN T atomic_add(T* address, T value) {
#ifdef __CUDA_ARCH__
  return add_on_device(address, value);
#else
  return add_on_host(address, value);
#endif
}

}  // namespace devarray::detail::backend
