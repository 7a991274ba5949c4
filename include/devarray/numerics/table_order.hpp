// Putting the points of a table in order.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/ops/comparison.hpp>
#include <devarray/scalar/search.hpp>

namespace devarray::detail {

/// One pass of a merge sort of indices: which one belongs at a place when runs merge in pairs.
template <class T>
struct merge_runs_op {
  static constexpr int cost = search_op<T>::cost;

  const T* keys;
  const int64_t* order;  // Sorted within each run. Null while a run is a single element.
  int64_t size;
  int64_t run;

  DEVARRAY_FN int64_t index(int64_t place) const { return order != nullptr ? order[place] : place; }
  DEVARRAY_FN bool is_before(int64_t a, int64_t b) const {
    return sorts_before(keys[index(a)], keys[index(b)]);
  }

  DEVARRAY_FN int64_t operator()(int64_t place) const {
    const int64_t first = place & -(2 * run);
    const int64_t second = first + run;
    if (second >= size || !is_before(second, second - 1)) return index(place);
    const int64_t end = ops::minimum{}(second + run, size);
    // Search for how many of the elements before this place come from the first run.
    const int64_t before = place - first;
    int64_t taken = ops::maximum{}(before - (end - second), int64_t{0});
    for (int64_t most = ops::minimum{}(before, run); taken < most;) {
      const int64_t middle = (taken + most) / 2;
      if (is_before(second + (before - middle) - 1, first + middle)) {
        most = middle;
      } else {
        taken = middle + 1;
      }
    }
    const int64_t left = first + taken;
    const int64_t right = second + (before - taken);
    return index(left == second || (right < end && is_before(right, left)) ? right : left);
  }
};

/// The indices that sort a vector stably. `argsort` is faster for a long one in no order, but every
/// program that includes it pays for parsing CUB.
template <class T>
device_array<int64_t> table_order(const device_array<T>& keys) {
  device_array<dependent_t<int64_t, T>> order;
  for (int64_t run = 1; run == 1 || run < keys.size(); run *= 2) {
    const merge_runs_op<T> merge{read_pointer(keys), run > 1 ? read_pointer(order) : nullptr,
                                 keys.size(), run};
    order = fuse(merge, flat_indices(keys.shape())).eval();
  }
  return order;
}

}  // namespace devarray::detail
