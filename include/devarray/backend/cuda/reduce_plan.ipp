// The bodies of reduce_plan.hpp.
#pragma once

#include <devarray/backend/cuda/reduce_plan.hpp>
#include <devarray/backend/cuda/steps.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

DEVARRAY_INLINE block_plan plan_blocks(int64_t results, int64_t length, bool reduced_is_fastest,
                                       int width, bool may_split) {
  constexpr int64_t blocks_to_fill_a_gpu = 1024;
  constexpr int64_t fewest_steps = 8;  // For a thread, to pay for combining the lanes.
  constexpr int64_t most_steps = 64;   // Bounds the rounding error of a thread's running total.
  const auto power_above = [](int64_t n) {
    return std::bit_ceil(static_cast<unsigned>(std::clamp<int64_t>(n, 1, block_threads)));
  };

  const int items = reduce_items(width);
  int64_t& packed_count = reduced_is_fastest ? length : results;
  packed_count = ceil_div(packed_count, width);

  block_plan plan;
  plan.is_packed = width > 1;
  plan.reduced_is_fastest = reduced_is_fastest;
  const unsigned wanted_lanes = power_above(length / (items * fewest_steps));
  if (reduced_is_fastest) {
    const unsigned coalescing_lanes = width > 1 ? warp_threads / 4 : warp_threads;
    const unsigned spare_lanes = block_threads / power_above(results);
    plan.reduce_lanes =
        std::min(power_above(length), std::max({coalescing_lanes, wanted_lanes, spare_lanes}));
    plan.output_lanes = block_threads / plan.reduce_lanes;
  } else {
    plan.output_lanes =
        std::min(power_above(results), std::max(warp_threads, block_threads / wanted_lanes));
    plan.reduce_lanes = block_threads / plan.output_lanes;
  }
  plan.fast_lanes_log2 = static_cast<unsigned>(
      std::countr_zero(reduced_is_fastest ? plan.reduce_lanes : plan.output_lanes));
  const bool items_are_results = width == 1 && length < int64_t{plan.reduce_lanes} * items;
  plan.totals_are_results = items_are_results || (width > 1 && !reduced_is_fastest);

  const int64_t tiles =
      ceil_div(results, int64_t{plan.output_lanes} * (items_are_results ? items : 1));
  const int64_t step = int64_t{plan.reduce_lanes} * (items_are_results ? 1 : items);
  const int64_t steps = std::max<int64_t>(ceil_div(length, step), 1);
  const int64_t splits =
      may_split ? std::max(ceil_div(steps, most_steps),
                           std::min(ceil_div(blocks_to_fill_a_gpu, tiles), steps / fewest_steps))
                : 1;
  const int64_t steps_per_split = ceil_div(steps, splits);
  plan.tiles = divisor(tiles);
  plan.splits = static_cast<unsigned>(ceil_div(steps, steps_per_split));
  plan.split_length = static_cast<unsigned>(steps_per_split * step);
  return plan;
}

/// Whether the inputs can be read in packs of `width`, along whichever nest is the faster.
inline bool can_pack_reduction(const reduction_nest& piece, int width) {
  // Results in packs are stored one by one, which only a long reduction pays for.
  constexpr int64_t shortest_across_results = 128;
  const loop_nest& fast = piece.reduced_is_fastest ? piece.reduced : piece.kept;
  const loop_nest& slow = piece.reduced_is_fastest ? piece.kept : piece.reduced;
  if (!piece.reduced_is_fastest &&
      (piece.length() < shortest_across_results || fast.shape.back() % width != 0)) {
    return false;
  }
  for (std::size_t k = 1; k < fast.operands.size(); ++k) {
    if (moves_in_packs(fast.operands[k]) &&
        !stays_aligned(slow.operands[k], slow.shape, slow.rank(), width)) {
      return false;
    }
  }
  return can_pack(fast.shape, fast.inputs(), width);
}

