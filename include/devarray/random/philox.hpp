// Philox 4×64-10 (Salmon, Moraes, Dror and Shaw, 2011), and the stream that NumPy makes of it.
#pragma once

#include <devarray/core/config.hpp>

#include <cstdint>
#include <optional>
#include <utility>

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
};

/// A stretch of the stream, in words or half words. Any element can be had without the others, so
/// a draw can be made in windows, on any number of devices.
template <class Bits>
struct draw {
  static constexpr unsigned per_block = philox_block::count<Bits>;

  philox source;
  uint64_t start;        ///< The place of element 0, counted in `Bits`.
  uint64_t first_place;  ///< Where element 0 really is: earlier, if it is a half left over.

  DEVARRAY_FN uint64_t place(int64_t index) const {
    return index == 0 ? first_place : start + static_cast<uint64_t>(index);
  }

  DEVARRAY_FN Bits operator()(int64_t index) const {
    const uint64_t at = place(index);
    return source.block(at / per_block).template part<Bits>(static_cast<unsigned>(at % per_block));
  }

  /// Further bits that belong to one element alone, for methods that reject. They come from
  /// counters that the stream never reaches, so a rejection moves no other element.
  DEVARRAY_FN philox_block extra(int64_t index, uint64_t attempt) const {
    return source({{place(index), attempt, 0, sizeof(Bits)}});
  }

  /// The draw that begins at element `index` of this one.
  draw from(int64_t index) const {
    return {source, start + static_cast<uint64_t>(index), place(index)};
  }
};

/// How far a generator has come. As in NumPy, the unused half of a word waits for the next 32-bit
/// draw, whatever is drawn in between.
struct random_stream {
  philox source;
  uint64_t next_word = 0;
  std::optional<uint64_t> spare_half{};

  /// Makes a draw the part, from element `first` on, of one of `whole` elements, unless that is 0.
  struct window {
    int64_t first = 0;
    int64_t whole = 0;
  };
  window within{};

  template <class Bits>
  draw<Bits> take(int64_t count) {
    return within.whole > 0 ? take_all<Bits>(within.whole).from(within.first)
                            : take_all<Bits>(count);
  }

  template <class Bits>
  draw<Bits> take_all(int64_t count) {
    const auto wanted = static_cast<uint64_t>(count);
    if constexpr (sizeof(Bits) == 8) {
      const uint64_t start = std::exchange(next_word, next_word + wanted);
      return {source, start, start};
    } else {
      const uint64_t start = (2 * next_word) - (spare_half ? 1 : 0);
      const draw<Bits> taken{source, start, spare_half.value_or(start)};
      if (count > 0) {
        const uint64_t end = start + wanted;
        next_word = (end + 1) / 2;
        spare_half = end % 2 == 1 ? std::optional(end) : std::nullopt;
      }
      return taken;
    }
  }
};

}  // namespace devarray::detail
