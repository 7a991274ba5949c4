// Scans on CUDA: one kernel for narrow planes, and one for wide ones. Where blocks share a column,
// it first runs to total their segments, so the grouping never depends on which block came first.
#pragma once

#include <devarray/backend/cuda/scan_chunk.hpp>
#include <devarray/backend/cuda/scan_plan.hpp>
#include <devarray/backend/cuda/scan_tiles.hpp>

namespace devarray::detail::backend {

template <class Formula, class Reducer>
using scan_slot_for = scan_slot<typename Formula::value_type, typename Reducer::result_type>;

/// An odd number, so that the threads' chunks begin in different banks of shared memory.
template <class Slot>
inline constexpr int narrow_chunk = (std::clamp<int>(112 / sizeof(Slot), 2, 28) - 1) | 1;

template <class Slot>
struct staged_rows {
  static constexpr bool is_in_registers = false;

  Slot* first;
  unsigned width;
  int count;

  /// Called before each walk down the rows, which then finds their addresses as it goes.
  __device__ void rewind() { width = opaque(width); }
  __device__ auto& value(int row) const { return first[row * width].value(); }
  __device__ auto value_again(int row) const { return value(row); }
  template <class Result>
  __device__ void store(int row, const Result& result, bool /*may_restart*/) const {
    first[row * width].result() = result;
  }
};

template <class Formula, class Reducer>
__global__ void __launch_bounds__(block_threads,
                                  fewest_resident_blocks<Formula, typename Reducer::accumulator>)
    narrow_scan_kernel(
        const __grid_constant__ Formula formula, const __grid_constant__ Reducer reducer,
        const __grid_constant__ scan_plan plan,
        const __grid_constant__ flat_operands<operand_count<Formula> + 1> operands,
        const __grid_constant__ all_wide_strides<operand_count<Formula> + 1> strides) {
  using slot = scan_slot_for<Formula, Reducer>;
  constexpr int length = narrow_chunk<slot>;
  const tile_reader<Formula, slot> reader{formula, plan, operands.of, strides.operand};
  scan_column<Reducer> column(reducer, plan);
  const unsigned width = plan.columns.value;
  const unsigned tile_rows = plan.lanes * length;
  const unsigned my_top = column.lane * length;
#pragma unroll 1
  for (unsigned top = 0; top < column.rows; top += tile_rows) {
    const unsigned rows = ::min(tile_rows, column.rows - top);
    const int64_t first = (column.first_row + top) * width;
    reader.read_tile(first, rows * width);
    // Threads that only fill the last warp stay on one spare slot.
    const unsigned step = column.lane < plan.lanes ? width : 0;
    staged_rows<slot> mine{block_memory<slot>() + (my_top * width) + column.place, step,
                           static_cast<int>(rows - my_top)};
    if constexpr (has_scan_runs<Reducer>) {
      // Rows past the end get values, so that no result depends on what the memory held.
#pragma unroll 1
      for (int row = mine.count; row > 0 && row < length; ++row) mine.value(row) = {};
    }
    __syncthreads();
    column.template scan<length>(mine, top);
    __syncthreads();
    if (plan.stores == 0) continue;
    write_tile<typename Formula::value_type>(
        plan, reinterpret_cast<typename Reducer::result_type*>(operands.of[0].address), first,
        rows * width);
    __syncthreads();
  }
  column.end_segment();
}

/// More than 14 would spill on compute capability 8.0.
template <class Formula, class Reducer>
inline constexpr int wide_chunk = std::min(
    14,
    items_in_flight(
        typename Formula::operand_types{},
        formula_traits<Formula>::is_costly || sizeof(typename Reducer::accumulator) > 8 ? 4 : 8) *
        (has_scan_runs<Reducer> && !formula_traits<Formula>::is_costly ? 2 : 1));

template <int Length, class Value, class Result, class Reload>
struct loaded_rows {
  static constexpr bool is_in_registers = true;

  Value values[Length];
  Result* output;
  int64_t width;
  int count;
  const scan_plan& plan;
  const Reload& value_again;

