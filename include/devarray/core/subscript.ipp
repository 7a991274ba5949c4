// The bodies of subscript.hpp.
#pragma once

#include <devarray/core/subscript.hpp>

#include <algorithm>
#include <span>

namespace devarray::detail {

DEVARRAY_INLINE slice_range resolve_slice(const slice& range, int64_t extent) {
  const int64_t step = range.step.value_or(1);
  if (step == 0) fail<value_error>("the step of a slice cannot be zero");
  const int64_t lowest = step > 0 ? 0 : -1;
  const int64_t highest = lowest + extent;
  const auto place = [&](const slice::bound& bound, int64_t omitted) {
    if (!bound) return omitted;
    return std::clamp(*bound < 0 ? *bound + extent : *bound, lowest, highest);
  };
  const int64_t first = place(range.start, step > 0 ? lowest : highest);
  const int64_t distance = place(range.stop, step > 0 ? highest : lowest) - first;
  if (distance == 0 || (distance > 0) != (step > 0)) return {0, 0, 1};
  const int64_t count = ((distance + (step > 0 ? -1 : 1)) / step) + 1;
  return {first, count, count > 1 ? step : 1};  // An unused step may be too large to multiply.
}

DEVARRAY_INLINE layout subscripted(const layout& of, std::span<const subscript> subscripts) {
  using kind = subscript::kind;
  int named_axes = 0;
  int ellipses = 0;
  for (const subscript& each : subscripts) {
    named_axes += each.is == kind::index || each.is == kind::range ? 1 : 0;
    ellipses += each.is == kind::rest ? 1 : 0;
  }
  if (ellipses > 1) fail<index_error>("a subscript can have only one ellipsis");
  if (named_axes > of.rank()) {
    fail<index_error>("too many indices: ", named_axes, " for an array of shape ", of.shape);
  }

  layout result{{}, {}, of.offset};
  int axis = 0;
  const auto keep_axes = [&](int count) {
    for (; count > 0; --count, ++axis) result.add_axis(of.shape[axis], of.strides[axis]);
  };
  for (const subscript& each : subscripts) {
    if (each.is == kind::index) {
      result.offset += normalize_index(each.index, of.shape[axis], axis) * of.strides[axis];
      ++axis;
    } else if (each.is == kind::range) {
      const slice_range range = resolve_slice(each.range, of.shape[axis]);
      result.offset += range.first * of.strides[axis];
      result.add_axis(range.count, range.step * of.strides[axis]);
      ++axis;
    } else if (each.is == kind::rest) {
      keep_axes(of.rank() - named_axes);
    } else {
      result.add_axis(1, 0);
    }
  }
  keep_axes(of.rank() - axis);
  return result;
}

}  // namespace devarray::detail
