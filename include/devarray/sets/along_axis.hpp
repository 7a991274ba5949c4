// The distinct parts along an axis, such as the rows of a matrix. They come in dictionary order.
#pragma once

#include <devarray/sets/functions.hpp>
#include <devarray/sets/part_keys.hpp>

#include <concepts>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// The distinct parts along an axis, where each first occurs, their inverse, and their counts.
template <array_like X, std::integral Axis>
unique_all_result<value_type_t<X>> unique_all(const X& x, Axis axis,
                                              unique_options options = {.equal_nan = false}) {
  const int along = detail::normalize_axis("unique", axis, x.ndim());
  const auto whole = detail::readable(x);
  const detail::sorted_parts<value_type_t<X>> parts(whole, along, options.equal_nan);
  const detail::equal_runs runs(parts.keys, false);
  auto firsts = runs.firsts(parts.order);
  return {take(whole, firsts, along, {.mode = index_mode::clip}), std::move(firsts),
          runs.numbers(parts.order, parts.order.shape()), runs.lengths()};
}

/// The distinct parts along an axis, and how often each occurs.
template <array_like X, std::integral Axis>
unique_counts_result<value_type_t<X>> unique_counts(const X& x, Axis axis,
                                                    unique_options options = {.equal_nan = false}) {
  auto all = unique_all(x, axis, options);
  return {std::move(all.values), std::move(all.counts)};
}

/// The distinct parts along an axis, and the indices into them that rebuild `x`.
template <array_like X, std::integral Axis>
unique_inverse_result<value_type_t<X>> unique_inverse(const X& x, Axis axis,
                                                      unique_options options = {
                                                          .equal_nan = false}) {
  auto all = unique_all(x, axis, options);
  return {std::move(all.values), std::move(all.inverse_indices)};
}

/// The distinct parts along an axis: `unique(m, 0)` gives rows.
/// As in NumPy, a row with a NaN equals no other, unless the options say so.
template <array_like X, std::integral Axis>
auto unique(const X& x, Axis axis, unique_options options) {
  const detail::operation_scope named("unique");
  return unique_all(x, axis, options).values;
}
template <array_like X, std::integral Axis>
auto unique(const X& x, Axis axis) {
  return devarray::unique(x, axis, {.equal_nan = x.ndim() == 1});
}

}  // namespace devarray::inline DEVARRAY_ABI
