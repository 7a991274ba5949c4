// The kernel of gathers and scatters. A row is all that one index picks within one outer position,
// and a block moves consecutive elements of consecutive rows.
#pragma once

#include <devarray/backend/cuda/loads.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/plan/picks.hpp>
#include <devarray/runtime/stream.hpp>

#include <algorithm>
#include <limits>

namespace devarray::detail::backend {

struct alignas(vector_bytes) pick_offsets {
  int64_t in_array;
  int64_t in_values;
};

/// In place of an offset in the values, for an element that is not moved.
inline constexpr int64_t not_moved = std::numeric_limits<int64_t>::min();

struct pick_plan {
  pick_walk walk;
  int64_t size;
  wide_divisor row_length;
  wide_divisor picks;
  divisor short_length;  // Of a row, or of as much of its end as 32 bits can count.
  bool shares_rows;
};

/// A thread's elements if rows are shared. Otherwise it takes half as many, and an index for each.
template <class Element>
inline constexpr int pick_items = std::clamp<int>(bytes_in_flight / sizeof(Element), 2, 8);

/// Loads all of a thread's elements before it stores any.
template <int Items, class Move>
__device__ __forceinline__ void move_picks(const Move& move, const pick_offsets (&at)[Items],
                                           const bool (&is_moved)[Items]) {
  decltype(move.load(at[0])) elements[Items];
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if (is_moved[item]) elements[item] = move.load(at[item]);
  }
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if (is_moved[item]) move.store(at[item], elements[item]);
  }
}

/// For groups of several axes, whose divisions would leave no registers for several elements.
template <int Items, class Move>
__device__ __forceinline__ void move_one_by_one(const pick_plan& plan, const Move& move) {
  const pick_walk& walk = plan.walk;
#pragma unroll 1
  for (int item = 0; item < Items; ++item) {
    const int64_t place = (((int64_t{blockIdx.x} * Items) + item) * block_threads) + threadIdx.x;
    if (place >= plan.size) return;
    auto rest = static_cast<std::uint64_t>(place);
    const int64_t inner = plan.row_length.take_digit(rest);
    const int64_t pick = plan.picks.take_digit(rest);
    const auto outer = static_cast<int64_t>(rest);
    const pick_offsets at{walk.outer.offset(outer) + walk.picked.offset(walk.indices[pick]) +
                              walk.inner.offset(inner),
                          (outer * walk.value_strides[0]) + (pick * walk.value_strides[1]) +
                              (inner * walk.value_strides[2])};
    if (!move.skips(pick)) move.store(at, move.load(at));
  }
}

/// For rows of one element: each thread reads its own indices.
template <int Items, class Move>
__device__ __forceinline__ void move_singly(const pick_plan& plan, const Move& move) {
  const pick_walk& walk = plan.walk;
  const int64_t first = (int64_t{blockIdx.x} * block_threads * Items) + threadIdx.x;
  const bool is_flat = walk.outer.size == 1;
  pick_offsets at[Items];
  bool is_moved[Items];
  int64_t picks[Items];
  int64_t indices[Items];
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    picks[item] = ::min(first + (item * block_threads), plan.size - 1);
    at[item] = {};
    if (!is_flat) {
      auto outer = static_cast<std::uint64_t>(picks[item]);
      picks[item] = plan.picks.take_digit(outer);
      at[item] = {static_cast<int64_t>(outer) * walk.outer.strides[0],
                  static_cast<int64_t>(outer) * walk.value_strides[0]};
    }
  }
#pragma unroll
  for (int item = 0; item < Items; ++item) indices[item] = walk.indices[picks[item]];
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    at[item].in_array += indices[item] * walk.picked.strides[0];
    at[item].in_values += picks[item] * walk.value_strides[1];
    is_moved[item] = first + (item * block_threads) < plan.size && !move.skips(picks[item]);
  }
  move_picks(move, at, is_moved);
}

