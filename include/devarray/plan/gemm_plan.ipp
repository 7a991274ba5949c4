// The bodies of gemm_plan.hpp.
#pragma once

#include <devarray/plan/gemm_plan.hpp>

#include <array>

#include <algorithm>

namespace devarray::detail {

DEVARRAY_INLINE gemm_factor factor_of(layout of, const dims& batch) {
  const int first = std::max(of.rank(), 2) - 2;  // Shows g++ that it is not negative.
  gemm_factor factor{
      of.shape[first], of.shape[first + 1], of.strides[first], of.strides[first + 1], {}};
  of.shape = at_axes(of.shape, all_axes(first));
  factor.batch_strides = broadcast_strides(of, batch);
  return factor;
}

inline void merge_batch_axes(gemm_plan& plan) {
  std::array<strided, 2> factors{
      {{nullptr, 1, 0, plan.a.batch_strides}, {nullptr, 1, 0, plan.b.batch_strides}}};
  loop_nest nest{plan.batch, factors};
  dims moving;
  for (int axis = 0; axis < nest.rank(); ++axis) {
    if (nest.shape[axis] != 1) moving.push_back(axis);
  }
  keep_axes(nest, moving);
  merge_axes(nest);
  plan.batch = nest.shape;
  plan.a.batch_strides = factors[0].strides;
  plan.b.batch_strides = factors[1].strides;
}

/// Many matrices times the same one are one taller matrix times it, if their rows are evenly
/// spaced.
inline void fold_batch_into_rows(gemm_plan& plan) {
  if (plan.batch.back() == 1) return;
  if (plan.n() == 1 && plan.a.batch_strides.back() == 0) {
    plan = {plan.batch, plan.b.transposed(), plan.a.transposed(), true};
  }
  const int64_t step = plan.a.batch_strides.back();
  gemm_factor taller = plan.a;
  if (taller.rows == 1) taller.row_stride = step;
  taller.rows *= plan.batch.back();
  if (plan.b.batch_strides.back() == 0 && step == plan.m() * taller.row_stride &&
      taller.suits_blas()) {
    plan.a = taller;
    plan.batch.back() = 1;
    merge_batch_axes(plan);
  }
}

DEVARRAY_INLINE gemm_plan plan_gemm(const layout& a, const layout& b, const dims& batch) {
  gemm_plan plan{batch, factor_of(a, batch), factor_of(b, batch)};
  merge_batch_axes(plan);
  fold_batch_into_rows(plan);
  return plan;
}

}  // namespace devarray::detail
