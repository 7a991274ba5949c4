// Unsigned keys that sort as the elements do, so that types of one size share all their kernels.
#pragma once

#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/sort_key.hpp>

#include <bit>
#include <cstdint>
#include <limits>

namespace devarray::detail {

/// The unsigned integer as wide as a real element.
template <class T>
using element_bits_t = type_of<kind::unsigned_integer, sizeof(T)>;

enum class equal_values : std::uint8_t { stay_apart, share_a_key };

template <class T>
to_key_op<element_bits_t<T>> key_code(bool descending, equal_values equals) {
  using bits = element_bits_t<T>;
  constexpr bits all = std::numeric_limits<bits>::max();
  constexpr bits magnitude = all / 2;
  constexpr bits sign = kind_of<T> >= kind::signed_integer ? all - magnitude : 0;
  if constexpr (floating<T>) {
    // Those that sort before zero have their magnitudes inverted too.
    const auto infinity = std::bit_cast<bits>(std::numeric_limits<T>::infinity());
    return {descending ? bits{0} : all,
            descending ? magnitude : sign,
            static_cast<bits>(magnitude - infinity),
            magnitude,
            infinity,
            equals == equal_values::share_a_key};
  } else {
    const bits inverted = descending ? bits{all - sign} : sign;
    return {inverted, inverted};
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
