// Devices and streams, and which of them the calling thread's work goes to.
#pragma once

#include <devarray/runtime/operation.hpp>

#include <memory>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {
class stream;
}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

inline const queue_ref& queue_of(const stream& handle);

/// A queue that destroys its native stream.
queue_ref owning_queue(int device, device::native_stream native);

/// Lets go of a user's stream. Arrays and pooled blocks that remember its queue get a stream of
/// ours, which comes after all the work so far.
void end_adoption(const queue_ref& adopted) noexcept;

int checked_device(std::string_view operation, int device);

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A queue of work that runs in order, and may overlap other streams. Copies name the same queue.
class stream {
 public:
  /// A new stream on the current device.
  stream() {
    const int device = detail::device::active_device();
    queue_ = detail::owning_queue(device, detail::device::create_stream());
  }

  /// Adopts a `cudaStream_t`; null is the legacy default stream. You may destroy yours once this
  /// object, its copies and its scopes are gone, even while arrays that used it live on.
  explicit stream(detail::device::native_stream native) {
    if (native == nullptr || native == detail::device::default_stream()) {
      queue_ = detail::default_queue(detail::device::active_device());
      return;
    }
    queue_ = detail::owning_queue(detail::device::device_of(native), native);
    adoption_.reset(queue_.get(), [adopted = queue_](const void*) mutable {
      detail::end_adoption(std::exchange(adopted, nullptr));
    });
    queue_->adoption = adoption_;
  }

  stream(const stream&) = default;
  stream& operator=(const stream&) = default;
  ~stream() = default;

  /// The `cudaStream_t`; a null pointer on the host back end.
  detail::device::native_stream native() const { return queue_->native; }
  /// The index of the stream's device.
  int device() const { return queue_->device; }
  /// Waits for the work queued so far.
  void synchronize() const {
    detail::forbid_waiting("synchronize");
    const detail::device_switch on(device());
    detail::device::wait_for(native(), "synchronize");
  }

  friend bool operator==(const stream& a, const stream& b) { return a.queue_ == b.queue_; }

 private:
  friend const detail::queue_ref& detail::queue_of(const stream& handle);
  friend stream current_stream();
  struct of_queue {};
  stream(of_queue /*tag*/, const detail::queue_ref& queue)
      : adoption_(queue->adoption.lock()), queue_(queue) {}

  std::shared_ptr<const void> adoption_;  // Ends after `queue_`, so as not to count it as a user.
  detail::queue_ref queue_;
};

/// The stream that this thread's work goes to. It starts as CUDA's legacy default stream.
inline stream current_stream() { return {stream::of_queue{}, detail::current_queue()}; }

/// Sends this thread's work to a stream, and to that stream's device, until the scope ends.
class stream_scope {
 public:
  explicit stream_scope(const stream& chosen)
      : stream_(checked(chosen)),
        device_(chosen.device()),
        previous_(std::exchange(detail::chosen_queue, &detail::queue_of(stream_))) {}
  stream_scope(const stream_scope&) = delete;
  stream_scope& operator=(const stream_scope&) = delete;
  ~stream_scope() { detail::chosen_queue = previous_; }

 private:
  static stream checked(const stream& chosen) {
    if (detail::is_recording() && chosen != current_stream()) {
      detail::forbid_recording("stream_scope", "a graph has one stream");
    }
    return chosen;
  }

  stream stream_;
  detail::device_switch device_;
  const detail::queue_ref* previous_;
};

/// How many devices there are: one on the host back end.
inline int device_count() { return detail::device::device_count(); }

/// Sends this thread's work to another device until the scope ends.
class device_scope {
 public:
  explicit device_scope(int device) : device_(checked(device)) {}

 private:
  static int checked(int device) {
    if (detail::checked_device("device_scope", device) != detail::device::active_device()) {
      detail::forbid_recording("device_scope", "a graph has one device");
    }
    return device;
  }

  detail::device_switch device_;
};

/// The name, limits and memory of the device that this thread's work goes to.
const device_properties& current_device();

/// Waits for all work on the current device.
void synchronize();

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

inline const queue_ref& queue_of(const stream& handle) { return handle.queue_; }

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/stream.ipp>
#endif
