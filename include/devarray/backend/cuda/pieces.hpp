// Cutting jobs into pieces that 32 bits can index, and deciding how a piece is read.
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

/// Calls `visit(piece)` on pieces of `nest` that 32 bits can index.
void for_each_piece(const loop_nest& nest, function_ref<void(const loop_nest&)> visit,
                    int64_t most_elements = piece_limit);

/// Whether every step along the first `axes` axes keeps `operand` aligned to a pack of `width`.
bool stays_aligned(const strided& operand, const dims& shape, int axes, int width);

/// Whether `operand` must be read in whole, aligned packs for a packed kernel to take it.
bool moves_in_packs(const strided& operand);

/// Whether `operands` can go along the last axis in packs of `width`. Only a nest with one axis
/// may end in a partial pack.
bool can_pack(const dims& shape, std::span<const strided> operands, int width);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/cuda/pieces.ipp>
#endif
