// The bodies of async_transfer.hpp.
#pragma once

#include <devarray/array/async_transfer.hpp>

#include <memory>

namespace devarray::detail {

DEVARRAY_INLINE mark_ref end_transfer(const region& on_device, pinned_memory& on_host,
                                      shared_number<int64_t>& byte_count) {
  on_host.busy_until = std::make_shared<const mark>(*current_queue());
  on_device.buffer->note_done(current_queue(), on_host.busy_until);
  count_transfer(on_device, byte_count);
  return on_host.busy_until;
}

DEVARRAY_INLINE void forbid_recorded_transfer(std::string_view operation) {
  forbid_recording(operation, "transfer before or after its launch");
}

DEVARRAY_INLINE region start_upload(const dims& shape, int64_t itemsize, pinned_memory& from) {
  region to = allocate_region(shape, itemsize);
  if (!to.buffer) return to;
  const operation_scope named("to_device_async");
  device::start_upload(to.order_write(), from.data(), to.bytes(), current_native());
  end_transfer(to, from, counted.bytes_to_device);
  return to;
}

DEVARRAY_INLINE mark_ref start_download(pinned_memory& to, const region& from) {
  if (!from.buffer || from.bytes() == 0) return nullptr;
  const operation_scope named("copy_to_host_async");
  const device_switch on(from.buffer->device());
  device::start_download(to.data(), from.order_read(), from.bytes(), current_native());
  return end_transfer(from, to, counted.bytes_to_host);
}

DEVARRAY_INLINE region copy_across(const region& from, int device) {
  const queue_ref& source = current_queue();
  const device_switch on(device);
  region to = allocate_region(from.shape(), from.itemsize);
  if (!to.buffer) return to;
  const operation_scope named("copy_to_device");
  const queue_ref& target = current_queue();
  const std::byte* const values = from.order_read(source);
  follow(*source, *target);
  device::copy_between_devices(to.order_write(), device, values, source->device, to.bytes(),
                               target->native);
  follow(*target, *source);  // A buffer knows only the queues of its own device.
  return to;
}

}  // namespace devarray::detail
