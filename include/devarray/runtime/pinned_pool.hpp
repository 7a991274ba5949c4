// The pool of pinned host memory, which keeps an allocation from reuse until its transfer is over.
#pragma once

#include <devarray/device/host_memory.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace devarray::detail {

/// Pinning memory is slow, and unpinning it waits for the device.
class pinned_pool {
 public:
  /// Never destroyed, since arrays with static storage are freed after `main`.
  static pinned_pool& instance() {
    static auto& pool = *new pinned_pool;
    return pool;
  }

  /// Waits for a transfer only when the pool is full of allocations that are still in flight.
  void* take(int64_t bytes) {
    std::unique_lock lock(guard_);
    largest_ = std::max(largest_, bytes);
    for (auto each = idle_.begin(); each != idle_.end(); ++each) {
      if (each->bytes == bytes && (!each->busy_until || each->busy_until->is_reached())) {
        return remove(each).memory;
      }
    }
    while (idle_.size() >= most_idle_allocations || idle_bytes_ >= std::max(roomy, 4 * largest_)) {
      const idle_allocation oldest = remove(idle_.begin());
      lock.unlock();
      if (oldest.busy_until) oldest.busy_until->wait();
      if (oldest.bytes == bytes) return oldest.memory;
      unpin(oldest);
      lock.lock();
    }
    lock.unlock();
    void* memory = device::allocate_pinned(static_cast<std::size_t>(bytes));
    if (memory == nullptr) {
      release();
      memory = device::allocate_pinned(static_cast<std::size_t>(bytes));
    }
    if (memory == nullptr)
      fail_for_host_memory(static_cast<std::size_t>(bytes), "of pinned memory");
    held_ += bytes;
    return memory;
  }

  void give_back(void* memory, int64_t bytes, mark_ref busy_until) noexcept {
    const std::scoped_lock lock(guard_);
    idle_.push_back({memory, bytes, std::move(busy_until)});
    idle_bytes_ += bytes;
  }

  void release() {
    std::unique_lock lock(guard_);
    const std::vector<idle_allocation> all = std::exchange(idle_, {});
    idle_bytes_ = largest_ = 0;
    lock.unlock();
    for (const idle_allocation& each : all) {
      if (each.busy_until) each.busy_until->wait();
      unpin(each);
    }
  }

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

  idle_allocation remove(std::vector<idle_allocation>::iterator place) {
    idle_allocation removed = std::move(*place);
    idle_.erase(place);
    idle_bytes_ -= removed.bytes;
    return removed;
  }

  void unpin(const idle_allocation& done) {
    device::deallocate_pinned(done.memory);
    held_ -= done.bytes;
  }

  std::mutex guard_;
  std::vector<idle_allocation> idle_;  // Oldest first.
  int64_t idle_bytes_ = 0;
  int64_t largest_ = 0;
  std::atomic<int64_t> held_;
};

}  // namespace devarray::detail
