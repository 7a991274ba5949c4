// Events: points in a stream to wait for, and to time.
#pragma once

#include <devarray/runtime/stream.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// A point in a stream's work. Arrays need none: it is for timing, and for work of your own.
class event {
 public:
  /// Marks the end of the work that is queued on a stream now, in place of any earlier point.
  void record(const stream& on = current_stream());

  /// Whether the stream has reached the point. True if there is none.
  bool is_done() const;

  /// Waits until the stream has reached the point.
  void synchronize() const;

  /// Makes later work on a stream, of any device, wait for the point. The host does not wait.
  void wait(const stream& follower = current_stream()) const;

  /// Waits for both points, which must be on one device, and gives the time between them.
  double seconds_since(const event& start) const;

  /// The `cudaEvent_t` of the latest `record`, or null.
  detail::device::native_event native() const { return mark_ ? mark_->native() : nullptr; }

 private:
  detail::mark_ref mark_;
};

}  // namespace devarray::inline DEVARRAY_ABI

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/event.ipp>
#endif
