// Which back end this translation unit uses. Every header may include it.
#pragma once

#include <devarray/core/strict_math.hpp>

#include <version>

#if defined(__CUDACC__) && !defined(DEVARRAY_CUDA)
#define DEVARRAY_CUDA 1
#endif

/// Marks a function or lambda that runs on the device as well as on the host.
#ifdef __CUDACC__
#define DEVARRAY_FN __host__ __device__
#else
#define DEVARRAY_FN
#endif

// Two modes of libstdc++ change the layout of its containers, and so of the state that files share.
#ifdef _GLIBCXX_DEBUG
#define DEVARRAY_FOR_CONTAINERS(name) name##_debug
#elif defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#define DEVARRAY_FOR_CONTAINERS(name) name##_old_abi
#else
#define DEVARRAY_FOR_CONTAINERS(name) name
#endif

// The tag also reaches return types, so passing an array between back ends fails to link.
#ifdef DEVARRAY_CUDA
#define DEVARRAY_ABI DEVARRAY_FOR_CONTAINERS(on_cuda)
#else
#define DEVARRAY_ABI DEVARRAY_FOR_CONTAINERS(on_host)
#endif

namespace devarray {
inline namespace DEVARRAY_ABI __attribute__((abi_tag)) {

  // Declared here first, so that a plain `namespace devarray::fft {` reopens the tagged one.
  namespace detail {
  namespace device {}
  namespace backend {
  using namespace device;
  }
  }  // namespace detail
  namespace distributed {}
  namespace fft {}
  namespace linalg {}
  namespace plot {}
  namespace random {}
  namespace signal {}

}  // namespace DEVARRAY_ABI
}  // namespace devarray
