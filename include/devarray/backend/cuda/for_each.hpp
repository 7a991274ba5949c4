// for_each on the GPU: neighbouring threads take neighbouring positions, whatever the shape.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/core/error.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/runtime/stream.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace devarray::detail::backend {

#ifdef __CUDACC__

/// Launches with any register count: 256 threads of 255 registers fit a multiprocessor.
inline constexpr unsigned for_each_block = 256;

/// A grid-stride walk in C order. The stride is kept as an index, so that a step is an addition
/// with carries and needs no division.
template <std::size_t Rank>
struct index_walk {
  int64_t extent[Rank];
  int64_t step[Rank];

  index_walk(const dims& shape, int64_t stride) {
    for (std::size_t axis = 0; axis < Rank; ++axis) extent[axis] = shape[axis];
    for (std::size_t axis = Rank - 1; axis > 0; --axis) {
      step[axis] = stride % extent[axis];
      stride /= extent[axis];
    }
    step[0] = stride;
  }

  __device__ void start(int64_t (&at)[Rank], unsigned position) const {
#pragma unroll
    for (int axis = int{Rank} - 1; axis > 0; --axis) {
      const unsigned outer =
          extent[axis] > position ? 0 : position / static_cast<unsigned>(extent[axis]);
      at[axis] = position - (outer * static_cast<unsigned>(extent[axis]));
      position = outer;
    }
    at[0] = position;
  }

  __device__ void advance(int64_t (&at)[Rank]) const {
    bool carry = false;
#pragma unroll
    for (int axis = int{Rank} - 1; axis > 0; --axis) {
      at[axis] += step[axis] + (carry ? 1 : 0);
      carry = at[axis] >= extent[axis];
      if (carry) at[axis] -= extent[axis];
    }
    at[0] += step[0] + (carry ? 1 : 0);
  }
};

template <class... Index>
struct indexed_call {
  static constexpr std::size_t rank = sizeof...(Index);
  static constexpr std::size_t walk_rank = rank > 0 ? rank : 1;

  template <std::size_t... Axis, class Function, class... Parameters>
  __device__ static void run(std::index_sequence<Axis...> /*axes*/,
                             [[maybe_unused]] const int64_t* at, const Function& function,
                             const Parameters&... parameters) {
    function(static_cast<Index>(at[Axis])..., parameters...);
  }
};

template <class Call, class Function, class... Parameters>
__global__ void __launch_bounds__(for_each_block)
    for_each_kernel(const index_walk<Call::walk_rank> walk, const Function function,
                    Parameters... parameters) {
  int64_t at[Call::walk_rank];
  walk.start(at, (blockIdx.x * for_each_block) + threadIdx.x);
  for (; at[0] < walk.extent[0]; walk.advance(at)) {
    Call::run(std::make_index_sequence<Call::rank>{}, at, function, parameters...);
  }
}

/// Calls `function(index..., parameters...)` all over a shape that is not empty.
template <class... Index, class Function, class... Parameters>
void for_each(const dims& shape, const Function& function, const Parameters&... parameters) {
  using call = indexed_call<Index...>;
  // Several waves of blocks, which even out calls of uneven cost.
  const int64_t blocks = std::min(ceil_div(product(shape), for_each_block),
                                  int64_t{32} * current_device().multiprocessors);
  const index_walk<call::walk_rank> walk(shape.empty() ? dims{1} : shape, blocks * for_each_block);
  start_kernel("for_each", for_each_kernel<call, Function, Parameters...>,
               {static_cast<unsigned>(blocks), for_each_block, current_native()}, walk, function,
               parameters...);
}

#else

template <class... Index, class Function, class... Parameters>
void for_each(const dims& /*shape*/, const Function& /*function*/,
              const Parameters&... /*parameters*/) {
  static_assert(never<Function>, "this needs nvcc: compile this file as CUDA (devarray_target)");
}

#endif

}  // namespace devarray::detail::backend