  __device__ loaded_rows(const scan_plan& of, const Reload& reload)
      : plan(of), value_again(reload) {}
  __device__ void rewind() { width = opaque(plan.width); }
  __device__ Value value(int row) const { return values[row]; }
  __device__ void store(int row, const Result& result, bool may_restart) const {
    store_whole(output + (may_restart ? plan.row_offsets[row] : row * width), result);
  }
};

template <class Formula, class Reducer>
__global__ void __launch_bounds__(
    wide_scan_threads, (fewest_resident_blocks<Formula, typename Reducer::accumulator> + 1) / 2)
    wide_scan_kernel(const __grid_constant__ Formula formula,
                     const __grid_constant__ Reducer reducer,
                     const __grid_constant__ scan_plan plan,
                     const __grid_constant__ flat_operands<operand_count<Formula> + 1> operands,
                     const __grid_constant__ all_wide_strides<operand_count<Formula> + 1> strides) {
  using result = typename Reducer::result_type;
  constexpr int length = wide_chunk<Formula, Reducer>;
  constexpr std::size_t count = operand_count<Formula> + 1;
  using value = typename Formula::value_type;
  scan_column<Reducer> column(reducer, plan);
  const unsigned tile_rows = plan.lanes * length;
  const int64_t first = ((column.first_row + (column.lane * length)) * plan.width) + column.column;
  int64_t at[count];
  locate_widely(plan, strides.operand, first, at);
  const auto columns_to_edge =
      static_cast<int>(::min(plan.width - column.column, int64_t{1} << 30));
  const bool goes_across = plan.block_columns > 1;
  const unsigned end = goes_across ? plan.block_columns : column.rows;

  // A tile's start counts rows or, where it goes across, the columns that a thread has passed.
#pragma unroll 1
  for (unsigned start = 0; start < end; start += goes_across ? plan.chunk_columns : tile_rows) {
    const unsigned top = goes_across ? 0 : start;
    const int passed = goes_across ? static_cast<int>(start * plan.columns.value) : 0;
    const int columns_left = columns_to_edge - passed;
    const auto across = [&](int row, int64_t (&further)[count]) {
#pragma unroll
      for (int64_t& each : further) each = first + passed + plan.row_offsets[row];
    };
    const auto reload = [&](int row) {
      loaded<1, typename Formula::operand_types> one(operands.of);
      int64_t further[count];
      across(row, further);
      goes_across ? one.load(0, further) : one.load_spaced(at, 1, top + row);
      return one.evaluate(formula, 0);
    };
    loaded_rows<length, value, result, decltype(reload)> mine(plan, reload);
    mine.output =
        reinterpret_cast<result*>(operands.of[0].address) + first + (top * plan.width) + passed;
    mine.count =
        columns_left > 0 ? static_cast<int>(column.rows - top - (column.lane * length)) : 0;
    loaded<length, typename Formula::operand_types> inputs(operands.of);
    inputs.clear();
    if (!goes_across) {
      inputs.load_spaced(at, mine.count, top);
    } else {
      const unsigned columns = plan.columns.quotient(columns_left + plan.columns.value - 1);
      if (mine.count > 0) mine.count *= static_cast<int>(::min(columns, plan.chunk_columns));
#pragma unroll
      for (int row = 0; row < length; ++row) {
        if (row >= mine.count) break;
        int64_t further[count];
        across(row, further);
        inputs.load(row, further);
      }
    }
#pragma unroll
    for (int row = 0; row < length; ++row) {
      mine.values[row] =
          is_plain_input<Formula> || row < mine.count ? inputs.evaluate(formula, row) : value{};
    }
    if (goes_across) column.carry = reducer.identity();
    column.template scan<length>(mine, top);
    __syncthreads();
  }
  column.end_segment();
}

template <class Reducer>
__global__ void __launch_bounds__(block_threads)
    carry_kernel(const __grid_constant__ Reducer reducer, const __grid_constant__ carry_plan plan) {
  using accumulator = typename Reducer::accumulator;
  auto* const shared = block_memory<accumulator>();
  unsigned lane = threadIdx.x;
  const unsigned column = (blockIdx.x * plan.columns.value) + plan.columns.take_digit(lane);
  auto* const totals = reinterpret_cast<accumulator*>(plan.totals) + column;
  const unsigned end = column < plan.width ? ::min((lane + 1) * plan.chunk, plan.rows) : 0;
  const auto add_rows = [&](accumulator total, bool stores) {
#pragma unroll 1
    for (std::size_t row = lane * plan.chunk; row < end; ++row) {
      total = reducer.combine(total, totals[row * plan.width]);
      if (stores) totals[row * plan.width] = total;
    }
    return total;
  };
  scan_lanes(reducer, add_rows(reducer.identity(), false), shared, plan.columns.value, lane,
             plan.lanes);
  add_rows(lane > 0 ? shared[threadIdx.x - plan.columns.value] : reducer.identity(), true);
}

template <class Formula, class Reducer>
void scan(const Formula& formula, const Reducer& reducer, const scan_nest& plan) {
  using slot = scan_slot_for<Formula, Reducer>;
  launch_scan({narrow_scan_kernel<Formula, Reducer>, wide_scan_kernel<Formula, Reducer>,
               carry_kernel<Reducer>, narrow_chunk<slot>, wide_chunk<Formula, Reducer>,
               sizeof(slot), sizeof(typename Reducer::accumulator)},
              &formula, &reducer, plan);
}

}  // namespace devarray::detail::backend
