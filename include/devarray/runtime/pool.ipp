// The bodies of pool.hpp.
#pragma once

#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <bit>
#include <mutex>

namespace devarray::detail {

DEVARRAY_INLINE allocation memory_pool::take(int64_t bytes, bool is_exact) {
  if (is_recording()) return active_recorder->take(bytes);
  allocation taken{nullptr, bytes, current_queue()};
  if (!reuse(taken, is_exact)) allocate(taken, is_exact);
  counted.allocations.add(1);
  counted.bytes_in_use.add(bytes);
  return taken;
}

DEVARRAY_INLINE void memory_pool::give_back(allocation freed) noexcept {
  if (is_recording() && active_recorder->take_back(freed)) return;
  const int64_t in_use = counted.bytes_in_use.add(-freed.bytes);
  const std::scoped_lock lock(guard_);
  const int device = freed.home->device;
  memory_account& account = account_of(device);
  account.in_use -= freed.bytes;
  account.idle += freed.bytes;
  idle_limit_ = std::max(idle_limit_, in_use + (in_use / 8) + freed.spare);
  idle_bytes_ += freed.capacity();
  idle_.push_back(std::move(freed));
  while (idle_.size() > most_idle_allocations || idle_bytes_ > idle_limit_) release_idle(0);
  if (!account.has_room_for(0)) make_room(device, 0);
}

DEVARRAY_INLINE void memory_pool::add_cache(void (*clear)()) {
  const std::scoped_lock lock(guard_);
  caches_.push_back(clear);
}

DEVARRAY_INLINE void memory_pool::release() {
  clear_caches();
  std::unique_lock lock(guard_);
  while (!idle_.empty()) release_idle(0);
  lock.unlock();
  for (int device = 0; device < device_count(); ++device) {
    // Touching a device that was never used would make a context on it.
    if (account(device).peak == 0) continue;
    const device_switch on(device);
    if (open_recordings == 0) device::wait_for_device();
    device::trim_memory();
  }
}

DEVARRAY_INLINE memory_account memory_pool::account(int device) {
  const std::scoped_lock lock(guard_);
  return account_of(device);
}

DEVARRAY_INLINE void memory_pool::set_limit(int device, int64_t bytes) {
  const std::scoped_lock lock(guard_);
  account_of(device).limit = bytes;
  make_room(device, 0);
}

DEVARRAY_INLINE memory_pool::memory_pool() : accounts_(static_cast<std::size_t>(device_count())) {
  idle_.reserve(most_idle_allocations + 1);
  // A child must not inherit the lock from a thread that it lacks.
  const auto unlock = [] { instance().guard_.unlock(); };
  around_fork([] { instance().guard_.lock(); }, unlock, unlock);
}

DEVARRAY_INLINE bool memory_pool::may_have_spare(int64_t bytes, const memory_account& account) {
  return bytes >= (int64_t{64} << 10) && account.limit == memory_account{}.limit;
}

DEVARRAY_INLINE bool memory_pool::reuse(allocation& wanted, bool is_exact) {
  const std::scoped_lock lock(guard_);
  memory_account& account = account_of(wanted.home->device);
  int64_t largest = wanted.bytes;
  if (!is_exact && may_have_spare(wanted.bytes, account)) {
    largest += std::min(wanted.bytes, (int64_t{64} << 20) + (wanted.bytes / 8));
  }
  auto best = idle_.end();
  for (auto each = idle_.end(); each != idle_.begin() && largest >= wanted.bytes;) {
    const int64_t capacity = (--each)->capacity();
    if (capacity < wanted.bytes || capacity > largest || each->home != wanted.home) continue;
    best = each;
    largest = capacity - 1;
  }
  if (best == idle_.end()) return false;
  wanted.memory = best->memory;
  wanted.spare = best->capacity() - wanted.bytes;
  account.idle -= wanted.bytes;
  account.in_use += wanted.bytes;
  account.peak = std::max(account.peak, account.in_use);
  idle_bytes_ -= wanted.capacity();
  idle_.erase(best);
  return true;
}

DEVARRAY_INLINE void memory_pool::allocate(allocation& wanted, bool is_exact) {
  const int device = wanted.home->device;
  reserve(device, wanted.bytes);
  if (!is_exact && may_have_spare(wanted.bytes, account(device))) {
    // Eight sizes for each doubling, so that an array which grows a little still fits.
    const auto step =
        static_cast<int64_t>(std::bit_floor(static_cast<std::uint64_t>(wanted.bytes)) / 8);
    wanted.spare = (step - (wanted.bytes % step)) % step;
  }
  const auto attempt = [&] {
    // Atomics on 8 and 16 bits swap the word around them.
    const std::size_t padded =
        (static_cast<std::size_t>(wanted.bytes) + static_cast<std::size_t>(wanted.spare) + 3) / 4 *
        4;
    wanted.memory = static_cast<std::byte*>(device::allocate(padded, wanted.home->native));
    return wanted.memory != nullptr;
  };
  try {
    if (!attempt()) {
      release();
      wanted.spare = 0;
      if (!attempt()) {
        fail<out_of_memory>("cannot allocate ", wanted.bytes, " bytes: ", device::free_memory(),
                            " bytes are free on ", current_device().name);
      }
    }
  } catch (...) {
    const std::scoped_lock lock(guard_);
    account_of(device).in_use -= wanted.bytes;
    throw;
  }
  const std::scoped_lock lock(guard_);
  memory_account& account = account_of(device);
  account.idle += wanted.spare;
  account.peak = std::max(account.peak, account.in_use);
}

DEVARRAY_INLINE void memory_pool::reserve(int device, int64_t bytes) {
  std::unique_lock lock(guard_);
  memory_account& account = account_of(device);
  if (!make_room(device, bytes)) {
    lock.unlock();
    clear_caches();
    lock.lock();
  }
  if (!make_room(device, bytes)) {
    fail<out_of_memory>("cannot allocate ", bytes, " bytes: ", account.in_use,
                        " bytes are in use, and the memory limit is ", account.limit);
  }
  account.in_use += bytes;
}

DEVARRAY_INLINE bool memory_pool::make_room(int device, int64_t bytes) noexcept {
  for (std::size_t k = 0; k < idle_.size() && !account_of(device).has_room_for(bytes);) {
    if (idle_[k].home->device == device) {
      release_idle(k);
    } else {
      ++k;
    }
  }
  return account_of(device).has_room_for(bytes);
}

DEVARRAY_INLINE void memory_pool::clear_caches() {
  for (std::size_t k = 0;; ++k) {
    std::unique_lock lock(guard_);
    if (k == caches_.size()) return;
    const auto clear = caches_[k];
    lock.unlock();
    clear();
  }
}

DEVARRAY_INLINE void memory_pool::release_idle(std::size_t index) noexcept {
  const allocation idle = std::move(idle_[index]);
  idle_.erase(idle_.begin() + static_cast<std::ptrdiff_t>(index));
  idle_bytes_ -= idle.capacity();
  account_of(idle.home->device).idle -= idle.capacity();
  try {
    const device_switch on(idle.home->device);
    const std::scoped_lock lock(handover_guard());
    device::deallocate(idle.memory, idle.home->native);
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
  }
}

DEVARRAY_INLINE void* allocate_on_host(std::size_t bytes, std::align_val_t alignment,
                                       const char* purpose) {
  void* memory = ::operator new(bytes, alignment, std::nothrow);
  if (memory == nullptr && !is_recording()) {
    memory_pool::instance().release();
    memory = ::operator new(bytes, alignment, std::nothrow);
  }
  if (memory == nullptr) fail_for_host_memory(bytes, purpose);
  return memory;
}

DEVARRAY_INLINE scratch::scratch(int64_t bytes) {
  if (bytes > 0) allocation_ = memory_pool::instance().take(bytes);
}

DEVARRAY_INLINE scratch::~scratch() {
  if (allocation_.memory != nullptr) memory_pool::instance().give_back(std::move(allocation_));
}

}  // namespace devarray::detail
