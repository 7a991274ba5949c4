// Philox 4×64-10 (Salmon, Moraes, Dror and Shaw, 2011), and the sequence of bits that NumPy makes
// of it.
#pragma once

#include <devarray/core/config.hpp>

#include <cstdint>

namespace devarray::detail {

using std::int64_t;
using std::uint32_t;
using std::uint64_t;

DEVARRAY_FN inline uint64_t multiply_high(uint64_t a, uint64_t b) {
  return static_cast<uint64_t>((static_cast<__uint128_t>(a) * b) >> 64U);
}
DEVARRAY_FN inline uint32_t multiply_high(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>((uint64_t{a} * b) >> 32U);
}

/// 256 bits, read as four words or as eight half words, the low half first.
struct philox_block {
  uint64_t words[4];

  template <class Bits>
  static constexpr unsigned count = 32 / sizeof(Bits);

  template <class Bits>
  DEVARRAY_FN Bits part(unsigned index) const {
    constexpr unsigned per_word = 8 / sizeof(Bits);
    return static_cast<Bits>(words[index / per_word] >> (32U * (index % per_word)));
  }
};

struct philox {
  uint64_t key;

  DEVARRAY_FN philox_block operator()(philox_block x) const {
    constexpr uint64_t left = 0xD2E7470EE14C6C93U;
    constexpr uint64_t right = 0xCA5A826395121157U;
    uint64_t low_key = key;
    uint64_t high_key = 0;
    for (int round = 0; round < 10; ++round) {
      x = {{multiply_high(right, x.words[2]) ^ x.words[1] ^ low_key, right * x.words[2],
            multiply_high(left, x.words[0]) ^ x.words[3] ^ high_key, left * x.words[0]}};
      low_key += 0x9E3779B97F4A7C15U;
      high_key += 0xBB67AE8584CAA73BU;
    }
    return x;
  }

  /// NumPy steps the counter before its first block.
  DEVARRAY_FN philox_block block(uint64_t index) const { return (*this)({{index + 1, 0, 0, 0}}); }

  /// The word or half word at a place in the sequence.
  template <class Bits>
  DEVARRAY_FN Bits at(uint64_t place) const {
    constexpr unsigned per_block = philox_block::count<Bits>;
    return block(place / per_block).template part<Bits>(static_cast<unsigned>(place % per_block));
  }
};

/// Where a draw lies in the sequence, counted in words or in half words.
struct draw_start {
  philox source;
  uint64_t start;        ///< Element i is at `start + i`, except for element 0.
  uint64_t first_place;  ///< Of element 0: earlier than `start` if it is a half left over.
  uint64_t first_bits;   ///< What is at `first_place`.
};

/// A stretch of the sequence. Any element can be had without the others, so a draw can be made in
/// parts, on any number of devices.
template <class Bits>
struct draw {
  static constexpr unsigned per_block = philox_block::count<Bits>;

  draw_start fixed;
  /// In a graph, the start that replaces `fixed`. It is on the device, and is new at each launch.
  const draw_start* recorded;

  /// Further bits that belong to one element alone, for methods that reject. They come from
  /// counters that the sequence never reaches, so a rejection moves no other element.
  DEVARRAY_FN philox_block extra(int64_t index, uint64_t attempt) const {
    const draw_start at = recorded != nullptr ? *recorded : fixed;
    const uint64_t place = index == 0 ? at.first_place : at.start + static_cast<uint64_t>(index);
    return at.source({{place, attempt, 0, sizeof(Bits)}});
  }
};

}  // namespace devarray::detail
