// Cutting jobs into pieces that 32 bits can index.
#pragma once

#include <devarray/core/function_ref.hpp>
#include <devarray/plan/loop.hpp>

#include <span>

namespace devarray::detail::backend {

inline constexpr unsigned block_threads = 256;
inline constexpr unsigned warp_threads = 32;
inline constexpr int vector_bytes = 16;

/// The most elements, and the longest reach in an operand, of one launch. Two such reaches still
/// add up in an `int`. Tests lower it.
DEVARRAY_PER_PROCESS inline int64_t piece_limit = (int64_t{1} << 30) - 1;

bool fits_one_piece(const loop_nest& nest);

/// Calls `visit(piece)` on pieces of `nest` that 32 bits can index.
void for_each_piece(const loop_nest& nest, function_ref<void(const loop_nest&)> visit,
                    int64_t most_elements = piece_limit);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/cuda/pieces.ipp>
#endif
