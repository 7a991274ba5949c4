// Which back end this translation unit uses. Depends on nothing, so every header may include it.
#pragma once

#if defined(__CUDACC__) && !defined(DEVARRAY_CUDA)
#define DEVARRAY_CUDA 1
#endif

/// Marks a function or lambda that runs on the device as well as on the host.
#ifdef __CUDACC__
#define DEVARRAY_FN __host__ __device__
#else
#define DEVARRAY_FN
#endif

// The tag also reaches return types, so passing an array between back ends fails to link.
#ifdef DEVARRAY_CUDA
#define DEVARRAY_ABI on_cuda
#define DEVARRAY_ABI_TAG "on_cuda"
#else
#define DEVARRAY_ABI on_host
#define DEVARRAY_ABI_TAG "on_host"
#endif

namespace devarray {
inline namespace DEVARRAY_ABI __attribute__((abi_tag(DEVARRAY_ABI_TAG))) {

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
