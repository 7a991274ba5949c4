// Unsigned keys that sort as the elements do, so that types of one size share all their kernels.
#pragma once

#include <devarray/scalar/dtype.hpp>

#include <bit>
#include <cstdint>
#include <limits>

namespace devarray::detail {

/// The unsigned integer as wide as a real element.
template <class T>
using element_bits_t = type_of<kind::unsigned_integer, sizeof(T)>;

/// One-byte elements get 16-bit keys, so that sorting is compiled for three sizes of key, not four.
template <class Bits>
using sort_key_t = std::conditional_t<sizeof(Bits) == 1, std::uint16_t, Bits>;

/// From an element's bits to its key. NaN comes last in either direction.
template <class Bits>
struct to_key_op {
  // The bits to invert. Ascending, that is the sign. Descending, it is all other bits of an
  // integer, and none of a float.
  Bits flipped = 0;
  Bits magnitude =
      0;  // A float's bits but the sign. They are inverted in those that sort before zero.
  Bits infinity = 0;
  // Whether both zeros share a key, and all NaNs too. Such a key cannot be turned back into bits.
  bool joins_equals = false;

  /// The NaNs that would sort first. Subtracting their number wraps them round to the end.
  DEVARRAY_FN Bits leading_nans() const { return static_cast<Bits>(magnitude - infinity); }

  DEVARRAY_FN Bits mirrored(Bits bits) const {
    return static_cast<Bits>(bits ^
                             (static_cast<std::make_signed_t<Bits>>(bits) < 0 ? 0 : magnitude));
  }

  DEVARRAY_FN sort_key_t<Bits> operator()(Bits bits) const {
    const auto size = static_cast<Bits>(bits & magnitude);
    const Bits number = size == 0 ? size : bits;
    const Bits joined = size > infinity ? magnitude : number;
    const auto turned = static_cast<Bits>((joins_equals ? joined : bits) ^ flipped);
    return static_cast<Bits>(mirrored(turned) - leading_nans());
  }
};

template <class Bits>
struct from_key_op {
  to_key_op<Bits> code;

  DEVARRAY_FN Bits operator()(sort_key_t<Bits> key) const {
    return static_cast<Bits>(code.mirrored(static_cast<Bits>(key + code.leading_nans())) ^
                             code.flipped);
  }
};

enum class equal_values : std::uint8_t { stay_apart, share_a_key };

template <class T>
to_key_op<element_bits_t<T>> key_code(bool descending, equal_values equals) {
  using bits = element_bits_t<T>;
  constexpr bits all = std::numeric_limits<bits>::max();
  constexpr bits magnitude = all / 2;
  constexpr bits sign = kind_of<T> >= kind::signed_integer ? all - magnitude : 0;
  if constexpr (floating<T>) {
    return {descending ? bits{0} : sign, magnitude,
            std::bit_cast<bits>(std::numeric_limits<T>::infinity()),
            equals == equal_values::share_a_key};
  } else {
    return {descending ? bits{all - sign} : sign};
  }
}

/// One of the two keys of a complex number, in the order that `sorts_before` describes.
template <class Real>
struct complex_key_op {
  using bits = bits_t<Real>;
  to_key_op<bits> code;
  bool is_primary;

  DEVARRAY_FN bits operator()(complex<Real> z) const {
    const bits group = (is_nan(z.real()) ? 2U : 0U) + (is_nan(z.imag()) ? 1U : 0U);
    if (is_primary) return group == 0 ? code(to_bits(z.real())) : group - 4;
    return code(to_bits(group == 1 ? z.real() : z.imag()));
  }
};

}  // namespace devarray::detail
