// From a draw to an array: raw bits, uniform numbers, or any expression of the bits.
#pragma once

#include <devarray/array.hpp>
#include <devarray/backend/draw.hpp>
#include <devarray/random/sequence.hpp>
#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/unfused.hpp>

namespace devarray::detail {

/// A number below 2^52 as a double, in a way that vectorises without AVX-512.
DEVARRAY_FN inline double small_integer(uint64_t value) {
  return from_bits<double>(to_bits(0x1p52) | value) - 0x1p52;
}

/// NumPy's number in [0, 1) for these bits; for an integer `T`, the bits themselves. Each
/// step is exact.
template <class T>
DEVARRAY_FN T unit_value(bits_t<T> bits) {
  if constexpr (std::same_as<T, double>) {
    return (small_integer(bits >> 12U) * 0x1p-52) + (small_integer(bits & 0x800U) * 0x1p-64);
  } else if constexpr (std::same_as<T, float>) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8U)) * 0x1p-24F;
  } else {
    return bits;
  }
}

/// The logarithm of a uniform number that is neither 0 nor 1.
DEVARRAY_FN inline unfused<double> log_uniform(uint64_t bits) {
  return exact_log(unfused<double>(unit_value<double>(bits | 0x800U)));
}

template <class T>
struct unit_op {
  DEVARRAY_FN T operator()(bits_t<T> bits) const { return unit_value<T>(bits); }
};

/// Evaluates the expression `transform(bits)`, which reads no other array, in one pass.
template <class T, class Bits, class Transform, class Filter = any_bits>
device_array<T> map_bits(const draw<Bits>& drawn, const dims& shape, const Transform& transform,
                         const Filter& filter = {}) {
  const auto stand_in = view_of<const Bits>({nullptr, sizeof(Bits), {}});
  const auto formula = to_lazy(transform(stand_in)).formula;
  const region result = allocate_region(shape, sizeof(T));
  if (result.buffer) {
    backend::map_draw(drawn, filter, formula, product(shape),
                      reinterpret_cast<T*>(result.order_write()));
  }
  return adopt<T>(result);
}

/// The `unit_value` of a draw's first elements.
template <class T>
device_array<T> generate(const draw<bits_t<T>>& drawn, const dims& shape) {
  return map_bits<T>(drawn, shape, [](const auto& bits) { return fuse(unit_op<T>{}, bits); });
}

/// Evaluates the expression `transform(bits)`, which also reads `Parameters`, scalars or arrays.
/// Beside arrays the bits are stored first, and overwritten if the result's type has their size.
template <class T, class... Parameters, class Bits, class Transform>
device_array<T> transform_draw(const draw<Bits>& drawn, const dims& shape,
                               const Transform& transform) {
  if constexpr ((scalar<Parameters> && ...)) {
    return map_bits<T>(drawn, shape, transform);
  } else {
    const device_array<Bits> bits = generate<Bits>(drawn, shape);
    const region result =
        sizeof(T) == sizeof(Bits) ? access::region_of(bits) : allocate_region(shape, sizeof(T));
    store(result, to_lazy(transform(bits)));
    return adopt<T>(result);
  }
}

template <class T>
constexpr bool require_real_draw() {
  static_assert(one_of<T, float, double>, "draw float or double, then convert with .astype<T>()");
  return one_of<T, float, double>;
}

/// The same for real values, from the next elements of a sequence.
template <class T, class... Parameters, class Transform>
device_array<T> draw_reals(random_sequence& sequence, const dims& shape,
                           const Transform& transform) {
  if constexpr (require_real_draw<T>()) {
    return sequence.undo_on_error([&] {
      return transform_draw<T, Parameters...>(sequence.take<bits_t<T>>(product(shape)), shape,
                                              transform);
    });
  } else {
    return {};
  }
}

}  // namespace devarray::detail
