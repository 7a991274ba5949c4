// Arithmetic that rounds once per operation, and conversions of 16-bit floats.
#pragma once

#include <devarray/core/config.hpp>

// Chosen by compiler pass, not by back end: host code in a CUDA program has no such instructions.
#ifdef __CUDA_ARCH__
#include <devarray/scalar/cuda_rounding.hpp>
#else
#include <devarray/scalar/host_rounding.hpp>
#endif

namespace devarray::detail {

DEVARRAY_FN inline float bfloat_to_float(std::uint16_t bits) {
  return from_bits<float>(static_cast<std::uint32_t>(bits) << 16U);
}

/// In integers on both back ends: the oldest supported GPUs have no instruction for it.
DEVARRAY_FN inline std::uint16_t float_to_bfloat(float value) {
  const std::uint32_t bits = to_bits(value);
  const std::uint32_t nearest_even = bits + 0x7fffU + ((bits >> 16U) & 1U);
  const bool nan = (bits & 0x7fffffffU) > 0x7f800000U;
  return static_cast<std::uint16_t>((nan ? bits | 0x400000U : nearest_even) >> 16U);
}

}  // namespace devarray::detail
