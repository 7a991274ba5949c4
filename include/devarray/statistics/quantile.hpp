// Medians, quantiles and percentiles over any axes. Each sorts a copy of the values.
#pragma once

#include <devarray/reduce.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/sort.hpp>
#include <devarray/statistics/order_statistics.hpp>

#include <initializer_list>

namespace devarray {

/// The options of `quantile`, `percentile` and their NaN-skipping forms.
struct quantile_options {
  detail::named_only tag{};
  quantile_method method = quantile_method::linear;  ///< How to estimate between two values.
  bool keepdims = false;  ///< Whether the reduced axes stay, with size 1.
};

}  // namespace devarray

namespace devarray::detail {

/// The values that go into each result of a reduction, as a sorted row.
template <class T>
class sorted_groups {
 public:
  sorted_groups(const device_view<const T>& x, const reduction& over)
      : starts_(contiguous_layout(over.result_shape())), length_(over.length()) {
    dims order = without_axes({all_axes(x.ndim()), x.shape()}, over.axes).shape;
    for (const int64_t axis : over.axes) order.push_back(axis);
    rows_ = devarray::sort(x.transpose(order).reshape({starts_.size(), length_}));
    for (int64_t& stride : starts_.strides) stride *= length_;
  }

  sorted_table<T> table(nan_policy nans) const { return {rows_.data(), length_, nans}; }

  /// Where the row of each result starts.
  expression<input<position>> starts() const { return positions(starts_); }

 private:
  layout starts_;
  int64_t length_;
  device_array<T> rows_;
};

template <array_like X>
auto median_of(const X& x, const reduction& over, nan_policy nans) {
  using T = value_type_t<X>;
  const sorted_groups<T> groups(x, over);
  return fuse(median_op<T>{groups.table(nans)}, groups.starts()).eval();
}

/// What tells the four quantile functions apart.
struct quantile_kind {
  std::string_view name;
  double whole;
  nan_policy nans;

  template <class Q>
  void check(const Q& q) const {
    if constexpr (array_like<Q>) {
      if (q.size() == 0) return;
      const auto found =
          reduction(name, q.shape(), _).run(extremes_reducer<value_type_t<Q>>{}, q).item();
      check(found.least);
      check(found.greatest);
    } else if constexpr (!scalar<Q>) {
      for (const auto each : q) check(each);
    } else if (const auto value = convert<double>(q); !(value >= 0 && value <= whole)) {
      fail<value_error>(name, ": q must be from 0 to ", whole, ", but is ", value);
    }
  }
};

/// A scalar is weak, and a list counts as `double`s.
template <class T, class Q>
using quantile_t = common_t<
    promotion::none, device_array<mean_t<T>>,
    std::conditional_t<scalar<Q>, int, std::conditional_t<array_like<Q>, Q, device_array<double>>>>;

/// The template argument of a quantile function whose method is among its options.
inline constexpr int method_in_options = 0;

template <auto Method>
using quantile_options_t =
    std::conditional_t<one_of<decltype(Method), quantile_method>, reduce_options, quantile_options>;

template <auto Method, array_like X, class Q>
auto quantiles_of(quantile_kind kind, const X& x, const Q& q, const axis_list& axes,
                  quantile_options_t<Method> options) {
  using T = value_type_t<X>;
  constexpr bool is_named = one_of<decltype(Method), quantile_method>;
  static_assert(is_named || static_cast<int>(Method) == method_in_options,
                "the template argument is a da::quantile_method");
  auto method = static_cast<quantile_method>(Method);
  if constexpr (!is_named) method = options.method;
  if constexpr (!require_real<T>()) {
    return refused_call();
  } else {
    using result = std::conditional_t<picks_a_value(static_cast<quantile_method>(Method)), T,
                                      quantile_t<T, Q>>;
    const reduction over(kind.name, x.shape(), axes, options.keepdims);
    kind.check(q);
    if (kind.nans == nan_policy::propagate || std::integral<result>) over.require_elements();
    const sorted_groups<T> groups(x, over);
    const quantile_op<T, result> op{groups.table(kind.nans), method, kind.whole};
    if constexpr (scalar<Q>) {
      return fuse(op, groups.starts(), convert<double>(q)).eval();
    } else if constexpr (array_like<Q>) {
      dims in_front = q.shape();
      for (int i = 0; i < over.result_shape().rank(); ++i) in_front.push_back(1);
      return fuse(op, groups.starts(), q.reshape(in_front)).eval();
    } else {
      dims shape = over.result_shape();
      shape.insert(0, static_cast<int64_t>(std::size(q)));
      auto all = empty<result>(shape);
      int64_t row = 0;
      for (const auto each : q)
        all(row++, ellipsis) = fuse(op, groups.starts(), convert<double>(each));
      return all;
    }
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The middle value, or the mean of the middle two. NaN if any value is, or if there are none.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto median(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::median_of(x, {"median", x.shape(), axes, options.keepdims},
                           detail::nan_policy::propagate);
}
template <detail::array_like X>
auto median(const X& x, reduce_options options = {}) {
  return median(x, _, options);
}

/// The median of the values that are not NaN.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto nanmedian(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::median_of(x, {"nanmedian", x.shape(), axes, options.keepdims},
                           detail::nan_policy::skip);
}
template <detail::array_like X>
auto nanmedian(const X& x, reduce_options options = {}) {
  return nanmedian(x, _, options);
}

/// The value below which a fraction `q` of the values lie.
/// `q` is a scalar, a list such as `{0.25, 0.75}`, or a device array, whose check waits for the
/// device. Its axes come first in the result. The result is floating, unless a method that picks
/// one of the values is the template argument: `quantile<quantile_method::lower>(x, 0.5)` has x's
/// type.
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto quantile(const X& x, const Q& q, const Axes& axes,
              detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method>({"quantile", 1, detail::nan_policy::propagate}, x, q, axes,
                                      options);
}
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>>
auto quantile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return quantile<Method>(x, q, _, options);
}

/// `quantile` with `q` from 0 to 100.
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto percentile(const X& x, const Q& q, const Axes& axes,
                detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method>({"percentile", 100, detail::nan_policy::propagate}, x, q,
                                      axes, options);
}
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>>
auto percentile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return percentile<Method>(x, q, _, options);
}

/// The quantiles of the values that are not NaN.
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto nanquantile(const X& x, const Q& q, const Axes& axes,
                 detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method>({"nanquantile", 1, detail::nan_policy::skip}, x, q, axes,
                                      options);
}
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>>
auto nanquantile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return nanquantile<Method>(x, q, _, options);
}

/// The percentiles of the values that are not NaN.
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>, detail::axes_argument Axes = detail::braced_axes>
auto nanpercentile(const X& x, const Q& q, const Axes& axes,
                   detail::quantile_options_t<Method> options = {}) {
  return detail::quantiles_of<Method>({"nanpercentile", 100, detail::nan_policy::skip}, x, q, axes,
                                      options);
}
template <auto Method = detail::method_in_options, detail::array_like X,
          class Q = std::initializer_list<double>>
auto nanpercentile(const X& x, const Q& q, detail::quantile_options_t<Method> options = {}) {
  return nanpercentile<Method>(x, q, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
