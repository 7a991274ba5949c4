// Histograms of points with any number of coordinates.
#pragma once

#include <devarray/math/sequences.hpp>
#include <devarray/statistics/bin_totals.hpp>

#include <initializer_list>
#include <tuple>
#include <vector>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `histogramdd`.
struct histogramdd_options {
  detail::named_only tag{};
  /// `{first, last}` of equal bins for each coordinate, or `{}` for that of the data.
  detail::bin_range range[max_rank]{};
  bool density = false;          ///< Whether to scale the result so that its integral is 1.
  detail::real_array weights{};  ///< Any real array with a value for each point.
};

/// What `histogramdd` returns.
template <class Real>
struct histogramdd_result {
  device_array<Real> totals;              ///< With an axis for each coordinate.
  std::vector<device_array<Real>> edges;  ///< Along each axis.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// A point's cell in C order after one more coordinate, or −1 once one is outside its bins.
template <class Finder>
struct next_cell_op {
  static constexpr int cost = 16;

  Finder finder;
  int64_t bins;

  template <class T>
  DEVARRAY_FN int64_t operator()(int64_t cell, T coordinate) const {
    const int64_t bin = cell < 0 || bins == 0 ? -1 : finder.bin_of(coordinate);
    return bin < 0 ? -1 : (cell * bins) + bin;
  }
};

/// Each coordinate of all points: the columns of an array, or the members of a tuple or a range.
template <class Sample>
auto coordinates_of(const Sample& sample) {
  if constexpr (array_like<Sample>) {
    if (sample.ndim() != 1 && sample.ndim() != 2) {
      fail<shape_error>("histogramdd: the points must be the rows of a matrix, not of shape ",
                        sample.shape());
    }
    const auto rows =
        readable(sample).reshape({sample.shape(0), sample.ndim() == 1 ? 1 : sample.shape(1)});
    std::vector<decltype(samples_of(rows))> columns;
    for (int64_t k = 0; k < rows.shape(1); ++k) columns.push_back(samples_of(rows(_, k)));
    return columns;
  } else {
    using T = typename common_element<Sample>::type;
    std::vector<decltype(samples_of(device_view<const T>()))> columns;
    for_each_array(sample, [&](const auto& each) {
      if (each.ndim() != 1 || (!columns.empty() && each.size() != columns[0].size())) {
        fail<shape_error>(
            "histogramdd: the coordinates must have one axis of one size, but number ",
            columns.size(), " has shape ", each.shape());
      }
      columns.push_back(samples_of(contiguous<T>(each)));
    });
    return columns;
  }
}

/// Calls `visit` with the count or the edges of each of `axes` axes.
template <class Bins, class Visit>
void for_each_axis_bins(const Bins& bins, std::size_t axes, const Visit& visit) {
  const auto require_count = [&](std::size_t given) {
    if (given != axes) fail<value_error>("histogramdd: bins for ", given, " axes, not for ", axes);
  };
  if constexpr (bin_count<Bins>) {
    for (std::size_t axis = 0; axis < axes; ++axis) visit(bins);
  } else if constexpr (requires { std::size(bins), std::begin(bins); }) {
    require_count(std::size(bins));
    for (const auto& each : bins) visit(each);
  } else {
    static_assert(!array_like<Bins>, "each axis needs its own edges: pass std::tie(x_edges, ...)");
    require_count(std::tuple_size_v<Bins>);
    std::apply([&](const auto&... each) { (visit(each), ...); }, bins);
  }
}

template <class T, class Bins>
auto totals_in_cells(const std::vector<device_view<const T>>& coordinates, const Bins& bins,
                     const histogramdd_options& options) {
  using real = dependent_t<double, T>;
  using index = dependent_t<int64_t, T>;
  const std::size_t axes = coordinates.size();
  if (axes == 0 || axes > max_rank) {
    fail<shape_error>("histogramdd: a point has from 1 to ", max_rank, " coordinates, not ", axes);
  }
  for (std::size_t axis = axes; axis < max_rank; ++axis) {
    if (options.range[axis].ends) {
      fail<value_error>("histogramdd: a range for axis ", axis, " of only ", axes);
    }
  }
  options.weights.require_shape("histogramdd", coordinates[0].shape());
  histogramdd_result<real> result;
  std::vector<device_array<real>> widths;
  auto cells = zeros<index>(coordinates[0].shape());
  dims shape;
  for_each_axis_bins(bins, axes, [&](const auto& given) {
    const device_view<const T>& values = coordinates[shape.size()];
    const auto own =
        bins_for<real, mean_t<T>>("histogramdd", values, given, options.range[shape.size()]);
    shape.push_back(own.count());
    checked_size(shape);
    cells = fuse(next_cell_op<decltype(own.finder(values))>{own.finder(values), own.count()}, cells,
                 values);
    result.edges.emplace_back(cast_to<real>(own.edges));
    if (options.density) widths.emplace_back(own.widths());
  });
  result.totals =
      double_totals(shape, bin_numbers<index>{read_pointer(cells)}, cells.size(), options.weights);
  if (options.density) result.totals /= devarray::sum(result.totals);
  for (std::size_t axis = 0; axis < widths.size(); ++axis) {
    dims along = dims::filled(static_cast<int>(axes - axis), 1);
    along[0] = widths[axis].size();
    result.totals /= widths[axis].reshape(along);
  }
  return result;
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The `double` totals of points in a grid: `auto [totals, edges] = histogramdd(points, {4, 8,
/// 8})`. The points are the rows of a matrix, or a tuple or range with an array for each
/// coordinate. `bins` is one count, a count for each axis, or a tuple or range with a count or
/// edges for each.
template <class Sample, class Bins = std::initializer_list<integer>>
auto histogramdd(const Sample& sample, const Bins& bins, const histogramdd_options& options = {}) {
  return detail::totals_in_cells(detail::coordinates_of(sample), bins, options);
}
template <class Sample>
auto histogramdd(const Sample& sample, const histogramdd_options& options = {}) {
  return histogramdd(sample, 10, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
