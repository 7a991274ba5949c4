// How a scan is cut into tiles and blocks, and how its operands are found, in 64 bits.
#pragma once

#include <devarray/backend/cuda/loads.hpp>
#include <devarray/plan/scan_nest.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

/// A tile is a box of planes, rows and columns. A block scans a segment: some tiles, one below the
/// other. The plan does not ask the device, so every GPU groups a sum alike.
struct scan_tiles {
  int64_t planes;
  int64_t length;
  int64_t width;
  divisor tile_columns;
  divisor tile_rows;
  unsigned tile_planes;
  divisor strips;    // Blocks across the columns.
  divisor segments;  // Blocks down the rows; more than one need their totals scanned first.
  int64_t segment_length;
  unsigned blocks;

  scan_tiles(const scan_nest& plan, int64_t tile_size, bool may_split)
      : planes(plan.planes), length(plan.length), width(plan.width) {
    constexpr int64_t blocks_to_fill_a_gpu = 1024;
    constexpr int64_t fewest_tiles = 4;  // In a column, to pay for two more launches.
    const int64_t coalescing_columns = width < 2 * warp_threads ? width : warp_threads;
    const int64_t columns = std::clamp(tile_size / length, coalescing_columns, width);
    const int64_t rows = std::min(length, tile_size / columns);
    tile_columns = divisor(columns);
    tile_rows = divisor(rows);
    const bool holds_planes = columns == width && rows == length;
    tile_planes = static_cast<unsigned>(holds_planes ? tile_size / (rows * columns) : 1);
    strips = divisor(ceil_div(width, columns));

    const int64_t independent = ceil_div(planes, tile_planes) * strips.value;
    const int64_t tiles = ceil_div(length, rows);
    const bool splits = may_split && independent < blocks_to_fill_a_gpu / 2 && tiles > fewest_tiles;
    const int64_t wanted = splits ? ceil_div(4 * blocks_to_fill_a_gpu, independent) : 1;
    segment_length = ceil_div(tiles, wanted) * rows;
    segments = divisor(ceil_div(length, segment_length));
    blocks = static_cast<unsigned>(independent * segments.value);
  }
};

/// `divisor` for numbers under 2^63.
struct wide_divisor {
  std::uint64_t value = 1;
  std::uint64_t multiplier = 1;
  unsigned shift = 0;

  wide_divisor() = default;
  explicit wide_divisor(int64_t by)
      : value(static_cast<std::uint64_t>(by)),
        shift(static_cast<unsigned>(std::bit_width(value - 1))) {
    const __uint128_t excess = (std::uint64_t{1} << shift) - value;
    multiplier = static_cast<std::uint64_t>((excess << 64U) / value) + 1;
  }

  __device__ int64_t take_digit(std::uint64_t& number) const {
    const std::uint64_t quotient = (__umul64hi(number, multiplier) + number) >> shift;
    const std::uint64_t digit = number - (quotient * value);
    number = quotient;
    return static_cast<int64_t>(digit);
  }
};

/// Evaluates a formula at a flat index of any size, since a scan cannot be run in separate pieces.
template <class Formula, class Types = typename Formula::operand_types,
          class Indices = std::make_index_sequence<Types::size>>
struct flat_reader;

template <class Formula, class... Ts, std::size_t... Index>
struct flat_reader<Formula, type_list<Ts...>, std::index_sequence<Index...>> {
  static constexpr std::size_t operands = sizeof...(Ts) + 1;

  Formula formula;
  origins<operands> from;
  int last_axis;  // Axes are innermost first.
  wide_divisor extents[max_rank];
  int64_t strides[max_rank][operands] = {};

  flat_reader(const Formula& evaluated, const loop_nest& nest)
      : formula(evaluated), from(nest), last_axis(nest.rank() - 1) {
    for (int axis = 0; axis <= last_axis; ++axis) {
      extents[axis] = wide_divisor(nest.shape[last_axis - axis]);
      ((strides[axis][Index + 1] = nest.operands[Index + 1].strides[last_axis - axis]), ...);
    }
  }

  using values = loaded<1, type_list<Ts...>>;

  __device__ void load([[maybe_unused]] values& into, int64_t flat) const {
    auto index = static_cast<std::uint64_t>(flat);
    [[maybe_unused]] int64_t at[operands] = {};
#pragma unroll 1
    for (int axis = 0; axis < last_axis; ++axis) {
      [[maybe_unused]] const int64_t digit = extents[axis].take_digit(index);
      ((at[Index + 1] += digit * strides[axis][Index + 1]), ...);
    }
    ((at[Index + 1] += static_cast<int64_t>(index) * strides[last_axis][Index + 1]), ...);
    ((into.is_present[Index] = from.address[Index + 1] != nullptr), ...);
    ((slot_at<Index>(into.packs).at[0] = element<Ts>(Index + 1, at[Index + 1])), ...);
  }

  template <class T>
  __device__ operand_value_t<T> element(std::size_t operand, int64_t offset) const {
    if constexpr (std::is_same_v<T, position>) {
      return from.position[operand] + offset;
    } else if constexpr (may_be_absent<T>) {
      if (from.address[operand] == nullptr) return {};
      return element<operand_value_t<T>>(operand, offset);
    } else {
      return load_whole<T>(reinterpret_cast<const T*>(from.address[operand]) + offset);
    }
  }
};

}  // namespace devarray::detail::backend
