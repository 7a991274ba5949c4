// The two levels of a tile's scan: each thread's chunk, and then the chunks of a column.
#pragma once

#include <devarray/backend/cuda/scan_tiles.hpp>

#include <utility>

namespace devarray::detail::backend {

/// Scans the totals of a column's lanes, which are `columns` threads apart, and leaves them in
/// `shared`. A thread's total takes in those of no more than `reach` earlier lanes.
template <class Reducer, class Total>
__device__ __forceinline__ void scan_lanes(const Reducer& reducer, Total total, Total* shared,
                                           unsigned columns, unsigned reach, unsigned most_lanes) {
  Total* const mine = shared + threadIdx.x;
  *mine = total;
  __syncthreads();
#pragma unroll 1
  for (unsigned distance = 1; distance < most_lanes; distance *= 2) {
    if (distance <= reach) total = reducer.combine(*(mine - (distance * columns)), total);
    __syncthreads();
    *mine = total;
    __syncthreads();
  }
}

template <class Reducer>
struct scan_run_of : std::type_identity<char> {};
template <has_scan_runs Reducer>
struct scan_run_of<Reducer> : std::type_identity<typename Reducer::run_total> {};

/// A thread's consecutive rows of one column of a tile. Bit i of `restarts` is set if a new total
/// begins at row i. `Rows` gives `value(row)` for all `Length` rows, or `value_again(row)` where
/// `row` is no constant, and takes `store(row, result, may_restart)` for those up to its `count`.
template <int Length, class Reducer, class Rows>
class scan_chunk {
  using accumulator = typename Reducer::accumulator;

 public:
  __device__ scan_chunk(const Reducer& reducer, Rows& rows, unsigned restarts, bool may_restart)
      : reducer_(reducer), rows_(rows), restarts_(restarts), may_restart_(may_restart) {}

  /// The total since the last restart.
  __device__ __forceinline__ accumulator tail() {
    rows_.rewind();
    if constexpr (has_scan_runs<Reducer>) {
      has_runs_ = (may_restart_ ? add_runs(true) : add_runs(false)) && rows_.count > 0;
      if (has_runs_) return reducer_.end_run(runs_[Length - 1]);
    }
    return add_widely(reducer_.identity(), false);
  }

  /// Stores the results, which up to the first restart carry on from `before`.
  __device__ __forceinline__ void finish(const accumulator& before) {
    rows_.rewind();
    if constexpr (has_scan_runs<Reducer>) {
      const auto origin = reducer_.run_origin(before, runs_[Length - 1]);
      if (has_runs_ && reducer_.origin_suffices(origin)) {
        return may_restart_ ? finish_runs(origin, true) : finish_runs(origin, false);
      }
    }
    add_widely(before, true);
  }

 private:
  __device__ bool restarts_at(int row) const { return (restarts_ & (1U << row)) != 0; }

  __device__ __forceinline__ accumulator add_widely(accumulator total, bool stores) const {
    constexpr bool needs_registers = Rows::is_in_registers && !has_scan_runs<Reducer>;
    [[maybe_unused]] constexpr int copies = needs_registers ? Length : 1;
#pragma unroll copies
    for (int row = 0; row < Length; ++row) {
      if (row >= rows_.count) break;
      const accumulator term =
          reducer_.as_total(needs_registers ? rows_.value(row) : rows_.value_again(row));
      total = restarts_at(row) ? term : reducer_.combine(total, term);
      if (stores) rows_.store(row, reducer_.finish(total), may_restart_);
    }
    return total;
  }

  /// Returns whether the runs suffice.
  __device__ __forceinline__ bool add_runs(bool may_restart) {
    auto run = reducer_.empty_run();
    auto all_runs = run;  // It is spoilt if any of them is.
#pragma unroll
    for (int row = 0; row < Length; ++row) {
      const auto term = reducer_.start_run(rows_.value(row));
      run = row == 0 || (may_restart && restarts_at(row)) ? term : reducer_.extend_run(run, term);
      all_runs = may_restart ? reducer_.extend_run(all_runs, run) : run;
      runs_[row] = run;
    }
    return reducer_.run_suffices(all_runs);
  }

