// `for (auto row : a)` goes along the first axis, as in Python.
#pragma once

#include <devarray/array/lazy.hpp>

namespace devarray::detail {

/// Only what a range-based `for` needs, so that other libraries do not take an array for a range.
template <class X>
struct first_axis_cursor {
  X* array;
  int64_t index;

  auto operator*() const { return (*array)(index); }
  void operator++() { ++index; }
  bool operator==(const first_axis_cursor&) const = default;
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

template <array_like X>
detail::first_axis_cursor<X> begin(X& x) {
  return {&x, 0};
}

template <array_like X>
detail::first_axis_cursor<X> end(X& x) {
  if (x.ndim() == 0) detail::fail<shape_error>("a loop cannot go over a 0-d array");
  return {&x, x.shape(0)};
}

}  // namespace devarray::inline DEVARRAY_ABI
