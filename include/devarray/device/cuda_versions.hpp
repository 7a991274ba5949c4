// What differs between the CUDA runtimes from 12.4 on.
#pragma once

#include <cuda_runtime_api.h>

#if CUDART_VERSION < 12040
#error "devarray needs CUDA 12.4 or newer: install it, or use the host back end"
#endif

// CUDA 12's default target is compute capability 5.2. The list begins with the lowest target.
#ifdef __CUDA_ARCH_LIST__
#define DEVARRAY_FIRST(first, ...) first
#define DEVARRAY_LOWEST(...) DEVARRAY_FIRST(__VA_ARGS__, 0)
#if CUDART_VERSION >= 12040 && DEVARRAY_LOWEST(__CUDA_ARCH_LIST__) < 700
#error "devarray needs compute capability 7.0 or higher: give nvcc -arch=native or -arch=sm_75"
#endif
#undef DEVARRAY_LOWEST
#undef DEVARRAY_FIRST
#endif

namespace devarray::detail::device {

/// Finds a stream's device by trying them in turn, from the active one: a stream takes the events
/// of its own device only.
inline cudaError_t probe_stream_device(cudaStream_t stream, int* device) {
  int active = 0;
  int count = 0;
  cudaError_t status = cudaGetDevice(&active);
  if (status == cudaSuccess) status = cudaGetDeviceCount(&count);
  for (int tried = 0; tried < count; ++tried) {
    *device = (active + tried) % count;
    cudaEvent_t event = nullptr;
    status = cudaSetDevice(*device);
    if (status == cudaSuccess) status = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    if (status == cudaSuccess) status = cudaEventRecord(event, stream);
    if (event != nullptr) cudaEventDestroy(event);
    if (status == cudaSuccess) break;
    cudaGetLastError();
  }
  cudaSetDevice(active);
  return status;
}

/// `cudaStreamGetDevice`, which needs both the toolkit and the driver of CUDA 12.8.
inline cudaError_t get_stream_device(cudaStream_t stream, int* device) {
#if CUDART_VERSION >= 12080
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver >= 12080) {
    return cudaStreamGetDevice(stream, device);
  }
#endif
  return probe_stream_device(stream, device);
}

}  // namespace devarray::detail::device
