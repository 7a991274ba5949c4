// Counting and weighing values in bins: along one axis, in a grid, or by their own numbers.
#pragma once

#include <devarray/array/operators.hpp>
#include <devarray/array/options.hpp>
#include <devarray/reduce/extremes.hpp>
#include <devarray/reduce/functions.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/sort/search.hpp>
#include <devarray/statistics/binning.hpp>
#include <devarray/statistics/reducers.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <tuple>

namespace devarray::detail {

/// The values, flattened and contiguous, with `bool` as a number.
template <array_like X>
auto samples_of(const X& x) {
  using T = value_type_t<X>;
  using number = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;
  return contiguous<std::conditional_t<require_real<T>(), number, double>>(x).reshape({-1});
}

/// Without weights, counting in integers is quicker than adding ones.
template <class Samples>
auto double_totals(const dims& bins, const Samples& samples, int64_t count,
                   const real_array& weights) {
  if (weights) return totals_by_bin(bins, samples, count, weights.reader());
  return cast_to<double>(totals_by_bin(bins, samples, count, unit_weight{})).eval();
}

template <class XFinder, class YFinder>
struct cell_finder {
  XFinder along_x;
  YFinder along_y;

  struct point {
    decltype(along_x.read(0)) x;
    decltype(along_y.read(0)) y;
  };

  DEVARRAY_FN point read(int64_t index) const { return {along_x.read(index), along_y.read(index)}; }
  DEVARRAY_FN int64_t bin_of(point at) const {
    const int64_t row = along_x.bin_of(at.x);
    const int64_t column = along_y.bin_of(at.y);
    return row < 0 || column < 0 ? -1 : (row * along_y.bins) + column;
  }
};

/// The bins of one of `histogram2d`'s axes, from an argument that is for both or is a pair.
template <int Axis, class Bins>
decltype(auto) bins_of_axis(const Bins& bins) {
  if constexpr (one_of<Bins, dims, std::initializer_list<integer>>) {
    const dims counts(bins);
    if (counts.rank() != 2) {
      fail<value_error>("histogram2d: needs two counts of bins, not ", counts);
    }
    return counts[Axis];
  } else if constexpr (requires { std::get<Axis>(bins); }) {
    return std::get<Axis>(bins);
  } else {
    return bins;
  }
}

/// The bins of `histogram`, whose equal edges have the precision of the values.
template <class T, class Bins>
auto histogram_bins(const device_view<const T>& values, const Bins& bins, const bin_range& range) {
  return bins_for<mean_t<T>>("histogram", values, bins, range);
}

/// The totals of points in a grid, and its edges along x and y.
template <array_like X, array_like Y, class Bins>
auto totals_in_grid(const X& x, const Y& y, const Bins& bins, const bin_range (&range)[2],
                    bool is_density, const real_array& weights) {
  if (x.ndim() != 1 || x.shape() != y.shape()) {
    fail<shape_error>("histogram2d: x and y must have one axis of one size, not shapes ", x.shape(),
                      " and ", y.shape());
  }
  weights.require_shape("histogram2d", x.shape());
  using T = mean_t<promote_t<value_type_t<X>, value_type_t<Y>>>;
  const auto xs = samples_of(x);
  const auto ys = samples_of(y);
  auto rows = bins_for<double, T>("histogram2d", xs, bins_of_axis<0>(bins), range[0]);
  auto columns = bins_for<double, T>("histogram2d", ys, bins_of_axis<1>(bins), range[1]);
  const cell_finder<decltype(rows.finder(xs)), decltype(columns.finder(ys))> cells{
      rows.finder(xs), columns.finder(ys)};
  auto totals = double_totals({rows.count(), columns.count()}, cells, xs.size(), weights);
  if (is_density) totals = totals / sum(totals) / rows.widths()(_, newaxis) / columns.widths();
  return std::tuple{std::move(totals), std::move(rows.edges), std::move(columns.edges)};
}

/// Samples that are the numbers of their own bins.
template <class T>
struct bin_numbers {
  const T* values;

  DEVARRAY_FN T read(int64_t index) const { return values[index]; }
  DEVARRAY_FN int64_t bin_of(T value) const { return static_cast<int64_t>(value); }
};

template <array_like X, class Weight>
auto totals_by_number(const X& x, const Weight& weight_of, int64_t fewest_bins) {
  using T = value_type_t<X>;
  static_assert(std::integral<T>, "bincount takes integers: convert with .astype<int>() first");
  if (x.ndim() != 1) fail<shape_error>("bincount: needs one axis, but the shape is ", x.shape());
  if (fewest_bins < 0) fail<value_error>("bincount: minlength, ", fewest_bins, ", is negative");
  const auto numbers = contiguous<T>(x);
  int64_t bins = fewest_bins;
  if (numbers.size() > 0) {
    const auto [least, greatest] = extremes_of("bincount", numbers);
    if (integer_less(least, 0) || !integer_less(greatest, std::numeric_limits<int64_t>::max())) {
      fail<value_error>("bincount: there is no bin for ",
                        +(integer_less(least, 0) ? least : greatest));
    }
    bins = std::max(bins, static_cast<int64_t>(greatest) + 1);
  }
  return totals_by_bin({bins}, bin_numbers<T>{read_pointer(numbers)}, numbers.size(), weight_of);
}

/// With `holds_greater`, a bin holds its greater edge and not its lesser.
template <class X, class Edge>
device_array<int64_t> bin_numbers_of(const X& x, const device_view<const Edge>& edges,
                                     bool holds_greater) {
  const auto [rises, falls] = directions_of("digitize", edges);
  if (rises && falls) fail<value_error>("digitize: the edges both increase and decrease");

  if (!falls) return places_in(edges, x, !holds_greater);
  using numbers = dependent_t<device_array<int64_t>, X>;
  return edges.size() - numbers(places_in(edges(slice(_, _, -1)), x, !holds_greater));
}

}  // namespace devarray::detail
