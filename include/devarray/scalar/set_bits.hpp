// Counting and finding the set bits of a word, on the host and on the device.
#pragma once

#include <devarray/core/config.hpp>

#include <bit>
#include <cstdint>

namespace devarray::detail {

DEVARRAY_FN inline int count_set_bits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return std::popcount(word);
#endif
}

/// The position of the highest set bit of a word that is not zero.
DEVARRAY_FN inline int highest_set_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(word));
#else
  return 31 - std::countl_zero(word);
#endif
}

/// The position of the lowest set bit of a word that is not zero.
DEVARRAY_FN inline int lowest_set_bit(std::uint32_t word) {
  return highest_set_bit(word & (~word + 1));
}

}  // namespace devarray::detail
