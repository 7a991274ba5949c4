// Arrays whose values follow from their own coordinates.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/shape/layouts.hpp>

#include <limits>
#include <string_view>
#include <utility>

namespace devarray::detail {

template <class T, class Function, std::size_t... Axis>
auto call_with_coordinates(Function& function, const dims& shape,
                           std::index_sequence<Axis...> /*axes*/) {
  return function(cast_to<T>(indices_along(shape, int{Axis}))...);
}

template <class T>
device_array<T> stacked_indices(const dims& shape) {
  dims stacked = shape;
  stacked.insert(0, shape.rank());
  const region result = allocate_region(stacked, sizeof(T));
  for (int axis = 0; axis < shape.rank(); ++axis) {
    store(result.with(without_axes(narrowed(result.elements, 0, axis, 1), 0)),
          converted<T>(to_lazy(indices_along(shape, axis))));
  }
  return adopt<T>(result);
}

/// x to a whole power, by squaring. Integers wrap.
template <class T>
struct whole_power_op {
  static constexpr int cost = 8;

  DEVARRAY_FN T operator()(T x, int64_t exponent) const {
    if (exponent == 0) return T{1};
    // No factor is 1, which would turn a complex infinity into NaN.
    for (; exponent % 2 == 0; exponent /= 2) x = ops::multiply{}(x, x);
    T power = x;
    while ((exponent /= 2) > 0) {
      x = ops::multiply{}(x, x);
      if (exponent % 2 == 1) power = ops::multiply{}(power, x);
    }
    return power;
  }
};

template <class T>
device_array<T> vandermonde(const device_view<const T>& x, int64_t columns, bool increasing) {
  if (x.ndim() != 1) fail<shape_error>("vander: x must have one axis, not shape ", x.shape());
  if (columns < 0) fail<value_error>("vander: cannot make ", columns, " columns");
  const layout exponents =
      increasing ? layout{{columns}, {1}} : layout{{columns}, {-1}, columns - 1};
  return fuse(whole_power_op<T>{}, x(_, newaxis), positions(exponents));
}

/// The diagonals from `lowest` to `highest`, counted upwards from the main one.
struct band {
  int64_t lowest = std::numeric_limits<int64_t>::min();
  int64_t highest = std::numeric_limits<int64_t>::max();

  template <class T>
  DEVARRAY_FN T operator()(int64_t diagonal, T value) const {
    return diagonal >= lowest && diagonal <= highest ? value : T{};
  }
};

struct zero_unless {
  template <class T>
  DEVARRAY_FN T operator()(bool is_kept, T value) const {
    return is_kept ? value : T{};
  }
};

/// `x`, which broadcasts against matrices of `rows` and `columns`, with zeros outside the band.
template <class X>
auto keep_band(const band& kept, int64_t rows, int64_t columns, const X& x) {
  checked_size({rows, columns});
  if constexpr (backend::computes_in_cache) {
    // A flag for each diagonal is cheaper there than a 64-bit position for each element.
    const int64_t above = std::max<int64_t>(rows - 1, 0);
    const auto flags =
        fuse(kept, positions({{rows > 0 && columns > 0 ? above + columns : 0}, {1}, -above}), true)
            .eval();
    const region by_diagonal = access::region_of(flags).with({{rows, columns}, {-1, 1}, above});
    return fuse(zero_unless{}, view_of<const bool>(by_diagonal), x).eval();
  } else {
    return fuse(kept, positions({{rows, columns}, {-1, 1}}), x).eval();
  }
}

template <array_like X>
auto keep_triangle(std::string_view operation, const band& kept, const X& x) {
  require_axes(operation, x.shape(), 1);
  return keep_band(kept, x.shape(x.ndim() > 1 ? -2 : -1), x.shape(-1), x);
}

}  // namespace devarray::detail
