// The bodies of host.hpp.
#pragma once

#include <devarray/device/host.hpp>

#include <algorithm>
#include <cstring>

namespace devarray::detail::device {

DEVARRAY_INLINE void record_event(native_event event, native_stream /*stream*/) {
  if (event != nullptr) *event = seconds_now();
}

DEVARRAY_INLINE device_properties describe_device(int device) {
  const int threads = thread_count();
  return {device, "CPU (" + std::to_string(threads) + (threads == 1 ? " thread)" : " threads)"),
          threads, total_host_memory()};
}

/// Calls `body(offset, bytes)` on pieces of a range of bytes, in parallel if it is large.
DEVARRAY_INLINE void parallel_bytes(std::size_t bytes,
                                    function_ref<void(int64_t, std::size_t)> body) {
  constexpr int64_t piece = 4096;
  if (bytes <= piece) return body(0, bytes);
  const auto total = static_cast<int64_t>(bytes);
  parallel_ranges(ceil_div(total, piece), piece / 8, [&](int64_t first, int64_t last) {
    body(first * piece, static_cast<std::size_t>(std::min(last * piece, total) - (first * piece)));
  });
}

DEVARRAY_INLINE void upload(void* to, const void* from, std::size_t bytes,
                            native_stream /*stream*/) {
  parallel_bytes(bytes, [&](int64_t at, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, count);
  });
}

DEVARRAY_INLINE void download(void* to, const void* from, std::size_t bytes, native_stream stream) {
  upload(to, from, bytes, stream);
}

DEVARRAY_INLINE void start_upload(void* to, const void* from, std::size_t bytes,
                                  native_stream stream) {
  upload(to, from, bytes, stream);
}

DEVARRAY_INLINE void start_download(void* to, const void* from, std::size_t bytes,
                                    native_stream stream) {
  upload(to, from, bytes, stream);
}

DEVARRAY_INLINE void copy_bytes(void* to, const void* from, std::size_t bytes,
                                native_stream stream) {
  if (is_recording()) return defer([=] { copy_bytes(to, from, bytes, stream); });
  upload(to, from, bytes, stream);
  count_launch();
}

DEVARRAY_INLINE void copy_between_devices(void* to, int /*to_device*/, const void* from,
                                          int /*from_device*/, std::size_t bytes,
                                          native_stream stream) {
  copy_bytes(to, from, bytes, stream);
}

DEVARRAY_INLINE void zero_bytes(void* to, std::size_t bytes, native_stream stream) {
  if (is_recording()) return defer([=] { zero_bytes(to, bytes, stream); });
  parallel_bytes(bytes, [&](int64_t at, std::size_t count) {
    std::memset(static_cast<char*>(to) + at, 0, count);
  });
  count_launch();
}

}  // namespace devarray::detail::device
