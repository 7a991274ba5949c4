// The measurements of scipy.ndimage.
//
// Those of regions take `(x)` for the whole image, `(x, labels)` for all elements with a label
// above 0, and `(x, labels, index)` for each label in `index`, which is an integer, or an array or
// a list of them.
#pragma once

#include <devarray/ndimage/binary.hpp>
#include <devarray/ndimage/regions.hpp>

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace devarray::ndimage {

/// What `label` returns.
template <class Label>
struct label_result {
  device_array<Label> labels;  ///< 0 for the background, and from 1 up for the features.
  int64_t num_features;        ///< The highest label.

  /// For `std::tie(…) =`.
  operator std::tuple<device_array<Label>&, int64_t&>() && { return {labels, num_features}; }
};

/// Numbers the connected features in the order of their first elements. Waits for the device.
template <class Label = std::int32_t, array_like X>
label_result<Label> label(const X& x, const detail::image::flag_array& structure = {}) {
  auto [labels, count] = detail::image::labelled<Label>(x, structure);
  return {std::move(labels), count};
}

/// For each label from 1, a slice for each axis, or none if it is absent. Waits for the device.
template <array_like Labels>
std::vector<std::vector<slice>> find_objects(const Labels& labels, integer max_label = 0) {
  return detail::image::region_boxes(labels, max_label);
}

/// The sum of each region, as `double`.
template <array_like X, array_like Labels, class Index = detail::braced<int64_t>>
auto sum_labels(const X& x, const Labels& labels, const Index& index) {
  return detail::image::region_sums(x, {"sum_labels", x.shape(), labels, index}, false);
}
template <array_like X, array_like Labels>
auto sum_labels(const X& x, const Labels& labels) {
  return detail::image::region_sums(x, {"sum_labels", x.shape(), labels}, false);
}
template <array_like X>
auto sum_labels(const X& x) {
  return devarray::sum<double>(x);
}

/// The mean of each region, as `double`; NaN if it is empty.
template <array_like X, array_like Labels, class Index = detail::braced<int64_t>>
auto mean(const X& x, const Labels& labels, const Index& index) {
  return detail::image::region_sums(x, {"mean", x.shape(), labels, index}, true);
}
template <array_like X, array_like Labels>
auto mean(const X& x, const Labels& labels) {
  return detail::image::region_sums(x, {"mean", x.shape(), labels}, true);
}
template <array_like X>
auto mean(const X& x) {
  return devarray::mean<double>(x);
}

/// The least value in each region; 0 if it is empty.
template <array_like X, array_like Labels, class Index = detail::braced<int64_t>>
auto minimum(const X& x, const Labels& labels, const Index& index) {
  return detail::image::region_extremes(x, {"minimum", x.shape(), labels, index}, false);
}
template <array_like X, array_like Labels>
auto minimum(const X& x, const Labels& labels) {
  return detail::image::region_extremes(x, {"minimum", x.shape(), labels}, false);
}
template <array_like X>
auto minimum(const X& x) {
  return devarray::min(x);
}

/// The greatest value in each region; 0 if it is empty.
template <array_like X, array_like Labels, class Index = detail::braced<int64_t>>
auto maximum(const X& x, const Labels& labels, const Index& index) {
  return detail::image::region_extremes(x, {"maximum", x.shape(), labels, index}, true);
}
template <array_like X, array_like Labels>
auto maximum(const X& x, const Labels& labels) {
  return detail::image::region_extremes(x, {"maximum", x.shape(), labels}, true);
}
template <array_like X>
auto maximum(const X& x) {
  return devarray::max(x);
}

/// The mean position in each region, weighted by `x`. The last axis holds the coordinates.
template <array_like X, array_like Labels, class Index = detail::braced<int64_t>>
auto center_of_mass(const X& x, const Labels& labels, const Index& index) {
  return detail::image::region_centres(x, {"center_of_mass", x.shape(), labels, index});
}
template <array_like X, array_like Labels>
auto center_of_mass(const X& x, const Labels& labels) {
  return detail::image::region_centres(x, {"center_of_mass", x.shape(), labels});
}
template <array_like X>
auto center_of_mass(const X& x) {
  return detail::image::region_centres(x, {"center_of_mass", x.shape()});
}

}  // namespace devarray::ndimage
