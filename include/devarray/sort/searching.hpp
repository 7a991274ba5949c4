// Searching and counting. These need no sort, and so compile faster than sorting does.
#pragma once

#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/sort/search.hpp>

#include <cstdint>
#include <optional>

namespace devarray {

/// Where `searchsorted` puts a value among its equals.
enum class side : std::uint8_t { left, right };

}  // namespace devarray

namespace devarray::inline DEVARRAY_ABI {

/// The options of `searchsorted`.
struct searchsorted_options {
  devarray::side side = devarray::side::left;  ///< Before or after equal elements.
  /// The indices that sort the array, if it is not sorted. Checking them waits for the device.
  std::optional<device_view<const int64_t>> sorter{};
};

/// The index at which each value would go into `sorted` to keep it in order.
/// `values` is an array or a scalar. `sorted` has one axis and is in the order that `sort` gives.
template <array_like X, class Values = detail::braced<double>>
device_array<int64_t> searchsorted(const X& sorted, const Values& values,
                                   const searchsorted_options& options) {
  const bool is_right = options.side == side::right;
  return options.sorter ? detail::places_by_sorter(sorted, values, is_right, *options.sorter)
                        : detail::places_in(sorted, values, is_right);
}

template <array_like X, class Values = detail::braced<double>>
device_array<int64_t> searchsorted(const X& sorted, const Values& values) {
  return detail::places_in(sorted, values, false);
}

/// How many elements are not zero.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
device_array<int64_t> count_nonzero(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::reduction("count_nonzero", x.shape(), axes, options.keepdims)
      .run(detail::sum_reducer<int64_t>{}, detail::cast_to<bool>(x));
}
template <array_like X>
device_array<int64_t> count_nonzero(const X& x, reduce_options options = {}) {
  return count_nonzero(x, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
