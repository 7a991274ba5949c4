// Averages and variances.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/options.hpp>
#include <devarray/reduce/functions.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/statistics/moments.hpp>
#include <devarray/statistics/reducers.hpp>

#include <concepts>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `average`.
struct average_options {
  detail::named_only tag{};
  /// Any real array, of the values' shape or of the reduced axes' alone.
  detail::real_array weights{};
  bool keepdims = false;  ///< Whether the reduced axes stay, with size 1.
};

/// The mean with weights, in the type of `mean(x)` unless one is named: `average<double>`.
/// With weights it waits for the device, since a total weight of zero is a `value_error`.
template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto average(const X& x, const Axes& axes, const average_options& options) {
  const detail::operation_scope named("average");
  if (!options.weights) return mean<T>(x, axes, {.keepdims = options.keepdims});
  using U = detail::chosen_t<T, detail::mean_t<value_type_t<X>>>;
  return detail::weighted_mean<U>(x, axes, options.weights, options.keepdims);
}

template <class T = void, array_like X>
auto average(const X& x, const average_options& options) {
  return average<T>(x, _, options);
}

template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto average(const X& x, const Axes& axes) {
  const detail::operation_scope named("average");
  return mean<T>(x, axes);
}

template <class T = void, array_like X>
auto average(const X& x) {
  const detail::operation_scope named("average");
  return mean<T>(x);
}

/// The variance: the mean of |x − mean(x)|². It is real, and `double` for integers.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto var(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::spread_of({"var", x.shape(), axes, options.keepdims}, detail::spread::variance, x,
                           options.ddof);
}
template <array_like X>
auto var(const X& x, variance_options options = {}) {
  return var(x, _, options);
}

/// NumPy's `std`, the root of `var`: `stddev(x, {.ddof = 1})`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto stddev(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::spread_of({"stddev", x.shape(), axes, options.keepdims}, detail::spread::deviation,
                           x, options.ddof);
}
template <array_like X>
auto stddev(const X& x, variance_options options = {}) {
  return stddev(x, _, options);
}

/// The mean of the values that are not NaN, and NaN if there are none.
template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmean(const X& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::mean_t<value_type_t<X>>>;
  static_assert(!std::integral<U>,
                "a mean is not an integer: convert the result with .astype<T>()");
  return detail::reduction("nanmean", x.shape(), axes, options.keepdims)
      .run(detail::nanmean_reducer<U, value_type_t<X>>{}, x);
}
template <class T = void, array_like X>
auto nanmean(const X& x, reduce_options options = {}) {
  return nanmean<T>(x, _, options);
}

/// The variance of the values that are not NaN, and NaN if there are no more than `ddof`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanvar(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::nan_spread_of({"nanvar", x.shape(), axes, options.keepdims},
                               detail::spread::variance, x, options.ddof);
}
template <array_like X>
auto nanvar(const X& x, variance_options options = {}) {
  return nanvar(x, _, options);
}

/// The root of `nanvar`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanstd(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::nan_spread_of({"nanstd", x.shape(), axes, options.keepdims},
                               detail::spread::deviation, x, options.ddof);
}
template <array_like X>
auto nanstd(const X& x, variance_options options = {}) {
  return nanstd(x, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
