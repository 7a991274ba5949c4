// The bodies of philox_blocks.hpp. x86's vectors multiply only 32 bits by 32, so a product takes
// four instructions. That beats the scalar multiplier with AVX-512's eight lanes, not with fewer.
#pragma once

#include <devarray/backend/host/philox_blocks.hpp>

#include <cstddef>
#include <cstring>

#ifdef __x86_64__
#include <devarray/backend/host/x86_vectors.hpp>

namespace devarray::detail::backend::x86 {

/// Eight blocks: each vector has the same word of all of them.
struct philox_lanes {
  using words = vector<uint64_t, 64>;

  words first, second, third, fourth;

  /// Compilers do not find this instruction in the plain product of masked words.
  DEVARRAY_AVX512 static words multiply_low_halves(words a, words b) {
    words product;
    asm("vpmuludq %2, %1, %0" : "=v"(product) : "v"(a), "v"(b));
    return product;
  }

  /// Leaves the low word of the product in `x`, and returns the high one.
  DEVARRAY_AVX512 static words multiply(words& x, uint64_t factor) {
    constexpr uint64_t half = 0xffffffffU;
    const words low = words{} + (factor & half);
    const words high = words{} + (factor >> 32U);
    const words top = x >> 32U;
    const words least = multiply_low_halves(x, low);
    const words cross = multiply_low_halves(top, low) + (least >> 32U);
    const words middle = multiply_low_halves(x, high) + (cross & half);
    x = (middle << 32U) | (least & half);
    return multiply_low_halves(top, high) + (cross >> 32U) + (middle >> 32U);
  }

  DEVARRAY_AVX512 void run_round(uint64_t low_key, uint64_t high_key) {
    const words from_third = multiply(third, philox::right) ^ second ^ low_key;
    const words from_first = multiply(first, philox::left) ^ fourth ^ high_key;
    second = third;
    fourth = first;
    first = from_third;
    third = from_first;
  }

  /// Two blocks, from vectors that hold the words of four in pairs.
  template <int Lane>
  DEVARRAY_AVX512 static void store_two(words front, words back, std::byte* out) {
    const words two = __builtin_shufflevector(front, back, Lane, Lane + 1, Lane + 8, Lane + 9,
                                              Lane + 2, Lane + 3, Lane + 10, Lane + 11);
    std::memcpy(out, &two, sizeof two);
  }

  template <int Lane>
  DEVARRAY_AVX512 static words in_pairs(words a, words b) {
    return __builtin_shufflevector(a, b, Lane, Lane + 8, Lane + 1, Lane + 9, Lane + 2, Lane + 10,
                                   Lane + 3, Lane + 11);
  }

  template <int Lane>
  DEVARRAY_AVX512 void store_four(std::byte* out) const {
    const words front = in_pairs<Lane>(first, second);
    const words back = in_pairs<Lane>(third, fourth);
    store_two<0>(front, back, out + (Lane * sizeof(philox_block)));
    store_two<4>(front, back, out + ((Lane + 2) * sizeof(philox_block)));
  }

  /// Several sets of lanes take turns, since each round waits for the one before.
  [[gnu::flatten]] DEVARRAY_AVX512 static void store_batch(philox source, uint64_t track,
                                                           uint64_t index, std::byte* out) {
    constexpr uint64_t count = philox_batch / 8;
    philox_lanes sets[count]{};
#pragma GCC unroll 4
    for (uint64_t k = 0; k < count; ++k) {
      sets[k].first = words{1, 2, 3, 4, 5, 6, 7, 8} + (index + (8 * k));
      sets[k].third += track;
    }
#pragma GCC unroll 10
    for (uint64_t round = 0; round < philox::rounds; ++round) {
#pragma GCC unroll 4
      for (uint64_t k = 0; k < count; ++k) {
        sets[k].run_round(source.key + (round * philox::low_key_step),
                          round * philox::high_key_step);
      }
    }
#pragma GCC unroll 4
    for (uint64_t k = 0; k < count; ++k) {
      sets[k].store_four<0>(out + (k * sizeof(philox_lanes)));
      sets[k].store_four<4>(out + (k * sizeof(philox_lanes)));
    }
  }
};

}  // namespace devarray::detail::backend::x86
#endif

namespace devarray::detail::backend {

DEVARRAY_INLINE void philox_blocks(philox source, uint64_t track, uint64_t first, int64_t count,
                                   void* out) {
  auto* next = static_cast<std::byte*>(out);
#ifdef __x86_64__
  for (; count >= philox_batch && x86::has_avx512(); count -= philox_batch) {
    x86::philox_lanes::store_batch(source, track, first, next);
    first += philox_batch;
    next += philox_batch * sizeof(philox_block);
  }
#endif
  for (; count > 0; --count, next += sizeof(philox_block)) {
    const philox_block block = source.block(first++, track);
    std::memcpy(next, &block, sizeof block);
  }
}

}  // namespace devarray::detail::backend
