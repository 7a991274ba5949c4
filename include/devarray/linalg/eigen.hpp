// Eigenvalues and eigenvectors. All of these wait for the device, to check convergence.
#pragma once

#include <devarray/linalg/arguments.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/stack.hpp>

#include <string_view>

namespace devarray::detail {

template <class T>
linalg::eig_result<real_t<T>, T> hermitian_eigen(std::string_view operation,
                                                 const device_view<const T>& a, char uplo,
                                                 bool with_vectors) {
  require_square(operation, a.shape());
  matrix_stack<T> stack(operation, a, triangle_named(operation, uplo));
  linalg::eig_result<real_t<T>, T> result{stack.template allocate<real_t<T>>(stack.rows()), {}};
  if (!stack.is_empty()) {
    backend::lapack<T>::eigh(stack.matrices(), result.eigenvalues.data(), with_vectors,
                             stack.status());
  }
  stack.check("did not converge");
  if (with_vectors) result.eigenvectors = matrix_transpose(stack.transposes());
  return result;
}

/// A real matrix's conjugate eigenvectors come as two columns: the real part, then the imaginary.
template <class T>
struct unpack_eigenvectors {
  column_major<T> packed;
  const complex<T>* values;
  column_major<complex<T>> transposes;

  DEVARRAY_FN void operator()(int64_t i, int64_t row, int64_t column) const {
    const T imaginary = values[(i * packed.rows) + column].imag();
    const T own = packed(i, row, column);
    complex<T>& element = transposes(i, column, row);
    if (imaginary > 0 && column + 1 < packed.columns) {
      element = {own, packed(i, row, column + 1)};
    } else if (imaginary < 0 && column > 0) {
      element = {packed(i, row, column - 1), -own};
    } else {
      element = own;
    }
  }
};

template <class T>
linalg::eig_result<complex<real_t<T>>> general_eigen(std::string_view operation,
                                                     const device_view<const T>& a,
                                                     bool with_vectors) {
  using value = complex<real_t<T>>;
  require_square(operation, a.shape());
  matrix_stack<T> stack(operation, a);
  const int64_t n = stack.rows();
  linalg::eig_result<value> result{stack.template allocate<value>(n), {}};
  device_array<T> found = stack.allocate({with_vectors ? n : 0, n});
  if (!stack.is_empty()) {
    backend::lapack<T>::eig(stack.matrices(), result.eigenvalues.data(), as_transposes(found),
                            stack.status());
  }
  stack.check("did not converge");
  if (!with_vectors) return result;
  if constexpr (complex_number<T>) {
    result.eigenvectors = matrix_transpose(found);
  } else {
    result.eigenvectors = stack.template allocate<value>({n, n});
    const column_major<value> transposes = as_transposes(result.eigenvectors);
    each_element(transposes, unpack_eigenvectors<T>{as_transposes(found), result.eigenvalues.data(),
                                                    transposes});
  }
  return result;
}

}  // namespace devarray::detail
