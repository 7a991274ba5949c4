// From a draw to an array: raw bits, or uniform numbers, a whole Philox block at a time.
#pragma once

#include <devarray/array.hpp>
#include <devarray/random/sequence.hpp>
#include <devarray/scalar/bits.hpp>

namespace devarray::detail {

/// A number below 2^52 as a double, in a way that vectorises without AVX-512.
DEVARRAY_FN inline double small_integer(uint64_t value) {
  return from_bits<double>(to_bits(0x1p52) | value) - 0x1p52;
}

/// NumPy's number in [0, 1) for these bits; for an integer `T`, the bits themselves.
template <class T>
DEVARRAY_FN T unit_value(bits_t<T> bits) {
  if constexpr (std::same_as<T, double>) {
    return static_cast<double>(static_cast<int64_t>(bits >> 11U)) * 0x1p-53;
  } else if constexpr (std::same_as<T, float>) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8U)) * 0x1p-24F;
  } else {
    return bits;
  }
}

/// Graphs have a form of their own, since a start that is read from memory slows the host by a
/// tenth.
template <class T, bool IsRecorded>
struct fill_from_block {
  using bits = bits_t<T>;
  static constexpr unsigned per_block = draw<bits>::per_block;

  draw<bits> drawn;
  int64_t count;

  DEVARRAY_FN void operator()(int64_t block, T* out) const {
    const draw_start at = IsRecorded ? *drawn.recorded : drawn.fixed;
    const philox_block found =
        at.source.block((at.start / per_block) + static_cast<uint64_t>(block));
    const int64_t base = (block * per_block) - static_cast<int64_t>(at.start % per_block);
    if (base > 0 && base + per_block <= count) {
      for (unsigned k = 0; k < per_block; ++k) out[base + k] = unit_value<T>(found.part<bits>(k));
      return;
    }
    const auto first = static_cast<bits>(at.first_bits);
    for (unsigned k = 0; k < per_block; ++k) {
      const int64_t i = base + k;
      if (i >= 0 && i < count) out[i] = unit_value<T>(i == 0 ? first : found.part<bits>(k));
    }
  }
};

/// The `unit_value` of a draw's first elements.
template <class T>
device_array<T> generate(const draw<bits_t<T>>& drawn, const dims& shape) {
  constexpr unsigned per_block = draw<bits_t<T>>::per_block;
  auto result = empty<T>(shape);
  const int64_t count = result.size();
  if (count == 0) return result;
  if (drawn.recorded != nullptr) {
    // A launch may start anywhere in the first block.
    devarray::for_each({ceil_div(per_block - 1 + count, per_block)},
                       fill_from_block<T, true>{drawn, count}, result);
  } else {
    const auto skipped = static_cast<int64_t>(drawn.fixed.start % per_block);
    devarray::for_each({ceil_div(skipped + count, per_block)},
                       fill_from_block<T, false>{drawn, count}, result);
  }
  return result;
}

/// Evaluates the expression `transform(bits)`. It overwrites the bits if its type has their size.
template <class T, class Bits, class Transform>
device_array<T> transform_draw(const draw<Bits>& drawn, const dims& shape,
                               const Transform& transform) {
  const device_array<Bits> bits = generate<Bits>(drawn, shape);
  const region result =
      sizeof(T) == sizeof(Bits) ? access::region_of(bits) : allocate_region(shape, sizeof(T));
  store(result, to_lazy(transform(bits)));
  return adopt<T>(result);
}

template <class T>
constexpr bool require_real_draw() {
  static_assert(one_of<T, float, double>, "draw float or double, then convert with .astype<T>()");
  return one_of<T, float, double>;
}

/// The same for real values, from the next elements of a sequence.
template <class T, class Transform>
device_array<T> draw_reals(random_sequence& sequence, const dims& shape,
                           const Transform& transform) {
  if constexpr (require_real_draw<T>()) {
    return sequence.undo_on_error([&] {
      return transform_draw<T>(sequence.take<bits_t<T>>(product(shape)), shape, transform);
    });
  } else {
    return {};
  }
}

}  // namespace devarray::detail
