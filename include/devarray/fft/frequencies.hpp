// The frequency of each bin, and moving the zero frequency to the middle and back.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/reduce/axes.hpp>

#include <string_view>

namespace devarray::detail {

template <class T>
struct frequency_op {
  int64_t first_negative;
  int64_t length;
  double step;

  DEVARRAY_FN T operator()(int64_t bin) const {
    return convert<T>(static_cast<double>(bin < first_negative ? bin : bin - length) * step);
  }
};

template <class T>
device_array<T> bin_frequencies(std::string_view name, int64_t length, double spacing,
                                bool is_halved) {
  static_assert(floating<T>, "frequencies are real: ask for float or double");
  if (length < 1) fail<value_error>(name, ": the length, ", length, ", is not positive");
  if (spacing == 0) fail<value_error>(name, ": the sample spacing cannot be zero");
  const frequency_op<T> op{is_halved ? length : ((length - 1) / 2) + 1, length,
                           1 / (static_cast<double>(length) * spacing)};
  return fuse(op, flat_indices({is_halved ? (length / 2) + 1 : length})).eval();
}

/// Swaps the two halves of each axis, by evaluating each corner in its new place.
template <array_like X>
auto swap_halves(std::string_view name, const X& x, const axis_list& given, bool is_inverse) {
  const dims axes = given.resolve(name, x.ndim());
  const region result = allocate_region(x.shape(), sizeof(value_type_t<X>));
  for (unsigned corner = 0; corner < 1U << axes.size(); ++corner) {
    const auto piece = [&](layout of, bool is_target) {
      for (std::size_t i = 0; i < axes.size(); ++i) {
        const int64_t length = of.shape[axes[i]];
        const int64_t front = is_inverse ? length / 2 : length - (length / 2);
        const bool is_back = ((corner >> i) & 1U) != 0;
        const int64_t count = is_back ? length - front : front;
        of.shape[axes[i]] = count;
        if (is_back != is_target) of.offset += (length - count) * of.strides[axes[i]];
      }
      return of;
    };
    auto value = to_lazy(x);
    rearrange(value.operands, value.shape, [&](const layout& of) { return piece(of, false); });
    store(result.with(piece(result.elements, true)), value);
  }
  return adopt<value_type_t<X>>(result);
}

}  // namespace devarray::detail
