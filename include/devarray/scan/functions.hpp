// Running sums, products and totals along an axis. Each fuses its input and returns an array.
// Floating results are the same in every run and for any number of threads.
#pragma once

#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/user_operator.hpp>
#include <devarray/scan/along.hpp>
#include <devarray/scan/cumulative.hpp>
#include <devarray/scan/reducers.hpp>

namespace devarray {

/// The options of `cumulative_sum` and `cumulative_prod`.
struct cumulative_options {
  bool include_initial = false;  ///< Whether the result begins with 0, or for a product with 1.
};

}  // namespace devarray

namespace devarray::inline DEVARRAY_ABI {

/// The running sum along an axis, or of the flattened array.
/// Integers widen to 64 bits unless a type is named: `cumsum<int>(a)`.
template <class T = void, array_like X>
auto cumsum(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::running_sum<detail::cumulative_t<T, X>>;
  return detail::running_totals(reducer{}, x, {"cumsum", x.shape(), axis});
}

/// The running product. A floating one overflows or underflows only where the result itself does.
template <class T = void, array_like X>
auto cumprod(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::product_reducer<detail::cumulative_t<T, X>>;
  return detail::running_totals(reducer{}, x, {"cumprod", x.shape(), axis});
}

/// `cumsum`, with NaN taken as 0.
template <class T = void, array_like X>
auto nancumsum(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::skipping_nan<detail::running_sum<detail::cumulative_t<T, X>>, 0>;
  return detail::running_totals(reducer{}, x, {"nancumsum", x.shape(), axis});
}

/// `cumprod`, with NaN taken as 1.
template <class T = void, array_like X>
auto nancumprod(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::skipping_nan<detail::product_reducer<detail::cumulative_t<T, X>>, 1>;
  return detail::running_totals(reducer{}, x, {"nancumprod", x.shape(), axis});
}

/// The array API's `cumsum`: with several axes, one must be named.
template <class T = void, array_like X>
auto cumulative_sum(const X& x, detail::optional_axis axis, cumulative_options options = {}) {
  using reducer = detail::running_sum<detail::cumulative_t<T, X>>;
  return detail::cumulative<reducer>("cumulative_sum", x, axis, options.include_initial, 0);
}
template <class T = void, array_like X>
auto cumulative_sum(const X& x, cumulative_options options = {}) {
  return cumulative_sum<T>(x, _, options);
}

/// The array API's `cumprod`: with several axes, one must be named.
template <class T = void, array_like X>
auto cumulative_prod(const X& x, detail::optional_axis axis, cumulative_options options = {}) {
  using reducer = detail::product_reducer<detail::cumulative_t<T, X>>;
  return detail::cumulative<reducer>("cumulative_prod", x, axis, options.include_initial, 1);
}
template <class T = void, array_like X>
auto cumulative_prod(const X& x, cumulative_options options = {}) {
  return cumulative_prod<T>(x, _, options);
}

/// NumPy's `maximum.accumulate`: the greatest element so far along an axis. NaN spreads.
template <array_like X>
auto maximum_accumulate(const X& x, integer axis = 0) {
  using reducer = detail::user_scan<value_type_t<X>, detail::ops::maximum>;
  return detail::running_totals(reducer{}, x, {"maximum_accumulate", x.shape(), axis});
}

/// NumPy's `minimum.accumulate`: the least element so far along an axis. NaN spreads.
template <array_like X>
auto minimum_accumulate(const X& x, integer axis = 0) {
  using reducer = detail::user_scan<value_type_t<X>, detail::ops::minimum>;
  return detail::running_totals(reducer{}, x, {"minimum_accumulate", x.shape(), axis});
}

/// The running total under your own operator.
/// `op` is a `DEVARRAY_FN` function object or `vectorize<f>()` that takes an earlier and a later
/// element and returns one. It must associate, but need not commute.
template <array_like X, class Op = detail::operator_by_name<X>>
auto scan(const X& x, Op op, detail::optional_axis axis = _) {
  using T = value_type_t<X>;
  using checked = decltype(detail::user_operator(op));
  if constexpr (detail::require_operator<T, checked>()) {
    return detail::running_totals(detail::user_scan<T, checked>{detail::user_operator(op)}, x,
                                  {"scan", x.shape(), axis});
  } else {
    return device_array<T>();
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
