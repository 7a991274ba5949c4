// The memory pool: keeps freed allocations for the next request of their size on their stream.
#pragma once

#include <devarray/runtime/stream.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <limits>
#include <mutex>
#include <vector>

namespace devarray::detail {

/// Device memory, and the queue on which its last use is ordered.
struct allocation {
  std::byte* memory = nullptr;
  int64_t bytes = 0;
  queue_ref home;
};

/// The bytes of one device.
struct memory_account {
  int64_t in_use = 0;
  int64_t idle = 0;
  int64_t peak = 0;
  int64_t limit = std::numeric_limits<int64_t>::max();

  bool has_room_for(int64_t bytes) const { return bytes <= limit - in_use - idle; }
};

/// How many threads are recording graphs, which a wait for the whole device would spoil.
inline std::atomic<int> open_recordings;

/// Loops ask for the same sizes again and again, and get them here with no call to the driver or
/// page fault. Splitting and joining allocations is left to the back end's allocator beneath.
class memory_pool {
 public:
  /// Never destroyed, since arrays with static storage are freed after `main`.
  static memory_pool& instance() {
    static auto& pool = *new memory_pool;
    return pool;
  }

  /// An allocation that is ready on the current stream.
  allocation take(int64_t bytes) {
    if (is_recording()) return active_recorder->take(bytes);
    allocation taken{nullptr, bytes, current_queue()};
    taken.memory = reuse(taken);
    if (taken.memory == nullptr) taken.memory = allocate(taken);
    counted.allocations.fetch_add(1, std::memory_order_relaxed);
    counted.bytes_in_use.fetch_add(bytes, std::memory_order_relaxed);
    return taken;
  }

  void give_back(allocation freed) noexcept {
    if (is_recording() && active_recorder->take_back(freed)) return;
    const int64_t in_use = counted.bytes_in_use.fetch_sub(freed.bytes, std::memory_order_relaxed);
    const std::scoped_lock lock(guard_);
    const int device = freed.home->device;
    memory_account& account = account_of(device);
    account.in_use -= freed.bytes;
    account.idle += freed.bytes;
    idle_limit_ = std::max(idle_limit_, in_use);
    idle_bytes_ += freed.bytes;
    idle_.push_back(std::move(freed));
    while (idle_.size() > most_idle_allocations || idle_bytes_ > idle_limit_) release_idle(0);
    if (!account.has_room_for(0)) make_room(device, 0);
  }

  /// Registers what empties a cache that holds device memory, such as that of FFT plans.
  void add_cache(void (*clear)()) {
    const std::scoped_lock lock(guard_);
    caches_.push_back(clear);
  }

  /// Empties the caches and hands the idle memory of all devices back.
  void release() {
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

  memory_account account(int device) {
    const std::scoped_lock lock(guard_);
    return account_of(device);
  }

  void set_limit(int device, int64_t bytes) {
    const std::scoped_lock lock(guard_);
    account_of(device).limit = bytes;
    make_room(device, 0);
  }

 private:
  static constexpr std::size_t most_idle_allocations = 64;

  memory_pool() : accounts_(static_cast<std::size_t>(device_count())) {
    idle_.reserve(most_idle_allocations + 1);
  }

  memory_account& account_of(int device) { return accounts_[static_cast<std::size_t>(device)]; }

  std::byte* reuse(const allocation& wanted) {
    const std::scoped_lock lock(guard_);
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const allocation& idle) {
      return idle.bytes == wanted.bytes && idle.home == wanted.home;
    });
    if (found == idle_.rend()) return nullptr;
    std::byte* const memory = found->memory;
    memory_account& account = account_of(wanted.home->device);
    account.idle -= wanted.bytes;
    account.in_use += wanted.bytes;
    account.peak = std::max(account.peak, account.in_use);
    idle_bytes_ -= wanted.bytes;
    idle_.erase(std::next(found).base());
    return memory;
  }

  [[gnu::noinline]] std::byte* allocate(const allocation& wanted) {
    const int device = wanted.home->device;
    reserve(device, wanted.bytes);
    // Atomics on 8 and 16 bits swap the word around them.
    const std::size_t padded = (static_cast<std::size_t>(wanted.bytes) + 3) / 4 * 4;
    void* memory = nullptr;
    try {
      memory = device::allocate(padded, wanted.home->native);
      if (memory == nullptr) {
        release();
        memory = device::allocate(padded, wanted.home->native);
      }
      if (memory == nullptr) {
        fail<out_of_memory>("cannot allocate ", wanted.bytes, " bytes: ", device::free_memory(),
                            " bytes are free on ", current_device().name);
      }
    } catch (...) {
      const std::scoped_lock lock(guard_);
      account_of(device).in_use -= wanted.bytes;
      throw;
    }
    const std::scoped_lock lock(guard_);
    account_of(device).peak = std::max(account_of(device).peak, account_of(device).in_use);
    return static_cast<std::byte*>(memory);
  }

  /// Counts bytes as in use before they are allocated, so that threads cannot pass the limit.
  void reserve(int device, int64_t bytes) {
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

  /// Releases idle allocations, oldest first, until the limit allows `bytes` more.
  bool make_room(int device, int64_t bytes) noexcept {
    for (std::size_t k = 0; k < idle_.size() && !account_of(device).has_room_for(bytes);) {
      if (idle_[k].home->device == device) {
        release_idle(k);
      } else {
        ++k;
      }
    }
    return account_of(device).has_room_for(bytes);
  }

  void clear_caches() {
    for (std::size_t k = 0;; ++k) {
      std::unique_lock lock(guard_);
      if (k == caches_.size()) return;
      const auto clear = caches_[k];
      lock.unlock();
      clear();
    }
  }

  [[gnu::noinline]] void release_idle(std::size_t index) noexcept {
    const allocation idle = std::move(idle_[index]);
    idle_.erase(idle_.begin() + static_cast<std::ptrdiff_t>(index));
    idle_bytes_ -= idle.bytes;
    account_of(idle.home->device).idle -= idle.bytes;
    try {
      const device_switch on(idle.home->device);
      const std::scoped_lock lock(handover_guard());
      device::deallocate(idle.memory, idle.home->native);
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
    }
  }

  std::mutex guard_;
  std::vector<allocation> idle_;  // Oldest first.
  std::vector<memory_account> accounts_;
  std::vector<void (*)()> caches_;
  int64_t idle_bytes_ = 0;
  int64_t idle_limit_ = int64_t{64} << 20;  // Grows to the most that was ever in use.
};

/// Working memory for one operation on the current stream.
class scratch {
 public:
  explicit scratch(int64_t bytes) {
    if (bytes > 0) allocation_ = memory_pool::instance().take(bytes);
  }
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() {
    if (allocation_.memory != nullptr) memory_pool::instance().give_back(std::move(allocation_));
  }

  std::byte* data() const { return allocation_.memory; }

 private:
  allocation allocation_;
};

}  // namespace devarray::detail
