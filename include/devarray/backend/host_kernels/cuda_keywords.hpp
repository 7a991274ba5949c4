// CUDA's keywords and built-in names for the host back end. DEVARRAY_NO_CUDA_KEYWORDS omits them.
#pragma once

#include <devarray/backend/host_kernels/cuda_atomics.hpp>
#include <devarray/backend/host_kernels/cuda_barriers.hpp>
#include <devarray/backend/host_kernels/cuda_intrinsics.hpp>
#include <devarray/backend/host_kernels/cuda_vectors.hpp>
#include <devarray/backend/host_kernels/kernel_thread.hpp>

using devarray::detail::backend::blockDim;
using devarray::detail::backend::blockIdx;
using devarray::detail::backend::gridDim;
using devarray::detail::backend::threadIdx;
inline constexpr int warpSize = 32;

// The toolkit's headers define these for a host compiler too, and differently.
#undef __global__
#undef __device__
#undef __host__
#undef __constant__
#undef __grid_constant__
#undef __shared__
#undef __launch_bounds__
#undef __forceinline__
#undef __align__

// __noinline__ is absent: the standard library uses that word inside its own attributes.
#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

// A core runs one block at a time. Without `static`, so that `static __shared__` works as well.
#define __shared__ thread_local

// glibc declares these names, but does not export them.
#define __expf(x) ::expf(x)
#define __exp10f(x) ::powf(10.F, x)
#define __logf(x) ::logf(x)
#define __log2f(x) ::log2f(x)
#define __log10f(x) ::log10f(x)
#define __powf(x, y) ::powf(x, y)
#define __sinf(x) ::sinf(x)
#define __cosf(x) ::cosf(x)
#define __tanf(x) ::tanf(x)
#define __tanhf(x) ::tanhf(x)
#define __sincosf(x, sine, cosine) ::sincosf(x, sine, cosine)
