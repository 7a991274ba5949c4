// Two copies that plain loops do badly: transposing a block, and writing past the caches.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/core/system.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace devarray::detail::backend {

inline constexpr int64_t cache_line = 64;

/// Transposes the whole squares, 16 bytes wide, of a block of 4- or 8-byte elements. Pitches are
/// in bytes.
template <int64_t Size>
void transpose_squares(std::byte* to, int64_t to_pitch, const std::byte* from, int64_t from_pitch,
                       int64_t from_rows, int64_t from_columns) {
  using lanes [[gnu::vector_size(16)]] = std::uint32_t;
  constexpr int64_t side = 16 / Size;
  constexpr int64_t rows_ahead = 8;  // Rows are too short for the processor's own prefetching.
  for (int64_t row = 0; row + side <= from_rows; row += side) {
    const int64_t ahead = row + rows_ahead + side <= from_rows ? rows_ahead * from_pitch : 0;
    for (int64_t column = 0; column + side <= from_columns; column += side) {
      const std::byte* const corner = from + (row * from_pitch) + (column * Size);
      __builtin_prefetch(corner + ahead + (column / side % side * from_pitch));
      const auto load = [&](int64_t k) {
        lanes loaded;
        std::memcpy(&loaded, corner + (k * from_pitch), sizeof loaded);
        return loaded;
      };
      const auto store_pair = [&](int64_t k, lanes a, lanes b) {
        const lanes low = __builtin_shufflevector(a, b, 0, 1, 4, 5);
        const lanes high = __builtin_shufflevector(a, b, 2, 3, 6, 7);
        std::memcpy(to + ((column + k) * to_pitch) + (row * Size), &low, sizeof low);
        std::memcpy(to + ((column + k + 1) * to_pitch) + (row * Size), &high, sizeof high);
      };
      const lanes a = load(0);
      const lanes b = load(1);
      if constexpr (Size == 8) {
        store_pair(0, a, b);
      } else {
        const lanes c = load(2);
        const lanes d = load(3);
        store_pair(0, __builtin_shufflevector(a, b, 0, 4, 1, 5),
                   __builtin_shufflevector(c, d, 0, 4, 1, 5));
        store_pair(2, __builtin_shufflevector(a, b, 2, 6, 3, 7),
                   __builtin_shufflevector(c, d, 2, 6, 3, 7));
      }
    }
  }
}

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

/// `memcpy` past the caches. Other threads see the bytes after `finish_streaming`.
inline void stream_bytes(std::byte* to, const std::byte* from, int64_t bytes) {
  int64_t done = 0;
#ifdef __SSE2__
  done = std::min(bytes, static_cast<int64_t>(-reinterpret_cast<std::uintptr_t>(to) % cache_line));
  std::copy_n(from, done, to);
  for (; done + cache_line <= bytes; done += cache_line) {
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
