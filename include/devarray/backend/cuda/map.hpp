// Elementwise work on CUDA. A formula has one kernel, in which a thread loads all its elements
// before it computes: in 16-byte packs, one by one, or through a tile that turns transposed inputs.
#pragma once

#include <devarray/backend/cuda/evaluator.hpp>
#include <devarray/backend/cuda/loads.hpp>
#include <devarray/backend/cuda/map_tiled.hpp>
#include <devarray/plan/reuse.hpp>
#include <devarray/runtime/operation.hpp>

#include <algorithm>

namespace devarray::detail::backend {

/// Whether this translation unit can run kernels.
constexpr bool compiles_kernels = true;

/// Maps `Items` elements: packs of this warp's window, or part of the block's tile, or elements
/// that are spaced along one axis.
template <int Width, int Items, bool MayTile, class Formula, std::size_t Operands>
__device__ __forceinline__ void map_items(const Formula& formula, const map_plan& plan,
                                          const flat_operands<Operands>& operands, unsigned thread,
                                          bool in_packs) {
  using result = typename Formula::value_type;
  constexpr int packs = Items / Width;
  loaded<Items, typename Formula::operand_types> values(operands.of);
  int targets[packs];
  int64_t target_step = 0;
  int valid = Items;
  if (in_packs) {
    const unsigned first = ((thread - lane_in_warp()) * Items) + (lane_in_warp() * Width);
    const offsets<packs, Operands> at(plan.axes, operands.of, first, warp_threads * Width);
#pragma unroll
    for (int k = 0; k < packs; ++k) {
      values.template load<Width>(k * Width, at.of[k]);
      targets[k] = at.of[k][0];
    }
  } else if (MayTile && plan.is_tiled != 0) {
    if constexpr (MayTile) valid = load_tile(values, targets[0], target_step, plan);
    target_step *= sizeof(result);
  } else {
    const unsigned index = thread + plan.first_loose;
    if (index >= plan.count) return;
    const offsets<1, Operands> at(plan.axes, operands.of, index);
    const unsigned slab = index - (plan.slab.quotient(index) * plan.slab.value);
    valid = plan.items + (slab < plan.with_extra_item ? 1 : 0);
    values.load_spaced(at.of[0], valid);
    targets[0] = at.of[0][0];
    target_step = operands.of[0].item_step;
  }

  pack<result, Width> results;
  auto* to = element_at<result>(operands.of[0], targets[0]);
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if (item >= valid) break;
    results.at[item % Width] = values.evaluate(formula, item);
    if (!in_packs) {
      store_whole(to, results.at[item % Width]);
      to = bytes_after(to, target_step);
    } else if (item % Width == Width - 1) {
      store_whole(element_at<result>(operands.of[0], targets[item / Width]), results);
    }
  }
}

/// A thread takes `Items` elements in packs, or else up to `Loose` of them.
template <int Width, int Items, int Loose, bool MayTile, class Formula>
__global__ void __launch_bounds__(block_threads)
    map_kernel(const __grid_constant__ Formula formula, const __grid_constant__ map_plan plan,
               const __grid_constant__ flat_operands<operand_count<Formula> + 1> operands) {
  const unsigned thread = (blockIdx.x * block_threads) + threadIdx.x;
  const bool in_packs = Width > 1 && thread < plan.packed_threads;
  if constexpr (formula_traits<Formula>::is_costly) {
    // All ways of loading share one copy of a formula that is long to compile.
    map_items<Width, Items, MayTile>(formula, plan, operands, thread, in_packs);
  } else if (in_packs) {
    map_items<Width, Items, false>(formula, plan, operands, thread, true);
  } else {
    map_items<1, Loose, MayTile>(formula, plan, operands, thread, false);
  }
}

template <class Formula, class... Inputs>
map_kernel_traits map_kernel_for(type_list<Inputs...> /*inputs*/) {
  constexpr bool is_costly = formula_traits<Formula>::is_costly;
  constexpr int most_loose = 8;
  constexpr int widest = std::max({0, stored_size<Inputs>...});
  constexpr int most = is_costly ? (widest == 0 ? 1 : most_loose) : 2 * most_loose;
  constexpr int width =
      std::min(pack_width<typename Formula::value_type, Inputs...>, std::max(most, most_loose));
  constexpr int wanted = items_in_flight(type_list<Inputs...>{}, std::min(most, 4 * width));
  constexpr int items = std::max(wanted, width);
  constexpr int loose = std::min(items, most_loose);
  constexpr bool may_tile = widest > 0 && widest <= vector_bytes;
  return {map_kernel<width, items, loose, may_tile, Formula>, width, items, loose,
          may_tile ? widest : 0};
}

template <class Formula>
evaluator evaluator_with(const Formula& formula, const map_kernel_traits& kernel) {
  return {kernel,
          &formula,
          sizeof(typename Formula::value_type),
          std::max<int64_t>(formula_traits<Formula>::cost, 1),
          formula_traits<Formula>::is_costly,
          operand_count<Formula>};
}

template <class Formula>
evaluator evaluator_for(const Formula& formula) {
  return evaluator_with(formula, map_kernel_for<Formula>(typename Formula::operand_types{}));
}

/// A smaller kernel, with one element for each thread.
template <class Formula>
evaluator evaluator_for_part(const Formula& formula) {
  return evaluator_with(formula,
                        map_kernel_traits{erased_kernel(map_kernel<1, 1, 1, false, Formula>)});
}

/// Any element of this size and alignment, so that copies of all such types share their kernels.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) raw_element {
  static constexpr std::size_t word_size = std::min<std::size_t>(Alignment, vector_bytes);
  word_t<word_size> words[Size / word_size];
};

template <class T>
  requires(is_plain_input<input<T>> && !requires { T::word_size; })
evaluator evaluator_for(const input<T>& /*formula*/) {
  static constexpr input<raw_element<sizeof(T), alignof(T)>> copy;
  return evaluator_for(copy);
}

}  // namespace devarray::detail::backend
