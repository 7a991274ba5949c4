// Counts of the work that devarray has done.
#pragma once

#include <devarray/core/atomics.hpp>
#include <devarray/core/dims.hpp>

#include <ostream>
#include <utility>

namespace devarray {

/// What `counters()` returns. Subtract two to see what the code between them did.
struct counter_values {
  int64_t launches = 0;         ///< Kernels, graphs, copies on the device, FFT and BLAS calls.
  int64_t allocations = 0;      ///< Buffers taken from the pool.
  int64_t transfers = 0;        ///< Copies between host and device.
  int64_t bytes_to_device = 0;  ///< Bytes of the transfers to the device.
  int64_t bytes_to_host = 0;    ///< Bytes of the transfers to the host.
  int64_t bytes_in_use = 0;     ///< Bytes of the buffers that are alive.

  friend bool operator==(const counter_values&, const counter_values&) = default;
  friend counter_values operator-(const counter_values& a, const counter_values& b) {
    return {a.launches - b.launches,           a.allocations - b.allocations,
            a.transfers - b.transfers,         a.bytes_to_device - b.bytes_to_device,
            a.bytes_to_host - b.bytes_to_host, a.bytes_in_use - b.bytes_in_use};
  }
  friend std::ostream& operator<<(std::ostream& out, const counter_values& c) {
    return out << "launches " << c.launches << ", allocations " << c.allocations << ", transfers "
               << c.transfers << ", bytes to device " << c.bytes_to_device << ", bytes to host "
               << c.bytes_to_host << ", bytes in use " << c.bytes_in_use;
  }
};

}  // namespace devarray

namespace devarray::detail {

struct running_counters {
  shared_number<int64_t> launches;
  shared_number<int64_t> allocations;
  shared_number<int64_t> transfers;
  shared_number<int64_t> bytes_to_device;
  shared_number<int64_t> bytes_to_host;
  shared_number<int64_t> bytes_in_use;
};

DEVARRAY_PER_PROCESS inline constinit running_counters counted;

using launch_callback = void (*)();

/// Takes the place of counting while this thread records or replays a graph.
DEVARRAY_PER_PROCESS inline constinit thread_local launch_callback launch_hook = nullptr;
/// Set for debugging only, before `main`.
DEVARRAY_PER_PROCESS inline constinit launch_callback after_launch = nullptr;

class launch_hook_scope {
 public:
  explicit launch_hook_scope(launch_callback chosen)
      : previous_(std::exchange(launch_hook, chosen)) {}
  launch_hook_scope(const launch_hook_scope&) = delete;
  launch_hook_scope& operator=(const launch_hook_scope&) = delete;
  ~launch_hook_scope() { launch_hook = previous_; }

 private:
  launch_callback previous_;
};

inline void count_launch() {
  if (launch_hook != nullptr) return launch_hook();
  counted.launches.add(1);
  if (after_launch != nullptr) after_launch();
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A snapshot of the counts since the program began, over all threads and devices.
inline counter_values counters() {
  const detail::running_counters& now = detail::counted;
  return {now.launches,        now.allocations,   now.transfers,
          now.bytes_to_device, now.bytes_to_host, now.bytes_in_use};
}

}  // namespace devarray::inline DEVARRAY_ABI
