// Reductions that skip NaN. For integers they are the plain ones.
#pragma once

#include <devarray/reduce.hpp>
#include <devarray/statistics/moments.hpp>
#include <devarray/statistics/reducers.hpp>

namespace devarray::detail {

template <array_like X>
auto nan_spread_of(std::string_view name, spread wanted, const X& x, const axis_list& axes,
                   const variance_options& options) {
  using T = value_type_t<X>;
  if constexpr (std::integral<T>) {
    return spread_of(name, wanted, x, axes, options);
  } else {
    const reduction over(name, x.shape(), axes, options.keepdims);
    const auto centre = over.run(nanmean_reducer<centre_t<T>, T>{}, x).reshape(over.kept_shape());
    return over.run(nanvar_reducer<T>{{}, options.ddof, wanted == spread::deviation},
                    fuse(counted_square_op{}, x, centre));
  }
}

template <extreme Wanted, array_like X>
auto nan_extreme_value(const reduction& over, const X& x) {
  if constexpr (std::integral<value_type_t<X>>) {
    return extreme_value<Wanted>(over, x);
  } else {
    over.require_elements();
    return over.run(nan_extreme_reducer<Wanted, value_type_t<X>>{}, x);
  }
}

template <extreme Wanted, array_like X>
device_array<int64_t> nan_extreme_index(const reduction& over, const X& x) {
  if constexpr (std::integral<value_type_t<X>>) {
    return extreme_index<Wanted>(over, x);
  } else {
    over.require_elements();
    auto indices = over.run(nan_extreme_index_reducer<Wanted, value_type_t<X>>{},
                            fuse(with_index_op{}, x, over.indices()));
    if (indices.size() > 0 && devarray::max(indices).item() >= over.length()) {
      fail<value_error>(over.name, ": a slice along the axes ", over.axes, " is all NaN");
    }
    return indices;
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// `sum`, with NaN taken as 0.
template <class T = void, detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nansum(const X& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::sum_t<detail::value_type_t<X>>>;
  return detail::reduction("nansum", x.shape(), axes, options.keepdims)
      .run(detail::skipping_nan<detail::sum_reducer<U>, 0>{}, x);
}
template <class T = void, detail::array_like X>
auto nansum(const X& x, reduce_options options = {}) {
  return nansum<T>(x, _, options);
}

/// `prod`, with NaN taken as 1.
template <class T = void, detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanprod(const X& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::sum_t<detail::value_type_t<X>>>;
  return detail::reduction("nanprod", x.shape(), axes, options.keepdims)
      .run(detail::skipping_nan<detail::product_reducer<U>, 1>{}, x);
}
template <class T = void, detail::array_like X>
auto nanprod(const X& x, reduce_options options = {}) {
  return nanprod<T>(x, _, options);
}

/// The mean of the values that are not NaN, and NaN if there are none.
template <class T = void, detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmean(const X& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::mean_t<detail::value_type_t<X>>>;
  static_assert(!std::integral<U>,
                "a mean is not an integer: convert the result with .astype<T>()");
  return detail::reduction("nanmean", x.shape(), axes, options.keepdims)
      .run(detail::nanmean_reducer<U, value_type_t<X>>{}, x);
}
template <class T = void, detail::array_like X>
auto nanmean(const X& x, reduce_options options = {}) {
  return nanmean<T>(x, _, options);
}

/// The variance of the values that are not NaN, and NaN if there are no more than `ddof`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanvar(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::nan_spread_of("nanvar", detail::spread::variance, x, axes, options);
}
template <detail::array_like X>
auto nanvar(const X& x, variance_options options = {}) {
  return nanvar(x, _, options);
}

/// The root of `nanvar`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanstd(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::nan_spread_of("nanstd", detail::spread::deviation, x, axes, options);
}
template <detail::array_like X>
auto nanstd(const X& x, variance_options options = {}) {
  return nanstd(x, _, options);
}

/// The least value that is not NaN, and NaN if all are. Of nothing, a `value_error`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmin(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::nan_extreme_value<detail::extreme::least>(
      {"nanmin", x.shape(), axes, options.keepdims}, x);
}
template <detail::array_like X>
auto nanmin(const X& x, reduce_options options = {}) {
  return nanmin(x, _, options);
}

/// The greatest value that is not NaN, and NaN if all are. Of nothing, a `value_error`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmax(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::nan_extreme_value<detail::extreme::greatest>(
      {"nanmax", x.shape(), axes, options.keepdims}, x);
}
template <detail::array_like X>
auto nanmax(const X& x, reduce_options options = {}) {
  return nanmax(x, _, options);
}

/// The index of the first least value that is not NaN. It waits for the device, since a slice with
/// none is a `value_error`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanargmin(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::nan_extreme_index<detail::extreme::least>(
      {"nanargmin", x.shape(), axes, options.keepdims}, x);
}
template <detail::array_like X>
auto nanargmin(const X& x, reduce_options options = {}) {
  return nanargmin(x, _, options);
}

/// The index of the first greatest value that is not NaN. It waits for the device, since a slice
/// with none is a `value_error`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanargmax(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::nan_extreme_index<detail::extreme::greatest>(
      {"nanargmax", x.shape(), axes, options.keepdims}, x);
}
template <detail::array_like X>
auto nanargmax(const X& x, reduce_options options = {}) {
  return nanargmax(x, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
