// The bodies of evaluator.hpp, and the kernel that copies elements of any type.
#pragma once

#include <devarray/backend/cuda/evaluator.hpp>
#include <devarray/backend/cuda/steps.hpp>
#include <devarray/runtime/operation.hpp>

#include <bit>

#ifdef __CUDACC__
#include <devarray/backend/cuda/loads.hpp>
#endif

namespace devarray::detail::backend {

/// Null unless nvcc compiled a source file of this binary.
DEVARRAY_PER_BINARY inline decltype(evaluator::launch) launch_copy = nullptr;

#ifdef __CUDACC__

/// Copies elements of a size known only at run time, in words of `word_size` bytes.
template <class = void>
__global__ void copy_kernel(const __grid_constant__ indexer<2> nest,
                            const __grid_constant__ origins<2> from, const int64_t itemsize,
                            const int word_size) {
  const unsigned index = (blockIdx.x * block_threads) + threadIdx.x;
  if (index >= nest.count) return;
  const offsets<2> at = nest.locate(index);
  std::byte* const to = from.address[0] + (at.of[0] * itemsize);
  const std::byte* const source = from.address[1] + (at.of[1] * itemsize);
#pragma unroll 1
  for (int64_t byte = 0; byte < itemsize; byte += word_size) {
    if (word_size == 8) {
      store_whole(to + byte, load_whole<std::uint64_t>(source + byte));
    } else if (word_size == 4) {
      store_whole(to + byte, load_whole<std::uint32_t>(source + byte));
    } else {
      to[byte] = source[byte];
    }
  }
}

DEVARRAY_PER_BINARY inline void start_copy(const void* /*formula*/, const loop_nest& piece) {
  const int64_t itemsize = piece.output().itemsize;
  const auto all_bits = reinterpret_cast<std::uintptr_t>(piece.operands[0].base) |
                        reinterpret_cast<std::uintptr_t>(piece.operands[1].base) |
                        static_cast<std::uintptr_t>(itemsize) | 8U;
  const int alignment = 1 << std::countr_zero(all_bits);
  const indexer<2> indices(piece);
  const auto blocks = static_cast<unsigned>(ceil_div(indices.count, block_threads));
  start_kernel("copying an array", copy_kernel<>, {blocks, block_threads, current_native()},
               indices, origins<2>(piece), itemsize, alignment >= 4 ? alignment : 1);
}

DEVARRAY_PER_BINARY inline const bool has_copy_kernel = (launch_copy = start_copy) != nullptr;

#endif

DEVARRAY_INLINE void map(const evaluator& formula, loop_nest& nest,
                         std::span<const evaluator> steps) {
  const operation_scope named("elementwise");
  simplify(nest);
  const auto launch = [&](const loop_nest& piece) {
    formula.launch(formula.formula, piece);
    count_launch();
  };
  if (steps.empty()) return for_each_piece(nest, launch);
  const step_runner runner(steps, product(nest.shape));
  const auto run_piece = [&](const loop_nest& piece) {
    std::vector<strided> operands = runner.placed(piece);
    runner.run(piece.shape, operands);
    launch({piece.shape, std::span(operands).first(1 + formula.input_count)});
  };
  for_each_piece(nest, run_piece, runner.most_elements());
}

DEVARRAY_INLINE bool copy_elements(loop_nest& nest) {
  if (launch_copy != nullptr) map({launch_copy}, nest);
  return launch_copy != nullptr;
}

}  // namespace devarray::detail::backend
