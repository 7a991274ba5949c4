// Histograms along one axis or two. A value on an edge goes into the bin that NumPy puts it in.
// Only equal bins with a given range never wait for the device: all else must be checked.
#pragma once

#include <devarray/statistics/binning.hpp>

#include <initializer_list>
#include <tuple>

namespace devarray::inline DEVARRAY_ABI {

/// The options with which `histogram` gives `int64_t` counts.
struct histogram_options {
  detail::named_only tag{};
  detail::bin_range range{};  ///< `{first, last}` of equal bins. Values outside are left out.
};

/// The options with which `histogram` gives `double` totals: naming either of the last two.
struct weighted_histogram_options {
  detail::named_only tag{};
  detail::bin_range range{};     ///< As in `histogram_options`.
  bool density = false;          ///< Whether to scale the result so that its integral is 1.
  detail::real_array weights{};  ///< Any real array of the values' shape.
};

/// The options of `histogram2d`.
struct histogram2d_options {
  detail::named_only tag{};
  detail::bin_range range[2]{};  ///< `{{first x, last x}, {first y, last y}}` of equal bins.
  bool density = false;          ///< Whether to scale the result so that its integral is 1.
  detail::real_array weights{};  ///< Any real array of the coordinates' shape.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// The values in a row, with `bool` as a number.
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

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The edges that `histogram` would use.
template <detail::array_like X, class Bins = std::initializer_list<double>>
auto histogram_bin_edges(const X& x, const Bins& bins, const histogram_options& options = {}) {
  return detail::histogram_bins(detail::samples_of(x), bins, options.range).edges;
}
template <detail::array_like X>
auto histogram_bin_edges(const X& x, const histogram_options& options = {}) {
  return histogram_bin_edges(x, 10, options);
}

/// How many values are in each bin, and the edges: `auto [counts, edges] = histogram(x, 20)`.
/// `bins` is a count of equal bins, 10 if left out, or a device array of edges.
template <detail::array_like X, class Bins = std::initializer_list<double>>
auto histogram(const X& x, const Bins& bins, const histogram_options& options = {}) {
  const auto values = detail::samples_of(x);
  auto chosen = detail::histogram_bins(values, bins, options.range);
  auto counts = detail::totals_by_bin({chosen.count()}, chosen.finder(values), values.size(),
                                      detail::unit_weight{});
  return std::tuple{std::move(counts), std::move(chosen.edges)};
}
template <detail::array_like X>
auto histogram(const X& x, const histogram_options& options = {}) {
  return histogram(x, 10, options);
}

/// With `.density` or `.weights`, the result is `double`. On CUDA, weights are added atomically,
/// so the last bits can change from run to run.
template <class X, class T, class Bins = std::initializer_list<double>>
auto histogram(const detail::second_choice<X, T>& x, const Bins& bins,
               const weighted_histogram_options& options) {
  options.weights.require_shape("histogram", x.shape());
  const auto values = detail::samples_of(static_cast<const X&>(x));
  auto chosen = detail::histogram_bins(values, bins, options.range);
  auto totals = detail::double_totals({chosen.count()}, chosen.finder(values), values.size(),
                                      options.weights);
  if (options.density) totals = totals / sum(totals) / chosen.widths();
  return std::tuple{std::move(totals), std::move(chosen.edges)};
}
template <class X, class T>
auto histogram(const detail::second_choice<X, T>& x, const weighted_histogram_options& options) {
  return histogram(x, 10, options);
}

/// The `double` totals of points in a grid, x along axis 0, and the edges along x and y. `bins` is
/// a count or edges for both axes, `{nx, ny}`, or a pair or tuple with a count or edges for each.
template <detail::array_like X, detail::array_like Y, class Bins = std::initializer_list<integer>>
auto histogram2d(const X& x, const Y& y, const Bins& bins,
                 const histogram2d_options& options = {}) {
  using namespace detail;
  if (x.ndim() != 1 || x.shape() != y.shape()) {
    fail<shape_error>("histogram2d: x and y must have one axis of one size, not shapes ", x.shape(),
                      " and ", y.shape());
  }
  options.weights.require_shape("histogram2d", x.shape());
  using T = mean_t<promote_t<value_type_t<X>, value_type_t<Y>>>;
  const auto xs = samples_of(x);
  const auto ys = samples_of(y);
  auto rows = bins_for<double, T>("histogram2d", xs, bins_of_axis<0>(bins), options.range[0]);
  auto columns = bins_for<double, T>("histogram2d", ys, bins_of_axis<1>(bins), options.range[1]);
  const cell_finder<decltype(rows.finder(xs)), decltype(columns.finder(ys))> cells{
      rows.finder(xs), columns.finder(ys)};
  auto totals = double_totals({rows.count(), columns.count()}, cells, xs.size(), options.weights);
  if (options.density) totals = totals / sum(totals) / rows.widths()(_, newaxis) / columns.widths();
  return std::tuple{std::move(totals), std::move(rows.edges), std::move(columns.edges)};
}
template <detail::array_like X, detail::array_like Y>
auto histogram2d(const X& x, const Y& y, const histogram2d_options& options = {}) {
  return histogram2d(x, y, 10, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
