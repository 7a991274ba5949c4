// The bits of floating-point numbers, on the host and on the device.
#pragma once

#include <devarray/core/config.hpp>

#include <cstdint>
#include <type_traits>

namespace devarray::detail {

/// The unsigned integer as wide as a `float` or `double`.
template <class Real>
using bits_t = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <class Real>
DEVARRAY_FN constexpr bits_t<Real> to_bits(Real value) {
  return __builtin_bit_cast(bits_t<Real>, value);
}

template <class Real>
DEVARRAY_FN constexpr Real from_bits(bits_t<Real> bits) {
  return __builtin_bit_cast(Real, bits);
}

/// `condition ? a : b` by masks. g++ turns the plain form into a branch around the arithmetic that
/// feeds it, in case that traps, and then cannot vectorise the loop.
template <class Real>
DEVARRAY_FN constexpr Real blend(bool condition, Real a, Real b) {
  const bits_t<Real> mask = condition ? ~bits_t<Real>{0} : 0;
  return from_bits<Real>((to_bits(a) & mask) | (to_bits(b) & ~mask));
}

}  // namespace devarray::detail
