// The host as a device: one of them, whose streams finish their work at once.
#pragma once

#include <devarray/device/counters.hpp>
#include <devarray/device/host_memory.hpp>
#include <devarray/device/properties.hpp>
#include <devarray/device/threads.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>

namespace devarray::detail::device {

using native_stream = void*;
using native_event = std::chrono::steady_clock::time_point*;  // Null unless it is timed.

inline native_stream default_stream() { return nullptr; }
inline native_stream create_stream() { return nullptr; }
inline void destroy_stream(native_stream /*stream*/) noexcept {}
inline int device_of(native_stream /*stream*/) { return 0; }
inline void wait_for(native_stream /*stream*/, std::string_view /*operation*/ = {}) {}
inline void wait_for_device() {}

inline native_event create_event(bool is_timed) {
  return is_timed ? new std::chrono::steady_clock::time_point : nullptr;
}
inline void destroy_event(native_event event) noexcept { delete event; }
inline void record_event(native_event event, native_stream /*stream*/) {
  if (event != nullptr) *event = std::chrono::steady_clock::now();
}
inline void follow_event(native_stream /*follower*/, native_event /*event*/) {}
inline bool is_reached(native_event /*event*/) { return true; }
inline void wait_for_event(native_event /*event*/) {}
inline double seconds_between(native_event start, native_event end) {
  return std::chrono::duration<double>(*end - *start).count();
}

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

inline device_properties describe_device(int device) {
  const int threads = thread_count();
  return {device, "CPU (" + std::to_string(threads) + (threads == 1 ? " thread)" : " threads)"),
          threads, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
}

/// Null if there is not enough memory.
inline void* allocate(std::size_t bytes, native_stream /*stream*/) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  constexpr std::size_t alignment = 256;  // What CUDA gives, so that kernels may rely on it.
  const bool is_large = bytes >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, is_large ? huge_page : alignment, bytes) != 0) return nullptr;
  if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);  // Page faults dominate a first write.
  return memory;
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

/// Calls `body(offset, bytes)` on pieces of a range of bytes, in parallel if it is large.
template <class Body>
void parallel_bytes(std::size_t bytes, const Body& body) {
  constexpr int64_t piece = 4096;
  const auto total = static_cast<int64_t>(bytes);
  parallel_ranges(ceil_div(total, piece), piece / 8, [&](int64_t first, int64_t last) {
    body(first * piece, static_cast<std::size_t>(std::min(last * piece, total) - (first * piece)));
  });
}

inline void upload(void* to, const void* from, std::size_t bytes, native_stream /*stream*/) {
  parallel_bytes(bytes, [&](int64_t at, std::size_t count) {
    std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, count);
  });
}

inline void download(void* to, const void* from, std::size_t bytes, native_stream stream) {
  upload(to, from, bytes, stream);
}

inline void start_upload(void* to, const void* from, std::size_t bytes, native_stream stream) {
  upload(to, from, bytes, stream);
}

inline void start_download(void* to, const void* from, std::size_t bytes, native_stream stream) {
  upload(to, from, bytes, stream);
}

inline void copy_bytes(void* to, const void* from, std::size_t bytes, native_stream stream) {
  if (is_recording()) return defer([=] { copy_bytes(to, from, bytes, stream); });
  upload(to, from, bytes, stream);
  count_launch();
}

inline void copy_between_devices(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                                 std::size_t bytes, native_stream stream) {
  copy_bytes(to, from, bytes, stream);
}

inline void zero_bytes(void* to, std::size_t bytes, native_stream stream) {
  if (is_recording()) return defer([=] { zero_bytes(to, bytes, stream); });
  parallel_bytes(bytes, [&](int64_t at, std::size_t count) {
    std::memset(static_cast<char*>(to) + at, 0, count);
  });
  count_launch();
}

}  // namespace devarray::detail::device
