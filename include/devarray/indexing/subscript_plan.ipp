// The bodies of subscript_plan.hpp.
#pragma once

#include <devarray/indexing/subscript_plan.hpp>

#include <vector>

namespace devarray::detail {

DEVARRAY_INLINE subscript_plan::subscript_plan(const layout& of,
                                               std::span<const mixed_subscript> subscripts) {
  std::vector<subscript> basic;
  int unnamed_axes = of.rank();
  for (const mixed_subscript& each : subscripts) {
    basic.insert(basic.end(), each.is_mask ? each.shape.size() : 1, each.basic);
    unnamed_axes -= each.named_axes();
  }
  const layout view = subscripted(of, basic);

  dims picked;
  int runs = 0;
  bool is_in_run = false;
  int axis = 0;
  int view_axis = 0;
  for (const mixed_subscript& each : subscripts) {
    if (each.is_advanced() && !is_in_run) axes.first = ++runs == 1 ? view_axis : 0;
    is_in_run = each.is_advanced();
    const int count = each.basic.is == subscript::kind::rest ? unnamed_axes : each.named_axes();
    if (each.is_array) {
      add_target(each, of.shape, axis);
      for (int i = 0; i < count; ++i) picked.push_back(view_axis + i);
    }
    axis += count;
    if (each.basic.is == subscript::kind::new_axis) ++view_axis;
    if (each.basic.is != subscript::kind::index) view_axis += count;
  }
  axes.last = axes.first + picked.rank();
  dims places;
  for (int place = axes.first; place < axes.last; ++place) places.push_back(place);
  arranged = with_axes_moved(view, picked, places);
}

DEVARRAY_INLINE void subscript_plan::add_target(const mixed_subscript& array, const dims& shape,
                                                int axis) {
  for (int i = 0; array.is_mask && i < array.shape.rank(); ++i) {
    if (array.shape[i] == shape[axis + i]) continue;
    fail<index_error>("a mask of shape ", array.shape, " does not match shape ", shape,
                      " from axis ", axis);
  }
  targets.push_back({"", array.is_mask ? product(array.shape) : shape[axis], axis});
}

}  // namespace devarray::detail
