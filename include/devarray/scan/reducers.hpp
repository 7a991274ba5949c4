// What each scan does with values.
#pragma once

#include <devarray/reduce/reducers.hpp>

namespace devarray::detail {

template <class T>
struct running_sum : sum_reducer<T> {
  /// Negative, since adding +0 would turn a first −0 into +0.
  DEVARRAY_FN running_sum_t<T> identity() const { return -convert<running_sum_t<T>>(0); }
};

}  // namespace devarray::detail
