// Calls a user's scalar function so that nvcc refuses one that exists only on the host.
#pragma once

#include <devarray/core/config.hpp>

#include <type_traits>

// From __host__ __device__ code such a call is at most a warning, and gives garbage.
#ifdef __CUDA_ARCH__
#define DEVARRAY_CALLER __device__
#else
#define DEVARRAY_CALLER DEVARRAY_FN
#endif

// Arguments convert to the function's parameters as in any call: 500 may go to a float.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"

namespace devarray::detail::backend {

/// Whether a function object may read variables that can change after it is called. A closure that
/// captures by reference does not have standard layout. nvcc's own lambdas capture only by value.
template <class F>
inline constexpr bool may_hold_reference =
#ifdef __CUDACC_EXTENDED_LAMBDA__
    !__nv_is_extended_host_device_lambda_closure_type(F) &&
#endif
    !std::is_standard_layout_v<F>;

template <class Result, class F, class... Args>
DEVARRAY_CALLER Result call_user_function(const F& function, const Args&... args) {
  return function(args...);
}

template <class Result, auto Function, class... Args>
DEVARRAY_CALLER Result call_named_function(const Args&... args) {
  return Function(args...);
}

}  // namespace devarray::detail::backend

#pragma GCC diagnostic pop
#undef DEVARRAY_CALLER
