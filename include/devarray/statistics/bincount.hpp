// Numbering the bins that values fall in, and counting such numbers. Both wait for the device.
#pragma once

#include <devarray/statistics/binning.hpp>

#include <algorithm>
#include <limits>

namespace devarray::inline DEVARRAY_ABI {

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

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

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
    const auto [least, greatest] = extremes_of(numbers);
    if (integer_less(least, 0) || !integer_less(greatest, std::numeric_limits<int64_t>::max())) {
      fail<value_error>("bincount: there is no bin for ",
                        +(integer_less(least, 0) ? least : greatest));
    }
    bins = std::max(bins, static_cast<int64_t>(greatest) + 1);
  }
  return totals_by_bin({bins}, bin_numbers<T>{read_pointer(numbers)}, numbers.size(), weight_of);
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// How often each number from 0 to the greatest occurs. A negative one is a `value_error`.
template <detail::array_like X>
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
template <detail::array_like X, detail::array_like Weights>
device_array<double> bincount(const X& x, const Weights& weights, bincount_options options = {}) {
  return bincount(x, {.weights = weights, .minlength = options.minlength});
}

/// For an array or a scalar, the number of its bin: 0 before the first edge, 1 from there to the
/// second, and so on. The edges may increase or decrease.
template <class X, detail::array_like Edges>
device_array<int64_t> digitize(const X& x, const Edges& bins, digitize_options options = {}) {
  const auto edges = detail::readable(bins);
  const auto [rises, falls] = detail::directions_of("digitize", edges);
  if (rises && falls) detail::fail<value_error>("digitize: the edges both increase and decrease");
  const searchsorted_options among_equals{.side = options.right ? side::left : side::right};
  if (!falls) return searchsorted(edges, x, among_equals);
  using numbers = detail::dependent_t<device_array<int64_t>, X>;
  return edges.size() - numbers(searchsorted(edges(slice(_, _, -1)), x, among_equals));
}

}  // namespace devarray::inline DEVARRAY_ABI
