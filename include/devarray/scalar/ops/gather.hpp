// Reading from a table by an index, as an operation in a formula.
#pragma once

#include <devarray/core/dims.hpp>

namespace devarray::detail {

/// The element that is `index` steps of `stride` past an offset.
template <class T>
struct gather_op {
  const T* values;
  int64_t stride;

  DEVARRAY_FN T operator()(int64_t offset, int64_t index) const {
    return values[offset + (index * stride)];
  }
};

}  // namespace devarray::detail
