// Elementwise work with transposed inputs, which turn in shared memory so that all accesses
// coalesce.
#pragma once

#include <devarray/backend/cuda/loads.hpp>
#include <devarray/device/cuda.hpp>

namespace devarray::detail::backend {

inline constexpr int tile_side = 32;
inline constexpr int tile_rows_at_once = block_threads / tile_side;
inline constexpr int tile_items = tile_side / tile_rows_at_once;

template <class... Inputs>
inline constexpr bool can_tile =
    (0 + ... + stored_size<Inputs>) > 0 && ((stored_size<Inputs> <= vector_bytes) && ...);

/// The two tiled axes: x is the output's fastest, and y that of the transposed inputs.
template <std::size_t Operands>
struct tile_plane {
  int extent_x;
  int extent_y;
  divisor tiles_x;
  divisor tiles_y;
  offsets<Operands> stride_x;
  offsets<Operands> stride_y;
  bool is_transposed[Operands];
};

/// A block's tile.
template <std::size_t Operands>
struct tile_window {
  const tile_plane<Operands>& plane;
  offsets<Operands> batch;
  int x;
  int y;

  __device__ bool contains(int dx, int dy) const {
    return x + dx < plane.extent_x && y + dy < plane.extent_y;
  }
  __device__ int offset(std::size_t operand, int dx, int dy) const {
    return batch.of[operand] + ((x + dx) * plane.stride_x.of[operand]) +
           ((y + dy) * plane.stride_y.of[operand]);
  }
};

__device__ inline int tile_column() { return static_cast<int>(threadIdx.x % tile_side); }
__device__ inline int tile_row(int item) {
  return static_cast<int>(threadIdx.x / tile_side) + (item * tile_rows_at_once);
}

template <std::size_t Input, class T, class Loaded, std::size_t Operands>
__device__ void load_tile(Loaded (&values)[tile_items], const origins<Operands>& from,
                          const tile_window<Operands>& tile, std::byte* shared) {
  const int column = tile_column();
  if constexpr (!std::is_same_v<T, position> && !may_be_absent<T>) {
    if (tile.plane.is_transposed[Input + 1]) {
      constexpr int pitch = tile_side + 1;  // Keeps a column's elements in different banks.
      T* const turned = reinterpret_cast<T*>(shared);
#pragma unroll
      for (int item = 0; item < tile_items; ++item) {
        const int row = tile_row(item);
        if (!tile.contains(row, column)) continue;
        turned[(row * pitch) + column] =
            load_whole<T>(element_at<T>(from, Input + 1, tile.offset(Input + 1, row, column)));
      }
      __syncthreads();
#pragma unroll
      for (int item = 0; item < tile_items; ++item) {
        const int row = tile_row(item);
        if (!tile.contains(column, row)) continue;
        slot_at<Input>(values[item].packs).at[0] = turned[(column * pitch) + row];
      }
      __syncthreads();
      return;
    }
  }
#pragma unroll
  for (int item = 0; item < tile_items; ++item) {
    const int row = tile_row(item);
    if (!tile.contains(column, row)) continue;
    values[item].template load_input<Input, T>(from, tile.offset(Input + 1, column, row));
  }
}

template <class Formula, std::size_t Operands, class... Inputs, std::size_t... Index>
__device__ void map_tile(const Formula& formula, const origins<Operands>& from,
                         const tile_window<Operands>& tile, type_list<Inputs...> /*inputs*/,
                         std::index_sequence<Index...> /*indices*/) {
  using result = typename Formula::value_type;
  constexpr int widest = std::max({stored_size<Inputs>...});
  __shared__ __align__(vector_bytes) std::byte shared[tile_side * (tile_side + 1) * widest];
  loaded<1, type_list<Inputs...>> values[tile_items];
  (load_tile<Index, Inputs>(values, from, tile, shared), ...);
#pragma unroll
  for (int item = 0; item < tile_items; ++item) {
    if (!tile.contains(tile_column(), tile_row(item))) continue;
    store_whole(element_at<result>(from, 0, tile.offset(0, tile_column(), tile_row(item))),
                values[item].evaluate(formula));
  }
}

template <class Formula, std::size_t Operands>
__global__ void __launch_bounds__(block_threads)
    tiled_map_kernel(const __grid_constant__ Formula formula,
                     const __grid_constant__ tile_plane<Operands> plane,
                     const __grid_constant__ indexer<Operands> batch,
                     const __grid_constant__ origins<Operands> from) {
  unsigned block = blockIdx.x;
  const auto x = static_cast<int>(plane.tiles_x.take_digit(block) * tile_side);
  const auto y = static_cast<int>(plane.tiles_y.take_digit(block) * tile_side);
  map_tile(formula, from, tile_window<Operands>{plane, batch.locate(block), x, y},
           typename Formula::operand_types{}, std::make_index_sequence<Operands - 1>{});
}

/// The plane of `axis` and the last axis, and an indexer over the other axes.
template <std::size_t Operands>
[[gnu::noinline]] std::pair<tile_plane<Operands>, indexer<Operands>> plan_tiles(
    const loop_nest& nest, int axis) {
  tile_plane<Operands> plane{};
  plane.extent_x = static_cast<int>(nest.shape.back());
  plane.extent_y = static_cast<int>(nest.shape[axis]);
  plane.tiles_x = divisor(ceil_div(plane.extent_x, tile_side));
  plane.tiles_y = divisor(ceil_div(plane.extent_y, tile_side));
  std::array<strided, Operands> operands;
  for (std::size_t k = 0; k < Operands; ++k) {
    operands[k] = nest.operands[k];
    plane.stride_x.of[k] = static_cast<int>(operands[k].strides.back());
    plane.stride_y.of[k] = static_cast<int>(operands[k].strides[axis]);
    plane.is_transposed[k] = lies_along(operands[k], axis);
  }
  dims others = all_axes(nest.rank() - 1);
  others.erase(axis);
  loop_nest batch{nest.shape, operands};
  keep_axes(batch, others);
  merge_axes(batch);
  return {plane, indexer<Operands>(batch)};
}

template <class Formula, class... Inputs>
void launch_tiled_map(const Formula& formula, const loop_nest& nest, int axis, native_stream stream,
                      type_list<Inputs...> /*inputs*/) {
  constexpr std::size_t operands = sizeof...(Inputs) + 1;
  const auto [plane, batch] = plan_tiles<operands>(nest, axis);
  const unsigned blocks = plane.tiles_x.value * plane.tiles_y.value * batch.count;
  start_kernel("evaluating an expression", tiled_map_kernel<Formula, operands>,
               {blocks, block_threads, stream}, formula, plane, batch, origins<operands>(nest));
}

}  // namespace devarray::detail::backend
