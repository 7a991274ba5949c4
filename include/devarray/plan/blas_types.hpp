// What the adapters to BLAS and LAPACK share: their four element types, pointers and sizes.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/scalar/dtype.hpp>

#include <limits>

namespace devarray::detail {

template <class T>
DEVARRAY_FN T conjugated(T value) {
  if constexpr (complex_number<T>) value.imag(-value.imag());
  return value;
}

/// Matrices in column-major order, one straight after another.
template <class T>
struct column_major {
  T* data;
  int64_t count;
  int64_t rows;
  int64_t columns;

  DEVARRAY_FN int64_t matrix_size() const { return rows * columns; }
  DEVARRAY_FN T* matrix(int64_t i) const {
    return data == nullptr ? data : data + (i * matrix_size());
  }
  DEVARRAY_FN T& operator()(int64_t i, int64_t row, int64_t column) const {
    return data[(((i * columns) + column) * rows) + row];
  }
};

/// Matrices with any strides, for reading on the host.
template <class T>
struct strided_matrices {
  const T* data;
  int64_t count;
  int rows;
  int columns;
  int64_t matrix_stride;
  int64_t row_stride;
  int64_t column_stride;

  const T& operator()(int64_t i, int row, int column) const {
    return data[(i * matrix_stride) + (row * row_stride) + (column * column_stride)];
  }
};

/// The one of a library's four versions of something that serves `T`.
template <class T, class S, class D, class C, class Z>
constexpr auto version_for(S for_float, D for_double, C for_complex_float, Z for_complex_double) {
  if constexpr (std::same_as<T, float>) {
    return for_float;
  } else if constexpr (std::same_as<T, double>) {
    return for_double;
  } else if constexpr (std::same_as<T, complex<float>>) {
    return for_complex_float;
  } else {
    return for_complex_double;
  }
}

/// Passes a pointer as whichever type the library declares, since each has its own complex type.
template <class T>
struct foreign {
  T* pointer;

  explicit foreign(T* given) : pointer(given) {}

  template <class U>
  operator U*() const {
    return reinterpret_cast<U*>(pointer);
  }
};

inline constexpr int64_t largest_blas_size = std::numeric_limits<int>::max();

/// A size as a 32-bit argument.
inline int blas_size(int64_t size) {
  if (size > largest_blas_size) {
    fail<value_error>("linalg: the size ", size, " is past the library's limit of ",
                      largest_blas_size);
  }
  return static_cast<int>(size);
}

}  // namespace devarray::detail
