// Integrals by the trapezoidal rule.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/numerics/neighbours.hpp>
#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/shape/views.hpp>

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

/// `x` is the coordinates, or `_` if the values are `dx` apart.
template <array_like Y, class X, class Step>
auto area_under(const Y& y, [[maybe_unused]] const X& x, [[maybe_unused]] const Step& dx,
                int64_t axis) {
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

}  // namespace devarray::detail
