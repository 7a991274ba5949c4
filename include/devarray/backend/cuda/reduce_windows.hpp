// Reading a reduction's input. A warp takes a window of it at a time: in packs if the window is
// whole and aligned, and otherwise one element after another.
#pragma once

#include <devarray/backend/cuda/loads.hpp>
#include <devarray/backend/cuda/reduce_plan.hpp>

namespace devarray::detail::backend {

/// A block's part of the plan.
struct reduce_block {
  unsigned left = 0;
  unsigned split = 0;
  unsigned front = blockIdx.x;
  unsigned planes;

  __device__ explicit reduce_block(const reduce_plan& plan) {
    if (plan.strips.value > 1) left = plan.strips.take_digit(front) * plan.columns.value;
    if (plan.splits.value > 1) split = plan.splits.take_digit(front);
    front *= plan.block_planes;
    planes = ::min(plan.block_planes, plan.planes - front);
  }
};

template <int Width, int Items, class Formula>
struct window_reader {
  using value = typename Formula::value_type;
  static constexpr std::size_t count = operand_count<Formula> + 1;
  static constexpr unsigned window = Items * warp_threads;

  const Formula& formula;
  const reduce_plan& plan;
  const flat_operand* operands;

  /// Loads a thread's items, whose flat indices and places go up by the steps given. Those whose
  /// place is not under `places` are left out. Calls `use(inputs, for_each, in_packs)`, where
  /// `for_each(visit)` calls `visit(item)` on the others.
  template <bool MostlyLoose = false, class Use>
  __device__ __forceinline__ void read(unsigned flat, unsigned step, int place, int place_step,
                                       unsigned places, const Use& use) const {
    const int left = static_cast<int>(places) - place;
    const auto read_as = [&](bool in_packs, bool is_whole) {
      const auto for_each = [&](const auto& visit) {
#pragma unroll
        for (int item = 0; item < Items; ++item) {
          if (!is_whole && item * place_step >= left) break;
          if (is_whole || item > 0 || place >= 0) visit(item);
        }
      };
      loaded<Items, typename Formula::operand_types> inputs(operands);
      if (in_packs) {
        const offsets<Items / Width, count> at(
            plan.axes, operands, flat + (lane_in_warp() * (Width - 1)), warp_threads * Width);
#pragma unroll
        for (int k = 0; k < Items / Width; ++k) inputs.template load<Width>(k * Width, at.of[k]);
      } else {
        inputs.clear();
        const offsets<Items, count> at(plan.axes, operands, flat, opaque(step));
        for_each([&](int item) { inputs.load(item, at.of[item]); });
      }
      use(inputs, for_each, in_packs);
    };
    const unsigned whole_places = plan.is_packed != 0 && places >= window ? places - window + 1 : 0;
    const bool in_packs = Width > 1 && place - lane_in_warp() < whole_places;
    if constexpr (formula_traits<Formula>::is_costly) {
      read_as(in_packs, in_packs);  // Both ways of loading share one copy of the formula.
    } else if (in_packs) {
      read_as(true, true);
    } else if (MostlyLoose && place >= 0 && (Items - 1) * place_step < left) {
      read_as(false, true);
    } else {
      read_as(false, false);
    }
  }

  /// Evaluates the block's tile of `rows` rows from `top` on into shared memory.
  __device__ __forceinline__ void stage(const reduce_block& block, unsigned top,
                                        unsigned rows) const {
    const unsigned corner = (((block.front * plan.length) + top) * plan.width) + block.left;
    const bool has_strips = plan.has_strips != 0;
    const unsigned places = has_strips ? ::min(plan.columns.value, plan.width - block.left)
                                       : block.planes * rows * plan.width;
    const unsigned shift = (corner + plan.phase) & plan.align_mask;
    const unsigned windows =
        has_strips ? rows * plan.row_windows.value : (places + shift + window - 1) / window;
#pragma unroll 1
    for (unsigned k = warp_in_block(); k < windows; k += blockDim.x / warp_threads) {
      unsigned place = (k * window) + lane_in_warp() - shift;
      unsigned flat = corner + place;
      unsigned slot = place;
      unsigned wanted = places;
      if (has_strips) {
        unsigned row = k;
        place = (plan.row_windows.take_digit(row) * window) + lane_in_warp();
        const unsigned start = corner + (row * plan.width);
        place -= (start + plan.phase) & plan.align_mask;
        flat = start + place;
        slot = (row * plan.row_pitch) + plan.margin + place;
        // A row has margins for its neighbours in memory, so that its windows can be whole.
        const unsigned before = ::min(start, plan.margin);
        place += before;
        wanted = before + ::min(places + plan.margin, plan.count - start);
      }
      const auto store = [&](const auto& inputs, const auto& for_each, bool in_packs) {
        const auto further = [&](int item) {
          return in_packs ? (item / Width * Width * warp_threads) + (item % Width)
                          : item * warp_threads;
        };
        const unsigned first = slot + (in_packs ? lane_in_warp() * (Width - 1) : 0);
        value* const slots = block_memory<value>() + static_cast<int>(first);
        const auto store_with = [&](unsigned padding) {
          for_each([&](int item) {
            const unsigned gaps = plan.plane_size.quotient(first + further(item)) * padding;
            slots[further(item) + gaps] = inputs.evaluate(formula, item);
          });
        };
        plan.padding == 0 && !formula_traits<Formula>::is_costly ? store_with(0)
                                                                 : store_with(plan.padding);
      };
      read(flat, warp_threads, static_cast<int>(place), warp_threads, wanted, store);
    }
  }
};

}  // namespace devarray::detail::backend
