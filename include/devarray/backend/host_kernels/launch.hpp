// Kernel launches on the host: blocks are shared among the cores, and a block is a loop.
#pragma once

#include <devarray/backend/host/user_loop.hpp>
#include <devarray/backend/host_kernels/kernel_thread.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/core/error.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/plan/launch_plan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#ifndef DEVARRAY_NO_CUDA_KEYWORDS
#include <devarray/backend/host_kernels/cuda_keywords.hpp>
#endif

/// Marks a function that only kernels can call.
#define DEVARRAY_KERNEL_FN

namespace devarray::detail::backend {

template <class Point>
Point grid_position() {
  return {this_block.x, this_block.origin_y + threadIdx.y, this_block.origin_z + threadIdx.z};
}

template <class Point>
Point grid_extent() {
  return {int64_t{gridDim.x} * blockDim.x, int64_t{gridDim.y} * blockDim.y,
          int64_t{gridDim.z} * blockDim.z};
}

/// A thread's share of `count` indices is contiguous, and long enough to fill vectors. Every block
/// has an equal part, since blocks are what the cores share.
template <class Range>
Range grid_share(int64_t count) {
  constexpr int64_t shortest = 256;
  auto& [known_count, for_block, for_thread] = this_block.share;
  if (count != known_count) {
    known_count = count;
    for_block = ceil_div(count, gridDim.x);
    for_thread = ceil_div(ceil_div(for_block, blockDim.x), shortest) * shortest;
  }
  const int64_t start = blockIdx.x * for_block;
  const int64_t first = start + (threadIdx.x * for_thread);
  return {first, std::min({first + for_thread, start + for_block, count}), 1};
}

template <class T>
T* dynamic_shared() {
  return static_cast<T*>(this_block.dynamic_shared);
}

/// Wide blocks, because a row of a block is the inner loop.
template <auto Kernel>
kernel_limits limits_of() {
  return {.max_threads = 1024, .static_shared_bytes = 0, .preferred_width = 256};
}

/// Readies this core for the blocks of one launch.
class launch_scope {
 public:
  template <class Thread>
  launch_scope(const launch_plan& plan, const Thread& thread) {
    gridDim = {plan.grid[0], plan.grid[1], plan.grid[2]};
    blockDim = {plan.block[0], plan.block[1], plan.block[2]};
    this_block = {.run_thread = [](const void* kernel) { (*static_cast<const Thread*>(kernel))(); },
                  .kernel = &thread,
                  .dynamic_shared = plan.shared_bytes > 0
                                        ? ::operator new(plan.shared_bytes, alignment)
                                        : nullptr};
  }
  launch_scope(const launch_scope&) = delete;
  launch_scope& operator=(const launch_scope&) = delete;
  ~launch_scope() {
    ::operator delete(this_block.dynamic_shared, alignment);
    this_block = {};
  }

 private:
  static constexpr std::align_val_t alignment{128};
};

/// The last `blockIdx.x * blockDim.x` to which any `threadIdx.x` can be added in an `int`.
inline constexpr unsigned last_int_origin = (1U << 31U) - 1024;

/// Runs the threads of block `blockIdx` one after another, unless one of them meets a barrier.
template <auto Kernel, bool FitsInt>
struct thread_loop {
  template <class... Parameters>
  void operator()(Parameters... parameters) const {
    // Null already. Seeing that, the compiler drops the test below from kernels without barriers.
    this_block.scheduler = nullptr;
    const index3 size = blockDim;
    // An index in 32 bits vectorises only if the compiler knows that it does not wrap.
    if (FitsInt && blockIdx.x * size.x > last_int_origin) __builtin_unreachable();
    for (unsigned z = 0; z < size.z; ++z) {
      for (unsigned y = 0; y < size.y; ++y) {
        become_thread({0, y, z});
        int64_t in_grid = this_block.x;
        // Without a barrier, threads cannot depend on each other.
#ifndef __clang__
#pragma GCC ivdep
#endif
        for (unsigned x = 0; x < size.x; ++x) {
          if (threadIdx.x >= 1024) __builtin_unreachable();
          Kernel(parameters...);
          if (this_block.scheduler != nullptr) return this_block.finish();
          // As the loop's last stores, g++ can move these out of it, and then vectorise.
          threadIdx.x = x + 1;
          this_block.x = ++in_grid;
        }
      }
    }
  }
};

/// Asks for the elements of a later block. A kernel's guard makes its vector loads masked ones,
/// ahead of which AMD's processors do not fetch by themselves.
template <class Parameter>
void prefetch_for_block(const Parameter& parameter) {
  if constexpr (std::is_pointer_v<Parameter> && requires { sizeof(*parameter); }) {
    prefetch_past(parameter, blockDim.x,
                  (this_block.origin_x * int64_t{sizeof(*parameter)}) + prefetch_distance);
  } else if constexpr (is_span<Parameter>) {
    if (has_unit_stride(parameter)) prefetch_for_block(parameter.data());
  }
}

/// Calls `run_block` with `blockIdx` set to each block from `begin` to `end`.
template <class Block>
void run_blocks(int64_t begin, int64_t end, const Block& run_block) {
  index3 at{static_cast<unsigned>(begin % gridDim.x),
            static_cast<unsigned>(begin / gridDim.x % gridDim.y),
            static_cast<unsigned>(begin / gridDim.x / gridDim.y)};
  try {
    for (int64_t block = begin; block < end; ++block) {
      blockIdx = at;
      this_block.origin_x = int64_t{at.x} * blockDim.x;
      this_block.origin_y = int64_t{at.y} * blockDim.y;
      this_block.origin_z = int64_t{at.z} * blockDim.z;
      run_block();
      if (++at.x < gridDim.x) continue;
      at.x = 0;
      if (++at.y < gridDim.y) continue;
      at.y = 0;
      ++at.z;
    }
  } catch (const index_error& error) {
    fail<index_error>("launch: block ", blockIdx, ", thread ", threadIdx, ": ", error.what());
  } catch (const launch_error& error) {
    fail<launch_error>("launch: block ", blockIdx, ", thread ", threadIdx, ": ", error.what());
  }
}

template <auto Kernel, class... Parameters>
void launch(const launch_plan& plan, const Parameters&... parameters) {
  if (is_recording()) {
    return defer_uncounted([=] { backend::launch<Kernel, Parameters...>(plan, parameters...); });
  }
  const auto run_thread = [&] { Kernel(parameters...); };
  const auto run = [&](int64_t begin, int64_t end) {
    const launch_scope scope(plan, run_thread);
    run_blocks(begin, end, [&] {
      [[maybe_unused]] std::uint64_t walked = plan.walked_arguments;
      ((std::exchange(walked, walked / 2) % 2 == 1 ? prefetch_for_block(parameters) : void()), ...);
      if (this_block.origin_x <= last_int_origin && suits_vector_loop(parameters...)) {
        run_vector_loop(thread_loop<Kernel, true>{}, parameters...);
      } else {
        thread_loop<Kernel, false>{}(parameters...);
      }
    });
  };
  // Timing a first block would leave the other cores idle, which only tiny ones are worth.
  const int64_t blocks = int64_t{plan.grid[0]} * plan.grid[1] * plan.grid[2];
  if (plan.block[0] * plan.block[1] * plan.block[2] <= 32) return share_items_if_slow(blocks, run);
  // Smaller parts pay only if each still has many blocks.
  parallel_ranges(blocks, parallel_threshold, run,
                  blocks < 2048 ? task_costs::even : task_costs::uneven);
}

}  // namespace devarray::detail::backend
