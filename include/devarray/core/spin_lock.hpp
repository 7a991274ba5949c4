// A lock that costs one atomic instruction, for the bookkeeping that every operation does.
#pragma once

#include <devarray/core/system.hpp>

#include <atomic>

namespace devarray::detail {

class spin_lock {
 public:
  bool try_lock() { return !is_held_.exchange(true, std::memory_order_acquire); }
  void lock() {
    while (!try_lock()) yield_thread();
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_held_ = false;
};

}  // namespace devarray::detail
