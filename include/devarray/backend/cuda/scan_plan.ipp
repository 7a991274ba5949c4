// The bodies of scan_plan.hpp.
#pragma once

#include <devarray/backend/cuda/scan_plan.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

/// The offset of the element at a flat index.
inline int64_t offset_at(const dims& shape, const dims& strides, int64_t index) {
  int64_t offset = 0;
  for (int axis = shape.rank() - 1; axis > 0; index /= shape[axis--]) {
    offset += index % shape[axis] * strides[axis];
  }
  return offset + (index * strides[0]);
}

inline void describe_operands(const loop_nest& nest, scan_plan& plan, flat_operand* operands,
                              wide_strides* strides) {
  plan.last_axis = nest.rank() - 1;
  plan.is_contiguous = nest.rank() == 1 ? 1 : 0;
  for (int axis = 0; axis <= plan.last_axis; ++axis) {
    plan.extents[axis] = wide_divisor::by(nest.shape[plan.last_axis - axis]);
  }
  int64_t widest = 0;
  for (std::size_t k = 0; k < nest.operands.size(); ++k) {
    const strided& each = nest.operands[k];
    const int64_t row_step = offset_at(nest.shape, each.strides, plan.width);
    operands[k] = {
        each.address(), each.offset, row_step * std::max<int64_t>(each.itemsize, 1), {1}};
    std::reverse_copy(each.strides.begin(), each.strides.end(), strides[k].of);
    const bool is_unit = each.strides.back() == 1;
    if (!is_unit && each.step != strided::absent) plan.is_contiguous = 0;
    if (!is_unit || !fills_sectors({}, operands[k], each.itemsize)) continue;
    if (k == 0) {
      plan.output_mask = sector_mask(each.itemsize);
    } else if (nest.rank() == 1 && each.itemsize > widest) {
      widest = each.itemsize;
      plan.input_mask = sector_mask(widest);
      plan.input_phase = sector_phase(each.address(), widest);
    }
  }
}

/// Cuts each of `independent` columns of tiles into segments, if there are too few to fill a GPU.
inline void plan_segments(scan_plan& plan, int64_t tile_rows, int64_t independent, int64_t enough,
                          int64_t fewest_tiles) {
  constexpr int64_t blocks_to_fill_a_gpu = 1024;
  constexpr int64_t fewest_rows = 180;  // In a segment, to pay for the traffic of its totals.
  constexpr int64_t most_rows = int64_t{1} << 30;
  const int64_t tiles = ceil_div(plan.length, tile_rows);
  const int64_t wanted = independent < enough ? ceil_div(blocks_to_fill_a_gpu, independent) : 1;
  const int64_t segment_tiles =
      std::min(std::max({ceil_div(tiles, wanted), fewest_tiles, ceil_div(fewest_rows, tile_rows)}),
               most_rows / tile_rows);
  plan.block_rows = static_cast<unsigned>(segment_tiles * tile_rows);
  plan.plane_step = plan.length;
  plan.segments = divisor(ceil_div(tiles, segment_tiles));
  plan.most_lanes_in_plane = plan.lanes;
}

/// Gives a block `planes` whole planes.
inline void plan_restarts(scan_plan& plan, int64_t planes, int64_t chunk) {
  plan.plane_step = planes * plan.length;
  plan.block_rows = static_cast<unsigned>(plan.plane_step);
  plan.restart_length = divisor(plan.length);
  for (int64_t row = 0; row < chunk; row += plan.length) plan.restart_bits |= 1U << row;
  plan.most_lanes_in_plane =
      static_cast<unsigned>(std::min<int64_t>(plan.lanes, ceil_div(plan.length - 1, chunk) + 1));
}

inline void plan_narrow(scan_plan& plan, int64_t planes, int64_t chunk, int64_t most_threads) {
  constexpr int64_t fewest_tiles = 4;  // In a block, to pay for starting it.
  plan.columns = divisor(plan.width);
  plan.lanes =
      static_cast<unsigned>(std::min(most_threads / plan.width, ceil_div(plan.all_rows, chunk)));
  const int64_t tile_rows = plan.lanes * chunk;
  const int64_t together = std::min(fewest_tiles * tile_rows / plan.length, planes);
  if (together > 1) return plan_restarts(plan, together, chunk);
  plan_segments(plan, tile_rows, planes, block_threads, fewest_tiles);
}

