// Integrals by the trapezoidal rule.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/numerics/neighbours.hpp>
#include <devarray/reduce.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `trapezoid`.
struct trapezoid_options {
  detail::named_only tag{};
  detail::any_real dx = 1;  ///< The spacing, where there are no coordinates.
  integer axis = -1;        ///< The axis to integrate along.
};

/// The integral of `y` along an axis. `x` holds the coordinates, along that axis alone or for every
/// value; with `_` for it, they are `dx` apart. Integers give `double`.
template <detail::array_like Y, class X, detail::math_operand Step>
  requires detail::array_like<X> || std::same_as<X, all_t>
auto trapezoid(const Y& y, [[maybe_unused]] const X& x, [[maybe_unused]] const Step& dx,
               integer axis = -1) {
  using namespace detail;
  using T = common_t<promotion::to_double, Y, std::conditional_t<array_like<X>, X, Step>>;
  const int along = normalize_axis("trapezoid", axis, y.ndim());
  const auto heights = of_neighbours(ops::add{}, view_as<T>(y), along);
  if constexpr (array_like<X>) {
    const auto places = x.ndim() == 1 ? laid_along(view_as<T>(x), along, y.ndim()) : view_as<T>(x);
    const int place_axis = normalize_axis("trapezoid", axis, places.ndim());
    if (places.shape(place_axis) != y.shape(along)) {
      fail<shape_error>("trapezoid: coordinates of shape ", x.shape(), " do not match axis ", along,
                        " of shape ", y.shape());
    }
    return sum(of_neighbours(ops::subtract{}, places, place_axis) * heights * 0.5, axis.value);
  } else {
    return sum(dx * heights * 0.5, along);
  }
}

/// The same with named options: `trapezoid(y, {.dx = 0.1})`, `trapezoid(y, x, {.axis = 0})`.
template <detail::array_like Y>
auto trapezoid(const Y& y, const trapezoid_options& options = {}) {
  return trapezoid(y, _, options.dx.value, options.axis);
}
template <detail::array_like Y, detail::array_like X>
auto trapezoid(const Y& y, const X& x, const trapezoid_options& options = {}) {
  return trapezoid(y, x, options.dx.value, options.axis);
}

}  // namespace devarray::inline DEVARRAY_ABI
