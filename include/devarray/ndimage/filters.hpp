// The filters of scipy.ndimage. A result has the input's shape, and its type unless one is named:
// `gaussian_filter<float>(x, 2)`.
#pragma once

#include <devarray/ndimage/extremes.hpp>
#include <devarray/ndimage/linear.hpp>
#include <devarray/ndimage/median.hpp>
#include <devarray/ndimage/options.hpp>

namespace devarray::ndimage {

/// The sums of the elements around each one, times `weights`.
template <class T = void, array_like X, array_like Weights = detail::braced<double>>
auto correlate(const X& x, const Weights& weights, const filter_options& options = {}) {
  using Out = detail::chosen_t<T, value_type_t<X>>;
  return detail::image::correlate_all<Out>("correlate", x, weights, options, false);
}

/// The correlation with `weights` reversed.
template <class T = void, array_like X, array_like Weights = detail::braced<double>>
auto convolve(const X& x, const Weights& weights, const filter_options& options = {}) {
  using Out = detail::chosen_t<T, value_type_t<X>>;
  return detail::image::correlate_all<Out>("convolve", x, weights, options, true);
}

/// The correlation along one axis.
template <class T = void, array_like X, array_like Weights = detail::braced<double>>
auto correlate1d(const X& x, const Weights& weights, const filter1d_options& options = {}) {
  using Out = detail::chosen_t<T, value_type_t<X>>;
  return detail::image::correlate_along<Out>("correlate1d", x, weights, options, false);
}

/// The convolution along one axis.
template <class T = void, array_like X, array_like Weights = detail::braced<double>>
auto convolve1d(const X& x, const Weights& weights, const filter1d_options& options = {}) {
  using Out = detail::chosen_t<T, value_type_t<X>>;
  return detail::image::correlate_along<Out>("convolve1d", x, weights, options, true);
}

/// A Gaussian blur, or a derivative of it. `sigma` is one number or one for each axis.
template <class T = void, array_like X>
auto gaussian_filter(const X& x, const detail::image::per_axis<detail::any_real>& sigma,
                     const gaussian_options& options = {}) {
  using Out = detail::chosen_t<T, value_type_t<X>>;
  return detail::image::gaussian_filtered<Out>("gaussian_filter", x, sigma, options);
}

/// A Gaussian blur along one axis, or a derivative of it.
template <class T = void, array_like X>
auto gaussian_filter1d(const X& x, detail::any_real sigma, const gaussian1d_options& options = {}) {
  return detail::image::gaussian_filtered<detail::chosen_t<T, value_type_t<X>>>(
      "gaussian_filter1d", x, sigma,
      {options.order, options.mode, options.cval, options.truncate, options.radius,
       options.axis.value});
}

/// The mean of a box around each element. `size` is one number or one for each axis.
template <class T = void, array_like X>
auto uniform_filter(const X& x, const detail::image::per_axis<integer>& size = 3,
                    const filter_options& options = {}) {
  using Out = detail::chosen_t<T, value_type_t<X>>;
  return detail::image::box_means<Out>(x, {"uniform_filter", x.shape(), options, size});
}

/// The mean of `size` elements along one axis.
template <class T = void, array_like X>
auto uniform_filter1d(const X& x, integer size, const filter1d_options& options = {}) {
  return detail::image::box_means<detail::chosen_t<T, value_type_t<X>>>(
      x, {"uniform_filter1d", x.shape(), detail::image::on_one_axis(options), size});
}

/// The least value around each element, within a size such as `3` or `{3, 5}`, or a footprint.
template <array_like X>
auto minimum_filter(const X& x, const detail::image::neighbourhood& size_or_footprint,
                    const filter_options& options = {}) {
  return detail::image::extreme_filtered("minimum_filter", x, size_or_footprint, options, false);
}

/// The greatest value around each element, within a size or a footprint.
template <array_like X>
auto maximum_filter(const X& x, const detail::image::neighbourhood& size_or_footprint,
                    const filter_options& options = {}) {
  return detail::image::extreme_filtered("maximum_filter", x, size_or_footprint, options, true);
}

/// The least of `size` elements along one axis.
template <array_like X>
auto minimum_filter1d(const X& x, integer size, const filter1d_options& options = {}) {
  return detail::image::extreme_filtered("minimum_filter1d", x, size,
                                         detail::image::on_one_axis(options), false);
}

/// The greatest of `size` elements along one axis.
template <array_like X>
auto maximum_filter1d(const X& x, integer size, const filter1d_options& options = {}) {
  return detail::image::extreme_filtered("maximum_filter1d", x, size,
                                         detail::image::on_one_axis(options), true);
}

/// The median around each element, within a size or a footprint. Of two middle values, the higher.
template <array_like X>
auto median_filter(const X& x, const detail::image::neighbourhood& size_or_footprint,
                   const filter_options& options = {}) {
  using T = value_type_t<X>;
  const auto window = detail::image::window::of_neighbourhood("median_filter", x.shape(), options,
                                                              size_or_footprint);
  return detail::adopt<T>(detail::image::medians(detail::image::packed<T>(x), window,
                                                 detail::image::keys_of<T>(window, false),
                                                 size_or_footprint.footprint));
}

/// Sobel's derivative: the difference along `axis`, smoothed along the others.
template <class T = void, array_like X>
auto sobel(const X& x, integer axis = -1, const sobel_options& options = {}) {
  return detail::image::sobel_filtered<detail::chosen_t<T, value_type_t<X>>>(x, axis, options);
}

/// The sum of the second differences along each axis.
template <class T = void, array_like X>
auto laplace(const X& x, const laplace_options& options = {}) {
  return detail::image::laplace_filtered<detail::chosen_t<T, value_type_t<X>>>(x, options);
}

}  // namespace devarray::ndimage
