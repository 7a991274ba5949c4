// Kernel launches on the CUDA runtime.
#pragma once

#include <devarray/core/error.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/plan/launch_plan.hpp>
#include <devarray/runtime/stream.hpp>

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>

/// Marks a function that only kernels can call.
#ifdef __CUDACC__
#define DEVARRAY_KERNEL_FN __device__
#else
#define DEVARRAY_KERNEL_FN
#endif

namespace devarray::detail::backend {

#ifdef __CUDACC__

template <class Point>
__device__ Point grid_position() {
  return {(int64_t{blockIdx.x} * blockDim.x) + threadIdx.x,
          (int64_t{blockIdx.y} * blockDim.y) + threadIdx.y,
          (int64_t{blockIdx.z} * blockDim.z) + threadIdx.z};
}

template <class Point>
__device__ Point grid_extent() {
  return {int64_t{gridDim.x} * blockDim.x, int64_t{gridDim.y} * blockDim.y,
          int64_t{gridDim.z} * blockDim.z};
}

/// Neighbouring threads take neighbouring indices, so that their loads coalesce.
template <class Range>
__device__ Range grid_share(int64_t count) {
  return {(int64_t{blockIdx.x} * blockDim.x) + threadIdx.x, count, int64_t{gridDim.x} * blockDim.x};
}

template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ __align__(16) unsigned char devarray_dynamic_shared[];
  return reinterpret_cast<T*>(devarray_dynamic_shared);
}

DEVARRAY_PER_BINARY inline kernel_limits ask_limits(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "launch");
  return {.max_threads = attributes.maxThreadsPerBlock,
          .static_shared_bytes = static_cast<int64_t>(attributes.sharedSizeBytes),
          .preferred_width = 32};
}

template <auto Kernel>
kernel_limits limits_of() {
  static thread_local int known_device = -1;
  static thread_local kernel_limits limits;
  if (const int device = active_device(); device != known_device) {
    limits = ask_limits(reinterpret_cast<const void*>(Kernel));
    known_device = device;
  }
  return limits;
}

DEVARRAY_PER_BINARY inline void launch_kernel(const void* kernel, const kernel_limits& limits,
                                              const launch_plan& plan, void** parameters) {
  constexpr int64_t shared_without_asking = int64_t{48} * 1024;
  if (limits.static_shared_bytes + static_cast<int64_t>(plan.shared_bytes) >
      shared_without_asking) {
    // Always the ceiling, so that threads launching with different sizes cannot undo each other.
    const int64_t ceiling = current_device().max_shared_bytes - limits.static_shared_bytes;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(ceiling)),
          "launch");
  }
  check(cudaLaunchKernel(kernel, {plan.grid[0], plan.grid[1], plan.grid[2]},
                         {plan.block[0], plan.block[1], plan.block[2]}, parameters,
                         plan.shared_bytes, current_native()),
        "launch");
}

template <auto Kernel, class... Parameters>
void launch(const launch_plan& plan, Parameters... parameters) {
  std::array<void*, sizeof...(Parameters)> addresses{static_cast<void*>(&parameters)...};
  launch_kernel(reinterpret_cast<const void*>(Kernel), limits_of<Kernel>(), plan, addresses.data());
}

#else

template <class Point>
Point grid_position() {
  static_assert(never<Point>, "kernels need nvcc: compile this file as CUDA (devarray_target)");
}

template <class Point>
Point grid_extent() {
  return grid_position<Point>();
}

template <class Range>
Range grid_share(int64_t /*count*/) {
  return grid_position<Range>();
}

template <class T>
T* dynamic_shared() {
  return grid_position<T*>();
}

template <auto Kernel>
kernel_limits limits_of() {
  return {};
}

template <auto Kernel, class... Parameters>
void launch(const launch_plan& /*plan*/, const Parameters&... /*parameters*/) {
  static_assert(never<decltype(Kernel)>,
                "da::launch needs nvcc: compile this file as CUDA (devarray_target)");
}

#endif

}  // namespace devarray::detail::backend
