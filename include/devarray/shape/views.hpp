// Views that other functions take of their arguments.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/shape/piece_plans.hpp>

#include <string_view>
#include <utility>
#include <vector>

namespace devarray::detail {

/// The same as `rearranged`, but a view is read-only.
template <array_like X, class Change>
auto rearranged_to_read(X&& x, const Change& change) {
  if constexpr (stored<X>) {
    return rearranged(readable(x), change);
  } else {
    return rearranged(std::forward<X>(x), change);
  }
}

template <class X>
using parts_of = std::vector<decltype(std::declval<X&>()(ellipsis))>;

template <array_like X>
parts_of<X> split_along(std::string_view operation, X& x, const cuts& at, int64_t axis,
                        bool equal) {
  const int along = normalize_axis(operation, axis, x.ndim());
  parts_of<X> parts;
  for (const slice_range& range : at.ranges(operation, x.shape(along), equal)) {
    parts.push_back(rearranged(
        x, [&](const layout& of) { return narrowed(of, along, range.first, range.count); }));
  }
  return parts;
}

/// Values with one axis, turned so that it is `axis` of `rank`.
template <class T>
device_view<const T> laid_along(const device_view<const T>& line, int axis, int rank) {
  dims shape = dims::filled(rank, 1);
  shape[axis] = line.size();
  return line.reshape(shape);
}

}  // namespace devarray::detail
