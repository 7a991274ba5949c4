// What the library asks of the operating system, apart from files.
#pragma once

#include <devarray/core/function_ref.hpp>

#include <cstddef>
#include <cstdint>

namespace devarray::detail {

std::int64_t total_host_memory();
std::int64_t free_host_memory();

/// The processors of the machine, whether or not this process may use them all.
std::int64_t processor_count();

/// The bytes of the processor's largest cache, or 0 if that is not known.
std::int64_t last_cache_bytes();

/// Memory that is aligned as CUDA's is, for `std::free` to release. Null if there is not enough.
void* allocate_aligned(std::size_t bytes);

[[noreturn]] void fail_for_host_memory(std::size_t bytes, const char* purpose);

/// The lowest address of a stack whose pages take memory only once they are touched, or null.
/// Running past the end of one that `is_guarded` faults.
char* map_stack(std::size_t bytes, bool is_guarded);
void unmap_stack(char* bottom, std::size_t bytes);

/// Seconds on a clock that never goes back.
double seconds_now();

/// Lets another thread run.
void yield_thread();

/// Has every running thread of the process pass a memory fence, if the kernel can do that.
bool can_fence_all_threads();
void fence_all_threads();

/// Runs `work`, which must not throw, on a new thread, and waits for it.
void run_on_new_thread(function_ref<void()> work);

/// Has each `fork` call these functions, any of which may be null.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/system.ipp>
#endif
