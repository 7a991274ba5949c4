// Device arithmetic that neither nvcc nor ptxas contracts into a fused multiply-add.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/bits.hpp>

#include <cstdint>

namespace devarray::detail {

#ifdef __CUDA_ARCH__
DEVARRAY_FN inline float rounded_add(float a, float b) { return __fadd_rn(a, b); }
DEVARRAY_FN inline double rounded_add(double a, double b) { return __dadd_rn(a, b); }
DEVARRAY_FN inline float rounded_subtract(float a, float b) { return __fsub_rn(a, b); }
DEVARRAY_FN inline double rounded_subtract(double a, double b) { return __dsub_rn(a, b); }
DEVARRAY_FN inline float rounded_multiply(float a, float b) { return __fmul_rn(a, b); }
DEVARRAY_FN inline double rounded_multiply(double a, double b) { return __dmul_rn(a, b); }
DEVARRAY_FN inline float rounded_divide(float a, float b) { return __fdiv_rn(a, b); }
DEVARRAY_FN inline double rounded_divide(double a, double b) { return __ddiv_rn(a, b); }
DEVARRAY_FN inline float rounded_root(float x) { return __fsqrt_rn(x); }
DEVARRAY_FN inline double rounded_root(double x) { return __dsqrt_rn(x); }

DEVARRAY_FN inline float half_to_float(std::uint16_t bits) {
  float value = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

DEVARRAY_FN inline std::uint16_t float_to_half(float value) {
  std::uint16_t bits = 0;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#endif

}  // namespace devarray::detail
