// Building arrays: from coordinates, on a log scale, and as triangular or diagonal matrices.
#pragma once

#include <devarray/array/compound.hpp>
#include <devarray/array/creation.hpp>
#include <devarray/math/functions.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/shape/coordinates.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/layouts.hpp>

#include <cmath>

namespace devarray::inline DEVARRAY_ABI {

/// Each element's coordinates: element (k, i, j, …) is the k-th of i, j, ….
template <class T = int64_t>
auto indices(const dims& shape) {
  return detail::stacked_indices<detail::device_type_t<T>>(shape);
}

/// Evaluates `function(i, j, …)` on coordinates of type `T`.
/// They are expressions that read no memory: `fromfunction([](auto i, auto j) { return i * j; },
/// {3, 4})`.
template <class T = double, class Function, std::size_t Rank>
auto fromfunction(Function function, const integer (&shape)[Rank]) {
  dims extents;
  for (const integer extent : shape) extents.push_back(extent);
  detail::checked_size(extents);
  return detail::call_with_coordinates<detail::device_type_t<T>>(function, extents,
                                                                 std::make_index_sequence<Rank>{})
      .eval();
}

/// The options of `logspace`.
struct logspace_options {
  bool endpoint = true;  ///< Whether `base` to the power `stop` is the last value.
  double base = 10;      ///< What the evenly spaced values are powers of.
};

/// `count` values from `base` to the power `start`, to `base` to the power `stop`.
template <class T = void, detail::scalar Start, detail::scalar Stop>
auto logspace(Start start, Stop stop, integer count = 50, logspace_options options = {}) {
  const auto exponents = linspace(start, stop, count, {.endpoint = options.endpoint});
  using U = detail::chosen_t<T, value_type_t<decltype(exponents)>>;
  return detail::cast_to<U>(pow(options.base, exponents)).eval();
}

/// `count` values from `start` to `stop`, both exact, with one ratio between neighbours.
template <class T = void, detail::scalar Start, detail::scalar Stop>
auto geomspace(Start start, Stop stop, integer count = 50, linspace_options options = {}) {
  using wide = detail::host_type_t<
      detail::promote_t<double, detail::default_type_t<Start>, detail::default_type_t<Stop>>>;
  const auto from = detail::convert<wide>(start);
  const auto to = detail::convert<wide>(stop);
  if (from == wide{} || to == wide{}) {
    detail::fail<value_error>("geomspace: no ratio leads from ", from, " to ", to);
  }
  const wide sign = from / std::abs(from);
  auto values = logspace(std::log10(from / sign), std::log10(to / sign), count,
                         {.endpoint = options.endpoint});
  values *= sign;
  if (count > 0) values(0) = from;
  if (count > 1 && options.endpoint) values(-1) = to;
  if constexpr (std::is_void_v<T>) {
    return values;
  } else {
    return values.template astype<T>().eval();
  }
}

/// Each matrix with zeros above its `k`-th diagonal.
template <array_like X>
auto tril(const X& x, integer k = 0) {
  return detail::keep_triangle("tril", {.highest = k}, x);
}

/// Each matrix with zeros below its `k`-th diagonal.
template <array_like X>
auto triu(const X& x, integer k = 0) {
  return detail::keep_triangle("triu", {.lowest = k}, x);
}

/// Ones on and below the `k`-th diagonal, and zeros above.
template <class T = double>
auto tri(integer rows, integer columns, integer k = 0) {
  return detail::keep_band({.highest = k}, rows, columns,
                           detail::convert<detail::device_type_t<T>>(1));
}
template <class T = double>
auto tri(integer rows) {
  return tri<T>(rows, rows);
}

/// A copy of the `k`-th diagonal of a matrix, or a matrix with a vector as that diagonal.
template <array_like X>
auto diag(const X& x, integer k = 0) {
  if (x.ndim() == 2) return diagonal(x, k).copy();
  const int64_t side = detail::side_for_diagonal(x.shape(), k);

  auto result = zeros<value_type_t<X>>({side, side});
  detail::store(detail::access::region_of(diagonal(result, k)), detail::to_lazy(x));
  return result;
}

/// The options of `vander`.
struct vander_options {
  detail::named_only tag{};
  bool increasing = false;  ///< Whether the powers rise from left to right.
};

/// The Vandermonde matrix: each row has the powers of an element, from `columns` − 1 down to 0.
/// As in NumPy, the type is the common one of x's and `int64_t`.
template <array_like X>
auto vander(const X& x, integer columns, vander_options options = {}) {
  using T = detail::promote_t<value_type_t<X>, int64_t>;
  return detail::vandermonde(detail::readable_as<T>(x), columns, options.increasing);
}
template <array_like X>
auto vander(const X& x, vander_options options = {}) {
  return vander(x, x.size(), options);
}

}  // namespace devarray::inline DEVARRAY_ABI
