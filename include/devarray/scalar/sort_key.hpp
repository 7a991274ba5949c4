// From the bits of an element to an unsigned key that sorts as the element does, and back.
#pragma once

#include <devarray/core/config.hpp>

#include <cstdint>
#include <type_traits>

namespace devarray::detail {

/// One-byte elements get 16-bit keys, so that sorting is compiled for three sizes of key, not four.
template <class Bits>
using sort_key_t = std::conditional_t<sizeof(Bits) == 1, std::uint16_t, Bits>;

/// From an element's bits to its key. NaN comes last in either direction. By default the bits are
/// the key.
template <class Bits>
struct to_key_op {
  // The bits to invert, where the element's top bit is set and where it is clear.
  Bits if_set = 0;
  Bits if_clear = 0;
  Bits leading_nans = 0;  // Those that would sort first. Subtracting this wraps them to the end.
  Bits magnitude = 0;     // A float's bits but the sign.
  Bits infinity = 0;
  // Whether both zeros share a key, and all NaNs too. Such a key cannot be turned back into bits.
  bool joins_equals = false;

  DEVARRAY_FN static bool has_top_bit(Bits bits) {
    return static_cast<std::make_signed_t<Bits>>(bits) < 0;
  }

  bool changes_bits() const { return (if_set | if_clear) != 0; }

  /// The key where equal values stay apart.
  DEVARRAY_FN Bits distinct_key(Bits bits) const {
    return static_cast<Bits>((bits ^ (has_top_bit(bits) ? if_set : if_clear)) - leading_nans);
  }

  DEVARRAY_FN sort_key_t<Bits> operator()(Bits bits) const {
    const auto size = static_cast<Bits>(bits & magnitude);
    const Bits number = size == 0 ? size : bits;
    const Bits joined = size > infinity ? magnitude : number;
    return distinct_key(joins_equals ? joined : bits);
  }
};

template <class Bits>
struct from_key_op {
  to_key_op<Bits> code;

  DEVARRAY_FN Bits operator()(sort_key_t<Bits> key) const {
    const auto inverted = static_cast<Bits>(key + code.leading_nans);
    const auto if_it_was_set = static_cast<Bits>(inverted ^ code.if_set);
    return code.has_top_bit(if_it_was_set) ? if_it_was_set
                                           : static_cast<Bits>(inverted ^ code.if_clear);
  }
};

}  // namespace devarray::detail
