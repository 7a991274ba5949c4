// Scans on CUDA: one kernel for every shape. Where blocks share a column, it first runs to total
// their segments, so the grouping never depends on which block came first.
#pragma once

#include <devarray/backend/cuda/scan_plan.hpp>
#include <devarray/runtime/pool.hpp>

namespace devarray::detail::backend {

/// The elements of a tile that one thread takes.
template <class Total>
inline constexpr unsigned scan_items = std::clamp<unsigned>(64 / sizeof(Total), 1, 8);

/// Totals in shared memory, padded so that threads reading runs of them use different banks.
template <class Total>
struct shared_totals {
  static constexpr unsigned count = block_threads * scan_items<Total>;
  alignas(Total) std::byte tile[(count + (count / warp_threads)) * sizeof(Total)];
  alignas(Total) std::byte warps[block_threads / warp_threads * sizeof(Total)];

  __device__ Total& operator[](unsigned slot) {
    return reinterpret_cast<Total*>(tile)[slot + (slot / warp_threads)];
  }
  __device__ Total& of_warp(unsigned warp) { return reinterpret_cast<Total*>(warps)[warp]; }
};

template <class T>
__device__ T from_lower_lane(const T& value, unsigned distance) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = __shfl_up_sync(~0U, word, distance);
  T other;
  memcpy(static_cast<void*>(&other), words, sizeof(T));
  return other;
}

/// Scans each run of `run` slots of the tile on its own.
template <class Reducer, class Total>
__device__ void scan_runs(const Reducer& reducer, shared_totals<Total>& shared,
                          const divisor& run) {
  constexpr unsigned items = scan_items<Total>;
  const unsigned lane = threadIdx.x % warp_threads;
  const unsigned warp = threadIdx.x / warp_threads;
  const unsigned first = threadIdx.x * items;
  unsigned quotient = first;
  const unsigned inherited = run.take_digit(quotient);  // Slots of my first run that others hold.

  Total mine[items];
  mine[0] = shared[first];
  unsigned place = inherited;
#pragma unroll
  for (unsigned item = 1; item < items; ++item) {
    place = place + 1 == run.value ? 0 : place + 1;
    mine[item] = shared[first + item];
    if (place > 0) mine[item] = reducer.combine(mine[item - 1], mine[item]);
  }

  Total tail = mine[items - 1];
  const unsigned reach = ::min(lane, place / items);  // Lower lanes that share my last run.
#pragma unroll 1
  for (unsigned distance = 1; distance < ::min(warp_threads, run.value); distance *= 2) {
    const Total lower = from_lower_lane(tail, distance);
    if (distance <= reach) tail = reducer.combine(lower, tail);
  }
  if (lane == warp_threads - 1) shared.of_warp(warp) = tail;
  Total before = from_lower_lane(tail, 1);
  __syncthreads();

  if (lane == 0) before = reducer.identity();
#pragma unroll 1
  for (unsigned other = warp; other > (first - inherited) / items / warp_threads; --other) {
    before = reducer.combine(shared.of_warp(other - 1), before);
  }
#pragma unroll
  for (unsigned item = 0; item < items; ++item) {
    const bool continues = inherited > 0 && inherited + item < run.value;
    shared[first + item] = continues ? reducer.combine(before, mine[item]) : mine[item];
  }
}