  template <class Origin>
  __device__ __forceinline__ void finish_runs(const Origin& origin, bool may_restart) const {
    const int first_restart = may_restart ? __ffs(restarts_ | (1U << Length)) - 1 : Length;
#pragma unroll
    for (int row = 0; row < Length; ++row) {
      if (Rows::is_in_registers && row >= rows_.count) break;
      const auto carried = reducer_.finish_run(origin, runs_[row]);
      const auto alone = reducer_.finish(reducer_.end_run(runs_[row]));
      rows_.store(row, row < first_restart ? carried : alone, may_restart);
    }
  }

  const Reducer& reducer_;
  Rows& rows_;
  unsigned restarts_;
  bool may_restart_;
  bool has_runs_ = false;
  typename scan_run_of<Reducer>::type runs_[Length];
};

/// A thread's column, and its total down to the top of the tile.
template <class Reducer>
struct scan_column {
  using accumulator = typename Reducer::accumulator;

  const Reducer& reducer;
  const scan_plan& plan;
  unsigned segment;
  unsigned lane = threadIdx.x;
  unsigned place;  // Among the block's columns.
  int64_t column;
  int64_t first_row;  // Of the block, among those of all planes.
  unsigned rows;
  unsigned plane_group;
  accumulator carry;

  __device__ scan_column(const Reducer& with, const scan_plan& by)
      : reducer(with), plan(by), carry(with.identity()) {
    unsigned block = blockIdx.x;
    place = plan.columns.take_digit(lane);
    column =
        (int64_t{plan.strips.take_digit(block)} * plan.columns.value * plan.block_columns) + place;
    segment = plan.segments.take_digit(block);
    const int64_t top = block * plan.plane_step;
    first_row = top + (int64_t{segment} * plan.block_rows);
    rows = static_cast<unsigned>(
        ::min(int64_t{plan.block_rows}, ::min(top + plan.plane_step, plan.all_rows) - first_row));
    plane_group = block;
    if (plan.stores != 0 && segment > 0 && column < plan.width) {
      carry = total_of(segment - 1);
    }
  }

  /// Scans the tile from the block's row `top` on, of which this thread has `mine`. Every thread of
  /// the block calls it.
  template <int Length, class Rows>
  __device__ __forceinline__ void scan(Rows& mine, unsigned top) {
    const unsigned next_top = top + (plan.lanes * Length);
    const bool may_restart = plan.restart_bits != 0;
    unsigned restarts = 0;
    unsigned reach = lane;
    bool follows_carry = true;
    bool carry_goes_on = true;
    if (may_restart) {
      unsigned plane = top + (lane * Length);
      const unsigned row = plan.restart_length.take_digit(plane);
      const unsigned first_restart = row == 0 ? 0 : plan.restart_length.value - row;
      restarts = (plan.restart_bits << ::min(first_restart, Length)) & ((1U << Length) - 1);
      reach = restarts != 0 ? 0 : ::min(reach, (row + Length - 1) / Length);
      follows_carry = row > lane * Length;
      plane = next_top;
      carry_goes_on = plan.restart_length.take_digit(plane) > plan.lanes * Length;
    }
    scan_chunk<Length, Reducer, Rows> chunk(reducer, mine, restarts, may_restart);
    accumulator tail = chunk.tail();
    if constexpr (has_scan_runs<Reducer>) {
      // Such totals commute, so a segment's lanes need to meet only once.
      if (plan.stores == 0) {
        carry = reducer.combine(carry, tail);
        if (next_top < rows) return;
        tail = std::exchange(carry, reducer.identity());
      }
    }
    accumulator before = follows_carry ? carry : reducer.identity();
    if (plan.lanes > 1) {
      auto* const shared =
          reinterpret_cast<accumulator*>(block_memory<std::byte>() + plan.totals_offset);
      const unsigned columns = plan.columns.value;
      scan_lanes(reducer, tail, shared, columns, reach, plan.most_lanes_in_plane);
      if (lane > 0) before = reducer.combine(before, shared[threadIdx.x - columns]);
      tail = shared[((plan.lanes - 1) * columns) + place];
    }
    carry = carry_goes_on ? reducer.combine(carry, tail) : tail;
    if (plan.stores != 0) chunk.finish(before);
  }

  __device__ void end_segment() const {
    if (plan.stores == 0 && lane == 0 && column < plan.width) total_of(segment) = carry;
  }

  __device__ accumulator& total_of(unsigned a_segment) const {
    const int64_t slot = (a_segment * plan.totals_pitch) + (plane_group * plan.width) + column;
    return reinterpret_cast<accumulator*>(plan.totals)[slot];
  }
};

}  // namespace devarray::detail::backend
