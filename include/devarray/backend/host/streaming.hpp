// Writing past the caches.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/tile_memory.hpp>
#include <devarray/core/system.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace devarray::detail::backend {

/// An output of this size would only push everything else out of the last cache. Writing past the
/// caches then spares reading each line before it is overwritten. On Intel's cores such writes
/// take the buffers that loads need, and lose. Tests lower it.
DEVARRAY_PER_PROCESS inline int64_t& streaming_threshold() {
  static int64_t bytes = [] {
#ifdef __SSE2__
    __builtin_cpu_init();
    if (__builtin_cpu_is("amd")) {
      return std::clamp<int64_t>(last_cache_bytes() / 2, 8 << 20, 32 << 20);
    }
#endif
    return std::numeric_limits<int64_t>::max();
  }();
  return bytes;
}

/// Memory that the next tile will read.
struct next_inputs {
  static constexpr int most = 8;

  const std::byte* at[most];
  int count = 0;
};

/// `memcpy` past the caches. Other threads see the bytes after `finish_streaming`. It asks for as
/// many bytes of each of `next` on the way, so that reading and writing overlap.
inline void stream_bytes(std::byte* to, const std::byte* from, int64_t bytes,
                         [[maybe_unused]] const next_inputs& next) {
  int64_t done = 0;
#ifdef __SSE2__
  done = std::min(bytes, static_cast<int64_t>(-reinterpret_cast<std::uintptr_t>(to) % cache_line));
  std::copy_n(from, done, to);
  for (; done + cache_line <= bytes; done += cache_line) {
    for (int k = 0; k < next.count; ++k) prefetch_past(next.at[k], 1, done);
#pragma GCC unroll 4
    for (int64_t part = 0; part < cache_line; part += 16) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + done + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done + part)));
    }
  }
#endif
  std::copy(from + done, from + bytes, to + done);
}

inline void finish_streaming() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace devarray::detail::backend