template <int Items, class Move>
__device__ __forceinline__ void move_rows(const pick_plan& plan, const Move& move) {
  constexpr unsigned tile = block_threads * Items;
  const pick_walk& walk = plan.walk;
  const pick_offsets strides{walk.inner.strides[0], walk.value_strides[2]};
  auto first_row = std::uint64_t{blockIdx.x} * tile;
  const auto count =
      static_cast<unsigned>(::min(plan.size - static_cast<int64_t>(first_row), int64_t{tile}));
  const int64_t first_column = plan.row_length.take_digit(first_row);
  const unsigned length = plan.short_length.value;
  const auto before_tile =
      static_cast<unsigned>(::max(first_column - (walk.inner.size - length), int64_t{0}));

  // For each row, the offsets that the tile's first place would have if the row reached back to it.
  auto* const origins = block_memory<pick_offsets>();
#pragma unroll 1
  for (unsigned row = threadIdx.x; row <= plan.short_length.quotient(before_tile + count - 1);
       row += block_threads) {
    const int64_t column = first_column - (row * walk.inner.size);
    pick_offsets origin{column * strides.in_array, column * strides.in_values};
    std::uint64_t outer = first_row + row;
    auto pick = static_cast<int64_t>(outer);
    if (walk.outer.size > 1) {
      pick = plan.picks.take_digit(outer);
      origin.in_array += walk.outer.offset(static_cast<int64_t>(outer));
      origin.in_values += static_cast<int64_t>(outer) * walk.value_strides[0];
    }
    origin.in_array += walk.picked.offset(walk.indices[pick]);
    origin.in_values += pick * walk.value_strides[1];
    if (move.skips(pick)) origin.in_values = not_moved;
    origins[row] = origin;
  }
  __syncthreads();

  pick_offsets at[Items];
  bool is_moved[Items];
  pick_offsets further{threadIdx.x * strides.in_array, threadIdx.x * strides.in_values};
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const unsigned place = threadIdx.x + (item * block_threads);
    const pick_offsets origin =
        origins[plan.short_length.quotient(before_tile + ::min(place, count - 1))];
    is_moved[item] = place < count && !(Move::may_skip && origin.in_values == not_moved);
    at[item] = {origin.in_array + further.in_array, origin.in_values + further.in_values};
    further.in_array += block_threads * strides.in_array;
    further.in_values += block_threads * strides.in_values;
  }
  move_picks(move, at, is_moved);
}

template <int Items, class Move>
__global__ void __launch_bounds__(block_threads, 4)
    picks_kernel(const __grid_constant__ pick_plan plan, const __grid_constant__ Move move) {
  if (plan.shares_rows) return move_rows<Items>(plan, move);
  constexpr int fewer = std::max(Items / 2, 2);
  const pick_walk& walk = plan.walk;
  const bool is_simple = walk.outer.rank == 1 && walk.picked.rank == 1 && walk.inner.size == 1;
  is_simple ? move_singly<fewer>(plan, move) : move_one_by_one<fewer>(plan, move);
}

/// `Move` has `may_skip`, `skips(pick)`, `load(offsets)` and `store(offsets, element)`.
template <class Move>
void walk_picks(const pick_walk& walk, const Move& move) {
  constexpr int items = pick_items<std::remove_pointer_t<decltype(move.array)>>;
  const pick_plan plan{walk,
                       walk.outer.size * walk.count * walk.inner.size,
                       wide_divisor::by(walk.inner.size),
                       wide_divisor::by(walk.count),
                       divisor(std::min(walk.inner.size, int64_t{1} << 30)),
                       walk.inner.size > 1 && walk.inner.rank == 1};
  const int64_t tile = int64_t{block_threads} * (plan.shares_rows ? items : std::max(items / 2, 2));
  start_kernel("indexing", picks_kernel<items, Move>,
               {static_cast<unsigned>(ceil_div(plan.size, tile)), block_threads, current_native(),
                plan.shares_rows
                    ? static_cast<std::size_t>((tile / walk.inner.size) + 2) * sizeof(pick_offsets)
                    : 0},
               plan, move);
  count_launch();
}

template <class Element>
using words_for_pack = dependent_t<element_words<vector_bytes, vector_bytes>, Element>;

/// Makes a walk count in 16-byte packs, if its rows are aligned and contiguous on both sides.
/// Otherwise it spoils the walk, and returns false.
inline bool count_in_packs(pick_walk& walk, const void* array, const void* values,
                           int64_t itemsize) {
  const auto addresses =
      reinterpret_cast<std::uintptr_t>(array) | reinterpret_cast<std::uintptr_t>(values);
  if (addresses % vector_bytes != 0 || walk.inner.rank > 1 || walk.inner.strides[0] != 1 ||
      walk.value_strides[2] != 1) {
    return false;
  }
  bool is_whole = true;
  const auto convert = [&](int64_t& elements) {
    is_whole = is_whole && elements * itemsize % vector_bytes == 0;
    elements = elements * itemsize / vector_bytes;
  };
  for (axis_group* group : {&walk.outer, &walk.picked}) {
    std::for_each_n(group->strides, group->rank, convert);
  }
  if (walk.outer.size > 1) convert(walk.value_strides[0]);
  convert(walk.value_strides[1]);
  convert(walk.inner.size);
  walk.inner.extents[0] = walk.inner.size;
  return is_whole;
}

}  // namespace devarray::detail::backend
