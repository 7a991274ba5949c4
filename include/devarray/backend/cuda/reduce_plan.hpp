// How a reduction is spread over threads and blocks.
#pragma once

#include <devarray/backend/cuda/evaluator.hpp>
#include <devarray/backend/cuda/indexing.hpp>
#include <devarray/runtime/pool.hpp>

namespace devarray::detail::backend {

/// A block is `reduce_lanes` threads for each of `output_lanes` results, both powers of two.
/// Whichever of the two runs along memory is the faster in the thread index, so loads coalesce.
struct block_plan {
  unsigned reduce_lanes = 1;
  unsigned output_lanes = 1;
  unsigned fast_lanes_log2 = 0;
  bool reduced_is_fastest = true;
  bool is_packed = false;
  // Whether a thread's totals belong to several results: those of a pack that lies along the
  // results, or those over which a short reduction keeps its loads in flight.
  bool totals_are_results = false;
  divisor tiles;        // Blocks along the results.
  unsigned splits = 1;  // Blocks along the reduction; more than one need a second pass.
  unsigned split_length = 0;
};

/// Loads that each thread keeps in flight.
DEVARRAY_FN constexpr int reduce_items(int width) { return width > 1 ? 2 : 4; }

/// Packs of `width` lie along memory. The plan does not ask the device, so every GPU groups a sum
/// alike.
block_plan plan_blocks(int64_t results, int64_t length, bool reduced_is_fastest, int width,
                       bool may_split);

/// Runs a reduction of any size. `fold` reduces a piece, into `partials` unless that is null, and
/// `merge` makes results of so many sets of partial totals.
void reduce_in_pieces(
    const reduction_nest& whole, std::span<const evaluator> steps, int width, int64_t total_size,
    function_ref<void(const reduction_nest&, const block_plan&, std::byte* partials)> fold,
    function_ref<void(const loop_nest& kept, std::byte* partials, int64_t sets)> merge);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/cuda/reduce_plan.ipp>
#endif
