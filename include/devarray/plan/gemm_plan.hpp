// A batch of matrix products as both back ends receive it, and how it is worked out from layouts.
#pragma once

#include <devarray/plan/loop.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace devarray::detail {

/// One factor of a product: a matrix, and the steps from one matrix of the batch to the next.
struct gemm_factor {
  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t column_stride;
  dims batch_strides;

  gemm_factor transposed() const {
    return {columns, rows, column_stride, row_stride, batch_strides};
  }
  bool is_row_major() const {
    return (columns == 1 || column_stride == 1) && (rows == 1 || row_stride >= columns);
  }
  /// Whether BLAS can read it where it lies.
  bool suits_blas() const { return is_row_major() || transposed().is_row_major(); }
  int64_t leading_dimension() const {
    if (is_row_major()) return rows == 1 ? columns : row_stride;
    return columns == 1 ? rows : column_stride;
  }
};

/// The last two axes of a layout as a factor, with the others broadcast to `batch`.
gemm_factor factor_of(layout of, const dims& batch);

/// `c = a b` at each index of `batch`, which has at least one axis. Nothing is empty, and `c` is
/// contiguous.
struct gemm_plan {
  dims batch;
  gemm_factor a;
  gemm_factor b;
  bool is_swapped = false;  ///< Whether `a` and `b` are the transposes of the caller's `b` and `a`.
  bool tf32 = false;

  int64_t m() const { return a.rows; }
  int64_t n() const { return b.columns; }
  int64_t k() const { return a.columns; }
  int64_t count() const { return product(batch); }
};

gemm_plan plan_gemm(const layout& a, const layout& b, const dims& batch);

/// Where each matrix of a batch begins, in a form that kernels can take.
struct batch_offsets {
  int rank;
  std::array<int64_t, max_rank> extents{};
  std::array<int64_t, max_rank> strides{};

  batch_offsets(const dims& batch, const dims& steps) : rank(batch.rank()) {
    std::copy(batch.begin(), batch.end(), extents.begin());
    std::copy(steps.begin(), steps.end(), strides.begin());
  }

  DEVARRAY_FN int64_t operator()(int64_t index) const {
    int64_t offset = 0;
    for (auto axis = static_cast<std::size_t>(rank - 1); axis > 0; --axis) {
      offset += index % extents[axis] * strides[axis];
      index /= extents[axis];
    }
    return offset + (index * strides[0]);
  }
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/plan/gemm_plan.ipp>
#endif
