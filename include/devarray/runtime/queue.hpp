// Queues of work, the one that the calling thread uses, and ordering one after another.
#pragma once

#include <devarray/device/device.hpp>

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace devarray::detail {

/// A queue of work on one device. Buffers share it, so it outlives the `stream` that made it.
struct queue {
  int device;
  /// An adopted one gives way to one of ours when its last `stream` goes. So whoever holds no
  /// `stream` reads it under `handover_guard()`.
  mutable device::native_stream native;
  mutable std::weak_ptr<const void> adoption{};
};

using queue_ref = std::shared_ptr<const queue>;

DEVARRAY_PER_PROCESS inline std::mutex& handover_guard() {
  static auto& guard = *new std::mutex;
  return guard;
}

/// Makes a device the active one for a scope.
class device_switch {
 public:
  explicit device_switch(int device) : previous_(device::active_device()), device_(device) {
    if (device_ != previous_) device::activate_device(device_);
  }
  device_switch(const device_switch&) = delete;
  device_switch& operator=(const device_switch&) = delete;
  ~device_switch() {
    if (device_ != previous_) device::restore_device(previous_);
  }

 private:
  int previous_;
  int device_;
};

/// One `T` for each device, made together at first use. Never destroyed, since arrays with static
/// storage may need them after `main`.
template <class T, class Make>
const std::vector<T>& for_every_device(Make make) {
  auto all = std::make_unique<std::vector<T>>();
  for (int device = 0; device < device::device_count(); ++device) all->push_back(make(device));
  return *all.release();
}

DEVARRAY_PER_PROCESS inline const queue_ref& default_queue(int device) {
  static const auto& queues = for_every_device<queue_ref>([](int index) {
    // With no owner, a copy of the pointer costs no atomic operation.
    return queue_ref(queue_ref(), new queue{index, device::default_stream()});
  });
  return queues[static_cast<std::size_t>(device)];
}

/// Set by the innermost `stream_scope`.
DEVARRAY_PER_PROCESS inline constinit thread_local const queue_ref* chosen_queue = nullptr;

inline const queue_ref& current_queue() {
  const int device = device::active_device();
  const bool is_chosen = chosen_queue != nullptr && (*chosen_queue)->device == device;
  return is_chosen ? *chosen_queue : default_queue(device);
}

inline device::native_stream current_native() { return current_queue()->native; }

/// The end of what a queue holds at one moment.
class mark {
 public:
  explicit mark(const queue& on, bool is_timed = false);
  mark(const mark&) = delete;
  mark& operator=(const mark&) = delete;
  ~mark() { device::destroy_event(native_); }

  device::native_event native() const { return native_; }
  bool is_reached() const { return device::is_reached(native_); }
  void wait() const { device::wait_for_event(native_); }

  /// Makes later work on `follower`, which may be on another device, wait for this mark.
  void hold(const queue& follower) const;

 private:
  mark(int device, bool is_timed);

  device::native_event native_;
};

using mark_ref = std::shared_ptr<const mark>;

/// Makes later work on `follower` wait for `until`, or without one for all that `leader` holds now.
void follow(const queue& leader, const queue& follower, const mark* until = nullptr);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/queue.ipp>
#endif
