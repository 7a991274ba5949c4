// Ranges, medians, quantiles and percentiles over any axes.
#pragma once

#include <devarray/statistics/quantile.hpp>
#include <devarray/statistics/quantile_options.hpp>
#include <devarray/statistics/reducers.hpp>
#include <devarray/statistics/sorted_row.hpp>

#include <concepts>
#include <initializer_list>

namespace devarray::inline DEVARRAY_ABI {

/// The greatest value less the least, in one pass. Integers wrap. Of nothing, a `value_error`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto ptp(const X& x, const Axes& axes, reduce_options options = {}) {
  using T = value_type_t<X>;
  static_assert(!std::same_as<T, bool>, "ptp takes no bool: convert with .astype<int>() first");
  const detail::reduction over("ptp", x.shape(), axes, options.keepdims);
  over.require_elements();
  return over.run(detail::ptp_reducer<T>{}, x);
}
template <array_like X>
auto ptp(const X& x, reduce_options options = {}) {
  return ptp(x, _, options);
}

/// The middle value, or the mean of the middle two. NaN if any value is, or if there are none.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto median(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::median_of<detail::nan_policy::propagate>(
      x, {"median", x.shape(), axes, options.keepdims});
}
template <array_like X>
auto median(const X& x, reduce_options options = {}) {
  return median(x, _, options);
}

/// The median of the values that are not NaN.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmedian(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::median_of<detail::nan_policy::skip>(
      x, {"nanmedian", x.shape(), axes, options.keepdims});
}
template <array_like X>
auto nanmedian(const X& x, reduce_options options = {}) {
  return nanmedian(x, _, options);
}

/// The value below which a fraction `q` of the values lie.
/// `q` is a scalar, a list such as `{0.25, 0.75}`, or a device array, whose check waits for the
/// device. Its axes come first in the result. The result is floating, unless a method that picks
/// one of the values is the template argument: `quantile<quantile_method::lower>(x, 0.5)` has x's
/// type.
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto quantile(const X& x, const Q& q, const Axes& axes,
              detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method, detail::nan_policy::propagate>({"quantile", 1}, x, q, axes,
                                                                     options);
}
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>>
auto quantile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return quantile<Method>(x, q, _, options);
}

/// `quantile` with `q` from 0 to 100.
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto percentile(const X& x, const Q& q, const Axes& axes,
                detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method, detail::nan_policy::propagate>({"percentile", 100}, x, q,
                                                                     axes, options);
}
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>>
auto percentile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return percentile<Method>(x, q, _, options);
}

/// The quantiles of the values that are not NaN.
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto nanquantile(const X& x, const Q& q, const Axes& axes,
                 detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method, detail::nan_policy::skip>({"nanquantile", 1}, x, q, axes,
                                                                options);
}
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>>
auto nanquantile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return nanquantile<Method>(x, q, _, options);
}

/// The percentiles of the values that are not NaN.
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto nanpercentile(const X& x, const Q& q, const Axes& axes,
                   detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method, detail::nan_policy::skip>({"nanpercentile", 100}, x, q, axes,
                                                                options);
}
template <auto Method = detail::method_in_options, array_like X,
          class Q = std::initializer_list<double>>
auto nanpercentile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return nanpercentile<Method>(x, q, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
