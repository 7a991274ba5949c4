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

/// Elements of a size known only at run time, which move in words of `word_size` bytes.
struct copied_elements {
  int64_t itemsize;
  int word_size;
};

/// Null unless nvcc compiled a source file of this binary.
DEVARRAY_PER_BINARY inline erased_kernel copy_kernel_of_binary;

#ifdef __CUDACC__

template <class = void>
__global__ void copy_kernel(const copied_elements elements, const __grid_constant__ map_plan plan,
                            const __grid_constant__ flat_operands<2> operands) {
  const unsigned index = (blockIdx.x * block_threads) + threadIdx.x;
  if (index >= plan.count) return;
  const offsets<1, 2> at(plan.axes, operands.of, index);
  std::byte* const to = operands.of[0].address + (at.of[0][0] * elements.itemsize);
  const std::byte* const source = operands.of[1].address + (at.of[0][1] * elements.itemsize);
#pragma unroll 1
  for (int64_t byte = 0; byte < elements.itemsize; byte += elements.word_size) {
    if (elements.word_size == 8) {
      store_whole(to + byte, load_whole<std::uint64_t>(source + byte));
    } else if (elements.word_size == 4) {
      store_whole(to + byte, load_whole<std::uint32_t>(source + byte));
    } else {
      to[byte] = source[byte];
    }
  }
}

DEVARRAY_PER_BINARY inline const bool has_copy_kernel =
    (copy_kernel_of_binary = copy_kernel<>).address != nullptr;

#endif

DEVARRAY_INLINE void map(const evaluator& formula, loop_nest& nest,
                         std::span<const evaluator> steps) {
  const operation_scope named("elementwise");
  simplify(nest);
  const auto launch = [&](const loop_nest& piece) {
    launch_map(formula.kernel, formula.formula, piece);
  };
  if (steps.empty()) return for_each_piece(nest, launch);
  const step_runner runner(steps, product(nest.shape));
  const auto run_piece = [&](const loop_nest& piece) {
    const small_array<strided> operands(piece.operands.size());
    std::copy(piece.operands.begin(), piece.operands.end(), operands.begin());
    loop_nest placed{piece.shape, operands.all()};
    runner.place(placed);
    runner.run(placed);
    launch({piece.shape, operands.all().first(1 + formula.input_count)});
  };
  for_each_piece(nest, run_piece, runner.most_elements());
}

DEVARRAY_INLINE bool copy_elements(loop_nest& nest) {
  if (copy_kernel_of_binary.address == nullptr) return false;
  const int64_t itemsize = nest.output().itemsize;
  const auto all_bits = reinterpret_cast<std::uintptr_t>(nest.operands[0].base) |
                        reinterpret_cast<std::uintptr_t>(nest.operands[1].base) |
                        static_cast<std::uintptr_t>(itemsize) | 8U;
  const int alignment = 1 << std::countr_zero(all_bits);
  const copied_elements elements{itemsize, alignment >= 4 ? alignment : 1};
  map({{copy_kernel_of_binary}, &elements}, nest);
  return true;
}

}  // namespace devarray::detail::backend
