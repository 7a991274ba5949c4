// The sums, products and extremes that skip NaN. For integers they are the plain ones.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/extremes.hpp>
#include <devarray/reduce/reducers.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// `sum`, with NaN taken as 0.
template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nansum(const X& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::sum_t<value_type_t<X>>>;
  return detail::reduction("nansum", x.shape(), axes, options.keepdims)
      .run(detail::skipping_nan<detail::sum_reducer<U>, 0>{}, x);
}
template <class T = void, array_like X>
auto nansum(const X& x, reduce_options options = {}) {
  return nansum<T>(x, _, options);
}

/// `prod`, with NaN taken as 1.
template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanprod(const X& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::sum_t<value_type_t<X>>>;
  return detail::reduction("nanprod", x.shape(), axes, options.keepdims)
      .run(detail::skipping_nan<detail::product_reducer<U>, 1>{}, x);
}
template <class T = void, array_like X>
auto nanprod(const X& x, reduce_options options = {}) {
  return nanprod<T>(x, _, options);
}

/// The least value that is not NaN, and NaN if all are. Of nothing, a `value_error`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmin(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::nan_extreme_value<detail::extreme::least>(
      {"nanmin", x.shape(), axes, options.keepdims}, x);
}
template <array_like X>
auto nanmin(const X& x, reduce_options options = {}) {
  return nanmin(x, _, options);
}

/// The greatest value that is not NaN, and NaN if all are. Of nothing, a `value_error`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmax(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::nan_extreme_value<detail::extreme::greatest>(
      {"nanmax", x.shape(), axes, options.keepdims}, x);
}
template <array_like X>
auto nanmax(const X& x, reduce_options options = {}) {
  return nanmax(x, _, options);
}

/// The index of the first least value that is not NaN.
/// It waits for the device, since a slice with none is a `value_error`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanargmin(const X& x, const Axes& axes, reduce_options options = {}) {
  const detail::operation_scope named("nanargmin");
  return detail::nan_extreme_index<detail::extreme::least>(
      {"nanargmin", x.shape(), axes, options.keepdims}, x);
}
template <array_like X>
auto nanargmin(const X& x, reduce_options options = {}) {
  return nanargmin(x, _, options);
}

/// The index of the first greatest value that is not NaN.
/// It waits for the device, since a slice with none is a `value_error`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanargmax(const X& x, const Axes& axes, reduce_options options = {}) {
  const detail::operation_scope named("nanargmax");
  return detail::nan_extreme_index<detail::extreme::greatest>(
      {"nanargmax", x.shape(), axes, options.keepdims}, x);
}
template <array_like X>
auto nanargmax(const X& x, reduce_options options = {}) {
  return nanargmax(x, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
