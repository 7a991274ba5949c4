// Refuses the compiler flags that change floating-point values. Under them NaN goes unnoticed,
// compensated sums lose their compensation, and the linker may give such code to other files too.
#pragma once

#ifdef __FAST_MATH__
#error "devarray needs exact arithmetic: remove -ffast-math, and use -O3 in place of -Ofast"
#elif defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "devarray needs NaN and infinity: remove -ffinite-math-only, -ffast-math or -Ofast"
#elif defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error \
    "devarray needs exact arithmetic: remove -Ofast, -ffast-math, -funsafe-math-optimizations, \
-fassociative-math, -freciprocal-math or -fno-signed-zeros"
#elif defined(__GCC_IEC_559_COMPLEX) && __GCC_IEC_559_COMPLEX < __GCC_IEC_559
#error "devarray needs full complex arithmetic: remove -fcx-limited-range or -fcx-fortran-rules"
#elif defined(__clang__) && defined(__x86_64__) && !defined(__CUDACC__)
// clang has no macro for these flags, but under them it refuses this pragma, and shows its line.
#pragma float_control(except, on, push)  // devarray: remove -funsafe-math-optimizations and its kin
#pragma float_control(pop)
#endif

static_assert(sizeof(1.0) == sizeof(double), "devarray: remove -fsingle-precision-constant");

#if defined(__NVCC__) && defined(__CUDA_ARCH__)

// nvcc has no macro for its flags either. Its optimiser replaces these calls by the settings, and
// the assembler then stops at an instruction that is left, and prints its name.
extern "C" __device__ int __nvvm_reflect(const char* setting);

[[gnu::used]] inline __device__ void devarray_refuse_fast_math() {
  if (__nvvm_reflect("__CUDA_FTZ") != 0) {
    asm volatile("devarray_needs_exact_arithmetic__remove__use_fast_math__or__ftz;");
  } else if (__nvvm_reflect("__CUDA_PREC_DIV") == 0 || __nvvm_reflect("__CUDA_PREC_SQRT") == 0) {
    asm volatile("devarray_needs_exact_arithmetic__remove__prec_div__and__prec_sqrt;");
  }
}

#endif
