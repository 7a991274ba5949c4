// The bodies of pinned_pool.hpp.
#pragma once

#include <devarray/runtime/pinned_pool.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace devarray::detail {

DEVARRAY_INLINE void* pinned_pool::take(int64_t bytes) {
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
    memory_pool::instance().release();
    memory = device::allocate_pinned(static_cast<std::size_t>(bytes));
  }
  if (memory == nullptr) fail_for_host_memory(static_cast<std::size_t>(bytes), "of pinned memory");
  held_ += bytes;
  return memory;
}

DEVARRAY_INLINE void pinned_pool::give_back(void* memory, int64_t bytes,
                                            mark_ref busy_until) noexcept {
  const std::scoped_lock lock(guard_);
  idle_.push_back({memory, bytes, std::move(busy_until)});
  idle_bytes_ += bytes;
}

DEVARRAY_INLINE void pinned_pool::release() {
  std::unique_lock lock(guard_);
  const std::vector<idle_allocation> all = std::exchange(idle_, {});
  idle_bytes_ = largest_ = 0;
  lock.unlock();
  for (const idle_allocation& each : all) {
    if (each.busy_until) each.busy_until->wait();
    unpin(each);
  }
}

DEVARRAY_INLINE pinned_pool::idle_allocation pinned_pool::remove(
    std::vector<idle_allocation>::iterator place) {
  idle_allocation removed = std::move(*place);
  idle_.erase(place);
  idle_bytes_ -= removed.bytes;
  return removed;
}

DEVARRAY_INLINE void pinned_pool::unpin(const idle_allocation& done) {
  device::deallocate_pinned(done.memory);
  held_ -= done.bytes;
}

}  // namespace devarray::detail
