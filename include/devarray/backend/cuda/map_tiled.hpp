// Loading a tile whose transposed inputs turn in shared memory, so that all accesses coalesce.
#pragma once

#include <devarray/backend/cuda/loads.hpp>
#include <devarray/backend/cuda/map_plan.hpp>

namespace devarray::detail::backend {

struct spaced_items {
  int first;
  int64_t step;
  int valid;
};

/// A thread's elements of a tile. Neighbouring threads go along one side, and a thread's items are
/// `step` apart across it.
struct tile_share {
  int along;
  int across;
  int step;
  int valid;  // How many of the items are inside the plane.

  __device__ tile_share(unsigned side_log2, unsigned left_along, unsigned left_across)
      : along(static_cast<int>(threadIdx.x & ((1U << side_log2) - 1))),
        across(static_cast<int>(threadIdx.x >> side_log2)),
        step(static_cast<int>(block_threads >> side_log2)),
        valid(along < static_cast<int>(left_along)
                  ? (static_cast<int>(left_across) - across + step - 1) >> (8 - side_log2)
                  : 0) {
    static_assert(block_threads == 1U << 8U);
  }

  __device__ spaced_items items(int corner, unsigned stride_along, unsigned stride_across) const {
    return {static_cast<int>(corner + (along * stride_along) + (across * stride_across)),
            int64_t{step} * static_cast<int>(stride_across), valid};
  }
};

/// Fills `values` and the output's first offset and step from the block's tile. Returns how many
/// are valid.
template <int Items, class... Ts, std::size_t... Index>
__device__ __forceinline__ int load_tile(
    loaded<Items, type_list<Ts...>, std::index_sequence<Index...>>& values, int& target,
    int64_t& target_step, const map_plan& plan) {
  const tile_plane& tiles = plan.tiles;
  unsigned plane = blockIdx.x;
  const unsigned x = tiles.tiles_x.take_digit(plane) << tiles.side_x_log2;
  const unsigned y = tiles.tiles_y.take_digit(plane) << tiles.side_y_log2;
  const offsets<1, sizeof...(Ts) + 1> corner(plan.axes, values.operands,
                                             (((plane * tiles.extent_y) + y) * tiles.extent_x) + x);
  const tile_share straight(tiles.side_x_log2, tiles.extent_x - x, tiles.extent_y - y);
  const tile_share turned(tiles.side_y_log2, tiles.extent_y - y, tiles.extent_x - x);
  const auto is_turned = [&](std::size_t k) { return k < 64 && ((tiles.turned >> k) & 1U) != 0; };

  const auto items_of = [&](std::size_t k) {
    const auto stride_x = static_cast<unsigned>(values.operands[k].steps[0]);
    const unsigned stride_y = values.operands[k].steps[1] + (tiles.extent_x * stride_x);
    return k > 0 && is_turned(k) ? turned.items(corner.of[0][k], stride_y, stride_x)
                                 : straight.items(corner.of[0][k], stride_x, stride_y);
  };
  const auto load = [&]<std::size_t Input, class T>() {
    const spaced_items items = items_of(Input + 1);
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      if (item >= items.valid) break;
      values.template load_input<Input, T>(item, items.first,
                                           item * items.step * std::max(stored_size<T>, 1));
    }
  };
  (load.template operator()<Index, Ts>(), ...);
  target = items_of(0).first;
  target_step = items_of(0).step;

  const auto turn = [&]<class T>(std::size_t k, T(&items)[Items]) {
    if (!is_turned(k)) return;
    const int pitch = (1 << tiles.side_y_log2) + 1;  // Keeps a column in different banks.
    T* const tile = block_memory<T>();
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      tile[((turned.across + (item * turned.step)) * pitch) + turned.along] = items[item];
    }
    __syncthreads();
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      items[item] = tile[(straight.along * pitch) + straight.across + (item * straight.step)];
    }
    __syncthreads();
  };
  ((stored_size<Ts> > 0 ? turn(Index + 1, slot_at<Index>(values.rows).at) : void()), ...);
  return straight.valid;
}

}  // namespace devarray::detail::backend