/// Blocks have narrow strips and many lanes, which mostly saves splitting the columns.
inline void plan_wide(scan_plan& plan, int64_t planes, int64_t chunk, int64_t most_threads) {
  constexpr int64_t blocks_to_fill_a_gpu = 256;
  constexpr int64_t fewest_tiles = 4;
  int64_t lanes = 1;
  while (lanes * warp_threads < most_threads && lanes * chunk * fewest_tiles < plan.length &&
         planes * plan.width * lanes < blocks_to_fill_a_gpu * most_threads) {
    lanes *= 2;
  }
  const int64_t most_columns =
      std::max<int64_t>(std::min<int64_t>(most_threads, block_threads) / lanes, warp_threads);
  const int64_t columns =
      ceil_div(plan.width, ceil_div(plan.width, most_columns) * warp_threads) * warp_threads;
  plan.lanes = static_cast<unsigned>(lanes);
  plan.columns = divisor(columns);
  plan.strips = divisor(ceil_div(plan.width, columns));
  plan_segments(plan, lanes * chunk, planes * plan.strips.value, blocks_to_fill_a_gpu / 4,
                4 * fewest_tiles);
  if (plan.is_contiguous == 0 || lanes > 1 ||
      std::min(chunk, plan.all_rows) * plan.width > piece_limit)
    return;

  // Short columns go several to a chunk: those of the next planes, or else of the same one.
  const int64_t together = std::min(fewest_tiles * chunk / plan.length, planes);
  const int64_t beside = std::min<int64_t>(chunk / plan.length, plan.strips.value);
  const bool goes_across = together <= beside && plan.strips.value > 1 && beside > 0;
  if (together <= 1 && !goes_across) return;
  if (!goes_across || beside > 1) plan_restarts(plan, goes_across ? 1 : together, chunk);
  if (goes_across) {
    plan.chunk_columns = static_cast<unsigned>(beside);
    plan.block_columns =
        static_cast<unsigned>(beside * std::min(ceil_div(plan.strips.value, beside), fewest_tiles));
    plan.strips = divisor(ceil_div(plan.width, columns * plan.block_columns));
  }
  for (int64_t row = 0; row < chunk; ++row) {
    const int64_t jumps = goes_across ? row / plan.length : 0;
    plan.row_offsets[row] =
        static_cast<int>(((row - (jumps * plan.length)) * plan.width) + (jumps * columns));
  }
}

inline void carry_totals(const scan_kernel_traits& traits, const void* reducer, std::byte* totals,
                         int64_t rows, int64_t width) {
  constexpr int64_t shortest_chunk = 4;
  const int64_t columns = std::min<int64_t>(width, warp_threads);
  const int64_t lanes = std::min(block_threads / columns, ceil_div(rows, shortest_chunk));
  const carry_plan plan{
      totals,           static_cast<unsigned>(rows),  static_cast<unsigned>(width),
      divisor(columns), static_cast<unsigned>(lanes), static_cast<unsigned>(ceil_div(rows, lanes))};
  traits.carry.start(
      "scanning",
      {static_cast<unsigned>(ceil_div(width, columns)), static_cast<unsigned>(lanes * columns),
       current_native(), static_cast<std::size_t>(lanes * columns * traits.total_size)},
      reducer, &plan);
  count_launch();
}

DEVARRAY_COLD void launch_scan(const scan_kernel_traits& traits, const void* formula,
                               const void* reducer, const scan_nest& scan) {
  const small_array<flat_operand> operands(scan.nest.operands.size());
  const small_array<wide_strides> strides(operands.size());
  constexpr int64_t most_shared_bytes = int64_t{31} * 1024;  // Three fit any multiprocessor.
  const auto threads_that_fit = [&](int64_t thread_bytes, unsigned most) {
    const int64_t warps = most_shared_bytes / thread_bytes / warp_threads;
    return std::clamp<int64_t>(warps * warp_threads, warp_threads, most);
  };
  scan_plan plan{};
  plan.all_rows = scan.planes * scan.length;
  plan.length = scan.length;
  plan.width = scan.width;
  plan.chunk_columns = plan.block_columns = 1;
  plan.totals_pitch = scan.planes * scan.width;
  describe_operands(scan.nest, plan, operands.data(), strides.data());
  const int64_t chunk_bytes = traits.narrow_chunk * traits.slot_size;
  const int64_t narrow_threads = threads_that_fit(chunk_bytes + traits.total_size, block_threads);
  const bool is_narrow = scan.width <= narrow_threads;
  if (is_narrow) {
    plan_narrow(plan, scan.planes, traits.narrow_chunk, narrow_threads);
  } else {
    plan_wide(plan, scan.planes, traits.wide_chunk,
              std::bit_floor(
                  static_cast<unsigned>(threads_that_fit(traits.total_size, wide_scan_threads))));
  }

  const int64_t chunks = int64_t{plan.lanes} * plan.columns.value;
  const int64_t threads = ceil_div(chunks, warp_threads) * warp_threads;
  plan.totals_offset = is_narrow ? static_cast<unsigned>(threads * chunk_bytes) : 0;
  const int64_t blocks = ceil_div(plan.all_rows, plan.plane_step) * plan.strips.value;
  const auto launch = [&](int64_t segments) {
    plan.segments = divisor(segments);
    (is_narrow ? traits.narrow : traits.wide)
        .start("scanning",
               {static_cast<unsigned>(blocks * segments), static_cast<unsigned>(threads),
                current_native(),
                plan.totals_offset + static_cast<std::size_t>(threads * traits.total_size)},
               formula, reducer, &plan, operands.data(), strides.data());
    count_launch();
  };
  const int64_t segments = plan.segments.value;
  const scratch totals((segments - 1) * plan.totals_pitch * traits.total_size);
  plan.totals = totals.data();
  if (segments > 1) launch(segments - 1);
  if (segments > 2) carry_totals(traits, reducer, plan.totals, segments - 1, plan.totals_pitch);
  plan.stores = 1;
  launch(segments);
}

}  // namespace devarray::detail::backend
