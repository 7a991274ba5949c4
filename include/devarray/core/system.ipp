// The bodies of system.hpp, for Linux.
#pragma once

#include <devarray/core/error.hpp>
#include <devarray/core/system.hpp>

#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

namespace devarray::detail {

DEVARRAY_COLD std::int64_t total_host_memory() {
  return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

DEVARRAY_COLD std::int64_t free_host_memory() {
  return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

DEVARRAY_COLD std::int64_t last_cache_bytes() {
#ifdef _SC_LEVEL3_CACHE_SIZE
  return sysconf(_SC_LEVEL3_CACHE_SIZE);
#else
  return 0;
#endif
}

DEVARRAY_COLD std::int64_t processor_count() { return sysconf(_SC_NPROCESSORS_CONF); }

DEVARRAY_INLINE void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  constexpr std::size_t alignment = 256;
  const bool is_large = bytes >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, is_large ? huge_page : alignment, bytes) != 0) return nullptr;
  if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);  // Page faults dominate a first write.
  return memory;
}

DEVARRAY_COLD void fail_for_host_memory(std::size_t bytes, const char* purpose) {
  fail<out_of_memory>("cannot allocate ", bytes, " bytes ", purpose, ": ", free_host_memory(),
                      " bytes are free on the host");
}

inline std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

DEVARRAY_COLD char* map_stack(std::size_t bytes, bool is_guarded) {
  void* const mapping = mmap(nullptr, page_bytes() + bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  if (is_guarded) mprotect(mapping, page_bytes(), PROT_NONE);
  return static_cast<char*>(mapping) + page_bytes();
}

DEVARRAY_COLD void unmap_stack(char* bottom, std::size_t bytes) {
  munmap(bottom - page_bytes(), page_bytes() + bytes);
}

DEVARRAY_INLINE double seconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) * 1e-9);
}

DEVARRAY_COLD void yield_thread() { sched_yield(); }

DEVARRAY_COLD bool can_fence_all_threads() {
  const long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
  return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0;
}

DEVARRAY_COLD void fence_all_threads() {
  syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
}

DEVARRAY_COLD void run_on_new_thread(function_ref<void()> work) {
  const auto run = [](void* given) -> void* {
    (*static_cast<function_ref<void()>*>(given))();
    return nullptr;
  };
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, run, &work) != 0) {
    fail<out_of_memory>("cannot start a thread");
  }
  pthread_join(thread, nullptr);
}

DEVARRAY_COLD void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

}  // namespace devarray::detail
