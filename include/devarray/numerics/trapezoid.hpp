// Integrals by the trapezoidal rule.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/numerics/neighbours.hpp>
#include <devarray/reduce.hpp>

namespace devarray::detail {

/// The area under the line between two values, in double precision.
struct trapezoid_op {
  template <class Y, class Step>
  DEVARRAY_FN wide_t<Y, Step> operator()(Y y0, Y y1, Step width) const {
    return halfway(y0, y1) * to_wide(width);
  }

  template <class Y, class X>
  DEVARRAY_FN wide_t<Y, X> operator()(Y y0, Y y1, X x0, X x1) const {
    const wide_t<X> width = difference(x1, x0);
    const wide_t<X> half_width = (to_wide(x1) / 2) - (to_wide(x0) / 2);
    const bool fits = is_finite(width);
    return (*this)(y0, y1, ops::where{}(fits, width, half_width)) * blend(fits, 1.0, 2.0);
  }
};

}  // namespace devarray::detail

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
  const auto values = readable(y);
  const auto integral = [&](int64_t over, const auto&... widths) {
    const auto areas =
        fuse(trapezoid_op{}, trimmed(values, along, 0, 1), trimmed(values, along, 1, 0), widths...);
    return reduction("trapezoid", areas.shape(), over).run(wide_sum_reducer<T>{}, areas);
  };
  if constexpr (array_like<X>) {
    const auto places = x.ndim() == 1 ? laid_along(readable(x), along, y.ndim()) : readable(x);
    const int place_axis = normalize_axis("trapezoid", axis, places.ndim());
    if (places.shape(place_axis) != y.shape(along)) {
      fail<shape_error>("trapezoid: coordinates of shape ", x.shape(), " do not match axis ", along,
                        " of shape ", y.shape());
    }
    return integral(axis, trimmed(places, place_axis, 0, 1), trimmed(places, place_axis, 1, 0));
  } else {
    return integral(along, array_or_scalar(dx));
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
