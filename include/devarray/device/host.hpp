// The host as a device: one of them, whose streams finish their work at once.
#pragma once

#include <devarray/core/system.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/properties.hpp>
#include <devarray/device/threads.hpp>

#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>

namespace devarray::detail::device {

using native_stream = void*;
using native_event = double*;  // When it was recorded, in seconds. Null unless it is timed.

inline native_stream default_stream() { return nullptr; }
inline native_stream create_stream() { return nullptr; }
inline void destroy_stream(native_stream /*stream*/) noexcept {}
inline int device_of(native_stream /*stream*/) { return 0; }
inline void wait_for(native_stream /*stream*/, std::string_view /*operation*/ = {}) {}
inline void wait_for_device() {}

inline native_event create_event(bool is_timed) { return is_timed ? new double : nullptr; }
// NOLINTNEXTLINE(readability-non-const-parameter): CUDA's twin has the same signature.
inline void destroy_event(native_event event) noexcept { delete event; }
void record_event(native_event event, native_stream stream);
inline void follow_event(native_stream /*follower*/, native_event /*event*/) {}
inline bool is_reached(native_event /*event*/) { return true; }
inline void wait_for_event(native_event /*event*/) {}
// NOLINTNEXTLINE(readability-non-const-parameter)
inline double seconds_between(native_event start, native_event end) { return *end - *start; }

inline void begin_range(std::string_view /*name*/) {}
inline void end_range() {}

/// Does `work`, or hands it to the graph that is being recorded.
template <class Work>
void submit(const Work& work) {
  if (is_recording()) return defer(work);
  work();
}

inline int device_count() { return 1; }
inline int active_device() { return 0; }
inline void activate_device(int /*device*/) {}
inline void restore_device(int /*device*/) noexcept {}

inline int64_t free_memory() { return free_host_memory(); }

device_properties describe_device(int device);

/// Null if there is not enough memory.
inline void* allocate(std::size_t bytes, native_stream /*stream*/) {
  return allocate_aligned(bytes);
}

inline void deallocate(void* memory, native_stream /*stream*/) { std::free(memory); }
inline void trim_memory() {}

inline void* allocate_pinned(std::size_t bytes) { return allocate(bytes, nullptr); }
inline void deallocate_pinned(void* memory) noexcept { std::free(memory); }

inline constexpr bool host_reaches_device_memory = true;

inline std::optional<int> device_of_memory(const void* /*memory*/) { return 0; }

/// DLPack's kDLCPU, and whether we can use another: kDLCUDAHost.
inline constexpr int dlpack_device_type = 1;
inline bool can_use_dlpack_device(int type) { return type == 1 || type == 3; }

void upload(void* to, const void* from, std::size_t bytes, native_stream stream);

void download(void* to, const void* from, std::size_t bytes, native_stream stream);

void start_upload(void* to, const void* from, std::size_t bytes, native_stream stream);

void start_download(void* to, const void* from, std::size_t bytes, native_stream stream);

void copy_bytes(void* to, const void* from, std::size_t bytes, native_stream stream);

void copy_between_devices(void* to, int to_device, const void* from, int from_device,
                          std::size_t bytes, native_stream stream);

void zero_bytes(void* to, std::size_t bytes, native_stream stream);

}  // namespace devarray::detail::device

#if DEVARRAY_HOST_BODIES
#include <devarray/device/host.ipp>
#endif