/// Calls `use` on `piece` with its computed operands placed in memory, and filled if `runs`.
inline void with_steps(const step_runner& runner, const reduction_nest& piece, bool runs,
                       function_ref<void(const reduction_nest&)> use) {
  if (!runner.has_steps()) return use(piece);
  std::vector<strided> kept(piece.kept.operands.begin(), piece.kept.operands.end());
  std::vector<strided> reduced(piece.reduced.operands.begin(), piece.reduced.operands.end());
  const reduction_nest placed{
      {piece.kept.shape, kept}, {piece.reduced.shape, reduced}, piece.reduced_is_fastest};
  const std::array nests{piece.reduced_is_fastest ? &placed.kept : &placed.reduced,
                         piece.reduced_is_fastest ? &placed.reduced : &placed.kept};

  std::vector<strided> joined = kept;
  loop_nest both{{}, joined};
  for (std::size_t k = 0; k < joined.size(); ++k) {
    joined[k].offset += reduced[k].offset;
    joined[k].strides = {};
  }
  for (const loop_nest* nest : nests) {
    for (int axis = 0; axis < nest->rank(); ++axis) {
      if (nest->shape[axis] == 1) continue;
      both.shape.push_back(nest->shape[axis]);
      for (std::size_t k = 0; k < joined.size(); ++k) {
        joined[k].strides.push_back(nest->operands[k].strides[axis]);
      }
    }
  }
  const std::vector<strided> in_memory = runner.placed(both);
  if (runs && product(both.shape) > 0) runner.run(both.shape, in_memory);

  for (std::size_t k = 0; k < joined.size(); ++k) {
    if (joined[k].step < 0) continue;
    int64_t outer_step = product(nests[1]->shape);
    for (const loop_nest* nest : nests) {
      nest->operands[k] = in_memory[k];
      nest->operands[k].strides = contiguous_layout(nest->shape).strides;
      for (int64_t& stride : nest->operands[k].strides) stride *= outer_step;
      outer_step = 1;
    }
  }
  use(placed);
}

DEVARRAY_INLINE void reduce_in_pieces(
    const reduction_nest& whole, std::span<const evaluator> steps, int width, int64_t total_size,
    function_ref<void(const reduction_nest&, const block_plan&, std::byte* partials)> fold,
    function_ref<void(const loop_nest& kept, std::byte* partials, int64_t sets)> merge) {
  const auto plan_for = [&](const reduction_nest& piece) {
    return plan_blocks(piece.results(), piece.length(), piece.reduced_is_fastest,
                       can_pack_reduction(piece, width) ? width : 1, true);
  };
  // Steps limit a piece's results times its length. Whichever runs along memory gets the most.
  const step_runner runner(steps, whole.results() * whole.length());
  int64_t most_reduced = piece_limit;
  int64_t most_kept = piece_limit;
  if (runner.has_steps()) {
    const int64_t across = whole.reduced_is_fastest ? 1 : std::min<int64_t>(whole.results(), 256);
    most_reduced = std::clamp<int64_t>(whole.length(), 1, runner.most_elements() / across);
    most_kept = runner.most_elements() / most_reduced;
  }
  const auto for_each_part = [&](const loop_nest& kept, bool runs,
                                 function_ref<void(const reduction_nest&)> use) {
    const auto visit = [&](const loop_nest& reduced) {
      with_steps(runner, {kept, reduced, whole.reduced_is_fastest}, runs, use);
    };
    for_each_piece(whole.reduced, visit, most_reduced);
  };
  const auto count_sets = [&](const loop_nest& kept) {
    int64_t sets = 0;
    for_each_part(kept, false,
                  [&](const reduction_nest& piece) { sets += plan_for(piece).splits; });
    return sets;
  };
  const auto reduce_piece = [&](const loop_nest& kept, int64_t sets) {
    const int64_t set_bytes = product(kept.shape) * total_size;
    const scratch partials(sets > 1 ? sets * set_bytes : 0);
    std::byte* next = partials.data();
    for_each_part(kept, true, [&](const reduction_nest& piece) {
      const block_plan plan = plan_for(piece);
      fold(piece, plan, next);
      if (next != nullptr) next += plan.splits * set_bytes;
    });
    if (sets > 1) merge(kept, partials.data(), sets);
  };
  const auto reduce_results = [&](const loop_nest& kept) {
    const int64_t sets = count_sets(kept);
    const int64_t most_results = std::max<int64_t>(partials_limit / sets, 1);
    if (sets == 1 || product(kept.shape) <= most_results) return reduce_piece(kept, sets);
    for_each_piece(
        kept, [&](const loop_nest& part) { reduce_piece(part, count_sets(part)); }, most_results);
  };
  for_each_piece(whole.kept, reduce_results, most_kept);
}

}  // namespace devarray::detail::backend
