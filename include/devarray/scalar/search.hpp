// Binary search in a sorted table, for one value.
#pragma once

#include <devarray/scalar/exact.hpp>

namespace devarray::detail {

/// The number of elements that sort before a value, or with `is_right` not after it.
template <class Element>
struct search_op {
  static constexpr int cost = 64;
  const Element* sorted;
  int64_t size;
  bool is_right = false;
  const int64_t* sorter = nullptr;  // If not null, the indices that sort the elements.

  template <class Value>
  DEVARRAY_FN int64_t operator()(Value value) const {
    int64_t first = 0;
    // The steps do not depend on the values, so there is no branch to mispredict or diverge on.
    for (int64_t left = size; left > 0; left /= 2) {
      const int64_t middle = first + (left / 2);
      const Element found = sorted[sorter != nullptr ? sorter[middle] : middle];
      const bool goes_on = is_right ? !precedes(value, found) : precedes(found, value);
      first += (left - (left / 2)) & -static_cast<int64_t>(goes_on);
    }
    return first;
  }
};

}  // namespace devarray::detail
