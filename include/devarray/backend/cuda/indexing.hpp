// Finding a nest's elements from a flat 32-bit index, with no division. Needs no nvcc.
#pragma once

#include <devarray/backend/cuda/pieces.hpp>
#include <devarray/plan/loop.hpp>

#include <cstdint>

namespace devarray::detail::backend {

/// Division of numbers under 2^31 by a constant, as a multiplication and a shift.
struct divisor {
  unsigned value = 1;
  unsigned multiplier = 1;
  unsigned shift = 0;

  divisor() = default;
  explicit divisor(int64_t by);

#ifdef __CUDACC__
  __device__ unsigned quotient(unsigned number) const {
    return (__umulhi(number, multiplier) + number) >> shift;
  }

  /// Divides `number`, and returns the remainder.
  __device__ unsigned take_digit(unsigned& number) const {
    const unsigned whole = number;
    number = quotient(whole);
    return whole - (number * value);
  }
#endif
};

/// `divisor` for numbers under 2^63.
struct wide_divisor {
  std::uint64_t value;
  std::uint64_t multiplier;
  unsigned shift;

  static wide_divisor by(int64_t number);

#ifdef __CUDACC__
  __device__ int64_t take_digit(std::uint64_t& number) const {
    const std::uint64_t whole = number;
    number = (__umul64hi(whole, multiplier) + whole) >> shift;
    return static_cast<int64_t>(whole - (number * value));
  }
#endif
};

/// The axes of a nest that are longer than 1, innermost first.
struct flat_axes {
  int rank = 0;
  divisor spans[max_rank];  // The elements in one step along each.
};

/// Where an operand's elements are. That at flat index i is at offset Σ `steps[a]` × (i /
/// `spans[a]`), so a step is the axis's stride less what the axes inside it have already covered.
struct flat_operand {
  std::byte* address;
  int64_t position;  // Of an operand with no memory.
  // From one of a thread's elements to the next, where that is constant: bytes, or a position's
  // step.
  int64_t item_step;
  int steps[max_rank];
};

template <std::size_t Count>
struct flat_operands {
  flat_operand of[Count];
};

/// Describes a nest that 32 bits can index, and the first `count` of its operands.
flat_axes flatten(const loop_nest& nest, flat_operand* operands, std::size_t count);

/// Whether packs of `width` elements can be read, or written, at every flat index that is `phase`
/// short of a multiple of `width`.
bool can_pack(const flat_axes& axes, const flat_operand& operand, int64_t itemsize, int width,
              unsigned phase = 0);

inline constexpr int64_t sector_bytes = 32;

/// Whether an operand is in memory in flat order, with a whole number of elements in each sector.
bool fills_sectors(const flat_axes& axes, const flat_operand& operand, int64_t itemsize);

/// One less than the elements in a sector, and how many of them come before `address`.
inline unsigned sector_mask(int64_t itemsize) {
  return static_cast<unsigned>(sector_bytes / itemsize) - 1;
}
inline unsigned sector_phase(const void* address, int64_t itemsize) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address) % sector_bytes) /
         static_cast<unsigned>(itemsize);
}

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/cuda/indexing.ipp>
#endif
