// The bodies of event.hpp.
#pragma once

#include <devarray/runtime/event.hpp>

#include <memory>

namespace devarray::inline DEVARRAY_ABI {

DEVARRAY_INLINE void event::record(const stream& on) {
  detail::forbid_recording("event", "put it around the graph's launch");
  mark_ = std::make_shared<const detail::mark>(*detail::queue_of(on), true);
}

DEVARRAY_INLINE bool event::is_done() const {
  detail::forbid_waiting("event");
  return !mark_ || mark_->is_reached();
}

DEVARRAY_INLINE void event::synchronize() const {
  detail::forbid_waiting("event");
  if (mark_) mark_->wait();
}

DEVARRAY_INLINE void event::wait(const stream& follower) const {
  detail::forbid_recording("event", "put it around the graph's launch");
  if (mark_) mark_->hold(*detail::queue_of(follower));
}

DEVARRAY_INLINE double event::seconds_since(const event& start) const {
  if (!mark_ || !start.mark_) detail::fail<value_error>("seconds_since: record both events first");
  start.synchronize();
  synchronize();
  return detail::device::seconds_between(start.native(), native());
}

}  // namespace devarray::inline DEVARRAY_ABI