/// With `stores`, writes the results, each segment carrying on from the total before its own.
/// Without, it writes each segment's total. A tile is read in memory order, and turned in shared
/// memory so that each column is a run of slots.
template <class Reader, class Reducer>
__global__ void __launch_bounds__(block_threads)
    scan_kernel(const __grid_constant__ Reader reader, const __grid_constant__ Reducer reducer,
                const __grid_constant__ scan_tiles plan,
                typename Reducer::accumulator* const totals, const bool stores) {
  using accumulator = typename Reducer::accumulator;
  constexpr unsigned items = scan_items<accumulator>;
  __shared__ shared_totals<accumulator> shared;
  const unsigned columns = plan.tile_columns.value;
  const unsigned rows = plan.tile_rows.value;
  unsigned block = blockIdx.x;
  const int64_t left = int64_t{plan.strips.take_digit(block)} * columns;
  const int64_t total_at = (int64_t{block} * plan.width) + left + threadIdx.x;
  const int64_t begin = plan.segments.take_digit(block) * plan.segment_length;
  const int64_t end = std::min(begin + plan.segment_length, plan.length);
  const int64_t front = int64_t{block} * plan.tile_planes;
  const auto columns_here = static_cast<unsigned>(std::min<int64_t>(columns, plan.width - left));
  const auto planes_here =
      static_cast<unsigned>(std::min<int64_t>(plan.tile_planes, plan.planes - front));

  // The thread that loads the top of a column carries its total from tile to tile.
  const bool carries = plan.length > rows && threadIdx.x < columns_here;
  accumulator carry = reducer.identity();
  if (carries && stores && begin > 0) carry = totals[total_at - plan.width];

#pragma unroll 1
  for (int64_t top = begin; top < end; top += rows) {
    const auto rows_here = static_cast<unsigned>(std::min<int64_t>(rows, end - top));
    const int64_t corner = (((front * plan.length) + top) * plan.width) + left;
    typename Reader::values values[items];
    unsigned slot[items];
    int64_t flat[items];
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      const unsigned index = threadIdx.x + (item * block_threads);
      bool is_inside = index < planes_here * rows_here;
      slot[item] = index;
      flat[item] = corner + index;
      if (plan.width > 1) {
        unsigned plane = index;
        const unsigned column = plan.tile_columns.take_digit(plane);
        flat[item] = corner + (plane * plan.width) + column;
        const unsigned row = plan.tile_rows.take_digit(plane);
        if (plane < plan.tile_planes) slot[item] = (((plane * columns) + column) * rows) + row;
        is_inside = plane < planes_here && row < rows_here && column < columns_here;
      }
      if (is_inside) reader.load(values[item], flat[item]);
      if (!is_inside) flat[item] = -1;
    }
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      accumulator value = reducer.identity();
      if (flat[item] >= 0) value = reducer.as_total(values[item].evaluate(reader.formula));
      shared[slot[item]] = item == 0 && carries ? reducer.combine(carry, value) : value;
    }
    __syncthreads();
    scan_runs(reducer, shared, plan.tile_rows);
    __syncthreads();
    if (carries) carry = shared[slot[0] + rows_here - 1];
    auto* const results = reinterpret_cast<typename Reducer::result_type*>(reader.from.address[0]);
#pragma unroll
    for (unsigned item = 0; item < items; ++item) {
      if (!stores || flat[item] < 0) continue;
      store_whole(results + flat[item], reducer.finish(shared[slot[item]]));
    }
    __syncthreads();
  }
  if (carries && !stores) totals[total_at] = carry;
}

template <class Formula, class Reducer>
void launch_scan(const Formula& formula, const Reducer& reducer, const loop_nest& nest,
                 const scan_tiles& tiles, std::byte* totals, bool stores) {
  start_kernel("scanning", scan_kernel<flat_reader<Formula>, Reducer>,
               {tiles.blocks, block_threads, current_native()}, flat_reader<Formula>(formula, nest),
               reducer, tiles, reinterpret_cast<typename Reducer::accumulator*>(totals), stores);
  count_launch();
}

template <class Formula, class Reducer>
void scan(const Formula& formula, const Reducer& reducer, const scan_nest& plan) {
  using accumulator = typename Reducer::accumulator;
  constexpr int64_t size = sizeof(accumulator);
  constexpr int64_t tile_size = shared_totals<accumulator>::count;
  const scan_tiles tiles(plan, tile_size, true);
  const int64_t segments = tiles.segments.value;
  const scratch totals(segments > 1 ? plan.planes * segments * plan.width * size : 0);
  if (segments > 1) {
    launch_scan(formula, reducer, plan.nest, tiles, totals.data(), false);
    const carrying_nest next(plan, totals.data(), size, segments);
    launch_scan(input<accumulator>{}, carrying<Reducer>{reducer}, next.plan().nest,
                scan_tiles(next.plan(), tile_size, false), nullptr, true);
  }
  launch_scan(formula, reducer, plan.nest, tiles, totals.data(), true);
}

}  // namespace devarray::detail::backend
