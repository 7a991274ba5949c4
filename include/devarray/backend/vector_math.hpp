// The tile routines that this platform has. Without them every operation runs value by value.
#pragma once

#include <devarray/core/config.hpp>

#include <cmath>  // Defines __GLIBC__.

#if !defined(DEVARRAY_CUDA) && defined(__x86_64__)
#include <devarray/backend/host/composite_tiles.hpp>
#include <devarray/backend/host/integer_tiles.hpp>
#include <devarray/backend/host/x86_exact.hpp>
#if defined(__GLIBC__) && (__GLIBC__ * 100 + __GLIBC_MINOR__ >= 235)
#include <devarray/backend/host/x86_libmvec.hpp>
#if defined(_OPENMP) && !defined(__clang__)
#include <devarray/backend/host/x86_lanes.hpp>
#define DEVARRAY_HAS_LANES
#endif
#endif
#endif

namespace devarray::detail::backend {

/// The form of an operation that a user's own scalar code calls.
template <class Op>
DEVARRAY_FN Op for_scalars(Op op) {
  return op;
}

#ifdef DEVARRAY_HAS_LANES
#undef DEVARRAY_HAS_LANES
template <x86::has_lanes Op>
x86::in_lanes<Op> for_scalars(Op op) {
  return {op};
}
#endif

}  // namespace devarray::detail::backend
