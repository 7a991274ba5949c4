// Matrix products on cuBLAS: one call, whatever the batch.
#pragma once

#include <devarray/backend/cuda/cublas.hpp>
#include <devarray/backend/gemm.hpp>

namespace devarray::detail::backend {

/// On Blackwell cuBLAS can read past the end of a strided batch whose matrices interleave.
inline bool is_safe_stride(const gemm_factor& factor) {
  const int64_t lines = factor.is_row_major() ? factor.rows : factor.columns;
  if (factor.batch_strides[0] >= lines * factor.leading_dimension()) return true;
  int major = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, active_device()),
        "matmul");
  return factor.batch_strides[0] > 0 && major < 10;
}

/// Whether one stride for each factor describes the batch. cuBLAS's manual rules out a zero one.
inline bool is_strided_batch(const gemm_plan& plan) {
  return plan.count() == 1 ||
         (plan.batch.rank() == 1 && is_safe_stride(plan.a) && is_safe_stride(plan.b));
}

/// cuBLAS cannot see into an array of pointers, and on tensor cores assumes that they are aligned.
template <class T>
bool takes_batch(const gemm_plan& plan, const T* a, const T* b) {
  if (is_strided_batch(plan) || !(is_16_bit_float<T> || plan.tf32)) return true;
  auto bits = reinterpret_cast<std::uintptr_t>(a) | reinterpret_cast<std::uintptr_t>(b);
  for (const dims& strides :
       {plan.a.batch_strides, plan.b.batch_strides, dims{plan.m() * plan.n()}}) {
    for (const int64_t stride : strides) bits |= static_cast<std::uintptr_t>(stride) * sizeof(T);
  }
  return bits % 16 == 0;
}

template <class T>
void gemm(const gemm_plan& plan, const T* a, const T* b, T* c) {
  constexpr cudaDataType type = cuda_type<T>();
  cublasComputeType_t compute = sizeof(real_t<T>) == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
  if (plan.tf32) compute = CUBLAS_COMPUTE_32F_FAST_TF32;
  const compute_t<T> one{1};
  const compute_t<T> zero{};
  const auto operation = [](const gemm_factor& factor) {
    return factor.is_row_major() ? CUBLAS_OP_N : CUBLAS_OP_T;
  };
  const int64_t lda = plan.a.leading_dimension();
  const int64_t ldb = plan.b.leading_dimension();
  const int64_t size = plan.m() * plan.n();
  const bool is_large = size * plan.k() >= int64_t{1} << 24;
  const cublas_session blas(is_large ? cublas_session::large_workspace
                                     : cublas_session::small_workspace);

  // cuBLAS is column-major, so it is asked for the transpose: cᵀ = bᵀ aᵀ.
  const auto call = [&](auto function, auto... rest) {
    check(function(blas, operation(plan.b), operation(plan.a), plan.n(), plan.m(), plan.k(), &one,
                   rest..., compute, CUBLAS_GEMM_DEFAULT),
          "matmul");
    count_launch();
  };
  if (plan.count() == 1) {
    call(cublasGemmEx_64, b, type, ldb, a, type, lda, &zero, c, type, plan.n());
  } else if (is_strided_batch(plan)) {
    call(cublasGemmStridedBatchedEx_64, b, type, ldb, plan.b.batch_strides[0], a, type, lda,
         plan.a.batch_strides[0], &zero, c, type, plan.n(), size, plan.count());
  } else {
    const pointer_table<T> each_a(a, plan.batch, plan.a.batch_strides);
    const pointer_table<T> each_b(b, plan.batch, plan.b.batch_strides);
    const pointer_table<T> each_c(c, {plan.count()}, {size});
    call(cublasGemmBatchedEx_64, each_b.get(), type, ldb, each_a.get(), type, lda, &zero,
         each_c.get(), type, plan.n(), plan.count());
  }
}

}  // namespace devarray::detail::backend
