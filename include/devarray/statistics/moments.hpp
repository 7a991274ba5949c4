// Variance, standard deviation, weighted average and range.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/reduce.hpp>
#include <devarray/statistics/reducers.hpp>

#include <algorithm>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `var`, `stddev`, `nanvar` and `nanstd`.
struct variance_options {
  detail::named_only tag{};
  detail::any_real ddof = 0;  ///< The divisor is the number of values less this.
  bool keepdims = false;      ///< Whether the reduced axes stay, with size 1.
};

/// The options of `average`.
struct average_options {
  detail::named_only tag{};
  /// Any real array, of the values' shape or of the reduced axes' alone.
  detail::real_array weights{};
  bool keepdims = false;  ///< Whether the reduced axes stay, with size 1.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

enum class spread : std::uint8_t { variance, deviation };

/// Two passes, the mean and then the squares about it, so that a large mean costs no accuracy.
template <array_like X>
auto spread_of(std::string_view name, spread wanted, const X& x, const axis_list& axes,
               const variance_options& options) {
  using T = value_type_t<X>;
  const reduction over(name, x.shape(), axes, options.keepdims);
  const double freedom = std::max(static_cast<double>(over.length()) - options.ddof, 0.0);
  const auto centre =
      over.run(mean_reducer<centre_t<T>, T>{{}, static_cast<double>(over.length())}, x)
          .reshape(over.kept_shape());
  return over.run(variance_reducer<T>{{}, freedom, wanted == spread::deviation},
                  fuse(deviation_op{}, x, centre));
}

/// Where each value's weight lies. Weights for the reduced axes alone follow the axes as given.
inline layout weight_layout(const dims& shape, const dims& weights, const axis_list& given) {
  if (weights == shape) return contiguous_layout(shape);
  const dims axes = given.in_given_order("average", shape.rank());
  if (weights != at_axes(shape, axes)) {
    fail<shape_error>("average: weights of shape ", weights, " match neither shape ", shape,
                      " nor its axes ", axes);
  }
  layout placed{dims::filled(shape.rank(), 1), dims::filled(shape.rank(), 0)};
  for (int i = 0; i < axes.rank(); ++i) {
    placed.shape[axes[i]] = weights[i];
    placed.strides[axes[i]] = contiguous_layout(weights).strides[i];
  }
  return placed;
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The variance: the mean of |x − mean(x)|². It is real, and `double` for integers.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto var(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::spread_of("var", detail::spread::variance, x, axes, options);
}
template <detail::array_like X>
auto var(const X& x, variance_options options = {}) {
  return var(x, _, options);
}

/// NumPy's `std`, the root of `var`: `stddev(x, {.ddof = 1})`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto stddev(const X& x, const Axes& axes, variance_options options = {}) {
  return detail::spread_of("stddev", detail::spread::deviation, x, axes, options);
}
template <detail::array_like X>
auto stddev(const X& x, variance_options options = {}) {
  return stddev(x, _, options);
}

/// The mean with weights, in the type of `mean(x)` unless one is named: `average<double>(x, …)`.
/// With weights it waits for the device, since a total weight of zero is a `value_error`.
template <class T = void, detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto average(const X& x, const Axes& axes, const average_options& options = {}) {
  using namespace detail;
  using U = chosen_t<T, mean_t<value_type_t<X>>>;
  const reduction over("average", x.shape(), axes, options.keepdims);
  if (!options.weights) return mean<U>(x, over.axes, {.keepdims = options.keepdims});
  const auto weights = fuse(dependent_t<real_reader, X>{options.weights.reader()},
                            positions(weight_layout(x.shape(), options.weights.shape(), axes)));
  if (!all(sum(weights, over.axes)).item()) fail<value_error>("average: the weights sum to zero");
  return over.run(average_reducer<U, wide_t<value_type_t<X>>>{},
                  fuse(with_weight_op{}, x, weights));
}

template <class T = void, detail::array_like X>
auto average(const X& x, const average_options& options = {}) {
  return average<T>(x, _, options);
}

/// The greatest value less the least, in one pass. Integers wrap. Of nothing, a `value_error`.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto ptp(const X& x, const Axes& axes, reduce_options options = {}) {
  using T = detail::value_type_t<X>;
  static_assert(!std::same_as<T, bool>, "ptp takes no bool: convert with .astype<int>() first");
  const detail::reduction over("ptp", x.shape(), axes, options.keepdims);
  over.require_elements();
  return over.run(detail::ptp_reducer<T>{}, x);
}
template <detail::array_like X>
auto ptp(const X& x, reduce_options options = {}) {
  return ptp(x, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
