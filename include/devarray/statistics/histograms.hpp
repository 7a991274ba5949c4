// Histograms. A value on an edge goes into the bin that NumPy puts it in. Only equal bins with a
// given range never wait for the device: all else must be checked.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/statistics/bin_method.hpp>
#include <devarray/statistics/bin_totals.hpp>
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

/// The edges that `histogram` would use.
template <array_like X, class Bins = std::initializer_list<double>>
auto histogram_bin_edges(const X& x, const Bins& bins, const histogram_options& options = {}) {
  const detail::operation_scope named("histogram_bin_edges");
  return detail::histogram_bins(detail::samples_of(x), bins, options.range).edges;
}
template <array_like X>
auto histogram_bin_edges(const X& x, const histogram_options& options = {}) {
  return histogram_bin_edges(x, 10, options);
}

/// How many values are in each bin, and the edges: `auto [counts, edges] = histogram(x, 20)`.
/// `bins` is a count of equal bins, 10 if left out, a `bin_method`, or a device array of edges.
template <array_like X, class Bins = std::initializer_list<double>>
auto histogram(const X& x, const Bins& bins, const histogram_options& options = {}) {
  const detail::operation_scope named("histogram");
  const auto values = detail::samples_of(x);
  auto chosen = detail::histogram_bins(values, bins, options.range);
  auto counts = detail::totals_by_bin({chosen.count()}, chosen.finder(values), values.size(),
                                      detail::unit_weight{});
  return std::tuple{std::move(counts), std::move(chosen.edges)};
}
template <array_like X>
auto histogram(const X& x, const histogram_options& options = {}) {
  return histogram(x, 10, options);
}

/// With `.density` or `.weights`, the result is `double`.
/// On CUDA, weights are added atomically, so the last bits can change from run to run.
template <class X, class T, class Bins = std::initializer_list<double>>
auto histogram(const detail::second_choice<X, T>& x, const Bins& bins,
               const weighted_histogram_options& options) {
  const detail::operation_scope named("histogram");
  options.weights.require_shape("histogram", x.shape());
  if (std::same_as<Bins, bin_method> && options.weights) {
    detail::fail<value_error>("histogram: a bin_method takes no weights: give a count or edges");
  }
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

/// The `double` totals of points in a grid, x along axis 0, and the edges along x and y.
/// `bins` is a count or edges for both axes, `{nx, ny}`, or a pair or tuple with a count or edges
/// for each.
template <array_like X, array_like Y, class Bins = std::initializer_list<integer>>
auto histogram2d(const X& x, const Y& y, const Bins& bins,
                 const histogram2d_options& options = {}) {
  const detail::operation_scope named("histogram2d");
  return detail::totals_in_grid(x, y, bins, options.range, options.density, options.weights);
}
template <array_like X, array_like Y>
auto histogram2d(const X& x, const Y& y, const histogram2d_options& options = {}) {
  return histogram2d(x, y, 10, options);
}

/// The options with which `bincount` gives `int64_t` counts.
struct bincount_options {
  integer minlength = 0;  ///< The least size of the result.
};

/// The options with which `bincount` gives `double` sums of weights.
struct weighted_bincount_options {
  detail::real_array weights{};  ///< Any real array of the values' shape.
  integer minlength = 0;         ///< The least size of the result.
};

/// The options of `digitize`.
struct digitize_options {
  bool right = false;  ///< Whether a bin holds its greater edge, not its lesser.
};

/// How often each number from 0 to the greatest occurs. A negative one is a `value_error`.
template <array_like X>
device_array<int64_t> bincount(const X& x, bincount_options options = {}) {
  return detail::totals_by_number(x, detail::unit_weight{}, options.minlength);
}

/// The sum of each number's weights. On CUDA the last bits can change from run to run.
template <class X, class T>
device_array<double> bincount(const detail::second_choice<X, T>& x,
                              const weighted_bincount_options& options) {
  options.weights.require_shape("bincount", x.shape());
  return detail::totals_by_number(static_cast<const X&>(x), options.weights.reader(),
                                  options.minlength);
}
template <array_like X, array_like Weights>
device_array<double> bincount(const X& x, const Weights& weights, bincount_options options = {}) {
  return bincount(x, {.weights = weights, .minlength = options.minlength});
}
template <array_like X, array_like Weights, std::integral Length>
device_array<double> bincount(const X& x, const Weights& weights, Length minlength) {
  return bincount(x, {.weights = weights, .minlength = minlength});
}

/// For an array or a scalar, the number of its bin.
/// It is 0 before the first edge, 1 from there to the second, and so on. The edges may increase or
/// decrease.
template <class X, array_like Edges = detail::braced<double>>
device_array<int64_t> digitize(const X& x, const Edges& bins, digitize_options options = {}) {
  const detail::operation_scope named("digitize");
  return detail::bin_numbers_of(x, detail::readable(bins), options.right);
}

}  // namespace devarray::inline DEVARRAY_ABI
