// The pool of pinned host memory, which keeps an allocation from reuse until its transfer is over.
#pragma once

#include <devarray/core/system.hpp>
#include <devarray/runtime/pool.hpp>

#include <atomic>
#include <mutex>
#include <vector>

namespace devarray::detail {

/// Pinning memory is slow, and unpinning it waits for the device.
class pinned_pool {
 public:
  /// Never destroyed, since arrays with static storage are freed after `main`.
  DEVARRAY_PER_PROCESS static pinned_pool& instance() {
    static auto& pool = *new pinned_pool;
    return pool;
  }

  /// Waits for a transfer only when the pool is full of allocations that are still in flight.
  void* take(int64_t bytes);

  void give_back(void* memory, int64_t bytes, mark_ref busy_until) noexcept;

  void release();

  /// The bytes that are pinned, in use or not.
  int64_t held() const { return held_; }

 private:
  static constexpr std::size_t most_idle_allocations = 64;
  static constexpr int64_t roomy = int64_t{256} << 20;

  struct idle_allocation {
    void* memory;
    int64_t bytes;
    mark_ref busy_until;
  };

  pinned_pool() = default;

  idle_allocation remove(std::vector<idle_allocation>::iterator place);

  void unpin(const idle_allocation& done);

  std::mutex guard_;
  std::vector<idle_allocation> idle_;  // Oldest first.
  int64_t idle_bytes_ = 0;
  int64_t largest_ = 0;
  std::atomic<int64_t> held_;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/pinned_pool.ipp>
#endif
