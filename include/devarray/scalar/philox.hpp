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
  static constexpr int rounds = 10;
  static constexpr uint64_t left = 0xD2E7470EE14C6C93U;
  static constexpr uint64_t right = 0xCA5A826395121157U;
  static constexpr uint64_t low_key_step = 0x9E3779B97F4A7C15U;
  static constexpr uint64_t high_key_step = 0xBB67AE8584CAA73BU;

  uint64_t key;

  DEVARRAY_FN philox_block operator()(philox_block x) const {
    uint64_t low_key = key;
    uint64_t high_key = 0;
    for (int round = 0; round < rounds; ++round) {
      x = {{multiply_high(right, x.words[2]) ^ x.words[1] ^ low_key, right * x.words[2],
            multiply_high(left, x.words[0]) ^ x.words[3] ^ high_key, left * x.words[0]}};
      low_key += low_key_step;
      high_key += high_key_step;
    }
    return x;
  }

  /// NumPy steps the counter before its first block. Its sequence is track 0.
  DEVARRAY_FN philox_block block(uint64_t index, uint64_t track = 0) const {
    return (*this)({{index + 1, 0, track, 0}});
  }

  /// The half word at a place in the sequence.
  uint32_t half_at(uint64_t place) const {
    return block(place / 8).part<uint32_t>(static_cast<unsigned>(place % 8));
  }
};

}  // namespace devarray::detail
