// Reduces curves and images on the device to what a picture can show.
#pragma once

#include <devarray/array.hpp>
#include <devarray/kernel/for_each.hpp>
#include <devarray/plot/figures.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace devarray::detail {

template <class X>
constexpr bool require_drawable() {
  constexpr bool is_real = numeric<value_type_t<X>> && !complex_number<value_type_t<X>>;
  static_assert(is_real, "only real numbers can be drawn: plot da::abs(x) or da::real(x)");
  return is_real;
}

/// Where part `part` starts when `count` items are cut into `parts` nearly equal runs.
DEVARRAY_FN inline int64_t run_start(int64_t part, int64_t parts, int64_t count) {
  return (count / parts * part) + (count % parts * part / parts);
}

/// What the axes need to know of some values in order.
struct value_survey {
  value_range finite;
  bool rises = true;
  bool falls = true;
};

/// Thread `lane` surveys every `lanes`th element, so that neighbouring threads read neighbours.
template <class T>
struct survey_lane {
  plot_number offset;

  DEVARRAY_FN void operator()(int64_t lane, span<const T, 2> values,
                              span<value_survey> lanes) const {
    value_survey survey;
    const int64_t columns = values.extent(1);
    for (int64_t i = lane; i < values.size(); i += lanes.size()) {
      const int64_t row = i / columns;
      const int64_t column = i % columns;
      const auto value = plot_number(values(row, column)).minus(offset);
      const auto before = plot_number(values(row, column > 0 ? column - 1 : 0)).minus(offset);
      if (std::isfinite(value)) survey.finite.include({value, value});
      survey.rises = survey.rises && before <= value;
      survey.falls = survey.falls && before >= value;
    }
    lanes(lane) = survey;
  }
};

template <class Dependent>
struct merge_lanes {
  DEVARRAY_FN void operator()(int64_t /*only*/, span<const value_survey> lanes,
                              span<value_survey> total) const {
    value_survey survey;
    for (int64_t lane = 0; lane < lanes.size(); ++lane) {
      survey.finite.include(lanes(lane).finite);
      survey.rises = survey.rises && lanes(lane).rises;
      survey.falls = survey.falls && lanes(lane).falls;
    }
    total(0) = survey;
  }
};

/// The range of a matrix less an offset, and the order within its rows.
template <class T>
value_survey survey_of(const device_view<const T>& values, plot_number offset = {}) {
  constexpr int64_t most_lanes = 8192;
  auto lanes = empty<dependent_t<value_survey, T>>({std::min(values.size(), most_lanes)});
  auto total = empty<dependent_t<value_survey, T>>({1});
  devarray::for_each({lanes.size()}, survey_lane<T>{offset}, values, lanes);
  devarray::for_each({1}, merge_lanes<dependent_t<void, T>>{}, lanes, total);
  return total.copy_to_host()[0];
}

/// Calls `visit(i, j)` for the elements that a cell covers.
template <class Image, class Cells, class Visit>
DEVARRAY_FN void visit_cell(int64_t row, int64_t column, const Image& image, const Cells& cells,
                            const Visit& visit) {
  const int64_t bottom = run_start(row + 1, cells.extent(0), image.extent(0));
  const int64_t left = run_start(column, cells.extent(1), image.extent(1));
  const int64_t right = run_start(column + 1, cells.extent(1), image.extent(1));
  for (int64_t i = run_start(row, cells.extent(0), image.extent(0)); i < bottom; ++i) {
    for (int64_t j = left; j < right; ++j) visit(i, j);
  }
}

DEVARRAY_FN inline double within_unit(double x) { return std::fmin(std::fmax(x, 0.0), 1.0); }

/// Gives a cell the mean colour of the elements that it covers, NaN aside.
template <class T>
struct average_cell {
  axis_scale colors;
  plot_number offset;

  DEVARRAY_FN void operator()(int64_t row, int64_t column, span<const T, 2> image,
                              span<std::uint8_t, 2> levels) const {
    double sum = 0;
    double count = 0;
    visit_cell(row, column, image, levels, [&](int64_t i, int64_t j) {
      const double fraction = colors.fraction(plot_number(image(i, j)).minus(offset));
      if (std::isnan(fraction)) return;
      sum += within_unit(fraction);
      count += 1;
    });
    const double level = count > 0 ? std::round(sum / count * top_level) : double{missing_level};
    levels(row, column) = static_cast<std::uint8_t>(level);
  }
};

