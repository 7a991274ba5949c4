// Reductions on CUDA: one kernel for every shape, run a second time where blocks share a result.
#pragma once

#include <devarray/backend/cuda/loads.hpp>
#include <devarray/backend/cuda/reduce_plan.hpp>

namespace devarray::detail::backend {

template <class T>
__device__ T exchange_in_warp(const T& value, unsigned distance) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = __shfl_xor_sync(~0U, word, static_cast<int>(distance));
  T other;
  memcpy(static_cast<void*>(&other), words, sizeof(T));
  return other;
}

/// Combines the totals of the threads that share a result. The first of them gets the answer.
template <class Reducer, class Total>
__device__ Total combine_lanes(const Reducer& reducer, Total total, const block_plan& plan,
                               bool is_first) {
  __shared__ __align__(alignof(Total)) std::byte shared[block_threads * sizeof(Total)];
  unsigned distance = plan.reduced_is_fastest ? 1 : plan.output_lanes;
  const unsigned reach = distance * plan.reduce_lanes;
#pragma unroll 1
  for (; distance < ::min(reach, warp_threads); distance *= 2) {
    total = reducer.combine(total, exchange_in_warp(total, distance));
  }
  if (distance < reach) {
    Total* const mine = reinterpret_cast<Total*>(shared) + threadIdx.x;
    *mine = total;
    __syncthreads();
    if (is_first) {
#pragma unroll 1
      for (unsigned other = distance; other < reach; other += distance) {
        total = reducer.combine(total, mine[other]);
      }
    }
    __syncthreads();
  }
  return total;
}

/// Adds each of a pack's `valid` values to its own total.
template <int Width, class Formula, class Reducer, class Values, class Total>
__device__ __forceinline__ void add_pack(const Formula& formula, const Reducer& reducer,
                                         const Values& values, int valid, Total* totals) {
#pragma unroll
  for (int i = 0; i < Width; ++i) {
    if (i < valid)
      totals[i] = reducer.combine(totals[i], reducer.as_total(values.evaluate(formula, i)));
  }
}

/// Combines all that belongs to each of a thread's results. The first thread calls `store(k,
/// total)`.
template <class Reducer, class Total, int Count, class Store>
__device__ __forceinline__ void combine_totals(const Reducer& reducer, Total (&totals)[Count],
                                               const block_plan& plan, bool is_first,
                                               const Store& store) {
  if (!plan.totals_are_results) {
#pragma unroll
    for (int k = 1; k < Count; ++k) totals[0] = reducer.combine(totals[0], totals[k]);
  }
  // Rotating the registers lets the loop stay rolled, which keeps the kernel small.
#pragma unroll 1
  for (int k = 0; k < (plan.totals_are_results ? Count : 1); ++k) {
    const Total total = combine_lanes(reducer, totals[0], plan, is_first);
    if (is_first) store(k, total);
#pragma unroll
    for (int later = 1; later < Count; ++later) totals[later - 1] = totals[later];
  }
}

