// The bodies of indexing.hpp.
#pragma once

#include <devarray/backend/cuda/indexing.hpp>

#include <bit>

namespace devarray::detail::backend {

DEVARRAY_INLINE divisor::divisor(int64_t by)
    : value(static_cast<unsigned>(by)), shift(static_cast<unsigned>(std::bit_width(value - 1))) {
  const std::uint64_t excess = (std::uint64_t{1} << shift) - value;
  if (excess != 0) multiplier = static_cast<unsigned>((excess << 32U) / value) + 1;
}

DEVARRAY_INLINE wide_divisor wide_divisor::by(int64_t number) {
  const auto value = static_cast<std::uint64_t>(number);
  const auto shift = static_cast<unsigned>(std::bit_width(value - 1));
  const __uint128_t excess = (std::uint64_t{1} << shift) - value;
  return {value, static_cast<std::uint64_t>((excess << 64U) / value) + 1, shift};
}

DEVARRAY_INLINE flat_axes flatten(const loop_nest& nest, flat_operand* operands,
                                  std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    operands[k] = {nest.operands[k].address(), nest.operands[k].offset, 0, {}};
  }
  flat_axes axes;
  int64_t span = 1;
  int inner = -1;
  for (int axis = nest.rank() - 1; axis >= 0 && nest.shape[axis] > 0; --axis) {
    if (nest.shape[axis] == 1) continue;
    bool continues = inner >= 0;
    for (std::size_t k = 0; k < count; ++k) {
      const dims& strides = nest.operands[k].strides;
      const int64_t step = strides[axis] - (inner < 0 ? 0 : strides[inner] * nest.shape[inner]);
      operands[k].steps[axes.rank] = static_cast<int>(step);
      continues = continues && step == 0;
    }
    if (!continues) axes.spans[axes.rank++] = divisor(span);
    span *= nest.shape[axis];
    inner = axis;
  }
  return axes;
}

DEVARRAY_INLINE bool can_pack(const flat_axes& axes, const flat_operand& operand, int64_t itemsize,
                              int width, unsigned phase) {
  const auto low_bits = static_cast<unsigned>(width - 1);
  const bool is_read = operand.address != nullptr && operand.steps[0] != 0;
  for (int axis = 1; axis < axes.rank; ++axis) {
    if (operand.steps[axis] == 0) continue;
    const unsigned step = is_read ? static_cast<unsigned>(operand.steps[axis]) : 0;
    if (((axes.spans[axis].value | phase | step) & low_bits) != 0) return false;
  }
  const auto start = reinterpret_cast<std::intptr_t>(operand.address) - (phase * itemsize);
  return !is_read || (operand.steps[0] == 1 && (start & ((itemsize * width) - 1)) == 0);
}

DEVARRAY_INLINE bool fills_sectors(const flat_axes& axes, const flat_operand& operand,
                                   int64_t itemsize) {
  for (int axis = 1; axis < axes.rank; ++axis) {
    if (operand.steps[axis] != 0) return false;
  }
  return operand.address != nullptr && operand.steps[0] == 1 && sector_bytes % itemsize == 0;
}

}  // namespace devarray::detail::backend
