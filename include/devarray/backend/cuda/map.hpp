// Elementwise work on CUDA: a packed kernel, a strided one, and a tiled one for transposed inputs.
#pragma once

#include <devarray/backend/cuda/evaluator.hpp>
#include <devarray/backend/cuda/loads.hpp>
#include <devarray/backend/cuda/map_tiled.hpp>
#include <devarray/plan/reuse.hpp>
#include <devarray/runtime/operation.hpp>

#include <algorithm>

namespace devarray::detail::backend {

/// Whether this translation unit can run kernels.
constexpr bool compiles_kernels = true;

/// Each thread takes `Items` packs of `Width` elements, and loads them all before it computes.
template <int Width, int Items, class Formula, std::size_t Operands>
__global__ void __launch_bounds__(block_threads)
    map_kernel(const __grid_constant__ Formula formula,
               const __grid_constant__ indexer<Operands> nest,
               const __grid_constant__ origins<Operands> from, const int tail) {
  using result = typename Formula::value_type;
  const unsigned first = (blockIdx.x * block_threads * Items) + threadIdx.x;
  loaded<Width, typename Formula::operand_types> values[Items];
  int target[Items];
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const unsigned index = first + (item * block_threads);
    if (index >= nest.count) break;
    const offsets<Operands> at = nest.locate(index);
    values[item].load(from, at, nest.strides[0], valid_lanes<Width>(index, nest.count, tail));
    target[item] = at.of[0];
  }
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const unsigned index = first + (item * block_threads);
    if (index >= nest.count) break;
    pack<result, Width> results;
#pragma unroll
    for (int i = 0; i < Width; ++i) results.at[i] = values[item].evaluate(formula, i);
    result* const to = element_at<result>(from, 0, target[item]);
    const int valid = valid_lanes<Width>(index, nest.count, tail);
    if (valid == Width) {
      store_whole(to, results);
    } else {
#pragma unroll
      for (int i = 0; i < Width - 1; ++i) {
        if (i < valid) to[i] = results.at[i];
      }
    }
  }
}

template <int Width, int MostItems = Width == 1 ? 4 : std::max(8 / Width, 1), class Formula,
          class... Inputs>
void launch_map(const Formula& formula, const loop_nest& nest, native_stream stream,
                type_list<Inputs...> /*inputs*/) {
  // With 2048 threads on a multiprocessor, this keeps the 32 to 48 KiB of loads in flight that an
  // H100 needs to reach its bandwidth.
  constexpr int bytes_in_flight = 24;
  constexpr int item_bytes =
      std::max(Width * (0 + ... + (may_be_absent<Inputs> ? 0 : stored_size<Inputs>)), 1);
  constexpr int items =
      std::min(static_cast<int>(ceil_div(bytes_in_flight, item_bytes)), MostItems);
  constexpr std::size_t operands = sizeof...(Inputs) + 1;
  const indexer<operands> indices(nest, Width);
  const auto blocks = static_cast<unsigned>(ceil_div(indices.count, items * block_threads));
  start_kernel("evaluating an expression", map_kernel<Width, items, Formula, operands>,
               {blocks, block_threads, stream}, formula, indices, origins<operands>(nest),
               tail_lanes(nest, Width));
}

template <class Formula, class... Inputs>
void map_piece(const Formula& formula, const loop_nest& nest, native_stream stream,
               type_list<Inputs...> inputs) {
  constexpr int width = pack_width<typename Formula::value_type, Inputs...>;
  if constexpr (width > 1) {
    if (can_pack(nest.shape, nest.operands, width)) {
      return launch_map<width>(formula, nest, stream, inputs);
    }
  }
  if constexpr (can_tile<Inputs...>) {
    if (const int axis = transposed_axis(nest); axis >= 0) {
      return launch_tiled_map(formula, nest, axis, stream, inputs);
    }
  }
  launch_map<1>(formula, nest, stream, inputs);
}

template <class Formula>
evaluator evaluator_with(const Formula& formula, decltype(evaluator::launch) launch) {
  return {launch,
          &formula,
          sizeof(typename Formula::value_type),
          std::max<int64_t>(formula_traits<Formula>::cost, 1),
          formula_traits<Formula>::is_costly,
          operand_count<Formula>};
}

template <class Formula>
evaluator evaluator_for(const Formula& formula) {
  return evaluator_with(formula, [](const void* erased, const loop_nest& piece) {
    map_piece(*static_cast<const Formula*>(erased), piece, current_native(),
              typename Formula::operand_types{});
  });
}

/// One small kernel, which takes any layout.
template <class Formula>
evaluator evaluator_for_part(const Formula& formula) {
  return evaluator_with(formula, [](const void* erased, const loop_nest& piece) {
    launch_map<1, 1>(*static_cast<const Formula*>(erased), piece, current_native(),
                     typename Formula::operand_types{});
  });
}

/// Any element of this size and alignment, so that copies of all such types share their kernels.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) raw_element {
  static constexpr std::size_t word_size = std::min<std::size_t>(Alignment, vector_bytes);
  word_t<word_size> words[Size / word_size];
};

template <class T>
  requires(is_plain_input<input<T>> && !requires { T::word_size; })
evaluator evaluator_for(const input<T>& /*formula*/) {
  static constexpr input<raw_element<sizeof(T), alignof(T)>> copy;
  return evaluator_for(copy);
}

}  // namespace devarray::detail::backend
