// One matrix product on CBLAS.
#pragma once

#include <devarray/plan/blas_types.hpp>
#include <devarray/plan/gemm_plan.hpp>

// OpenBLAS has a global type of this name, which would clash with a user's `using da::bfloat16`.
#define bfloat16 openblas_bfloat16  // NOLINT(readability-identifier-naming)
#include <cblas.h>
#undef bfloat16

namespace devarray::detail::backend {

/// CBLAS takes real scalars by value and complex ones by address.
template <class T>
auto cblas_scalar(const T& value) {
  if constexpr (complex_number<T>) {
    return &value;
  } else {
    return value;
  }
}

inline CBLAS_TRANSPOSE cblas_operation(const gemm_factor& factor) {
  return factor.is_row_major() ? CblasNoTrans : CblasTrans;
}

/// One product: `c = a b`, or `c += a b` if it `accumulates`.
template <class T>
struct cblas_product {
  gemm_factor left;
  gemm_factor right;
  int64_t c_row_stride;
  bool accumulates = false;
  int64_t limit = largest_blas_size;

  void operator()(const T* a, const T* b, T* c) const {
    if (exceeds(left.rows, std::max(left.row_stride, c_row_stride))) {
      auto [first, second] = halves(&gemm_factor::rows, nullptr);
      first(a, b, c);
      second(a + (first.left.rows * left.row_stride), b, c + (first.left.rows * c_row_stride));
    } else if (exceeds(right.columns, right.column_stride)) {
      auto [first, second] = halves(nullptr, &gemm_factor::columns);
      first(a, b, c);
      second(a, b + (first.right.columns * right.column_stride), c + first.right.columns);
    } else if (exceeds(left.columns, std::max(left.column_stride, right.row_stride))) {
      auto [first, second] = halves(&gemm_factor::columns, &gemm_factor::rows);
      second.accumulates = true;
      first(a, b, c);
      second(a + (first.left.columns * left.column_stride),
             b + (first.right.rows * right.row_stride), c);
    } else if (left.rows == 1 && right.columns == 1) {
      *c = accumulates ? *c + dot(a, b) : dot(a, b);
    } else if (right.columns == 1) {
      times_vector(left, a, b, right.row_stride, c, c_row_stride);
    } else if (left.rows == 1) {
      times_vector(right.transposed(), b, a, left.column_stride, c, 1);
    } else {
      const T one{1};
      const T kept = convert<T>(accumulates);
      version_for<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
          CblasRowMajor, cblas_operation(left), cblas_operation(right), blas_size(left.rows),
          blas_size(right.columns), blas_size(left.columns), cblas_scalar(one), a,
          blas_size(left.leading_dimension()), b, blas_size(right.leading_dimension()),
          cblas_scalar(kept), c, blas_size(c_row_stride));
    }
  }

 private:
  using extent_of = int64_t gemm_factor::*;

  /// Whether an axis has to be split for CBLAS's 32-bit arguments.
  bool exceeds(int64_t extent, int64_t stride) const {
    return extent > 1 && std::max(extent, stride) > limit;
  }

  std::array<cblas_product, 2> halves(extent_of in_left, extent_of in_right) const {
    std::array<cblas_product, 2> parts{*this, *this};
    if (in_left != nullptr) parts[1].left.*in_left -= parts[0].left.*in_left /= 2;
    if (in_right != nullptr) parts[1].right.*in_right -= parts[0].right.*in_right /= 2;
    return parts;
  }

  static int increment(int64_t length, int64_t stride) {
    return length == 1 ? 1 : blas_size(stride);
  }

  T dot(const T* a, const T* b) const {
    const auto call = version_for<T>(cblas_sdot, cblas_ddot, cblas_cdotu_sub, cblas_zdotu_sub);
    const int length = blas_size(left.columns);
    const int a_step = increment(length, left.column_stride);
    const int b_step = increment(length, right.row_stride);
    if constexpr (complex_number<T>) {
      T total;
      call(length, a, a_step, b, b_step, &total);
      return total;
    } else {
      return call(length, a, a_step, b, b_step);
    }
  }

  /// Unlike gemm, gemv does not repack the matrix.
  void times_vector(const gemm_factor& matrix, const T* values, const T* x, int64_t x_stride, T* y,
                    int64_t y_stride) const {
    const T one{1};
    const T kept = convert<T>(accumulates);
    version_for<T>(cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv)(
        matrix.is_row_major() ? CblasRowMajor : CblasColMajor, CblasNoTrans, blas_size(matrix.rows),
        blas_size(matrix.columns), cblas_scalar(one), values, blas_size(matrix.leading_dimension()),
        x, increment(matrix.columns, x_stride), cblas_scalar(kept), y, blas_size(y_stride));
  }
};

}  // namespace devarray::detail::backend
