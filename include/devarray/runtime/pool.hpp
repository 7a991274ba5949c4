// The memory pool: keeps freed allocations for later requests of about their size on their stream.
#pragma once

#include <devarray/core/atomics.hpp>
#include <devarray/runtime/stream.hpp>

#include <atomic>
#include <cstddef>
#include <limits>
#include <vector>

namespace devarray::detail {

/// Device memory, and the queue on which its last use is ordered.
struct allocation {
  std::byte* memory = nullptr;
  int64_t bytes = 0;
  queue_ref home;
  int64_t spare = 0;  ///< Bytes past those that were asked for.

  int64_t capacity() const { return bytes + spare; }
};

/// The bytes of one device.
struct memory_account {
  int64_t in_use = 0;
  int64_t idle = 0;  ///< In freed allocations, and spare in those in use.
  int64_t peak = 0;
  int64_t limit = std::numeric_limits<int64_t>::max();

  bool has_room_for(int64_t bytes) const { return bytes <= limit - in_use - idle; }
};

/// How many threads are recording graphs, which a wait for the whole device would spoil.
DEVARRAY_PER_PROCESS inline std::atomic<int> open_recordings;

/// Loops ask for the same sizes again and again, and get them here with no call to the driver or
/// page fault. Splitting and joining allocations is left to the back end's allocator beneath.
class memory_pool {
 public:
  /// Never destroyed, since arrays with static storage are freed after `main`.
  DEVARRAY_PER_PROCESS static memory_pool& instance() {
    static auto& pool = *new memory_pool;
    return pool;
  }

  /// An allocation that is ready on the current stream. One that `is_exact` has no spare bytes.
  allocation take(int64_t bytes, bool is_exact = false);

  void give_back(allocation freed) noexcept;

  /// Registers what empties a cache that holds device memory, such as that of FFT plans.
  void add_cache(void (*clear)());

  /// Empties the caches and hands the idle memory of all devices back.
  void release();

  memory_account account(int device);

  void set_limit(int device, int64_t bytes);

 private:
  static constexpr std::size_t most_idle_allocations = 64;

  memory_pool();

  memory_account& account_of(int device) { return accounts_[static_cast<std::size_t>(device)]; }

  /// Small allocations are cheap to make, and spare bytes would eat into a limit.
  static bool may_have_spare(int64_t bytes, const memory_account& account);

  /// Takes the smallest idle allocation that is not wastefully large.
  bool reuse(allocation& wanted, bool is_exact);

  void allocate(allocation& wanted, bool is_exact);

  /// Counts bytes as in use before they are allocated, so that threads cannot pass the limit.
  void reserve(int device, int64_t bytes);

  /// Releases idle allocations, oldest first, until the limit allows `bytes` more.
  bool make_room(int device, int64_t bytes) noexcept;

  void clear_caches();

  void release_idle(std::size_t index) noexcept;

  spin_lock guard_;
  std::vector<allocation> idle_;  // Oldest first.
  std::vector<memory_account> accounts_;
  std::vector<void (*)()> caches_;
  int64_t idle_bytes_ = 0;
  int64_t idle_limit_ = int64_t{64} << 20;  // Grows to the most that was ever in use.
};

/// Host memory for `operator delete` to release. The pool is emptied before giving up.
void* allocate_on_host(std::size_t bytes, std::align_val_t alignment, const char* purpose);

/// Working memory for one operation on the current stream.
class scratch {
 public:
  explicit scratch(int64_t bytes);
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch();

  std::byte* data() const { return allocation_.memory; }

 private:
  allocation allocation_;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/pool.ipp>
#endif
