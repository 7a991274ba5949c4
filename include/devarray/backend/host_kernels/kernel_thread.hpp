// What a core knows about the kernel thread that it is running.
#pragma once

#include <devarray/core/config.hpp>

#include <concepts>
#include <cstdint>
#include <ostream>

namespace devarray::detail::backend {

/// The type of `threadIdx` and its kin. It converts to `uint3` and `dim3`.
struct index3 {
  unsigned x = 0;
  unsigned y = 0;
  unsigned z = 0;

  template <class Vector>
    requires std::same_as<decltype(Vector::z), unsigned> && (sizeof(Vector) == 3 * sizeof(unsigned))
  constexpr operator Vector() const {
    return {x, y, z};
  }

  friend constexpr bool operator==(const index3&, const index3&) = default;
  friend std::ostream& operator<<(std::ostream& out, const index3& index) {
    return out << '(' << index.x << ", " << index.y << ", " << index.z << ')';
  }
};

// Variables with CUDA's names rather than macros, so that a debugger can print them and a local
// variable can hide them.
DEVARRAY_PER_PROCESS inline constinit thread_local index3 threadIdx;
DEVARRAY_PER_PROCESS inline constinit thread_local index3 blockIdx;
DEVARRAY_PER_PROCESS inline constinit thread_local index3 blockDim;
DEVARRAY_PER_PROCESS inline constinit thread_local index3 gridDim;

class block_scheduler;

struct block_state {
  /// Runs the kernel for `threadIdx`. Null outside a launch.
  void (*run_thread)(const void* kernel) = nullptr;
  const void* kernel = nullptr;
  void* dynamic_shared = nullptr;
  /// blockIdx * blockDim, in a type that a kernel's stores of `int` cannot be taken to change.
  std::int64_t origin_x = 0;
  std::int64_t origin_y = 0;
  std::int64_t origin_z = 0;
  /// origin_x + threadIdx.x. As the variable of a loop, it lets g++ split the loop at `if (x < n)`.
  std::int64_t x = 0;
  /// How `grid_share` last divided a count.
  struct {
    std::int64_t count = 0;
    std::int64_t for_block = 0;
    std::int64_t for_thread = 0;
  } share{};
  /// Set by the block's first barrier, so that a kernel without one needs no code for fibers.
  block_scheduler* scheduler = nullptr;
  void (*finish)() = nullptr;
};

DEVARRAY_PER_PROCESS inline constinit thread_local block_state this_block;

inline void become_thread(index3 index) {
  threadIdx = index;
  this_block.x = this_block.origin_x + index.x;
}

}  // namespace devarray::detail::backend
