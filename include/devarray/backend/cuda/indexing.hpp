// 32-bit indexing with no division, and the splitting of jobs that are too large for it.
#pragma once

#include <devarray/core/function_ref.hpp>
#include <devarray/plan/formula.hpp>
#include <devarray/plan/loop.hpp>

#include <bit>
#include <cstdint>

namespace devarray::detail::backend {

inline constexpr unsigned block_threads = 256;
inline constexpr unsigned warp_threads = 32;
inline constexpr int vector_bytes = 16;

/// The most elements, and the longest reach in an operand, of one launch. Two such reaches still
/// add up in an `int`. Tests lower it.
inline int64_t piece_limit = (int64_t{1} << 30) - 1;

/// Division of numbers under 2^31 by a constant, as a multiplication and a shift.
struct divisor {
  unsigned value = 1;
  unsigned multiplier = 1;
  unsigned shift = 0;

  divisor() = default;
  explicit divisor(int64_t by)
      : value(static_cast<unsigned>(by)), shift(static_cast<unsigned>(std::bit_width(value - 1))) {
    const std::uint64_t excess = (std::uint64_t{1} << shift) - value;
    multiplier = static_cast<unsigned>((excess << 32U) / value) + 1;
  }

  /// Divides `number`, and returns the remainder.
  __device__ unsigned take_digit(unsigned& number) const {
    const unsigned quotient = (__umulhi(number, multiplier) + number) >> shift;
    const unsigned digit = number - (quotient * value);
    number = quotient;
    return digit;
  }
};

/// A number for each operand.
template <std::size_t Operands>
struct offsets {
  int of[Operands];
};

/// Turns a flat index into each operand's offset. Axes are innermost first.
template <std::size_t Operands>
struct indexer {
  unsigned count = 1;
  int last_axis;
  divisor extents[max_rank];
  offsets<Operands> strides[max_rank];

  /// With a `width`, an index counts packs of so many elements along the innermost axis.
  [[gnu::noinline]] explicit indexer(const loop_nest& nest, int width = 1)
      : last_axis(nest.rank() - 1) {
    for (int axis = 0; axis <= last_axis; ++axis) {
      const int step = axis == 0 ? width : 1;
      const int64_t extent = ceil_div(nest.shape[last_axis - axis], step);
      count *= static_cast<unsigned>(extent);
      if (axis < last_axis && extent > 0) extents[axis] = divisor(extent);
      for (std::size_t k = 0; k < Operands; ++k) {
        strides[axis].of[k] = static_cast<int>(nest.operands[k].strides[last_axis - axis] * step);
      }
    }
  }

  __device__ offsets<Operands> locate(unsigned index, offsets<Operands> at = {}) const {
#pragma unroll 1
    for (int axis = 0; axis < last_axis; ++axis) advance(at, axis, extents[axis].take_digit(index));
    advance(at, last_axis, index);
    return at;
  }

  __device__ void advance(offsets<Operands>& at, int axis, unsigned steps) const {
#pragma unroll
    for (std::size_t k = 0; k < Operands; ++k) {
      at.of[k] += static_cast<int>(steps) * strides[axis].of[k];
    }
  }
};

/// Where each operand begins.
template <std::size_t Operands>
struct origins {
  std::byte* address[Operands];
  int64_t position[Operands];

  [[gnu::noinline]] explicit origins(const loop_nest& nest) {
    for (std::size_t k = 0; k < Operands; ++k) {
      address[k] = nest.operands[k].address();
      position[k] = nest.operands[k].offset;
    }
  }

  void advance(const loop_nest& by) {
    for (std::size_t k = 0; k < Operands; ++k) {
      address[k] += by.operands[k].offset * by.operands[k].itemsize;
      position[k] += by.operands[k].offset;
    }
  }
};

/// The axis to halve, or −1 if the nest fits one launch.
inline int axis_to_split(const loop_nest& nest, int64_t most_elements) {
  for (const strided& each : nest.operands) {
    int64_t total = 0;
    int64_t longest = 0;
    int longest_axis = -1;
    for (int axis = 0; axis < nest.rank(); ++axis) {
      const int64_t reach = (nest.shape[axis] - 1) * std::abs(each.strides[axis]);
      total += reach;
      if (reach > longest) longest_axis = axis;
      longest = std::max(longest, reach);
    }
    if (total > piece_limit) return longest_axis;
  }
  return product(nest.shape) <= most_elements ? -1 : first_long_axis(nest);
}

/// Calls `visit(piece)` on pieces of `nest` that 32 bits can index.
[[gnu::noinline]] inline void for_each_piece(const loop_nest& nest,
                                             function_ref<void(const loop_nest&)> visit,
                                             int64_t most_elements = piece_limit) {
  const int axis = product(nest.shape) == 0 ? -1 : axis_to_split(nest, most_elements);
  if (axis < 0) return visit(nest);

  const int64_t half = nest.shape[axis] / 2;
  visit_both_parts(nest, axis, half >= vector_bytes ? half / vector_bytes * vector_bytes : half,
                   [&](const loop_nest& part) { for_each_piece(part, visit, most_elements); });
}

/// Whether every step along the first `axes` axes keeps `operand` aligned to a pack of `width`.
inline bool stays_aligned(const strided& operand, const dims& shape, int axes, int width) {
  if (reinterpret_cast<std::uintptr_t>(operand.address()) %
          static_cast<std::uintptr_t>(operand.itemsize * width) !=
      0) {
    return false;
  }
  for (int axis = 0; axis < axes; ++axis) {
    if (shape[axis] != 1 && operand.strides[axis] % width != 0) return false;
  }
  return true;
}

/// Whether `operand` must be read in whole, aligned packs for a packed kernel to take it.
inline bool moves_in_packs(const strided& operand) {
  return !operand.is_position() && operand.strides.back() != 0;
}

/// Whether `operands` can go along the last axis in packs of `width`. Only a nest with one axis
/// may end in a partial pack.
[[gnu::noinline]] inline bool can_pack(const dims& shape, std::span<const strided> operands,
                                       int width) {
  if (shape.back() < width || (shape.rank() > 1 && shape.back() % width != 0)) return false;
  return std::all_of(operands.begin(), operands.end(), [&](const strided& each) {
    return !moves_in_packs(each) ||
           (each.strides.back() == 1 && stays_aligned(each, shape, shape.rank() - 1, width));
  });
}

}  // namespace devarray::detail::backend
