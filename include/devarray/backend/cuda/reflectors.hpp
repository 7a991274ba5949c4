// Q from Householder reflectors, for matrices too tall for cuSOLVER's 32-bit workspace.
#pragma once

#include <devarray/backend/cuda/cublas.hpp>

namespace devarray::detail::backend {

/// Applies the reflector in column `step` to the columns from `first` on. Its own column comes
/// last, and becomes that column of Q.
template <class T>
struct reflect_columns {
  column_major<T> q;
  const T* scale;  // Null past the last reflector.
  const T* projections;
  int64_t step;
  int64_t first;

  DEVARRAY_FN void operator()(int64_t offset, int64_t row) const {
    const int64_t column = first + offset;
    T scaled{};
    if (scale != nullptr && row >= step) scaled = row == step ? *scale : *scale * q(0, row, step);
    T& element = q(0, row, column);
    element =
        column == step ? T(row == step ? 1 : 0) - scaled : element - (scaled * projections[offset]);
  }
};

/// LAPACK's unblocked `org2r`, on one matrix whose first `count` columns hold reflectors.
template <class T>
void expand_reflectors(const column_major<T>& q, const T* scales, int64_t count) {
  constexpr cudaDataType type = cuda_type<T>();
  constexpr auto compute = sizeof(real_t<T>) == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
  const T one{1};
  const T zero{};
  const cublas_session blas;
  const scratch memory(q.columns * int64_t{sizeof(T)});
  T* const projections = foreign(memory.data());
  for (int64_t step = q.columns - 1; step >= 0; --step) {
    const auto reflect = [&](int64_t first, int64_t columns) {
      const T* const scale = step < count ? scales + step : nullptr;
      backend::for_each<int64_t, int64_t>({columns, q.rows},
                                          reflect_columns<T>{q, scale, projections, step, first});
      count_launch();
    };
    if (const int64_t later = q.columns - step - 1; step < count && later > 0) {
      // Row `step` of the later columns is still zero, so the reflector's implied 1 adds nothing.
      const T* const below = q.data + (step * q.rows) + step + 1;
      check(cublasGemmEx_64(blas, CUBLAS_OP_C, CUBLAS_OP_N, 1, later, q.rows - step - 1, &one,
                            below, type, q.rows, below + q.rows, type, q.rows, &zero, projections,
                            type, 1, compute, CUBLAS_GEMM_DEFAULT),
            "qr");
      count_launch();
      reflect(step + 1, later);
    }
    reflect(step, 1);
  }
}

}  // namespace devarray::detail::backend
