// Finding the elements that are not zero, and converting between coordinates and flat indices.
#pragma once

#include <devarray/backend/select.hpp>
#include <devarray/indexing/indices.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/shape/join.hpp>

#include <array>
#include <vector>

namespace devarray::detail {

/// Has `select(flags, size, out)` store a `T` for each set flag of a contiguous mask. Waits for
/// their number.
template <class T, class Select>
region compact(const region& mask, const Select& select) {
  const int64_t size = mask.elements.size();
  if (!require_kernels<T>() || size == 0) return allocate_region({0}, sizeof(T));
  const operation_scope named("nonzero");
  forbid_waiting("nonzero");
  const auto* const flags = reinterpret_cast<const bool*>(mask.order_read());
  const region total = allocate_region({}, sizeof(int64_t));
  backend::count_selected(flags, size, reinterpret_cast<index_t<T>*>(total.order_write()));
  int64_t count = 0;
  download(&count, total);
  region result = allocate_region({count}, sizeof(T));
  if (result.buffer) select(flags, size, reinterpret_cast<T*>(result.order_write()));
  return result;
}

/// The flat indices of the values that are not zero.
template <class Formula>
region indices_of_nonzero(lazy<Formula> value) {
  using I = index_t<Formula>;
  return compact<I>(*reading(in_order(converted<bool>(std::move(value)))),
                    backend::select_indices<I>);
}

struct coordinate_of {
  int64_t stride;
  int64_t extent;

  DEVARRAY_FN int64_t operator()(int64_t flat) const { return (flat / stride) % extent; }
};

/// One array for each axis, from flat indices that are in range.
template <class I>
std::vector<device_array<I>> unravelled(const region& flat, const dims& shape) {
  const dims strides = contiguous_layout(shape).strides;
  std::vector<device_array<I>> coordinates;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const coordinate_of op{strides[axis], shape[axis]};
    coordinates.push_back(adopt<I>(evaluate(apply_lazily(op, lazy_input<I>(flat)))));
  }
  return coordinates;
}

/// For a rank that only the array knows.
inline constexpr int any_rank = -1;

/// The vector itself, or a `std::array` of it for structured bindings.
template <int Rank, class Array>
auto with_rank(std::string_view operation, const dims& shape, std::vector<Array> coordinates) {
  if constexpr (Rank == any_rank) {
    return coordinates;
  } else {
    if (shape.rank() != Rank) fail<shape_error>(operation, ": ", shape, " is not of rank ", Rank);
    std::array<Array, Rank> fixed;
    std::move(coordinates.begin(), coordinates.end(), fixed.begin());
    return fixed;
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// How many elements are not zero.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
device_array<int64_t> count_nonzero(const X& x, const Axes& axes, reduce_options options = {}) {
  return detail::reduction("count_nonzero", x.shape(), axes, options.keepdims)
      .run(detail::sum_reducer<int64_t>{}, detail::cast_to<bool>(x));
}
template <detail::array_like X>
device_array<int64_t> count_nonzero(const X& x, reduce_options options = {}) {
  return count_nonzero(x, _, options);
}

/// The C-order indices of the elements that are not zero. Waits for the device.
template <detail::array_like X>
device_array<int64_t> flatnonzero(const X& x) {
  return detail::adopt<int64_t>(detail::indices_of_nonzero(detail::to_lazy(x)));
}

/// The coordinates of the elements that are not zero: a vector with one array for each axis, or a
/// `std::array` if the rank is named, as in `auto [i, j] = nonzero<2>(m)`. Waits for the device.
template <int Rank = detail::any_rank, detail::array_like X>
auto nonzero(const X& x) {
  using I = detail::index_t<X>;
  detail::require_axes("nonzero", x.shape(), 1);
  const detail::region flat = detail::indices_of_nonzero(detail::to_lazy(x));
  std::vector<device_array<I>> coordinates;
  if (x.ndim() == 1) {
    coordinates.push_back(detail::adopt<I>(flat));
  } else {
    coordinates = detail::unravelled<I>(flat, x.shape());
  }
  return detail::with_rank<Rank>("nonzero", x.shape(), std::move(coordinates));
}

/// The same coordinates, with a row for each element. Waits for the device.
template <detail::array_like X>
device_array<int64_t> argwhere(const X& x) {
  if (x.ndim() == 0) return empty<int64_t>({flatnonzero(x).size(), 0});
  return stack(nonzero(x), 1);
}

/// The coordinates of C-order indices, in the form that `nonzero` gives. Waits to check them.
template <int Rank = detail::any_rank, class Indices>
auto unravel_index(const Indices& indices, const dims& shape) {
  const detail::operand flat =
      detail::given_indices(indices, {.operation = "unravel_index",
                                      .extent = detail::checked_size(shape),
                                      .counts_from_end = false});
  return detail::with_rank<Rank>(
      "unravel_index", shape, detail::unravelled<detail::index_t<Indices>>(flat->source(), shape));
}

/// The C-order indices of coordinates: a tuple or a range with one array for each axis.
template <class Arrays>
device_array<int64_t> ravel_multi_index(const Arrays& multi_index, const dims& shape,
                                        index_options options = {}) {
  using I = detail::index_t<Arrays>;
  detail::checked_size(shape);
  int count = 0;
  detail::for_each_array(multi_index, [&](const auto& /*each*/) { ++count; });
  if (count != shape.rank() || count == 0) {
    detail::fail<shape_error>("ravel_multi_index: ", count, " coordinates for the shape ", shape);
  }
  detail::operand flat;
  int axis = 0;
  detail::for_each_array(multi_index, [&](const auto& each) {
    const detail::indexed_axis into{"ravel_multi_index", shape[axis], axis, options.mode, false};
    flat = detail::with_coordinate<I>(flat, detail::given_indices(each, into), into.extent);
    ++axis;
  });
  // A single coordinate may still be the caller's array.
  const detail::region& result = flat->source();
  return detail::adopt<I>(
      count > 1 ? result
                : detail::copy_extent(result).with(detail::contiguous_layout(result.shape())));
}

}  // namespace devarray::inline DEVARRAY_ABI
