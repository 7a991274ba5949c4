// The scans that may begin with their identity, as the array API standard's do.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scan/along.hpp>

#include <string_view>

namespace devarray::detail {

template <class T, class X>
using cumulative_t = chosen_t<T, sum_t<value_type_t<X>>>;

/// The array API's scans, which do not flatten and may begin with the integer `initial`.
template <class Reducer, array_like X>
auto cumulative(std::string_view name, const X& x, optional_axis axis, bool includes_initial,
                int initial) {
  using T = typename Reducer::result_type;
  if (!axis.axis && x.ndim() > 1) {
    fail<value_error>(name, ": an array of shape ", x.shape(), " needs an axis");
  }
  const along_axis along(name, x.shape(), axis);
  device_array<T> totals = running_totals(Reducer{}, x, along);
  if (!includes_initial) return totals;

  dims longer = along.shape;
  ++longer[along.axis];
  const region result = allocate_region(longer, sizeof(T));
  layout part = result.elements;
  part.shape[along.axis] = 1;
  store(result.with(part), to_lazy(convert<T>(initial)));
  store(result.with({along.shape, part.strides, part.strides[along.axis]}), to_lazy(totals));
  return adopt<T>(result);
}

}  // namespace devarray::detail
