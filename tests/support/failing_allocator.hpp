// Makes the allocator beneath the pool fail. The program is linked with --wrap for its function.
#pragma once

#include <devarray/device/device.hpp>

#include <cerrno>

/// For a scope, lets so many of this thread's allocations succeed, and no more.
class failing_allocator {
 public:
  explicit failing_allocator(int allowed) { left = allowed; }
  failing_allocator(const failing_allocator&) = delete;
  failing_allocator& operator=(const failing_allocator&) = delete;
  ~failing_allocator() { left = -1; }

  static bool refuses() {
    if (left == 0) return true;
    if (left > 0) --left;
    return false;
  }

 private:
  static inline thread_local int left = -1;
};

// NOLINTBEGIN(*-identifier-naming,*-reserved-identifier,cert-dcl*): the linker's names.
extern "C" {
#ifdef DEVARRAY_CUDA
cudaError_t __real_cudaMallocFromPoolAsync(void**, std::size_t, cudaMemPool_t, cudaStream_t);

[[gnu::used]] inline cudaError_t __wrap_cudaMallocFromPoolAsync(void** memory, std::size_t bytes,
                                                                cudaMemPool_t pool,
                                                                cudaStream_t stream) {
  if (failing_allocator::refuses()) return cudaErrorMemoryAllocation;
  return __real_cudaMallocFromPoolAsync(memory, bytes, pool, stream);
}
#else
int __real_posix_memalign(void**, std::size_t, std::size_t);

[[gnu::used]] inline int __wrap_posix_memalign(void** memory, std::size_t alignment,
                                               std::size_t bytes) {
  return failing_allocator::refuses() ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
}
#endif
}
// NOLINTEND(*-identifier-naming,*-reserved-identifier,cert-dcl*)
