// What the functions with several results return, and the shapes that `qr` can give them.
#pragma once

#include <devarray/array/device_array.hpp>

#include <cstdint>
#include <tuple>

namespace devarray::linalg {

/// The shapes that `qr` gives for m × n matrices, with k the lesser of m and n.
enum class qr_mode : std::uint8_t {
  reduced,   ///< Q is m × k and R is k × n.
  complete,  ///< Q is m × m and R is m × n.
  r,         ///< R is k × n, and Q is left empty.
};

/// What `qr` returns.
template <class T>
struct qr_result {
  device_array<T> q;  ///< With orthonormal columns.
  device_array<T> r;  ///< Upper triangular.

  /// For `std::tie(…) =`.
  operator std::tuple<device_array<T>&, device_array<T>&>() && { return {q, r}; }
};

/// What `svd` returns: `a = u @ diag(s) @ vh`.
template <class T>
struct svd_result {
  device_array<T> u;
  device_array<detail::real_t<T>> s;  ///< In decreasing order.
  device_array<T> vh;

  /// For `std::tie(…) =`.
  operator std::tuple<device_array<T>&, device_array<detail::real_t<T>>&, device_array<T>&>() && {
    return {u, s, vh};
  }
};

/// What `eig` and `eigh` return.
template <class Value, class Vector = Value>
struct eig_result {
  device_array<Value> eigenvalues;
  device_array<Vector> eigenvectors;  ///< Column j, of length 1, belongs to eigenvalue j.

  /// For `std::tie(…) =`.
  operator std::tuple<device_array<Value>&, device_array<Vector>&>() && {
    return {eigenvalues, eigenvectors};
  }
};

/// What `slogdet` returns.
template <class T>
struct slogdet_result {
  device_array<T> sign;                       ///< Of size 1, or 0 for a singular matrix.
  device_array<detail::real_t<T>> logabsdet;  ///< The logarithm of the absolute value.
};

/// What `lstsq` returns.
template <class T>
struct lstsq_result {
  device_array<T> x;  ///< The solution of least norm.
  /// The squared norm of each column of `b - a @ x`. Empty unless every matrix is taller than wide
  /// and of full rank.
  device_array<detail::real_t<T>> residuals;
  device_array<int64_t> rank;         ///< Of each matrix.
  device_array<detail::real_t<T>> s;  ///< The singular values.
};

}  // namespace devarray::linalg
