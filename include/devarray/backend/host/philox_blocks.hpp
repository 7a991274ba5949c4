// Many Philox blocks at once.
#pragma once

#include <devarray/scalar/philox.hpp>

namespace devarray::detail::backend {

/// Multiples of so many blocks are made fastest.
inline constexpr int64_t philox_batch = 24;

/// Stores `count` blocks of a track, from the one at index `first`.
void philox_blocks(philox source, uint64_t track, uint64_t first, int64_t count, void* out);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/host/philox_blocks.ipp>
#endif
