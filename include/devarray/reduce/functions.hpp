// Reductions over any axes. Each fuses its input and returns an array, 0-d if no axis is left.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/operators.hpp>
#include <devarray/math/floating_point.hpp>
#include <devarray/math/functions.hpp>
#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/extremes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/user_operator.hpp>

#include <concepts>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// The sum. Integers widen to 64 bits unless a type is named: `sum<int>(a)`.
template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto sum(X&& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::sum_t<value_type_t<X>>>;
  return detail::reduction("sum", x.shape(), axes, options.keepdims)
      .run(detail::sum_reducer<U>{}, std::forward<X>(x));
}
template <class T = void, array_like X>
auto sum(X&& x, reduce_options options = {}) {
  return sum<T>(std::forward<X>(x), _, options);
}

/// The product. Integers widen to 64 bits unless a type is named.
template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto prod(X&& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::sum_t<value_type_t<X>>>;
  return detail::reduction("prod", x.shape(), axes, options.keepdims)
      .run(detail::product_reducer<U>{}, std::forward<X>(x));
}
template <class T = void, array_like X>
auto prod(X&& x, reduce_options options = {}) {
  return prod<T>(std::forward<X>(x), _, options);
}

/// The mean: `double` for integers, and NaN of nothing.
template <class T = void, array_like X, detail::axes_argument Axes = detail::braced_axes>
auto mean(X&& x, const Axes& axes, reduce_options options = {}) {
  using U = detail::chosen_t<T, detail::mean_t<value_type_t<X>>>;
  static_assert(!std::integral<U>,
                "a mean is not an integer: convert the result with .astype<T>()");
  const detail::reduction over("mean", x.shape(), axes, options.keepdims);
  return over.run(detail::mean_reducer<U, value_type_t<X>>{{}, static_cast<double>(over.length())},
                  std::forward<X>(x));
}

template <class T = void, array_like X>
auto mean(X&& x, reduce_options options = {}) {
  return mean<T>(std::forward<X>(x), _, options);
}

/// The least value, or NaN if there is one. Of nothing, a `value_error`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto min(X&& x, const Axes& axes, reduce_options options = {}) {
  return detail::extreme_value<detail::extreme::least>({"min", x.shape(), axes, options.keepdims},
                                                       std::forward<X>(x));
}
template <array_like X>
auto min(X&& x, reduce_options options = {}) {
  return min(std::forward<X>(x), _, options);
}

/// The greatest value, or NaN if there is one. Of nothing, a `value_error`.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto max(X&& x, const Axes& axes, reduce_options options = {}) {
  return detail::extreme_value<detail::extreme::greatest>(
      {"max", x.shape(), axes, options.keepdims}, std::forward<X>(x));
}
template <array_like X>
auto max(X&& x, reduce_options options = {}) {
  return max(std::forward<X>(x), _, options);
}

/// The index of the first least value or NaN. Over several axes it counts in C order.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto argmin(X&& x, const Axes& axes, reduce_options options = {}) {
  return detail::extreme_index<detail::extreme::least>(
      {"argmin", x.shape(), axes, options.keepdims}, std::forward<X>(x));
}
template <array_like X>
auto argmin(X&& x, reduce_options options = {}) {
  return argmin(std::forward<X>(x), _, options);
}

/// The index of the first greatest value or NaN. Over several axes it counts in C order.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto argmax(X&& x, const Axes& axes, reduce_options options = {}) {
  return detail::extreme_index<detail::extreme::greatest>(
      {"argmax", x.shape(), axes, options.keepdims}, std::forward<X>(x));
}
template <array_like X>
auto argmax(X&& x, reduce_options options = {}) {
  return argmax(std::forward<X>(x), _, options);
}

/// Whether any value is not zero.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto any(X&& x, const Axes& axes, reduce_options options = {}) {
  return detail::reduction("any", x.shape(), axes, options.keepdims)
      .run(detail::truth_reducer<true>{}, std::forward<X>(x));
}
template <array_like X>
auto any(X&& x, reduce_options options = {}) {
  return any(std::forward<X>(x), _, options);
}

/// Whether no value is zero.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto all(X&& x, const Axes& axes, reduce_options options = {}) {
  return detail::reduction("all", x.shape(), axes, options.keepdims)
      .run(detail::truth_reducer<false>{}, std::forward<X>(x));
}
template <array_like X>
auto all(X&& x, reduce_options options = {}) {
  return all(std::forward<X>(x), _, options);
}

/// Combines the elements with your own operator.
/// `op` is a `DEVARRAY_FN` function object or `vectorize<f>()` that takes two elements and returns
/// one. They are regrouped and reordered, so `op` must associate and commute, and `identity`, which
/// is used any number of times, must change nothing.
template <array_like X, class Op, class Identity>
auto reduce(const X& x, Op op, const Identity& identity, const axis_list& axes,
            reduce_options options = {}) {
  return detail::reduce_by_operator({"reduce", x.shape(), axes, options.keepdims}, x, op, identity);
}
template <array_like X, class Op, class Identity>
auto reduce(const X& x, Op op, const Identity& identity, reduce_options options = {}) {
  return devarray::reduce(x, op, identity, _, options);
}

/// Whether `isclose` holds everywhere. Waits for the device.
template <class A, class B>
bool allclose(const A& a, const B& b, isclose_options options = {}) {
  const detail::operation_scope named("allclose");
  return all(isclose(a, b, options)).item();
}

/// The options of `array_equal`.
struct array_equal_options {
  bool equal_nan = false;  ///< Whether NaN equals NaN.
};

/// Whether the shapes and all values are equal. Waits for the device.
template <array_like A, array_like B>
bool array_equal(const A& a, const B& b) {
  const detail::operation_scope named("array_equal");
  return a.shape() == b.shape() && all(a == b).item();
}
template <array_like A, array_like B>
bool array_equal(const A& a, const B& b, array_equal_options options) {
  const detail::operation_scope named("array_equal");
  return a.shape() == b.shape() && all((a == b) | (isnan(a) & isnan(b) & options.equal_nan)).item();
}

}  // namespace devarray::inline DEVARRAY_ABI
