// Running a formula whose type is erased. Needs no nvcc.
#pragma once

#include <devarray/backend/cuda/map_plan.hpp>
#include <devarray/plan/loop.hpp>

namespace devarray::detail::backend {

struct evaluator {
  map_kernel_traits kernel;
  const void* formula = nullptr;
  int64_t value_size = 0;
  int64_t cost = 1;
  bool is_costly = false;
  std::size_t input_count = 1;
  std::size_t first_input = 0;  ///< Of a step, among the inputs of its loop.
};

/// A step is a kernel of its own here, so it costs as much traffic as storing its values does.
inline constexpr bool computes_in_cache = false;

/// A reduction that finds an index is given each value with its index.
inline constexpr bool counts_indices = false;

void map(const evaluator& formula, loop_nest& nest, std::span<const evaluator> steps = {});

bool copy_elements(loop_nest& nest);

}  // namespace devarray::detail::backend

#if DEVARRAY_BODIES
#include <devarray/backend/cuda/evaluator.ipp>
#endif
