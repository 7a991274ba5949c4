// The factorisations with a triangular factor: Cholesky's and QR.
#pragma once

#include <devarray/linalg/arguments.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/small.hpp>
#include <devarray/linalg/stack.hpp>

#include <algorithm>

namespace devarray::detail {

template <class T>
device_array<T> cholesky_by_library(const device_view<const T>& a, bool upper) {
  // U is the transpose of the lower factor of aᵀ.
  matrix_stack<T> stack("cholesky", upper ? matrix_transpose(a) : a, triangle::lower);
  if (!stack.is_empty()) backend::lapack<T>::cholesky(stack.matrices(), stack.status());
  stack.finish(stack.matrices(), triangle::lower);
  stack.check("is not positive definite");
  return upper ? std::move(stack.transposes()) : matrix_transpose(stack.transposes()).copy();
}

template <class T>
device_array<T> cholesky_factors(const device_view<const T>& a, bool upper) {
  require_square("cholesky", a.shape());
  return small_or_general<T>(
      a.shape(), has_small_matrices(a.shape()),
      [&](auto* out) {
        return backend::small_matrices<T>::cholesky(strided_matrices_of(as_one_batch(a)), upper,
                                                    out);
      },
      [&] { return cholesky_by_library(a, upper); });
}

/// Forms one column of one Q. No library does this for a batch.
template <class T>
struct reflect_column {
  column_major<T> reflectors;
  column_major<T> scales;
  column_major<T> q;

  DEVARRAY_FN void operator()(int64_t index) const {
    const int64_t i = index / q.columns;
    const int64_t column = index % q.columns;
    T* const x = &q(i, 0, column);
    for (int64_t row = 0; row < q.rows; ++row) x[row] = convert<T>(row == column);
    for (int64_t k = column < scales.rows ? column : scales.rows - 1; k >= 0; --k) {
      const T* const v = &reflectors(i, 0, k);  // Its element k is an implied 1.
      T along = x[k];
      for (int64_t row = k + 1; row < q.rows; ++row) along += conjugated(v[row]) * x[row];
      along *= scales(i, k, 0);
      x[k] -= along;
      for (int64_t row = k + 1; row < q.rows; ++row) x[row] -= along * v[row];
    }
  }
};

template <class T>
linalg::qr_result<T> qr_factors(const device_view<const T>& a, linalg::qr_mode mode) {
  matrix_stack<T> stack("qr", a);
  const int64_t m = stack.rows();
  const int64_t k = std::min(m, stack.columns());
  const int64_t inner = mode == linalg::qr_mode::complete ? m : k;
  device_array<T> scale_values = stack.allocate({1, k});
  const column_major<T> scales = as_transposes(scale_values);
  if (!stack.is_empty()) backend::lapack<T>::qr(stack.matrices(), scales);

  linalg::qr_result<T> result;
  result.r = matrix_transpose(stack.transposes()(ellipsis, slice(_, inner)));
  stack.finish(as_transposes(result.r), triangle::lower);
  if (mode == linalg::qr_mode::r) return result;

  constexpr int64_t largest_for_one_thread = 4096;  // Elements of the reflectors.
  device_array<T> q_transposes = stack.allocate({inner, m});
  const column_major<T> q = as_transposes(q_transposes);
  if (stack.is_empty() || m * k <= largest_for_one_thread) {
    each_index(q.count * inner, reflect_column<T>{stack.matrices(), scales, q});
  } else {
    q_transposes(ellipsis, slice(_, k), _) = stack.transposes()(ellipsis, slice(_, k), _);
    backend::lapack<T>::expand_q(q, scales);
  }
  stack.finish(q);
  result.q = matrix_transpose(q_transposes);
  return result;
}

}  // namespace devarray::detail