/// Writes finished results, or with `partials` this launch's `plan.splits` sets of totals.
/// A thread keeps a total for each element of a pack or, without packs, for each load in flight.
template <int Width, class Formula, class Reducer, std::size_t Operands>
__global__ void __launch_bounds__(block_threads)
    reduce_kernel(const __grid_constant__ Formula formula, const __grid_constant__ Reducer reducer,
                  const __grid_constant__ indexer<Operands> kept,
                  const __grid_constant__ indexer<Operands> reduced,
                  const __grid_constant__ origins<Operands> from,
                  const __grid_constant__ block_plan plan, const int tail,
                  typename Reducer::accumulator* const partials) {
  using accumulator = typename Reducer::accumulator;
  constexpr int items = reduce_items(Width);
  constexpr int total_count = Width > 1 ? Width : items;
  const unsigned slow_lane = threadIdx.x >> plan.fast_lanes_log2;
  const unsigned fast_lane = threadIdx.x - (slow_lane << plan.fast_lanes_log2);
  const unsigned reduce_lane = plan.reduced_is_fastest ? fast_lane : slow_lane;
  const unsigned output_lane = plan.reduced_is_fastest ? slow_lane : fast_lane;
  const bool packs_results = Width > 1 && plan.totals_are_results;
  const bool items_are_results = Width == 1 && plan.totals_are_results;
  const unsigned output_step = items_are_results ? plan.output_lanes : 0;
  const unsigned reduce_step = items_are_results ? 0 : plan.reduce_lanes;
  const offsets<Operands> pack_strides = packs_results ? kept.strides[0] : reduced.strides[0];
  unsigned split = blockIdx.x;
  const unsigned tile = plan.tiles.take_digit(split);
  const unsigned output = (tile * (plan.output_lanes + ((items - 1) * output_step))) + output_lane;
  const unsigned end = ::min((split + 1) * plan.split_length, reduced.count);

  offsets<Operands> row[items];
  unsigned row_end[items];
#pragma unroll
  for (int item = 0; item < items; ++item) {
    const unsigned index = output + (item * output_step);
    row[item] = kept.locate(::min(index, kept.count - 1));
    row_end[item] = index < kept.count ? end : 0;
  }
  accumulator totals[total_count];
#pragma unroll
  for (accumulator& total : totals) total = reducer.identity();

#pragma unroll 1
  for (unsigned first = (split * plan.split_length) + reduce_lane; first < end;
       first += plan.reduce_lanes + ((items - 1) * reduce_step)) {
    loaded<Width, typename Formula::operand_types> values[items];
    int valid[items];
#pragma unroll
    for (int item = 0; item < items; ++item) {
      const unsigned index = first + (item * reduce_step);
      valid[item] = index < row_end[item] ? valid_lanes<Width>(index, reduced.count, tail) : 0;
      if (valid[item] == 0) continue;
      values[item].load(from, reduced.locate(index, row[item]), pack_strides, valid[item]);
    }
#pragma unroll
    for (int item = 0; item < items; ++item) {
      add_pack<Width>(formula, reducer, values[item], valid[item], &totals[Width > 1 ? 0 : item]);
    }
  }

  const auto store = [&](int k, const accumulator& total) {
    const unsigned index = output + (k * output_step);
    const int in_pack = packs_results ? k : 0;
    if (index >= kept.count) return;
    if (partials != nullptr) {
      const std::size_t slot = (std::size_t{split} * kept.count) + index;
      return store_whole(partials + (slot * (packs_results ? Width : 1)) + in_pack, total);
    }
    const int offset =
        kept.locate(index).of[0] + (in_pack * lane_stride<Width>(pack_strides.of[0]));
    store_whole(element_at<typename Reducer::result_type>(from, 0, offset), reducer.finish(total));
  };
  combine_totals(reducer, totals, plan, reduce_lane == 0, store);
}

template <int Width, class Formula, class Reducer>
void launch_reduce(const Formula& formula, const Reducer& reducer, const loop_nest& kept,
                   const loop_nest& reduced, const block_plan& plan,
                   typename Reducer::accumulator* partials) {
  constexpr std::size_t operands = operand_count<Formula> + 1;
  const bool along_results = plan.totals_are_results;
  origins<operands> from(kept);
  from.advance(reduced);
  start_kernel("reducing", reduce_kernel<Width, Formula, Reducer, operands>,
               {plan.tiles.value * plan.splits, block_threads, current_native()}, formula, reducer,
               indexer<operands>(kept, along_results ? Width : 1),
               indexer<operands>(reduced, along_results ? 1 : Width), from, plan,
               along_results ? Width : tail_lanes(reduced, Width), partials);
  count_launch();
}

template <class Reducer>
void merge_partials(const Reducer& reducer, const loop_nest& kept, std::byte* partials,
                    int64_t slots) {
  using accumulator = typename Reducer::accumulator;
  merging_nest nest(kept, partials, sizeof(accumulator), slots, false);
  const reduction_nest& second = nest.plan();
  launch_reduce<1>(input<accumulator>{}, merging<Reducer>{reducer}, second.kept, second.reduced,
                   plan_blocks(second.results(), slots, second.reduced_is_fastest, 1, false),
                   nullptr);
}

template <class... Inputs>
constexpr int reduce_width(type_list<Inputs...> /*inputs*/) {
  return std::min(pack_width<Inputs...>, 8);
}

template <class Formula, class Reducer>
void reduce(const Formula& formula, const Reducer& reducer, reduction_nest& whole,
            std::span<const evaluator> steps) {
  using accumulator = typename Reducer::accumulator;
  constexpr int width = reduce_width(typename Formula::operand_types{});
  const auto fold = [&](const reduction_nest& piece, const block_plan& plan, std::byte* partials) {
    const auto launch = plan.is_packed ? launch_reduce<width, Formula, Reducer>
                                       : launch_reduce<1, Formula, Reducer>;
    launch(formula, reducer, piece.kept, piece.reduced, plan,
           reinterpret_cast<accumulator*>(partials));
  };
  const auto merge = [&](const loop_nest& kept, std::byte* partials, int64_t slots) {
    merge_partials(reducer, kept, partials, slots);
  };
  reduce_in_pieces(whole, steps, width, sizeof(accumulator), fold, merge);
}

}  // namespace devarray::detail::backend
