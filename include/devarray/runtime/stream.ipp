// The bodies of stream.hpp.
#pragma once

#include <devarray/runtime/stream.hpp>

#include <mutex>

namespace devarray::detail {

DEVARRAY_INLINE queue_ref owning_queue(int device, device::native_stream native) {
  return {new queue{device, native}, [](const queue* ended) {
            if (ended->native != device::default_stream()) device::destroy_stream(ended->native);
            delete ended;
          }};
}

DEVARRAY_INLINE void end_adoption(const queue_ref& adopted) noexcept {
  device::native_stream heir = device::default_stream();
  try {
    if (adopted.use_count() > 1) {
      const device_switch on(adopted->device);
      heir = device::create_stream();
      follow(*adopted, queue{adopted->device, heir});
    }
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
  }
  const std::scoped_lock lock(handover_guard());
  adopted->native = heir;
}

DEVARRAY_INLINE int checked_device(std::string_view operation, int device) {
  if (device < 0 || device >= device::device_count()) {
    fail<value_error>(operation, ": no device ", device, " among ", device::device_count());
  }
  return device;
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

DEVARRAY_INLINE const device_properties& current_device() {
  static const auto& devices =
      detail::for_every_device<device_properties>(detail::device::describe_device);
  return devices[static_cast<std::size_t>(detail::device::active_device())];
}

DEVARRAY_INLINE void synchronize() {
  detail::forbid_waiting("synchronize");
  detail::device::wait_for_device();
}

}  // namespace devarray::inline DEVARRAY_ABI
