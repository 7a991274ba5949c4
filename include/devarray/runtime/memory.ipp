// The bodies of memory.hpp.
#pragma once

#include <devarray/runtime/memory.hpp>

namespace devarray::inline DEVARRAY_ABI {

DEVARRAY_INLINE memory_state memory_info() {
  const auto now = detail::memory_pool::instance().account(detail::device::active_device());
  return {now.in_use,
          now.idle,
          now.peak,
          now.limit,
          detail::device::free_memory(),
          detail::pinned_pool::instance().held()};
}

DEVARRAY_INLINE void set_memory_limit(integer bytes) {
  if (bytes < 0) detail::fail<value_error>("set_memory_limit: ", bytes.value, " bytes is negative");
  detail::memory_pool::instance().set_limit(detail::device::active_device(), bytes);
}

DEVARRAY_INLINE void release_memory() {
  detail::forbid_waiting("release_memory");
  detail::memory_pool::instance().release();
  detail::pinned_pool::instance().release();
}

}  // namespace devarray::inline DEVARRAY_ABI
