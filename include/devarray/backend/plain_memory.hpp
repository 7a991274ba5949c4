// Device memory from outside the stream-ordered pool, for libraries that cannot take the pool's.
#pragma once

#include <devarray/device/device.hpp>

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace devarray::detail::backend {

using plain_memory = std::shared_ptr<std::byte>;

/// Null if there is not enough memory. Allocating and freeing both wait for the device.
inline plain_memory allocate_plain(std::size_t bytes) {
#ifdef DEVARRAY_CUDA
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status != cudaErrorMemoryAllocation) device::check(status, "allocating memory");
  device::ignore(status);
  if (status != cudaSuccess) return nullptr;
  return {static_cast<std::byte*>(memory), [](void* held) { device::ignore(cudaFree(held)); }};
#else
  return {static_cast<std::byte*>(std::malloc(bytes)), [](void* held) { std::free(held); }};
#endif
}

}  // namespace devarray::detail::backend
