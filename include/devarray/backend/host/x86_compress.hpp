// Stream compaction with AVX-512, which packs the chosen lanes of a vector in one instruction.
#pragma once

#ifdef __x86_64__

#include <devarray/backend/host/x86_vectors.hpp>

#include <cstdint>
#include <cstring>

#define DEVARRAY_COMPRESSING gnu::target("avx512f,avx512bw,popcnt,bmi")

namespace devarray::detail::backend::x86 {

inline bool can_compress() { return __builtin_cpu_supports("avx512bw"); }

/// 64 flags as bits.
[[DEVARRAY_COMPRESSING]] inline std::uint64_t bits_of_flags(const bool* flags) {
  vector<char, 64> bytes;
  std::memcpy(&bytes, flags, sizeof bytes);
  return __builtin_ia32_cvtb2mask512(-bytes);
}

/// Stores those of the 64 bytes of `values` that the low `bits` choose, and gives the next place.
template <class T>
[[DEVARRAY_COMPRESSING]] T* store_chosen(const void* values, std::uint64_t bits, T* out) {
  using lane = std::conditional_t<sizeof(T) == 4, int, long long>;
  vector<lane, 64> lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  const auto mask =
      static_cast<std::conditional_t<sizeof(T) == 4, std::uint16_t, std::uint8_t>>(bits);
  const int count = __builtin_popcount(mask);
  const auto front = static_cast<decltype(mask)>((1U << count) - 1);
  // Compressing straight into memory is many times slower on some processors.
  if constexpr (sizeof(T) == 4) {
    __builtin_ia32_storedqusi512_mask(reinterpret_cast<lane*>(out),
                                      __builtin_ia32_compresssi512_mask(lanes, lanes, mask), front);
  } else {
    __builtin_ia32_storedqudi512_mask(reinterpret_cast<lane*>(out),
                                      __builtin_ia32_compressdi512_mask(lanes, lanes, mask), front);
  }
  return out + count;
}

/// These take `words` times 64 flags, and give the end of what they stored.
template <class T>
[[DEVARRAY_COMPRESSING]] T* compress_values(const bool* flags, const T* values, std::int64_t words,
                                            T* out) {
  for (std::int64_t at = 0; at < words * 64; at += 64) {
    const std::uint64_t bits = bits_of_flags(flags + at);
    if ((bits & (bits - 1)) == 0) {
      if (bits != 0) *out++ = values[at + __builtin_ctzll(bits)];
      continue;
    }
    for (int i = 0; i < 64; i += int{64 / sizeof(T)})
      out = store_chosen(values + at + i, bits >> i, out);
  }
  return out;
}

template <class Index>
[[DEVARRAY_COMPRESSING]] Index* compress_indices(const bool* flags, std::int64_t first,
                                                 std::int64_t words, Index* out) {
  for (std::int64_t at = first; at < first + (words * 64); at += 64) {
    const std::uint64_t bits = bits_of_flags(flags + at);
    if ((bits & (bits - 1)) == 0) {
      if (bits != 0) *out++ = at + __builtin_ctzll(bits);
      continue;
    }
    vector<Index, 64> indices = vector<Index, 64>{0, 1, 2, 3, 4, 5, 6, 7} + at;
    for (int i = 0; i < 64; i += 8, indices += 8) out = store_chosen(&indices, bits >> i, out);
  }
  return out;
}

/// Stores whole vectors of keys at `low` if they are below `pivot`, and otherwise at `high`. Moves
/// both on, and gives how many keys that was.
template <class Key>
[[DEVARRAY_COMPRESSING]] std::int64_t split_keys(const Key* keys, std::int64_t count, Key pivot,
                                                 Key*& low, Key*& high) {
  using lane = std::conditional_t<sizeof(Key) == 4, int, long long>;
  constexpr std::int64_t lanes = 64 / sizeof(Key);
  constexpr int less = 1;
  const vector<lane, 64> pivots = vector<lane, 64>{} + static_cast<lane>(pivot);
  for (std::int64_t at = 0; at + lanes <= count; at += lanes) {
    vector<lane, 64> values;
    std::memcpy(&values, keys + at, sizeof values);
    std::uint64_t is_low = 0;
    if constexpr (sizeof(Key) == 4) {
      is_low = __builtin_ia32_ucmpd512_mask(values, pivots, less, 0xffff);
    } else {
      is_low = __builtin_ia32_ucmpq512_mask(values, pivots, less, 0xff);
    }
    low = store_chosen(&values, is_low, low);
    high = store_chosen(&values, ~is_low, high);
  }
  return count / lanes * lanes;
}

}  // namespace devarray::detail::backend::x86

#undef DEVARRAY_COMPRESSING

#endif