/// Gives a cell the mean red, green and blue that its elements show on white. NaN is transparent.
template <class T>
struct average_colors {
  axis_scale channels;
  double opaque;

  DEVARRAY_FN void operator()(int64_t row, int64_t column, span<const T, 3> image,
                              span<std::uint8_t, 3> cells) const {
    double ink[3] = {};
    double count = 0;
    visit_cell(row, column, image, cells, [&](int64_t i, int64_t j) {
      double alpha = image.extent(2) == 4 ? plot_number(image(i, j, 3)).nearest / opaque : 1;
      double lacking[3];
      for (int k = 0; k < 3; ++k) {
        lacking[k] = 1 - channels.fraction(plot_number(image(i, j, k)).nearest);
        if (std::isnan(lacking[k])) alpha = 0;
      }
      for (int k = 0; k < 3; ++k) ink[k] += within_unit(alpha) * within_unit(lacking[k]);
      count += 1;
    });
    for (int k = 0; k < 3; ++k) {
      cells(row, column, k) = static_cast<std::uint8_t>(std::round(255 * (1 - (ink[k] / count))));
    }
  }
};

/// The first, lowest, highest and last point of a run draw the same column as all of its points.
inline constexpr int64_t points_per_run = 4;

/// Keeps those points of each run of a curve whose x is sorted. A run is one strip of the x axis,
/// and one more at each end holds what is out of view.
template <class Dependent>
struct thin_run {
  axis_scale strips;  // In the direction in which x is sorted.

  DEVARRAY_FN int64_t start(int64_t run, int64_t runs, span<const double> x) const {
    if (run == 0 || run == runs) return run_start(run, runs, x.size());
    const double edge = static_cast<double>(run - 1) / static_cast<double>(runs - 2);
    int64_t low = 0;
    int64_t high = x.size();
    while (low < high) {
      const int64_t middle = low + ((high - low) / 2);
      if (strips.fraction(x(middle)) < edge) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  DEVARRAY_FN void operator()(int64_t run, span<const double> x, span<const double> y,
                              span<plot_point, 2> kept) const {
    const int64_t begin = start(run, kept.extent(0), x);
    const int64_t end = start(run + 1, kept.extent(0), x);
    // An empty run repeats the point before it.
    const int64_t last = end > 0 ? end - 1 : 0;
    const int64_t first = begin < end ? begin : last;
    int64_t lowest = first;
    int64_t highest = first;
    value_range seen;
    for (int64_t i = begin; i < end; ++i) {
      if (!std::isfinite(x(i)) || !std::isfinite(y(i))) continue;
      if (y(i) < seen.low) lowest = i;
      if (y(i) > seen.high) highest = i;
      seen.include({y(i), y(i)});
    }
    const int64_t chosen[points_per_run] = {first, lowest < highest ? lowest : highest,
                                            lowest < highest ? highest : lowest, last};
    for (int64_t k = 0; k < points_per_run; ++k) kept(run, k) = {x(chosen[k]), y(chosen[k])};
  }
};

/// The points to draw of a curve, in a picture `width` pixels wide. If x is not sorted, or each
/// point gets a marker, that is all.
template <class Real>
std::vector<plot_point> thinned_curve(const device_view<const Real>& x,
                                      const device_view<const Real>& y, const value_survey& order,
                                      const axis_scale& axis, int64_t width, bool has_markers) {
  const int64_t runs = width + 2;
  std::vector<plot_point> points;
  if (has_markers || !(order.rises || order.falls) || y.size() <= points_per_run * runs) {
    const auto xs = x.copy_to_host();
    const auto ys = y.copy_to_host();
    for (int64_t i = 0; i < y.size(); ++i) points.push_back({xs[i], ys[i]});
    return points;
  }
  const axis_scale strips =
      order.rises ? axis_scale{axis.low(), axis.high()} : axis_scale{axis.high(), axis.low()};
  auto kept = empty<dependent_t<plot_point, Real>>({runs, points_per_run});
  devarray::for_each({runs}, thin_run<Real>{strips}, x, y, kept);
  points.resize(static_cast<std::size_t>(kept.size()));
  kept.copy_to_host(points);
  const auto same = [](plot_point a, plot_point b) { return a.x == b.x && a.y == b.y; };
  points.erase(std::unique(points.begin(), points.end(), same), points.end());
  return points;
}

}  // namespace devarray::detail
