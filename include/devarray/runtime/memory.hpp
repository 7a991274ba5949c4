// What the memory pools hold, a limit on it, and handing it back.
#pragma once

#include <devarray/runtime/pinned_pool.hpp>

#include <limits>
#include <ostream>

namespace devarray {

/// The limit that a device starts with.
inline constexpr int64_t no_memory_limit = std::numeric_limits<int64_t>::max();

/// What `memory_info()` returns, in bytes.
struct memory_state {
  int64_t in_use = 0;               ///< Held by arrays, graphs and running operations.
  int64_t cached = 0;               ///< Kept for later requests, or spare in an array's allocation.
  int64_t peak = 0;                 ///< The most that was ever in use.
  int64_t limit = no_memory_limit;  ///< The most that may be in use and cached together.
  int64_t free = 0;                 ///< What the driver, or the host's kernel, has left.
  int64_t pinned = 0;               ///< Pinned host memory, in use or cached, over all devices.

  friend std::ostream& operator<<(std::ostream& out, const memory_state& m) {
    out << "bytes in use " << m.in_use << ", cached " << m.cached << ", peak " << m.peak;
    if (m.limit != no_memory_limit) out << ", limit " << m.limit;
    return out << ", free " << m.free << ", pinned " << m.pinned;
  }
};

}  // namespace devarray

namespace devarray::inline DEVARRAY_ABI {

/// The state of the current device's pool.
memory_state memory_info();

/// Bounds the current device's pool: an allocation past `bytes` throws `out_of_memory`.
void set_memory_limit(integer bytes);

/// Empties the caches, and hands all unused memory back, pinned memory too. Waits for the devices.
void release_memory();

}  // namespace devarray::inline DEVARRAY_ABI

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/memory.ipp>
#endif
