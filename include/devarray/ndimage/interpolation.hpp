// The geometric transforms of scipy.ndimage, with splines of order 0, 1 or 3. A result has the
// input's type unless one is named: `rotate<float>(x, 30)`. Integers are rounded and clipped.
#pragma once

#include <devarray/ndimage/geometry.hpp>
#include <devarray/ndimage/options.hpp>
#include <devarray/ndimage/spline.hpp>

namespace devarray::ndimage {

/// The values at the points `coordinates(_, ...)`, whose first axis has one entry for each of x's.
template <class T = void, array_like X, array_like Coordinates = detail::braced<double>>
auto map_coordinates(const X& x, const Coordinates& coordinates,
                     const interpolation_options& options = {}) {
  const auto plan = detail::image::plan_mapping(x.shape(), coordinates.shape(), options);
  return detail::image::transformed<detail::chosen_t<T, value_type_t<X>>>(x, plan, coordinates);
}

/// The output at index i is the input at `matrix · i + offset`.
template <class T = void, array_like X>
auto affine_transform(const X& x, const detail::image::affine_matrix& matrix,
                      const affine_options& options = {}) {
  return detail::image::transformed<detail::chosen_t<T, value_type_t<X>>>(
      x, detail::image::plan_affine(x.shape(), matrix, options));
}

/// Moved towards higher indices, by one distance or by one for each axis.
template <class T = void, array_like X>
auto shift(const X& x, const detail::image::per_axis<detail::any_real>& distance,
           const interpolation_options& options = {}) {
  return detail::image::transformed<detail::chosen_t<T, value_type_t<X>>>(
      x, detail::image::plan_shift(x.shape(), distance, options));
}

/// Resized by one factor, or by one for each axis.
template <class T = void, array_like X>
auto zoom(const X& x, const detail::image::per_axis<detail::any_real>& factor,
          const zoom_options& options = {}) {
  return detail::image::transformed<detail::chosen_t<T, value_type_t<X>>>(
      x, detail::image::plan_zoom(x.shape(), factor, options));
}

/// Turned about its centre by `angle` degrees: anticlockwise, with row 0 at the top.
template <class T = void, array_like X>
auto rotate(const X& x, detail::any_real angle, const rotate_options& options = {}) {
  return detail::image::transformed<detail::chosen_t<T, value_type_t<X>>>(
      x, detail::image::plan_rotation(x.shape(), angle, options));
}

/// The cubic spline's coefficients, for several transforms with `.prefilter = false`.
template <class T = double, array_like X>
device_array<T> spline_filter(const X& x, const spline_options& options = {}) {
  return detail::image::spline_filtered<T>(x, options);
}

}  // namespace devarray::ndimage
