// Reductions on CUDA: one kernel for every shape, run a second time where blocks share a result.
#pragma once

#include <devarray/backend/cuda/reduce_plan.hpp>
#include <devarray/backend/cuda/reduce_windows.hpp>

namespace devarray::detail::backend {

/// Calls `use` with the total of a few values, which `for_each(visit)` goes through.
template <class Reducer, class ForEach, class Use>
__device__ __forceinline__ void fold_run(const Reducer& reducer, const ForEach& for_each,
                                         const Use& use) {
  if constexpr (has_runs<Reducer>) {
    auto run = reducer.empty_run();
    for_each([&](const auto& value) { run = reducer.extend_run(run, reducer.start_run(value)); });
    if (reducer.run_suffices(run)) return use(reducer.end_run(run));
  }
  typename Reducer::accumulator total = reducer.identity();
  for_each([&](const auto& value) { total = reducer.combine(total, reducer.as_total(value)); });
  use(total);
}

/// The same for the values in shared memory from byte `first` up to `end`. There is at least one.
template <class Value, class Reducer, class Use>
__device__ __forceinline__ void fold_slots(const Reducer& reducer, unsigned first, unsigned end,
                                           unsigned step, const Use& use) {
  const auto for_each = [&](const auto& visit) {
    unsigned byte = first;
#pragma unroll 1
    do {
      visit(*bytes_after(block_memory<const Value>(), byte));
      byte += step;
    } while (byte < end);
  };
  fold_run(reducer, for_each, use);
}

/// Adds any number of such values to `total`.
template <class Value, class Reducer, class Total>
__device__ __forceinline__ void add_slots(const Reducer& reducer, unsigned first, unsigned end,
                                          unsigned step, Total& total) {
#pragma unroll 1
  for (; first < end; first += longest_chain * step) {
    fold_slots<Value>(reducer, first, ::min(first + (longest_chain * step), end), step,
                      [&](const Total& more) { total = reducer.combine(total, more); });
  }
}

/// A thread's result, and which of that result's lanes it is.
struct reduce_thread {
  unsigned plane;  // In the block.
  unsigned lane;
  unsigned column;
  bool is_active;

