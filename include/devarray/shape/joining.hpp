// Joining any tuple or range of arrays into one, and splitting one into views or lazy parts.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/shape/assembly.hpp>
#include <devarray/shape/joined_pieces.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/shape/piece_plans.hpp>
#include <devarray/shape/views.hpp>

#include <array>
#include <tuple>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// Joins arrays along an axis: `concatenate({a, b}, 1)`, or any tuple or range of arrays.
template <class Arrays = detail::mixed_list>
auto concatenate(const Arrays& arrays, integer axis = 0) {
  return detail::join_arrays("concatenate", arrays, detail::join_kind::as_given, axis.value);
}

/// With `_` for the axis, NumPy's `None`, the arrays are flattened first.
template <class Arrays = detail::mixed_list>
auto concatenate(const Arrays& arrays, all_t /*axis*/) {
  return detail::join_arrays("concatenate", arrays, detail::join_kind::flattened, 0);
}

/// The array API standard's name for `concatenate`.
template <class Arrays = detail::mixed_list, class Axis = int>
auto concat(const Arrays& arrays, Axis axis = 0) {
  return concatenate(arrays, axis);
}

/// Joins arrays of one shape along a new axis.
template <class Arrays = detail::mixed_list>
auto stack(const Arrays& arrays, integer axis = 0) {
  return detail::join_arrays("stack", arrays, detail::join_kind::new_axis, axis);
}

/// Joins along axis 1, or along the only one.
template <class Arrays = detail::mixed_list>
auto hstack(const Arrays& arrays) {
  return detail::join_arrays("hstack", arrays, detail::join_kind::horizontal, 1);
}

/// Joins along axis 0, with 1-d arrays as rows.
template <class Arrays = detail::mixed_list>
auto vstack(const Arrays& arrays) {
  return detail::join_arrays("vstack", arrays, detail::join_kind::vertical, 0);
}

/// Joins along axis 2, after `atleast_3d`.
template <class Arrays = detail::mixed_list>
auto dstack(const Arrays& arrays) {
  return detail::join_arrays("dstack", arrays, detail::join_kind::deep, 2);
}

/// Joins along axis 1, with 1-d arrays as columns.
template <class Arrays = detail::mixed_list>
auto column_stack(const Arrays& arrays) {
  return detail::join_arrays("column_stack", arrays, detail::join_kind::columns, 1);
}

// C++ deduces nothing from braces that hold arrays of several kinds, so each element type has its
// overloads. They are templates only so that they cost nothing until they are called.
#define DEVARRAY_JOIN_FOR(NAME, T)                           \
  template <class... Axis>                                   \
  auto NAME(detail::pieces_of<T> arrays, Axis... axis) {     \
    return NAME(detail::as_range(arrays, axis...), axis...); \
  }
#define DEVARRAY_JOINS_FOR(T)       \
  DEVARRAY_JOIN_FOR(concatenate, T) \
  DEVARRAY_JOIN_FOR(concat, T)      \
  DEVARRAY_JOIN_FOR(stack, T)       \
  DEVARRAY_JOIN_FOR(hstack, T)      \
  DEVARRAY_JOIN_FOR(vstack, T)      \
  DEVARRAY_JOIN_FOR(dstack, T)      \
  DEVARRAY_JOIN_FOR(column_stack, T)

DEVARRAY_JOINS_FOR(bool)
DEVARRAY_JOINS_FOR(std::int8_t)
DEVARRAY_JOINS_FOR(std::int16_t)
DEVARRAY_JOINS_FOR(std::int32_t)
DEVARRAY_JOINS_FOR(std::int64_t)
DEVARRAY_JOINS_FOR(std::uint8_t)
DEVARRAY_JOINS_FOR(std::uint16_t)
DEVARRAY_JOINS_FOR(std::uint32_t)
DEVARRAY_JOINS_FOR(std::uint64_t)
DEVARRAY_JOINS_FOR(float16)
DEVARRAY_JOINS_FOR(bfloat16)
DEVARRAY_JOINS_FOR(float)
DEVARRAY_JOINS_FOR(double)
DEVARRAY_JOINS_FOR(complex<float>)
DEVARRAY_JOINS_FOR(complex<double>)

#undef DEVARRAY_JOINS_FOR
#undef DEVARRAY_JOIN_FOR

/// `x` and then `values`, an array or a scalar: along an axis, or flattened if there is none.
template <array_like X, class Values = detail::braced_for<X>, class Axis = all_t>
auto append(const X& x, const Values& values, Axis axis = {}) {
  if constexpr (detail::scalar<Values>) {
    return append(x, full({}, values), axis);
  } else {
    return concatenate(std::tie(x, values), axis);
  }
}

/// A vector of parts: `split(a, 3)` makes three equal ones, and `split(a, {2, 5})` cuts there.
template <array_like X>
auto split(X&& x, const detail::cuts& indices_or_sections, integer axis = 0) {
  return detail::split_along("split", x, indices_or_sections, axis, true);
}

/// `split`, but the first sections may be longer by one.
template <array_like X>
auto array_split(X&& x, const detail::cuts& indices_or_sections, integer axis = 0) {
  return detail::split_along("array_split", x, indices_or_sections, axis, false);
}

/// `split` along axis 1, or along the only one.
template <array_like X>
auto hsplit(X&& x, const detail::cuts& indices_or_sections) {
  detail::require_axes("hsplit", x.shape(), 1);
  return detail::split_along("hsplit", x, indices_or_sections, x.ndim() > 1 ? 1 : 0, true);
}

/// `split` along axis 0.
template <array_like X>
auto vsplit(X&& x, const detail::cuts& indices_or_sections) {
  detail::require_axes("vsplit", x.shape(), 2);
  return detail::split_along("vsplit", x, indices_or_sections, 0, true);
}

/// `split` along axis 2.
template <array_like X>
auto dsplit(X&& x, const detail::cuts& indices_or_sections) {
  detail::require_axes("dsplit", x.shape(), 3);
  return detail::split_along("dsplit", x, indices_or_sections, 2, true);
}

/// A vector with one part for each position on an axis, which the parts lack.
template <array_like X>
auto unstack(X&& x, integer axis = 0) {
  const int along = detail::normalize_axis("unstack", axis, x.ndim());
  detail::parts_of<X> parts;
  for (int64_t i = 0; i < x.shape(along); ++i) {
    parts.push_back(detail::rearranged(x, [&](const detail::layout& of) {
      return without_axes(narrowed(of, along, i, 1), along);
    }));
  }
  return parts;
}

/// The same for an axis that must have `Count` positions: `auto [slope, offset] = unstack<2>(p)`.
template <std::size_t Count, array_like X>
auto unstack(X&& x, integer axis = 0) {
  auto parts = unstack(std::forward<X>(x), axis);
  if (parts.size() != Count) {
    detail::fail<shape_error>("unstack<", Count, ">: axis ", axis.value, " has size ",
                              parts.size());
  }
  return [&]<std::size_t... At>(std::index_sequence<At...>) {
    return std::array{std::move(parts[At])...};
  }(std::make_index_sequence<Count>{});
}

}  // namespace devarray::inline DEVARRAY_ABI
