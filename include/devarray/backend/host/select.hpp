// Stream compaction on the host: chunks count their flags, then copy, both on all cores.
#pragma once

#include <devarray/backend/host/x86_compress.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace devarray::detail::backend {

inline constexpr int64_t flags_per_word = 64;

/// Eight flags, with the first in the lowest byte.
inline std::uint64_t eight_flags(const bool* flags) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, flags, sizeof bytes);
  return std::endian::native == std::endian::little ? bytes : __builtin_bswap64(bytes);
}

/// 64 flags as bits. A loop over the set bits mispredicts once a word, not at every other flag.
inline std::uint64_t flag_bits(const bool* flags) {
  constexpr std::uint64_t bytes_to_top_bits = 0x0102040810204080;
  std::uint64_t bits = 0;
#pragma GCC unroll 8
  for (int first = 0; first < flags_per_word; first += 8) {
    bits |= ((eight_flags(flags + first) * bytes_to_top_bits) >> 56) << first;
  }
  return bits;
}

inline int64_t count_flags(const bool* flags, int64_t size) {
  constexpr std::uint64_t bytes_to_top_sum = 0x0101010101010101;
  int64_t count = 0;
  int64_t at = 0;
  for (; at + flags_per_word <= size; at += flags_per_word) {
    std::uint64_t sums = 0;
#pragma GCC unroll 8
    for (int first = 0; first < flags_per_word; first += 8) sums += eight_flags(flags + at + first);
    count += static_cast<int64_t>((sums * bytes_to_top_sum) >> 56);
  }
  return count + std::count(flags + at, flags + size, true);
}

template <class Count>
void count_selected(const bool* flags, int64_t size, Count* count) {
  constexpr int64_t grain = 4096;
  count_launch();
  std::atomic<int64_t> total = 0;
  parallel_ranges(ceil_div(size, grain), grain / 8, [&](int64_t first, int64_t last) {
    total += count_flags(flags + (first * grain), std::min(last * grain, size) - (first * grain));
  });
  *count = total;
}

struct own_index {
  int64_t operator()(int64_t index) const { return index; }
};

template <class T>
struct strided_values {
  const T* values;
  int64_t stride;

  T operator()(int64_t index) const { return values[index * stride]; }
};

template <class Value, class T>
void select_range(const bool* flags, int64_t first, int64_t last, const Value value, T* out) {
#ifdef __x86_64__
  if constexpr (sizeof(T) == 4 || sizeof(T) == 8) {
    const int64_t words = (last - first) / flags_per_word;
    if constexpr (std::is_same_v<Value, own_index>) {
      if (x86::can_compress()) {
        out = x86::compress_indices(flags, first, words, out);
        first += words * flags_per_word;
      }
    } else if (value.stride == 1 && x86::can_compress()) {
      out = x86::compress_values(flags + first, value.values + first, words, out);
      first += words * flags_per_word;
    }
  }
#endif
  for (; first + flags_per_word <= last; first += flags_per_word) {
    for (std::uint64_t bits = flag_bits(flags + first); bits != 0; bits &= bits - 1) {
      *out++ = value(first + std::countr_zero(bits));
    }
  }
  for (; first < last; ++first) {
    if (flags[first]) *out++ = value(first);
  }
}

template <class Value, class T>
void select_values(const bool* flags, int64_t size, const Value& value, T* out) {
  constexpr int64_t chunk = parallel_threshold / 2;
  count_launch();
  if (size < 2 * chunk || thread_count() == 1) return select_range(flags, 0, size, value, out);

  const int64_t chunks = ceil_div(size, chunk);
  std::vector<int64_t> counts(static_cast<std::size_t>(chunks));
  int64_t* const starts = counts.data();
  parallel_ranges(chunks, chunk / 8, [&](int64_t first, int64_t last) {
    for (int64_t i = first; i < last; ++i) {
      starts[i] = count_flags(flags + (i * chunk), std::min(chunk, size - (i * chunk)));
    }
  });
  std::exclusive_scan(starts, starts + chunks, starts, int64_t{0});
  parallel_ranges(chunks, chunk, [&](int64_t first, int64_t last) {
    select_range(flags, first * chunk, std::min(last * chunk, size), value, out + starts[first]);
  });
}

template <class Index>
void select_indices(const bool* flags, int64_t size, Index* out) {
  select_values(flags, size, own_index{}, out);
}

template <class Words>
void select(const bool* flags, int64_t size, const Words* values, int64_t stride, Words* out) {
  select_values(flags, size, strided_values<Words>{values, stride}, out);
}

}  // namespace devarray::detail::backend
