// The bodies of transfer.hpp.
#pragma once

#include <devarray/array/transfer.hpp>

namespace devarray::detail {

DEVARRAY_INLINE void count_transfer(const region& on_device, shared_number<int64_t>& byte_count) {
  counted.transfers.add(1);
  byte_count.add(static_cast<int64_t>(on_device.bytes()));
}

DEVARRAY_INLINE void upload(const region& to, const void* from) {
  if (to.bytes() == 0) return;
  const operation_scope named("to_device");
  forbid_waiting("to_device");
  device::upload(to.order_write(), from, to.bytes(), current_native());
  count_transfer(to, counted.bytes_to_device);
}

DEVARRAY_INLINE void download(void* to, const region& from) {
  if (from.bytes() == 0) return;
  const operation_scope named("copy_to_host");
  forbid_waiting("copy_to_host");
  const device_switch on(from.buffer->device());
  device::download(to, from.order_read(), from.bytes(), current_native());
  count_transfer(from, counted.bytes_to_host);
}

}  // namespace devarray::detail
