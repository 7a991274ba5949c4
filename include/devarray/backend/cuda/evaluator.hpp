// Running a formula whose type is erased. Needs no nvcc.
#pragma once

#include <devarray/plan/loop.hpp>

namespace devarray::detail::backend {

struct evaluator {
  /// Starts the formula's kernel on a nest that 32 bits can index.
  void (*launch)(const void* formula, const loop_nest& piece) = nullptr;
  const void* formula = nullptr;
  int64_t value_size = 0;
  int64_t cost = 1;
  bool is_costly = false;
  std::size_t input_count = 1;
  std::size_t first_input = 0;  ///< Of a step, among the inputs of its loop.
};

/// A step is a kernel of its own here, so it costs as much traffic as storing its values does.
inline constexpr bool computes_in_cache = false;

void map(const evaluator& formula, loop_nest& nest, std::span<const evaluator> steps = {});

bool copy_elements(loop_nest& nest);

}  // namespace devarray::detail::backend

#if DEVARRAY_BODIES
#include <devarray/backend/cuda/evaluator.ipp>
#endif
