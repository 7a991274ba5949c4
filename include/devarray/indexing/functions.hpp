// Finding indices, and reading and writing by index.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/indexing/coordinates.hpp>
#include <devarray/indexing/take.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/shape/joining.hpp>
#include <devarray/shape/layouts.hpp>

#include <tuple>
#include <utility>
#include <vector>

namespace devarray::detail {

/// Two index arrays in braces. The parameter only puts this off until it is used.
template <class Later>
struct index_pair_of {
  device_view<const index_t<Later>> first;
  device_view<const index_t<Later>> second;

  template <array_like I, array_like J>
  index_pair_of(const I& i, const J& j) : first(as_indices(i)), second(as_indices(j)) {}

  template <class I>
  static auto as_indices(const I& indices) {
    static_assert(can_cast_safely<value_type_t<I>, int64_t> && !mask_like<I>,
                  "braces take two arrays of indices: write std::forward_as_tuple(i, j)");
    return readable_as<int64_t>(indices);
  }
};

template <class Later>
using index_pair = std::type_identity_t<index_pair_of<Later>>;

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The C-order indices of the elements that are not zero. Waits for the device.
template <array_like X>
device_array<int64_t> flatnonzero(const X& x) {
  const detail::operation_scope named("flatnonzero");
  return detail::adopt<int64_t>(detail::indices_of_nonzero(detail::to_lazy(x)));
}

/// The coordinates of the elements that are not zero.
/// They are a vector with one array for each axis, or a `std::array` if the rank is named, as in
/// `auto [i, j] = nonzero<2>(m)`. Waits for the device.
template <int Rank = detail::any_rank, array_like X>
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

/// The coordinates of the elements that are not zero, with a row for each. Waits for the device.
template <array_like X>
device_array<int64_t> argwhere(const X& x) {
  const detail::operation_scope named("argwhere");
  if (x.ndim() == 0) return empty<int64_t>({flatnonzero(x).size(), 0});
  return stack(nonzero(x), 1);
}

/// The coordinates of C-order indices, in the form that `nonzero` gives. Waits to check them.
template <int Rank = detail::any_rank, class Indices = detail::braced<int64_t>>
auto unravel_index(const Indices& indices, const dims& shape) {
  const detail::operation_scope named("unravel_index");
  const detail::operand flat =
      detail::given_indices(indices, {.operation = "unravel_index",
                                      .extent = detail::checked_size(shape),
                                      .counts_from_end = false});
  return detail::with_rank<Rank>(
      "unravel_index", shape, detail::unravelled<detail::index_t<Indices>>(flat->source(), shape));
}

/// The C-order indices of coordinates: braces, a tuple or a range with one array for each axis.
template <class Arrays = std::initializer_list<device_view<const int64_t>>>
device_array<int64_t> ravel_multi_index(const Arrays& multi_index, const dims& shape,
                                        index_options options = {}) {
  const detail::operation_scope named("ravel_multi_index");
  return detail::ravelled(multi_index, shape, options.mode);
}

/// The elements at `indices` along an axis, or in C order if there is none.
template <array_like X, class Indices = detail::braced<int64_t>>
auto take(const X& x, const Indices& indices, detail::optional_axis axis,
          index_options options = {}) {
  const detail::operation_scope named("take");
  return detail::gathered(x, detail::pick_along("take", x.shape(), indices, axis, options.mode));
}
template <array_like X, class Indices = detail::braced<int64_t>>
auto take(const X& x, const Indices& indices, index_options options = {}) {
  return take(x, indices, _, options);
}

/// From each line along an axis, the elements that the same line of `indices` names.
/// The indices may come from `argsort`. Waits to check them.
template <array_like X, array_like Indices>
auto take_along_axis(const X& x, const Indices& indices, detail::optional_axis axis = -1) {
  const detail::operation_scope named("take_along_axis");
  return detail::gathered(x, detail::pick_in_lines("take_along_axis", x.shape(), indices, axis));
}

/// The parts along an axis, or the elements in C order, where a 1-d condition holds. Waits.
template <array_like Condition = detail::braced<bool>, array_like X>
auto compress(const Condition& condition, const X& x, detail::optional_axis axis = _) {
  const detail::operation_scope named("compress");
  return detail::compressed(condition, x, axis);
}

/// The elements where a condition holds, both taken in C order. Waits for the device.
template <array_like Condition, array_like X>
auto extract(const Condition& condition, const X& x) {
  const detail::operation_scope named("extract");
  return compress(detail::contiguous<bool>(condition).reshape({-1}), x);
}

/// Writes at C-order indices. The values, a scalar or an array, start again when they run out.
template <array_like X, class Indices = detail::braced<int64_t>,
          class Values = detail::braced<value_type_t<X>>>
void put(X&& x, const Indices& indices, const Values& values, index_options options = {}) {
  const detail::operation_scope named("put");
  detail::write_in_place<Values>(std::forward<X>(x), [&](const auto& array) {
    detail::put_cyclically<value_type_t<X>>(array, indices, values, options.mode);
  });
}

/// Writes where `take_along_axis` reads.
template <array_like X, array_like Indices, class Values>
void put_along_axis(X&& x, const Indices& indices, Values&& values, detail::optional_axis axis) {
  const detail::operation_scope named("put_along_axis");
  detail::write_in_place<Values>(std::forward<X>(x), [&](const auto& array) {
    detail::pick_in_lines("put_along_axis", array.shape(), indices, axis)
        .template assign<value_type_t<X>>(array, std::forward<Values>(values));
  });
}

/// NumPy's `add.at`: `x(indices) += values`, but an element gains as often as it is picked.
/// Two index arrays go in braces, and other subscripts in a tuple. On CUDA it adds atomically, so
/// floating sums may round differently.
template <array_like X, class... Index, class Values>
void add_at(X&& x, const std::tuple<Index...>& indices, Values&& values) {
  const detail::operation_scope named("add_at");
  detail::combine_at<detail::ops::add>(std::forward<X>(x), indices, std::forward<Values>(values));
}
template <array_like X, array_like Indices, class Values>
void add_at(X&& x, const Indices& indices, Values&& values) {
  add_at(std::forward<X>(x), std::tie(indices), std::forward<Values>(values));
}
template <array_like X, class Values>
void add_at(X&& x, const detail::index_pair<X>& indices, Values&& values) {
  add_at(std::forward<X>(x), std::tie(indices.first, indices.second), std::forward<Values>(values));
}

/// NumPy's `maximum.at`: each picked element becomes the greatest of itself and all its values.
template <array_like X, class... Index, class Values>
void maximum_at(X&& x, const std::tuple<Index...>& indices, Values&& values) {
  const detail::operation_scope named("maximum_at");
  detail::combine_at<detail::ops::maximum>(std::forward<X>(x), indices,
                                           std::forward<Values>(values));
}
template <array_like X, array_like Indices, class Values>
void maximum_at(X&& x, const Indices& indices, Values&& values) {
  maximum_at(std::forward<X>(x), std::tie(indices), std::forward<Values>(values));
}
template <array_like X, class Values>
void maximum_at(X&& x, const detail::index_pair<X>& indices, Values&& values) {
  maximum_at(std::forward<X>(x), std::tie(indices.first, indices.second),
             std::forward<Values>(values));
}

/// NumPy's `minimum.at`: each picked element becomes the least of itself and all its values.
template <array_like X, class... Index, class Values>
void minimum_at(X&& x, const std::tuple<Index...>& indices, Values&& values) {
  const detail::operation_scope named("minimum_at");
  detail::combine_at<detail::ops::minimum>(std::forward<X>(x), indices,
                                           std::forward<Values>(values));
}
template <array_like X, array_like Indices, class Values>
void minimum_at(X&& x, const Indices& indices, Values&& values) {
  minimum_at(std::forward<X>(x), std::tie(indices), std::forward<Values>(values));
}
template <array_like X, class Values>
void minimum_at(X&& x, const detail::index_pair<X>& indices, Values&& values) {
  minimum_at(std::forward<X>(x), std::tie(indices.first, indices.second),
             std::forward<Values>(values));
}

}  // namespace devarray::inline DEVARRAY_ABI
