// Random numbers on CUDA. Each thread makes one Philox block, and the threads then share out the
// bits so that neighbours store neighbouring elements, wherever in a block the draw starts.
#pragma once

#include <devarray/device/counters.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/plan/draw.hpp>
#include <devarray/runtime/stream.hpp>

#include <cstddef>

namespace devarray::detail::backend {

#ifdef __CUDACC__

inline constexpr unsigned draw_threads = 256;

/// The elements of one CUDA block. They leave bits over for a start inside a Philox block, and fill
/// whole cache lines.
template <class Bits>
inline constexpr unsigned draw_tile = (draw_threads - 4) * draw<Bits>::per_block;

template <class Bits>
struct drawn_operands {
  Bits bits;

  template <std::size_t Index>
  DEVARRAY_FN Bits get() const {
    return bits;
  }
};

template <class Bits, class Filter, class Formula>
__global__ void __launch_bounds__(draw_threads)
    draw_kernel(const draw<Bits> drawn, const Filter filter, const Formula formula,
                const int64_t count, typename Formula::value_type* const out) {
  constexpr unsigned per_block = draw<Bits>::per_block;
  constexpr unsigned tile = draw_tile<Bits>;
  __shared__ __align__(16) philox_block blocks[draw_threads];
  const draw_start at = drawn.start();
  const int64_t first = int64_t{blockIdx.x} * tile;
  const uint64_t first_block = (at.start + static_cast<uint64_t>(first)) / per_block;
  blocks[threadIdx.x] = at.source.block(first_block + threadIdx.x, drawn.track);
  __syncthreads();

  const Bits* const own = reinterpret_cast<Bits*>(blocks) + (at.start % per_block) + threadIdx.x;
  const int64_t index = first + threadIdx.x;
  const auto store = [&](unsigned step) {
    const Bits bits = sizeof(Bits) == 4 && step == 0 && index == 0 ? at.first_half : own[step];
    (out + index)[step] = formula.template evaluate<0>(
        drawn_operands<Bits>{drawn.accepted(bits, index + step, filter)});
  };
  // With no test between them, the elements of a whole tile overlap in time.
  if (count - first >= tile) {
#pragma unroll
    for (unsigned step = 0; step < tile; step += draw_threads) {
      if (step + draw_threads <= tile || threadIdx.x < tile - step) store(step);
    }
    return;
  }
#pragma unroll 1
  for (unsigned step = 0; index + step < count; step += draw_threads) store(step);
}

template <class Bits, class Filter, class Formula>
void map_draw(const draw<Bits>& drawn, const Filter& filter, const Formula& formula, int64_t count,
              typename Formula::value_type* out) {
  const auto blocks = static_cast<unsigned>(ceil_div(count, draw_tile<Bits>));
  start_kernel("drawing random numbers", draw_kernel<Bits, Filter, Formula>,
               {blocks, draw_threads, current_native()}, drawn, filter, formula, count, out);
  count_launch();
}

#else

template <class Bits, class Filter, class Formula>
void map_draw(const draw<Bits>& /*drawn*/, const Filter& /*filter*/, const Formula& /*formula*/,
              int64_t /*count*/, typename Formula::value_type* /*out*/) {
  static_assert(never<Formula>, "this needs nvcc: compile this file as CUDA (devarray_target)");
}

#endif

}  // namespace devarray::detail::backend
