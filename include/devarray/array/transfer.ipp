// The bodies of transfer.hpp.
#pragma once

#include <devarray/array/transfer.hpp>

#include <atomic>

namespace devarray::detail {

DEVARRAY_INLINE void count_transfer(const region& on_device, std::atomic<int64_t>& byte_count) {
  counted.transfers.fetch_add(1, std::memory_order_relaxed);
  byte_count.fetch_add(static_cast<int64_t>(on_device.bytes()), std::memory_order_relaxed);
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
