// 32-bit indexing with no division.
#pragma once

#include <devarray/backend/cuda/pieces.hpp>
#include <devarray/plan/formula.hpp>
#include <devarray/plan/loop.hpp>

#include <bit>
#include <cstdint>

namespace devarray::detail::backend {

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

}  // namespace devarray::detail::backend
