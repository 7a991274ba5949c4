// Which random bits belong to each element of a draw, as plain values that a kernel can take.
#pragma once

#include <devarray/scalar/philox.hpp>

namespace devarray::detail {

/// Where a draw lies in the sequence, counted in words or in half words.
struct draw_start {
  philox source;
  uint64_t start;        ///< Element i is at `start + i`, except for element 0.
  uint64_t first_place;  ///< Of element 0: earlier than `start` if it is a half left over.
  uint32_t first_half;   ///< In a draw of half words, what is at `first_place`.
};

/// A stretch of the sequence. Any element can be had without the others, so a draw can be made in
/// parts, on any number of devices.
template <class Bits>
struct draw {
  static constexpr unsigned per_block = philox_block::count<Bits>;

  draw_start fixed;
  /// In a graph, the start that replaces `fixed`. It is on the device, and is new at each launch.
  const draw_start* recorded;
  uint64_t track = 0;

  DEVARRAY_FN draw_start start() const { return recorded != nullptr ? *recorded : fixed; }

  /// The same places in an independent sequence, for methods that need several words an element.
  DEVARRAY_FN draw beside(uint64_t tracks) const
    requires(sizeof(Bits) == 8)
  {
    return {fixed, recorded, track + tracks};
  }

  /// Further bits that belong to one element alone, for methods that reject. They come from
  /// counters that the sequence never reaches, so a rejection moves no other element.
  DEVARRAY_FN philox_block extra(int64_t index, uint64_t attempt) const {
    const draw_start at = start();
    const uint64_t place = index == 0 ? at.first_place : at.start + static_cast<uint64_t>(index);
    return at.source({{place, attempt, track, sizeof(Bits)}});
  }

  /// An element's own `bits`, or the first of its further ones that the filter does not reject.
  template <class Filter>
  DEVARRAY_FN Bits accepted(Bits bits, int64_t index, const Filter& filter) const {
    for (uint64_t attempt = 0; filter.rejects(bits); ++attempt) {
      bits = extra(index, attempt).template part<Bits>(0);
    }
    return bits;
  }
};

/// The filter of a draw that takes its bits as they come.
struct any_bits {
  DEVARRAY_FN static bool rejects(uint64_t /*bits*/) { return false; }
};

}  // namespace devarray::detail
