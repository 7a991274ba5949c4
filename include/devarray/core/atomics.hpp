// Counts and locks for the bookkeeping that every operation does.
//
// An atomic instruction costs as much as a hundred plain ones, and a small operation would need
// twenty. So while only one thread has ever used these, it uses plain instructions. A second thread
// ends that for good, and first waits for the change that the other may be in the middle of.
#pragma once

#include <devarray/core/system.hpp>

#include <atomic>

namespace devarray::detail {

class sole_thread {
 public:
  /// Whether this thread may make one change with plain instructions, and must then call `leave`.
  static bool enter() {
    if (owner.load(std::memory_order_acquire) == this_thread()) {
      is_busy.store(true, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (owner.load(std::memory_order_relaxed) == this_thread()) return true;
      leave();
    }
    if (owner.load(std::memory_order_acquire) != &owner) introduce_thread();
    return false;
  }

  static void leave() { is_busy.store(false, std::memory_order_release); }

  static const void* this_thread() { return &marker; }

 private:
  static void introduce_thread();

  /// Null before the first use, then `this_thread()` of the sole thread, and at last its own
  /// address.
  DEVARRAY_PER_PROCESS static inline std::atomic<const void*> owner;
  DEVARRAY_PER_PROCESS static inline std::atomic<bool> is_busy;
  DEVARRAY_PER_PROCESS static inline constinit thread_local char marker = 0;
};

/// An atomic number whose changes are cheap while there is a sole thread.
template <class T>
class shared_number {
 public:
  constexpr shared_number(T value = {}) : value_(value) {}

  operator T() const { return value_.load(); }

  /// Gives the old value.
  T add(T amount) {
    if (!sole_thread::enter()) return value_.fetch_add(amount);
    const T old = value_.load(std::memory_order_acquire);
    set(old + amount);
    sole_thread::leave();
    return old;
  }

  /// Whether the value was `expected`, and so is now `wanted`.
  bool replace(T expected, T wanted) {
    if (!sole_thread::enter()) return value_.compare_exchange_strong(expected, wanted);
    const bool matches = value_.load(std::memory_order_acquire) == expected;
    if (matches) set(wanted);
    sole_thread::leave();
    return matches;
  }

  /// Adds `amount` unless the value is at most `floor`.
  bool add_if_above(T floor, T amount) {
    for (T value = *this; value > floor; value = *this) {
      if (replace(value, value + amount)) return true;
    }
    return false;
  }

  void set(T value) { value_.store(value, std::memory_order_release); }

 private:
  std::atomic<T> value_;
};

class spin_lock {
 public:
  bool try_lock() { return is_held_.replace(false, true); }
  void lock() {
    while (!try_lock()) yield_thread();
  }
  void unlock() { is_held_.set(false); }

 private:
  shared_number<bool> is_held_;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/atomics.ipp>
#endif
