// Medians and quantiles over any axes: by selection where that pays, and otherwise by sorting.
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

/// The values that go into each result of a reduction, as a contiguous row.
template <class T>
auto grouped_in_rows(const device_view<const T>& x, const reduction& over) {
  dims order = without_axes({all_axes(x.ndim()), x.shape()}, over.axes).shape;
  for (const int64_t axis : over.axes) order.push_back(axis);
  return contiguous<selected_t<T>>(x.transpose(order))
      .reshape({product(over.result_shape()), over.length()});
}

struct is_number_op {
  template <class T>
  DEVARRAY_FN bool operator()(T value) const {
    return !is_nan(value);
  }
};

/// How many of each row's values count, or one number for all rows.
template <nan_policy Nans, class T>
auto counts_in_rows(const device_view<const T>& rows, const reduction& over) {
  if constexpr (Nans == nan_policy::skip && !std::integral<T>) {
    return reduction(over.name, rows.shape(), -1)
        .run(sum_reducer<int64_t>{}, fuse(is_number_op{}, rows));
  } else {
    return dependent_t<expression<input<position>>, T>(positions({{1}, {0}, rows.shape(1)}));
  }
}

/// The estimates for each row at `places`, which has a row for each quantile.
template <class Result, bool IsMedian, class T>
device_array<Result> estimates_at(const device_view<const T>& rows,
                                  const device_view<const double>& places, nan_policy nans) {
  const dims shape{places.shape(0), rows.shape(0)};
  const auto estimate = [&](const region& table, int64_t place_stride, bool is_sorted) {
    const int64_t length = table.shape().back();
    const estimate_op<T, Result, IsMedian> op{reinterpret_cast<const T*>(table.order_read()),
                                              length, is_sorted, nans};
    return fuse(op, positions({shape, {place_stride, length}}), places).eval();
  };
  if constexpr (!complex_number<T>) {
    if (product(shape) > 0 && backend::selection_pays(rows.shape(1), shape[0]) &&
        require_kernels<T>()) {
      using found_type = neighbours<element_bits_t<T>>;
      constexpr int64_t length = sizeof(found_type) / sizeof(T);
      const region found = allocate_region({shape[0], shape[1], length}, sizeof(T));
      backend::find_places(in_increasing_order<T>(access::region_of(rows)),
                           {read_pointer(places), shape[0], places.shape(1) > 1},
                           reinterpret_cast<found_type*>(found.order_write()));
      return estimate(found, shape[1] * length, false);
    }
  }
  const device_array<T> sorted = devarray::sort(rows);
  return estimate(access::region_of(sorted), 0, true);
}

template <nan_policy Nans, array_like X>
auto median_of(const X& x, const reduction& over) {
  using T = value_type_t<X>;
  const operation_scope named(over.name);
  const auto rows = grouped_in_rows<T>(x, over);
  const auto places =
      fuse(place_op{quantile_method::linear, 1}, counts_in_rows<Nans>(rows, over), 0.5).eval();
  return estimates_at<mean_t<T>, true>(rows, places.reshape({1, places.size()}), Nans)
      .reshape(over.result_shape());
}

/// What tells the four quantile functions apart.
struct quantile_kind {
  std::string_view name;
  double whole;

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

template <auto Method, nan_policy Nans, array_like X, class Q>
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
    if (Nans == nan_policy::propagate || std::integral<result>) over.require_elements();
    const operation_scope named(kind.name);
    const auto rows = grouped_in_rows<T>(x, over);
    const auto counts = counts_in_rows<Nans>(rows, over);
    const place_op place{method, kind.whole};
    dims shape;
    device_array<double> places;
    if constexpr (scalar<Q>) {
      places = fuse(place, counts, convert<double>(q)).eval().reshape({1, counts.size()});
    } else if constexpr (array_like<Q>) {
      shape = q.shape();
      places = fuse(place, counts, q.reshape({q.size(), 1}));
    } else {
      shape = {static_cast<int64_t>(std::size(q))};
      places = empty<double>({shape[0], counts.size()});
      int64_t row = 0;
      for (const auto each : q) places(row++, _) = fuse(place, counts, convert<double>(each));
    }
    for (const int64_t extent : over.result_shape()) shape.push_back(extent);
    return estimates_at<result, false>(rows, places, Nans).reshape(shape);
  }
}

}  // namespace devarray::detail
