// Searching a sorted array for many values.
#pragma once

#include <devarray/backend/search.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/reduce/extremes.hpp>

namespace devarray::detail {

inline void check_search_shapes(const dims& sorted, const dims& sorter) {
  if (sorted.rank() != 1) {
    fail<value_error>("searchsorted: the sorted array must have one axis, not shape ", sorted);
  }
  if (sorter != sorted) {
    fail<value_error>("searchsorted: a sorter of shape ", sorter, " does not match shape ", sorted);
  }
}

/// Where each of `values` would go in `sorted`: after its equals if `is_right`, and else before.
template <array_like X, class Values>
device_array<int64_t> places_in(const X& sorted, const Values& values, bool is_right,
                                const int64_t* sorter = nullptr) {
  using T = value_type_t<X>;
  check_search_shapes(sorted.shape(), sorted.shape());
  const auto table = contiguous<T>(sorted);
  return fuse(search_op<T>{read_pointer(table), table.size(), is_right, sorter},
              array_or_scalar(values));
}

/// The same in an array that the indices of `sorter` put in order. Waits to check them.
template <array_like X, class Values, array_like Sorter>
device_array<int64_t> places_by_sorter(const X& x, const Values& values, bool is_right,
                                       const Sorter& sorter) {
  check_search_shapes(x.shape(), sorter.shape());
  const auto order = contiguous<value_type_t<Sorter>>(sorter);
  if (order.size() > 0) {
    const auto [least, greatest] = extremes_of("searchsorted", order);
    if (least < 0 || greatest >= order.size()) {
      fail<value_error>("searchsorted: the sorter has an index out of range for size ",
                        order.size());
    }
  }
  return places_in(x, values, is_right, read_pointer(order));
}

}  // namespace devarray::detail
