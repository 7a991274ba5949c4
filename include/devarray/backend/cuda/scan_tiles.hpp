// Moving a scan's tiles between global and shared memory. A warp takes a window of consecutive
// elements that starts on a 32-byte sector, whatever the tile's own alignment.
#pragma once

#include <devarray/backend/cuda/loads.hpp>
#include <devarray/backend/cuda/scan_plan.hpp>
#include <devarray/plan/reuse.hpp>

namespace devarray::detail::backend {

/// A place in a tile, which holds a value and then its result.
template <class Value, class Result>
struct alignas(Value) alignas(Result) scan_slot {
  std::byte bytes[std::max(sizeof(Value), sizeof(Result))];

  __device__ Value& value() { return *reinterpret_cast<Value*>(bytes); }
  __device__ Result& result() { return *reinterpret_cast<Result*>(bytes); }
};

/// Finds each operand's offset at a flat index. Returns how many elements follow it in its
/// innermost row.
template <std::size_t Count>
__device__ int64_t locate_widely(const scan_plan& plan, const wide_strides* strides, int64_t flat,
                                 int64_t (&at)[Count]) {
  auto index = static_cast<std::uint64_t>(flat);
  const int64_t column = plan.extents[0].take_digit(index);
#pragma unroll
  for (std::size_t k = 1; k < Count; ++k) at[k] = column * strides[k].of[0];
#pragma unroll 1
  for (int axis = 1; axis <= plan.last_axis; ++axis) {
    const int64_t digit = plan.extents[axis].take_digit(index);
#pragma unroll
    for (std::size_t k = 1; k < Count; ++k) at[k] += digit * strides[k].of[axis];
  }
  return static_cast<int64_t>(plan.extents[0].value) - column - 1;
}

/// Part of a tile of `count` consecutive elements, which begins at flat index `first`.
struct scan_window {
  int64_t first;
  unsigned count;
  int place;  // Of the window in the tile. It may begin a little before.

  template <int Items>
  __device__ bool is_whole() const {
    return place >= 0 && place + (Items * warp_threads) <= count;
  }
  __device__ int lane_place() const { return place + static_cast<int>(lane_in_warp()); }
  __device__ bool has(int item) const {
    return static_cast<unsigned>(lane_place() + (item * warp_threads)) < count;
  }
};

/// Calls `visit` on this warp's windows of a tile, whose start is `shift` elements into a sector.
template <int Items, class Visit>
__device__ __forceinline__ void for_each_window(int64_t first, unsigned count, unsigned shift,
                                                const Visit& visit) {
  scan_window window{first, count,
                     static_cast<int>((warp_in_block() * Items * warp_threads) - shift)};
#pragma unroll 1
  for (; window.place < static_cast<int>(count); window.place += blockDim.x * Items) visit(window);
}

/// Evaluates a formula into the slots of a tile.
template <class Formula, class Slot>
struct tile_reader {
  static constexpr std::size_t count = operand_count<Formula> + 1;
  using types = typename Formula::operand_types;

  const Formula& formula;
  const scan_plan& plan;
  const flat_operand* operands;
  const wide_strides* strides;

  /// `locate(item, at)` finds the offsets of a lane's item.
  template <int Items, class Locate>
  __device__ __forceinline__ void read(const scan_window& window, bool is_whole,
                                       const Locate& locate) const {
    loaded<Items, types> inputs(operands);
    inputs.clear();
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (!is_whole && !window.has(item)) continue;
      int64_t at[count];
      locate(item, at);
      inputs.load(item, at);
    }
    Slot* const slots = block_memory<Slot>() + window.lane_place();
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (!is_whole && !window.has(item)) continue;
      slots[item * warp_threads].value() = inputs.evaluate(formula, item);
    }
  }

  __device__ __forceinline__ void read_tile(int64_t first, unsigned size) const {
    constexpr int items = items_in_flight(types{}, 8);
    const unsigned shift = (static_cast<unsigned>(first) + plan.input_phase) & plan.input_mask;
    if (!formula_traits<Formula>::is_costly && plan.is_contiguous != 0) {
      return for_each_window<2 * items>(first, size, shift, [&](const scan_window& window) {
        const auto in_order = [&](int item, int64_t (&at)[count]) {
#pragma unroll
          for (int64_t& each : at) each = first + window.lane_place() + (item * int{warp_threads});
        };
        window.is_whole<2 * items>() ? read<2 * items>(window, true, in_order)
                                     : read<2 * items>(window, false, in_order);
      });
    }
    for_each_window<items>(first, size, shift, [&](const scan_window& window) {
      // Most windows lie within one row of every operand, and are located once.
      const int head = ::max(window.place, 0);
      int64_t start[count];
      const bool is_in_row = locate_widely(plan, strides, first + head, start) >=
                             ::min(items * warp_threads, size - head) - 1;
      read<items>(window, false, [&](int item, int64_t (&at)[count]) {
        const int place = window.lane_place() + (item * int{warp_threads});
        if (!is_in_row) return void(locate_widely(plan, strides, first + place, at));
#pragma unroll
        for (std::size_t k = 1; k < count; ++k)
          at[k] = start[k] + ((place - head) * strides[k].of[0]);
      });
    });
  }
};

template <class Value, class Result>
__device__ __forceinline__ void write_tile(const scan_plan& plan, Result* output, int64_t first,
                                           unsigned size) {
  constexpr int items = std::clamp<int>(64 / sizeof(Result), 1, 16);
  const unsigned shift = static_cast<unsigned>(first) & plan.output_mask;
  for_each_window<items>(first, size, shift, [&](const scan_window& window) {
    Result* const to = output + first + window.lane_place();
    auto* const slots = block_memory<scan_slot<Value, Result>>() + window.lane_place();
    const auto write = [&](bool is_whole) {
#pragma unroll
      for (int item = 0; item < items; ++item) {
        if (!is_whole && !window.has(item)) continue;
        store_whole(to + (item * warp_threads), slots[item * warp_threads].result());
      }
    };
    window.is_whole<items>() ? write(true) : write(false);
  });
}

}  // namespace devarray::detail::backend
