// The bodies of queue.hpp.
#pragma once

#include <devarray/runtime/queue.hpp>

#include <mutex>

namespace devarray::detail {

DEVARRAY_INLINE mark::mark(const queue& on, bool is_timed) : mark(on.device, is_timed) {
  const device_switch there(on.device);
  const std::scoped_lock lock(handover_guard());
  device::record_event(native_, on.native);
}

DEVARRAY_INLINE void mark::hold(const queue& follower) const {
  const device_switch there(follower.device);
  const std::scoped_lock lock(handover_guard());
  device::follow_event(follower.native, native_);
}

DEVARRAY_INLINE mark::mark(int device, bool is_timed) {
  const device_switch there(device);
  native_ = device::create_event(is_timed);
}

DEVARRAY_INLINE void follow(const queue& leader, const queue& follower, const mark* until) {
  if (&leader == &follower) return;
  if (until != nullptr) return until->hold(follower);
  mark(leader).hold(follower);
}

}  // namespace devarray::detail
