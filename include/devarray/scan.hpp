// Running sums, products and totals along an axis. Each fuses its input and returns an array.
// Floating results are the same in every run and for any number of threads.
#pragma once

#include <devarray/array.hpp>
#include <devarray/reduce/user_operator.hpp>
#include <devarray/scan/along.hpp>
#include <devarray/scan/reducers.hpp>

namespace devarray {

/// The options of `cumulative_sum` and `cumulative_prod`.
struct cumulative_options {
  bool include_initial = false;  ///< Whether the result begins with 0, or for a product with 1.
};

}  // namespace devarray

namespace devarray::detail {

template <class T, class X>
using cumulative_t = chosen_t<T, sum_t<value_type_t<X>>>;

/// The array API's scans, which do not flatten and may begin with the integer `initial`.
template <class Reducer, array_like X>
auto cumulative(std::string_view name, const X& x, optional_axis axis, cumulative_options options,
                int initial) {
  using T = typename Reducer::result_type;
  if (!axis.axis && x.ndim() > 1) {
    fail<value_error>(name, ": an array of shape ", x.shape(), " needs an axis");
  }
  const along_axis along(name, x.shape(), axis);
  device_array<T> totals = running_totals(Reducer{}, x, along);
  if (!options.include_initial) return totals;

  dims longer = along.shape;
  ++longer[along.axis];
  const region result = allocate_region(longer, sizeof(T));
  layout part = result.elements;
  part.shape[along.axis] = 1;
  store(result.with(part), to_lazy(convert<T>(initial)));
  store(result.with({along.shape, part.strides, part.strides[along.axis]}), to_lazy(totals));
  return adopt<T>(result);
}

/// A user's operator comes with no identity, so a total knows whether it holds anything.
template <class T, class Op>
struct user_scan {
  using result_type = T;
  struct accumulator {
    T value;
    bool is_set;
  };

  Op op;

  DEVARRAY_FN accumulator identity() const { return {}; }
  DEVARRAY_FN accumulator as_total(const T& value) const { return {value, true}; }
  DEVARRAY_FN accumulator combine(const accumulator& a, const accumulator& b) const {
    if (!a.is_set) return b;
    if (!b.is_set) return a;
    return {static_cast<T>(op(a.value, b.value)), true};
  }
  DEVARRAY_FN T finish(const accumulator& total) const { return total.value; }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The running sum along an axis, or of the flattened array. Integers widen to 64 bits unless a
/// type is named: `cumsum<int>(a)`.
template <class T = void, detail::array_like X>
auto cumsum(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::running_sum<detail::cumulative_t<T, X>>;
  return detail::running_totals(reducer{}, x, {"cumsum", x.shape(), axis});
}

/// The running product. A floating one overflows or underflows only where the result itself does.
template <class T = void, detail::array_like X>
auto cumprod(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::product_reducer<detail::cumulative_t<T, X>>;
  return detail::running_totals(reducer{}, x, {"cumprod", x.shape(), axis});
}

/// `cumsum`, with NaN taken as 0.
template <class T = void, detail::array_like X>
auto nancumsum(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::skipping_nan<detail::running_sum<detail::cumulative_t<T, X>>, 0>;
  return detail::running_totals(reducer{}, x, {"nancumsum", x.shape(), axis});
}

/// `cumprod`, with NaN taken as 1.
template <class T = void, detail::array_like X>
auto nancumprod(const X& x, detail::optional_axis axis = _) {
  using reducer = detail::skipping_nan<detail::product_reducer<detail::cumulative_t<T, X>>, 1>;
  return detail::running_totals(reducer{}, x, {"nancumprod", x.shape(), axis});
}

/// The array API's `cumsum`: with several axes, one must be named.
template <class T = void, detail::array_like X>
auto cumulative_sum(const X& x, detail::optional_axis axis, cumulative_options options = {}) {
  using reducer = detail::running_sum<detail::cumulative_t<T, X>>;
  return detail::cumulative<reducer>("cumulative_sum", x, axis, options, 0);
}
template <class T = void, detail::array_like X>
auto cumulative_sum(const X& x, cumulative_options options = {}) {
  return cumulative_sum<T>(x, _, options);
}

/// The array API's `cumprod`: with several axes, one must be named.
template <class T = void, detail::array_like X>
auto cumulative_prod(const X& x, detail::optional_axis axis, cumulative_options options = {}) {
  using reducer = detail::product_reducer<detail::cumulative_t<T, X>>;
  return detail::cumulative<reducer>("cumulative_prod", x, axis, options, 1);
}
template <class T = void, detail::array_like X>
auto cumulative_prod(const X& x, cumulative_options options = {}) {
  return cumulative_prod<T>(x, _, options);
}

/// The running total under `op`, a `DEVARRAY_FN` function object or `vectorize<f>()` that takes an
/// earlier and a later element and returns one. It must associate, but need not commute.
template <detail::array_like X, class Op>
auto scan(const X& x, Op op, detail::optional_axis axis = _) {
  using T = detail::value_type_t<X>;
  using checked = decltype(detail::user_operator(op));
  if constexpr (detail::require_operator<T, checked>()) {
    return detail::running_totals(detail::user_scan<T, checked>{detail::user_operator(op)}, x,
                                  {"scan", x.shape(), axis});
  } else {
    return device_array<T>();
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
