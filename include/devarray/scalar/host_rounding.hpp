// Host arithmetic, for loops compiled with contraction off, and half precision in software.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/bits.hpp>

#include <cmath>
#include <cstdint>

// std::sqrt may set errno, which keeps a loop scalar. g++ has a second pair of built-in roots that
// std::sqrt does not use, and we declare those to have no side effects.
#if __has_builtin(__builtin_sqrtf32) && !defined(__clang__) && !defined(__CUDACC__)
#define DEVARRAY_FLOAT_ROOT __builtin_sqrtf32
#define DEVARRAY_DOUBLE_ROOT __builtin_sqrtf64
extern "C" {
[[gnu::const]] decltype(__builtin_sqrtf32(0)) __builtin_sqrtf32(
    decltype(__builtin_sqrtf32(0))) noexcept;
[[gnu::const]] decltype(__builtin_sqrtf64(0)) __builtin_sqrtf64(
    decltype(__builtin_sqrtf64(0))) noexcept;
}
#elif __has_builtin(__builtin_elementwise_sqrt) && !defined(__CUDACC__)
#define DEVARRAY_FLOAT_ROOT __builtin_elementwise_sqrt
#define DEVARRAY_DOUBLE_ROOT __builtin_elementwise_sqrt
#endif

namespace devarray::detail {

#ifndef __CUDA_ARCH__
#ifdef DEVARRAY_FLOAT_ROOT
inline constexpr bool root_vectorises = true;
inline float rounded_root(float x) { return DEVARRAY_FLOAT_ROOT(x); }
inline double rounded_root(double x) { return DEVARRAY_DOUBLE_ROOT(x); }
#undef DEVARRAY_FLOAT_ROOT
#undef DEVARRAY_DOUBLE_ROOT
#else
inline constexpr bool root_vectorises = false;
DEVARRAY_FN inline float rounded_root(float x) { return std::sqrt(x); }
DEVARRAY_FN inline double rounded_root(double x) { return std::sqrt(x); }
#endif

DEVARRAY_FN inline float rounded_add(float a, float b) { return a + b; }
DEVARRAY_FN inline double rounded_add(double a, double b) { return a + b; }
DEVARRAY_FN inline float rounded_subtract(float a, float b) { return a - b; }
DEVARRAY_FN inline double rounded_subtract(double a, double b) { return a - b; }
DEVARRAY_FN inline float rounded_multiply(float a, float b) { return a * b; }
DEVARRAY_FN inline double rounded_multiply(double a, double b) { return a * b; }
DEVARRAY_FN inline float rounded_divide(float a, float b) { return a / b; }
DEVARRAY_FN inline double rounded_divide(double a, double b) { return a / b; }

/// The difference between the exponent biases of `float` and half precision, in place.
inline constexpr std::uint32_t half_rebias = (127U - 15U) << 23U;

DEVARRAY_FN inline float half_to_float(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16U;
  const int size = bits & 0x7fff;
  const std::uint32_t rebias = size >= 0x7c00 ? 2 * half_rebias : half_rebias;
  const auto normal = from_bits<float>((static_cast<std::uint32_t>(size) << 13U) + rebias);
  const float subnormal = static_cast<float>(size) * 0x1p-24F;
  return from_bits<float>(sign | to_bits(blend(size < 0x400, subnormal, normal)));
}

DEVARRAY_FN inline std::uint16_t float_to_half(float value) {
  const std::uint32_t sign = (to_bits(value) >> 16U) & 0x8000U;
  const std::uint32_t size = to_bits(value) & 0x7fffffffU;
  const std::uint32_t normal = (size - half_rebias + 0xfffU + ((size >> 13U) & 1U)) >> 13U;
  // The last place of 0.5F is that of a subnormal half, so the addition does the rounding.
  const std::uint32_t subnormal = to_bits(from_bits<float>(size) + 0.5F) - to_bits(0.5F);
  const std::uint32_t is_small = size < to_bits(0x1p-14F) ? ~0U : 0U;
  const std::uint32_t finite = (subnormal & is_small) | (normal & ~is_small);
  const std::uint32_t limit = size > 0x7f800000U ? 0x7e00U : 0x7c00U;
  return static_cast<std::uint16_t>(sign | (finite < limit ? finite : limit));
}
#endif

}  // namespace devarray::detail
