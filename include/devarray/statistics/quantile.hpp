// Medians and quantiles over any axes, from a sorted copy of the values.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/elementwise.hpp>
#include <devarray/reduce/extremes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/sort/sorting.hpp>
#include <devarray/statistics/quantile_options.hpp>
#include <devarray/statistics/reducers.hpp>
#include <devarray/statistics/sorted_row.hpp>

#include <concepts>
#include <iterator>
#include <string_view>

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
      const auto found = extremes_of(name, q);
      check(found.least);
      check(found.greatest);
    } else if constexpr (!scalar<Q>) {
      for (const auto each : q) check(each);
    } else if (const auto value = convert<double>(q); !(value >= 0 && value <= whole)) {
      fail<value_error>(name, ": q must be from 0 to ", whole, ", but is ", value);
    }
  }
};

/// The type of interpolated quantiles. A scalar q does not widen it, and a list counts as
/// `double`s.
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
