// What sorting and selection work on, as plain values that a kernel can take.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/scalar/sort_key.hpp>

namespace devarray::detail {

/// Contiguous rows of the bits of elements, and how those become keys.
template <class Key>
struct coded_rows {
  const Key* values;
  to_key_op<Key> code;
  int64_t count;
  int64_t length;
};

/// Places in a sorted row, from 0 up to its last. They are in device memory.
struct sorted_places {
  const double* first;
  int64_t count;
  bool differ_by_row;  // If so, each has a value for every row.

  DEVARRAY_FN int64_t rank(int64_t place, int64_t row, int64_t rows) const {
    return static_cast<int64_t>(first[differ_by_row ? (place * rows) + row : place]);
  }
};

/// Of a sorted row, the value at the whole part of a place, the next if there is one, and the last.
template <class Key>
struct neighbours {
  Key below;
  Key above;
  Key last;
};

}  // namespace devarray::detail
