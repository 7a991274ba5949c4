// The bodies of map_plan.hpp.
#pragma once

#include <devarray/backend/cuda/map_plan.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/runtime/stream.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

/// Plans tiles over `axis` and the last axis, and returns their grid.
[[gnu::cold]] inline kernel_grid plan_tiles(const map_kernel_traits& traits, const loop_nest& piece,
                                            int axis, map_plan& plan, flat_operand* operands) {
  const small_array<strided> copies(piece.operands.size());
  std::copy(piece.operands.begin(), piece.operands.end(), copies.begin());
  tile_plane& tiles = plan.tiles;
  for (std::size_t k = 1; k < std::min<std::size_t>(copies.size(), 64); ++k) {
    if (lies_along(copies[k], axis)) tiles.turned |= std::uint64_t{1} << k;
  }
  dims order = all_axes(piece.rank());
  order.erase(axis);
  order.insert(piece.rank() - 2, axis);
  loop_nest reordered{piece.shape, copies.all()};
  keep_axes(reordered, order);
  plan.axes = flatten(reordered, operands, copies.size());
  plan.is_tiled = 1;

  // A tile is nearly square, unless the plane is narrower than that.
  tiles.extent_x = static_cast<unsigned>(piece.shape.back());
  tiles.extent_y = static_cast<unsigned>(piece.shape[axis]);
  const unsigned area = block_threads * static_cast<unsigned>(traits.loose_items);
  const unsigned square_side = traits.loose_items < 4 ? warp_threads / 2 : warp_threads;
  const unsigned side_x = std::max(std::min(square_side, std::bit_ceil(tiles.extent_x)),
                                   area / std::min(std::bit_ceil(tiles.extent_y), block_threads));
  const unsigned side_y = area / side_x;
  tiles.side_x_log2 = static_cast<unsigned>(std::countr_zero(side_x));
  tiles.side_y_log2 = static_cast<unsigned>(std::countr_zero(side_y));
  tiles.tiles_x = divisor(ceil_div(tiles.extent_x, side_x));
  tiles.tiles_y = divisor(ceil_div(tiles.extent_y, side_y));
  const unsigned planes = plan.count / tiles.extent_x / tiles.extent_y;
  return {tiles.tiles_x.value * tiles.tiles_y.value * planes, block_threads, current_native(),
          (area + side_x) * static_cast<std::size_t>(traits.tile_itemsize)};
}

/// Gives each thread several elements along the outermost axis that is long enough.
inline void space_items(int64_t most_items, const loop_nest& piece, map_plan& plan,
                        flat_operand* operands) {
  constexpr int64_t alignment = 8;  // Keeps every item of a warp aligned as its first is.
  int axis = 0;
  for (int other = 1; other < piece.rank(); ++other) {
    if (piece.shape[axis] < 4 * most_items && piece.shape[other] > piece.shape[axis]) axis = other;
  }
  const int64_t extent = piece.shape[axis];
  int64_t inside = 1;
  for (int inner = axis + 1; inner < piece.rank(); ++inner) inside *= piece.shape[inner];
  int64_t shortened = ceil_div(extent, most_items);
  if (inside % alignment != 0 && shortened > 2 * alignment) {
    shortened = ceil_div(shortened, alignment) * alignment;
  }
  loop_nest first_items = piece;
  first_items.shape[axis] = shortened;
  plan.axes = flatten(first_items, operands, piece.operands.size());
  plan.count = static_cast<unsigned>(product(first_items.shape));
  plan.items = static_cast<int>(extent / shortened);
  plan.slab = divisor(shortened * inside);
  plan.with_extra_item = static_cast<unsigned>(extent % shortened * inside);
  for (std::size_t k = 0; k < piece.operands.size(); ++k) {
    operands[k].item_step = shortened * piece.operands[k].strides[axis] *
                            std::max<int64_t>(piece.operands[k].itemsize, 1);
  }
}

DEVARRAY_INLINE void launch_map(const map_kernel_traits& traits, const void* formula,
                                const loop_nest& piece) {
  const small_array<flat_operand> operands(piece.operands.size());
  map_plan plan;
  plan.count = static_cast<unsigned>(product(piece.shape));
  plan.axes = flatten(piece, operands.data(), operands.size());
  bool packs = traits.pack_width > 1;
  for (std::size_t k = 0; packs && k < operands.size(); ++k) {
    packs = can_pack(plan.axes, operands[k], piece.operands[k].itemsize, traits.pack_width);
  }
  const int axis = packs || traits.tile_itemsize == 0 ? -1 : transposed_axis(piece);
  if (packs) {
    // What is left after the last whole window goes one element to a thread.
    const auto items = static_cast<unsigned>(traits.items);
    plan.packed_threads = plan.count / (items * warp_threads) * warp_threads;
    plan.first_loose = plan.packed_threads * (items - 1);
  } else if (axis < 0 && plan.count > block_threads && traits.loose_items > 1) {
    space_items(traits.loose_items, piece, plan, operands.data());
  }
  const kernel_grid grid =
      axis >= 0 ? plan_tiles(traits, piece, axis, plan, operands.data())
                : kernel_grid{(plan.count - plan.first_loose + block_threads - 1) / block_threads,
                              block_threads, current_native()};
  traits.kernel.start("evaluating an expression", grid, formula, &plan, operands.data());
  count_launch();
}

}  // namespace devarray::detail::backend
