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

/// Makes `a` the lesser or the greater of the two, or NaN if either is. It does so only where that
/// is one instruction, and otherwise returns false.
template <bool IsLesser, class T>
DEVARRAY_FN bool take_extreme_at_once([[maybe_unused]] T& a, [[maybe_unused]] T b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<T, float>) {
    if constexpr (IsLesser) asm("min.NaN.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
    if constexpr (!IsLesser) asm("max.NaN.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
  }
  return std::is_same_v<T, float>;
#else
  return false;
#endif
}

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
