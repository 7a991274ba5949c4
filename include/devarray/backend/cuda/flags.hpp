// A mask as the selecting kernels take it, and the kernel that evaluates a lazy one into bits.
#pragma once

#include <devarray/backend/cuda/together.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/runtime/pool.hpp>

namespace devarray::detail::backend {

/// Flags as bits, cut into a segment for each block. They are counted from `shift` places before
/// the first, so that warps read whole sectors of the selected array.
struct flag_set {
  int64_t size;
  int64_t shift;
  int64_t segment_length;
  unsigned* words = nullptr;
  unsigned* counts = nullptr;  // Of the set flags in each segment.

  flag_set(int64_t count, int64_t before) : size(count), shift(before) {
    constexpr int64_t shortest = 16384;
    constexpr int64_t most_segments = 2048;  // Each block reads the counts of all before it.
    segment_length = ceil_div(size + shift, most_segments * shortest) * shortest;
  }

  unsigned segments() const {
    return static_cast<unsigned>(ceil_div(size + shift, segment_length));
  }

  /// The last window may reach past the end.
  int64_t word_count() const { return ceil_div(size + shift, warp_threads) + warp_threads; }
  int64_t bytes_needed() const { return (word_count() + segments()) * int64_t{sizeof(unsigned)}; }
  void place(const scratch& memory) {
    words = reinterpret_cast<unsigned*>(memory.data());
    counts = words + word_count();
  }
};

template <class Formula>
__global__ void __launch_bounds__(block_threads, fewest_resident_blocks<Formula, bool>)
    flags_kernel(const __grid_constant__ Formula formula, const __grid_constant__ flag_set flags,
                 const __grid_constant__ flat_axes axes,
                 const __grid_constant__ flat_operands<operand_count<Formula> + 1> operands,
                 int64_t* const total) {
  using types = typename Formula::operand_types;
  constexpr int items = items_in_flight(types{}, 8);
  constexpr unsigned window = items * warp_threads;
  const auto size = static_cast<unsigned>(flags.size);
  const auto shift = static_cast<unsigned>(flags.shift);
  const auto length = static_cast<unsigned>(flags.segment_length);
  const unsigned end = ::min((blockIdx.x + 1) * length, size + shift);
  unsigned count = 0;
#pragma unroll 1
  for (unsigned top = (blockIdx.x * length) + (warp_in_block() * window); top < end;
       top += block_threads * items) {
    const unsigned first = top + lane_in_warp() - shift;
    const offsets<items, operand_count<Formula> + 1> at(axes, operands.of, first, warp_threads);
    unsigned word = 0;
    const auto evaluate = [&](bool is_whole) {
      const auto is_valid = [&](int item) {
        return is_whole || first + (item * warp_threads) < size;
      };
      loaded<items, types> inputs(operands.of);
      inputs.clear();
#pragma unroll
      for (int item = 0; item < items; ++item) {
        if (is_valid(item)) inputs.load(item, at.of[item]);
      }
#pragma unroll
      for (int item = 0; item < items; ++item) {
        const unsigned bits = __ballot_sync(~0U, is_valid(item) && inputs.evaluate(formula, item));
        if (lane_in_warp() == item) word = bits;
      }
    };
    const bool is_whole =
        !formula_traits<Formula>::is_costly && top >= shift && top + window <= end;
    is_whole ? evaluate(true) : evaluate(false);
    if (lane_in_warp() < items) flags.words[(top / warp_threads) + lane_in_warp()] = word;
    count += __popc(word);
  }
  block_exclusive_sum(count, count);
  if (threadIdx.x != 0) return;
  flags.counts[blockIdx.x] = count;
  atomicAdd(reinterpret_cast<unsigned long long*>(total), count);
}

template <class Words>
void select(const flag_set& flags, const Words* values, int64_t stride, Words* out);

/// Evaluates a mask into bits, stores their count in `total`, and calls `use`.
[[gnu::noinline]] inline void with_flag_bits(const erased_kernel& kernel, const void* formula,
                                             const loop_nest& nest, int64_t shift, int64_t* total,
                                             function_ref<void(const flag_set&)> use) {
  flag_set flags(product(nest.shape), shift);
  const scratch memory(flags.bytes_needed());
  flags.place(memory);
  const small_array<flat_operand> operands(nest.operands.size());
  const flat_axes axes = flatten(nest, operands.data(), operands.size());
  zero_bytes(total, sizeof(int64_t), current_native());
  kernel.start("selecting by a mask", {flags.segments(), block_threads, current_native()}, formula,
               &flags, &axes, operands.data(), &total);
  count_launch();
  use(flags);
}

template <class Formula, class Words>
bool select_where(const Formula& formula, const loop_nest& nest, const Words* values,
                  int64_t stride, int64_t* count, function_ref<Words*()> allocate) {
  if (!fits_one_piece(nest) || transposed_axis(nest) >= 0) return false;
  with_flag_bits(flags_kernel<Formula>, &formula, nest, sector_phase(values, sizeof(Words)), count,
                 [&](const flag_set& flags) {
                   if (Words* const out = allocate()) select(flags, values, stride, out);
                 });
  return true;
}

}  // namespace devarray::detail::backend
