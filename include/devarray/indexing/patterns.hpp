// Making index arrays: `auto [i, j] = triu_indices(4)`, and then `a(i, j)`.
#pragma once

#include <devarray/indexing/index_patterns.hpp>

#include <array>
#include <tuple>
#include <utility>
#include <vector>

namespace devarray::inline DEVARRAY_ABI {

/// The rows and columns of the elements on and below the `k`-th diagonal of an n × m matrix.
template <class I = int64_t>
std::array<device_array<I>, 2> tril_indices(integer n, integer k, integer m) {
  return detail::triangle_indices<I>({"tril_indices", true, n, m, k});
}
template <class I = int64_t>
std::array<device_array<I>, 2> tril_indices(integer n, integer k = 0) {
  return tril_indices<I>(n, k, n);
}

/// `tril_indices` for the shape of a matrix.
template <array_like X>
auto tril_indices_from(const X& x, integer k = 0) {
  detail::require_matrix_shape("tril_indices_from", x.shape());
  return tril_indices<detail::index_t<X>>(x.shape(0), k, x.shape(1));
}

/// The rows and columns of the elements on and above the `k`-th diagonal of an n × m matrix.
template <class I = int64_t>
std::array<device_array<I>, 2> triu_indices(integer n, integer k, integer m) {
  return detail::triangle_indices<I>({"triu_indices", false, n, m, k});
}
template <class I = int64_t>
std::array<device_array<I>, 2> triu_indices(integer n, integer k = 0) {
  return triu_indices<I>(n, k, n);
}

/// `triu_indices` for the shape of a matrix.
template <array_like X>
auto triu_indices_from(const X& x, integer k = 0) {
  detail::require_matrix_shape("triu_indices_from", x.shape());
  return triu_indices<detail::index_t<X>>(x.shape(0), k, x.shape(1));
}

/// The rows and columns that `mask_func(m, k)` leaves of an n × n matrix of ones. Waits.
template <class Function>
auto mask_indices(integer n, const Function& mask_func, integer k = 0) {
  const detail::operation_scope named("mask_indices");
  return nonzero<2>(mask_func(ones<detail::index_t<Function>>({n, n}), k));
}

/// The indices of the main diagonal of an array with `Rank` axes of size `n`.
template <int Rank = 2, class I = int64_t>
std::array<device_array<I>, Rank> diag_indices(integer n) {
  std::array<device_array<I>, Rank> indices;
  for (auto& each : indices) each = arange<I>(n.value);
  return indices;
}

/// `diag_indices` for an array whose axes have one size, in the form that `nonzero` gives.
template <int Rank = detail::any_rank, array_like X>
auto diag_indices_from(const X& x) {
  detail::require_equal_extents("diag_indices_from", x.shape());
  return detail::with_rank<Rank>(
      "diag_indices_from", x.shape(),
      std::vector(x.shape().size(), arange<detail::index_t<X>>(x.shape(0))));
}

/// A tuple of index arrays that broadcast to a grid: `auto [i, j] = ix_(rows, columns)`.
/// A mask gives the indices of its set flags, and waits for the device.
template <array_like... Xs>
auto ix_(const Xs&... lists) {  // NOLINT(readability-identifier-naming): NumPy's name.
  return detail::open_grid(std::index_sequence_for<Xs...>{}, lists...);
}

/// The options of `fill_diagonal`.
struct fill_diagonal_options {
  bool wrap = false;  ///< Whether the diagonal of a tall matrix starts again after an empty row.
};

/// Writes to the main diagonal. The values, a scalar or an array, start again when they run out.
template <array_like X, class Values = detail::braced<value_type_t<X>>>
void fill_diagonal(X&& x, const Values& values, fill_diagonal_options options = {}) {
  const auto places = detail::diagonal_places(x.shape(), options.wrap);
  put(std::forward<X>(x), places, values, {.mode = index_mode::clip});  // No check, so no wait.
}

}  // namespace devarray::inline DEVARRAY_ABI
