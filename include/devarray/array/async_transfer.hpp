// Pinned host arrays, and copies that do not wait: to and from the host, and between devices.
#pragma once

#include <devarray/array/from_host.hpp>
#include <devarray/runtime/pinned_pool.hpp>

#include <algorithm>
#include <cstring>
#include <memory>

namespace devarray::detail {

/// A block of the pinned pool.
class pinned_memory final : public host_buffer_owner {
 public:
  explicit pinned_memory(int64_t bytes)
      : bytes_(std::max<int64_t>(bytes, 1)), memory_(pinned_pool::instance().take(bytes_)) {}
  ~pinned_memory() override {
    pinned_pool::instance().give_back(memory_, bytes_, std::move(busy_until));
  }
  pinned_memory(const pinned_memory&) = delete;
  pinned_memory& operator=(const pinned_memory&) = delete;

  void* data() const { return memory_; }

  mark_ref busy_until;

 private:
  int64_t bytes_;
  void* memory_;
};

struct pinned_access {
  template <class T>
  static pinned_memory& memory_of(const host_array<T>& pinned) {
    return static_cast<pinned_memory&>(*pinned.values_.get_deleter().owner);
  }
};

/// Counts the transfer that was just queued, and lets other streams and the pinned pool know where
/// it ends.
mark_ref end_transfer(const region& on_device, pinned_memory& on_host,
                      shared_number<int64_t>& byte_count);

void forbid_recorded_transfer(std::string_view operation);

region start_upload(const dims& shape, int64_t itemsize, pinned_memory& from);

mark_ref start_download(pinned_memory& to, const region& from);

/// Copies a contiguous region on the active device to another.
region copy_across(const region& from, int device);

/// The values as contiguous memory, which is `x`'s own if it can be.
template <array_like X>
region packed_region(const X& x) {
  if constexpr (is_owner<X>) {
    return access::region_of(x);
  } else {
    return access::region_of(contiguous<value_type_t<X>>(x));
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// An uninitialised host array in pinned memory, which the device transfers at full speed and
/// without waiting. Freed pinned memory is pooled. Copies of the array are not pinned.
template <class T = double>
host_array<detail::host_type_t<T>> empty_pinned(const dims& shape) {
  const int64_t bytes = detail::checked_size(shape, sizeof(T)) * int64_t{sizeof(T)};
  auto* const memory = new detail::pinned_memory(bytes);
  return detail::access::make<host_array<detail::host_type_t<T>>>(shape, memory->data(), memory);
}

/// The same, filled with zeros.
template <class T = double>
host_array<detail::host_type_t<T>> zeros_pinned(const dims& shape) {
  auto result = empty_pinned<T>(shape);
  std::uninitialized_value_construct(result.begin(), result.end());
  return result;
}

/// Starts a copy to the device on the current stream, and returns at once. A pinned array that is
/// moved in is sent as it is; any other range is first copied to pinned memory. Either way nothing
/// that you still hold is in flight.
template <class Range>
auto to_device_async(Range&& values) {
  using plain = std::remove_cvref_t<Range>;
  if constexpr (detail::require_host_range<const plain>()) {
    using T = detail::uploaded_t<const plain>;
    detail::forbid_recorded_transfer("to_device_async");
    const dims shape = detail::shape_of_range(values);
    if constexpr (std::is_same_v<Range, host_array<T>> ||
                  std::is_same_v<Range, host_array<detail::host_type_t<T>>>) {
      if (values.is_pinned()) {
        auto& memory = detail::pinned_access::memory_of(values);
        auto result = detail::adopt<T>(detail::start_upload(shape, sizeof(T), memory));
        values = {};
        return result;
      }
    }
    const std::size_t bytes = static_cast<std::size_t>(std::size(values)) * sizeof(T);
    detail::pinned_memory staged(static_cast<int64_t>(bytes));
    if (bytes > 0) std::memcpy(staged.data(), std::data(values), bytes);
    return detail::adopt<T>(detail::start_upload(shape, sizeof(T), staged));
  }
}

/// Values on their way to the host. Only `get()` gives them out. Dropping it is safe, and does not
/// wait.
template <class T>
class [[nodiscard]] pending_copy {
 public:
  /// Whether `get()` would return without waiting.
  bool is_done() const { return !arrival_ || arrival_->is_reached(); }

  /// Waits for this transfer alone, and gives up the values, in pinned memory. Call it once.
  host_array<T> get() {
    if (!values_.is_pinned()) detail::fail<value_error>("get: the values were already taken");
    detail::forbid_waiting("get");
    if (arrival_) arrival_->wait();
    detail::pinned_access::memory_of(values_).busy_until = arrival_ = nullptr;
    source_ = nullptr;
    return std::move(values_);
  }

 private:
  friend struct detail::access;

  pending_copy(detail::access /*tag*/, const detail::region& source)
      : values_(empty_pinned<T>(source.shape())),
        arrival_(detail::start_download(detail::pinned_access::memory_of(values_), source)),
        source_(source.buffer) {}

  host_array<T> values_;
  detail::mark_ref arrival_;
  // Freeing it sooner would hold up the stream that wrote it until the transfer ends.
  detail::storage_ref source_;
};

/// Starts a copy of the values that `x` has now to the host, on the current stream.
template <detail::array_like X>
pending_copy<detail::host_type_t<detail::value_type_t<X>>> copy_to_host_async(const X& x) {
  detail::forbid_recorded_transfer("copy_to_host_async");
  return detail::access::make<pending_copy<detail::host_type_t<detail::value_type_t<X>>>>(
      detail::packed_region(x));
}

/// A copy of `x` on a device, peer to peer where the two allow it. Does not wait.
template <detail::array_like X>
device_array<detail::value_type_t<X>> copy_to_device(const X& x, int device) {
  detail::checked_device("copy_to_device", device);
  const device_scope on_source(x.device());
  if (device == x.device()) return x.copy();
  detail::forbid_recording("copy_to_device", "a graph has one device");
  return detail::adopt<detail::value_type_t<X>>(
      detail::copy_across(detail::packed_region(x), device));
}

}  // namespace devarray::inline DEVARRAY_ABI

#if DEVARRAY_HOST_BODIES
#include <devarray/array/async_transfer.ipp>
#endif