  __device__ reduce_thread(const reduce_plan& plan, const reduce_block& block, unsigned thread,
                           unsigned shift = 0)
      : plane(thread) {
    column = block.left + plan.columns.take_digit(plane) - shift;
    lane = plan.lanes.take_digit(plane);
    is_active = plane < block.planes && column < plan.width;
  }
};

/// Adds up the items that a thread loads itself.
template <int Width, int Items, class Formula, class Reducer>
__device__ __forceinline__ auto add_directly(const window_reader<Width, Items, Formula>& reader,
                                             const Reducer& reducer, const reduce_block& block,
                                             const reduce_thread& thread) {
  const reduce_plan& plan = reader.plan;
  const unsigned top = (block.front + thread.plane) * plan.length;
  unsigned place = block.split + (thread.lane * plan.splits.value);
  unsigned end = plan.length;
  if (plan.method == reduce_method::along_rows) {
    const unsigned begin = (block.split * plan.split_length) - plan.phase;
    place = begin + ((thread.lane - lane_in_warp()) * Items) + lane_in_warp();
    end = ::min(begin + plan.split_length, end);
  }
  typename Reducer::accumulator total = reducer.identity();
  unsigned flat = ((top + place) * plan.width) + thread.column;
#pragma unroll 1
  for (; static_cast<int>(place) < static_cast<int>(end); place += plan.window_place_step) {
    const auto add = [&](const auto& inputs, const auto& for_each_item, bool /*in_packs*/) {
      const auto for_each = [&](const auto& visit) {
        for_each_item([&](int item) { visit(inputs.evaluate(reader.formula, item)); });
      };
      const auto use = [&](const auto& run) { total = reducer.combine(total, run); };
      if constexpr (has_runs<Reducer> && !is_plain_input<Formula>) {
        // A run may be gone through twice, but the formula is evaluated once.
        typename Formula::value_type values[Items] = {};
        for_each_item([&](int item) { values[item] = inputs.evaluate(reader.formula, item); });
        fold_run(
            reducer,
            [&](const auto& visit) { for_each_item([&](int item) { visit(values[item]); }); }, use);
      } else {
        fold_run(reducer, for_each, use);
      }
    };
    reader.template read<(formula_traits<Formula>::cost <= 4)>(
        flat, plan.item_step, static_cast<int>(place), opaque(plan.item_place_step), plan.length,
        add);
    flat += plan.window_step;
  }
  return total;
}

/// Makes all the results of a staged tile, each thread taking several in turn.
template <class Value, class Reducer>
__device__ __forceinline__ void finish_tile(const Reducer& reducer, const reduce_plan& plan,
                                            const reduce_block& block, const flat_operand& output) {
  using accumulator = typename Reducer::accumulator;
  const unsigned count = block.planes * ::min(plan.columns.value, plan.width - block.left);
  constexpr unsigned size = sizeof(Value);
  const unsigned to_next_plane = opaque((plan.plane_pitch - plan.columns.value) * size);
  const unsigned step = opaque(plan.row_pitch * size);
  const unsigned reach = opaque(plan.length * step);
  const unsigned turn = opaque(blockDim.x * size);
  divisor row_bytes = plan.row_bytes;
  row_bytes.multiplier = opaque(row_bytes.multiplier);
  row_bytes.shift = opaque(row_bytes.shift);
  const auto for_each_result = [&](const auto& fold) {
    using result = typename Reducer::result_type;
    result* to = element_at<result>(
        output, ((block.front * plan.width) + block.left + threadIdx.x) * output.steps[0]);
    const int64_t to_next =
        opaque(int64_t{output.steps[0]} * (blockDim.x * int64_t{sizeof(result)}));
    const unsigned end = opaque((plan.margin + count) * size);
#pragma unroll 1
    for (unsigned byte = (plan.margin + threadIdx.x) * size; byte < end; byte += turn) {
      fold(byte + (row_bytes.quotient(byte) * to_next_plane),
           [&](const accumulator& total) { store_whole(to, reducer.finish(total)); });
      to = bytes_after(to, to_next);
    }
  };
  if (plan.length <= longest_chain) {
    return for_each_result([&](unsigned first, const auto& store) {
      fold_slots<Value>(reducer, first, first + reach, step, store);
    });
  }
  for_each_result([&](unsigned first, const auto& store) {
    accumulator total = reducer.identity();
    add_slots<Value>(reducer, first, first + reach, step, total);
    store(total);
  });
}

/// Combines the totals of each result's lanes as a tree. The first lane gets the answer.
template <class Reducer, class Total>
__device__ __forceinline__ void combine_lanes(const Reducer& reducer, const reduce_plan& plan,
                                              const reduce_thread& thread, Total& total) {
  Total* const mine = block_memory<Total>() + threadIdx.x;
  const unsigned lane = thread.is_active ? thread.lane : block_threads;
#pragma unroll 1
  for (unsigned lanes = plan.lanes.value; lanes > 1;) {
    const unsigned half = (lanes + 1) / 2;
    if (lane >= half && lane < lanes) *mine = total;
    __syncthreads();
    if (lane + half < lanes) total = reducer.combine(total, mine[half * plan.columns.value]);
    lanes = half;
  }
}

template <int Width, int Items, class Formula, class Reducer>
__global__ void __launch_bounds__(block_threads,
                                  fewest_resident_blocks<Formula, typename Reducer::accumulator>)
    reduce_kernel(const __grid_constant__ Formula formula, const __grid_constant__ Reducer reducer,
                  const __grid_constant__ reduce_plan plan,
                  const __grid_constant__ flat_operands<operand_count<Formula> + 1> operands) {
  using value = typename Formula::value_type;
  using accumulator = typename Reducer::accumulator;
  const window_reader<Width, Items, Formula> reader{formula, plan, operands.of};
  const reduce_block block(plan);
  auto* const partials = reinterpret_cast<accumulator*>(plan.partials);
  accumulator total = reducer.identity();

  const bool stages =
      plan.method == reduce_method::staged || plan.method == reduce_method::staged_short;
  if (stages) {
    unsigned top = block.split * plan.split_length;
    const unsigned end = ::min(top + plan.split_length, plan.length);
#pragma unroll 1
    do {
      const unsigned rows = ::min(plan.tile_rows, end - top);
      reader.stage(block, top, rows);
      __syncthreads();
      if (plan.method == reduce_method::staged_short) {
        return finish_tile<value>(reducer, plan, block, operands.of[0]);
      }
      const reduce_thread thread(plan, block, opaque(threadIdx.x));
      const unsigned head =
          ((thread.plane * plan.plane_pitch) + thread.column) * unsigned{sizeof(value)};
      const unsigned row_bytes = plan.width * unsigned{sizeof(value)};
      add_slots<value>(reducer, head + (thread.lane * row_bytes),
                       thread.is_active ? head + (rows * row_bytes) : 0,
                       plan.lanes.value * row_bytes, total);
      __syncthreads();
      top += rows;
    } while (top < end);
  }
  const unsigned first_row = (block.front * plan.length) + block.split;
  const reduce_thread thread(plan, block, threadIdx.x,
                             ((first_row * plan.width) + plan.phase) & plan.column_mask);
  const unsigned result = ((block.front + thread.plane) * plan.width) + thread.column;
  if (thread.is_active && !stages && plan.method != reduce_method::merging) {
    total = add_directly(reader, reducer, block, thread);
  } else if (thread.is_active && !stages) {
#pragma unroll 4
    for (unsigned set = thread.lane; set < plan.length; set += plan.lanes.value) {
      total = reducer.combine(
          total, load_whole<accumulator>(partials + (std::size_t{set} * plan.width) + result));
    }
  }

  combine_lanes(reducer, plan, thread, total);
  if (!thread.is_active || thread.lane != 0) return;
  if (partials != nullptr && plan.method != reduce_method::merging) {
    return store_whole(partials + (std::size_t{block.split} * plan.planes * plan.width) + result,
                       total);
  }
  const offsets<1, 1> at(plan.result_axes, operands.of, result);
  store_whole(element_at<typename Reducer::result_type>(operands.of[0], at.of[0][0]),
              reducer.finish(total));
}

template <class Formula, class Reducer, class... Inputs>
reduce_kernel_traits reduce_kernel_for(type_list<Inputs...> /*inputs*/) {
  constexpr int64_t value_size = sizeof(typename Formula::value_type);
  constexpr int most = formula_traits<Formula>::is_costly || value_size > 8 ? 8 : longest_chain;
  constexpr int width = std::min(pack_width<Inputs...>, most);
  constexpr int items = std::max(items_in_flight(type_list<Inputs...>{}, most), width);
  return {reduce_kernel<width, items, Formula, Reducer>,
          sizeof...(Inputs) + 1,
          width,
          items,
          value_size,
          sizeof(typename Reducer::accumulator)};
}

template <class Formula, class Reducer>
void reduce(const Formula& formula, const Reducer& reducer, reduction_nest& whole,
            std::span<const evaluator> steps) {
  launch_reduction(reduce_kernel_for<Formula, Reducer>(typename Formula::operand_types{}), &formula,
                   &reducer, whole, steps);
}

}  // namespace devarray::detail::backend
