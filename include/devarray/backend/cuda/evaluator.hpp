// Running a formula whose type is erased. Needs no nvcc.
#pragma once

#include <devarray/plan/loop.hpp>

namespace devarray::detail::backend {

struct evaluator {
  /// Starts the formula's kernel on a nest that 32 bits can index.
  void (*launch)(const void* formula, const loop_nest& piece) = nullptr;
  const void* formula = nullptr;
  int64_t value_size = 0;
};

void map(const evaluator& formula, loop_nest& nest);

bool copy_elements(loop_nest& nest);

}  // namespace devarray::detail::backend

#if DEVARRAY_BODIES
#include <devarray/backend/cuda/evaluator.ipp>
#endif
