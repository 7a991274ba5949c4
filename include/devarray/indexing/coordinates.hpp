// Finding the elements that are not zero, and converting between coordinates and flat indices.
#pragma once

#include <devarray/backend/select.hpp>
#include <devarray/indexing/indices.hpp>
#include <devarray/math/sequences.hpp>
#include <devarray/shape/layouts.hpp>

#include <algorithm>
#include <array>
#include <string_view>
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
  const auto find_count = [&] {
    const region total = allocate_region({}, sizeof(int64_t));
    backend::count_selected(flags, size, reinterpret_cast<index_t<T>*>(total.order_write()));
    answer found{};
    download(found.data(), total);
    return found;
  };
  const int64_t count = mask.ask(question::set_flags, find_count)[0];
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
  bool is_first;

  DEVARRAY_FN int64_t operator()(int64_t flat) const {
    const int64_t line = stride == 1 ? flat : flat / stride;  // A division is slow.
    return is_first ? line : line % extent;
  }
};

/// One array for each axis, from flat indices that are in range.
template <class I>
std::vector<device_array<I>> unravelled(const region& flat, const dims& shape) {
  const dims strides = contiguous_layout(shape).strides;
  std::vector<device_array<I>> coordinates;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const coordinate_of op{strides[axis], shape[axis], axis == 0};
    coordinates.push_back(adopt<I>(evaluate(apply_lazily(op, lazy_input<I>(flat)))));
  }
  return coordinates;
}

/// The `Rank` of a call that names none, and so gets a vector.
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

/// The C-order indices of coordinates.
template <class Arrays>
device_array<int64_t> ravelled(const Arrays& multi_index, const dims& shape, index_mode mode) {
  using I = index_t<Arrays>;
  checked_size(shape);
  int count = 0;
  for_each_array(multi_index, [&](const auto& /*each*/) { ++count; });
  if (count != shape.rank() || count == 0) {
    fail<shape_error>("ravel_multi_index: ", count, " coordinates for the shape ", shape);
  }
  operand flat;
  int axis = 0;
  for_each_array(multi_index, [&](const auto& each) {
    const indexed_axis into{"ravel_multi_index", shape[axis], axis, mode, false};
    flat = with_coordinate<I>(flat, given_indices(each, into), into.extent);
    ++axis;
  });
  // A single coordinate may still be the caller's array.
  const region& result = flat->source();
  return adopt<I>(count > 1 ? result : copy_extent(result).with(contiguous_layout(result.shape())));
}

}  // namespace devarray::detail
