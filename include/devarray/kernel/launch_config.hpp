// The size of a launch: describing it, choosing a block, and checking it against the limits.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/core/error.hpp>
#include <devarray/device/properties.hpp>
#include <devarray/plan/launch_plan.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <ostream>

namespace devarray {

/// Up to three extents, x first as in CUDA: `5`, `{nx, ny}`, or a `dim3`.
struct launch_dims {
  int64_t x = 1;
  int64_t y = 1;
  int64_t z = 1;

  constexpr launch_dims() = default;
  template <std::integral I>
  constexpr launch_dims(I nx) : x(integer(nx)) {}
  constexpr launch_dims(integer nx, integer ny, integer nz = 1) : x(nx), y(ny), z(nz) {}
  template <class Dim3>
    requires std::same_as<decltype(Dim3::z), unsigned>
  constexpr launch_dims(const Dim3& size) : x(size.x), y(size.y), z(size.z) {}

  friend constexpr bool operator==(const launch_dims&, const launch_dims&) = default;
  friend std::ostream& operator<<(std::ostream& out, const launch_dims& size) {
    return out << dims{size.x, size.y, size.z};
  }
};

/// What CUDA writes between `<<<` and `>>>`.
struct launch_config {
  launch_dims grid = 1;       ///< Blocks in the grid.
  launch_dims block = 1;      ///< Threads in a block.
  integer shared_bytes = 0;   ///< The size of `dynamic_shared`.
  bool choose_block = false;  ///< `grid` counts threads, and `launch` picks a block for the kernel.
};

}  // namespace devarray

namespace devarray::detail {

using launch_extents = std::array<int64_t, 3>;

constexpr launch_extents extents_of(const launch_dims& size) { return {size.x, size.y, size.z}; }

inline void check_launch_extents(const char* operation, const char* what, const launch_dims& size,
                                 int64_t least) {
  if (std::min({size.x, size.y, size.z}) < least) {
    fail<launch_error>(operation, ": the ", what, " ", size, " has an extent below ", least);
  }
}

}  // namespace devarray::detail

namespace devarray {

/// Enough blocks of this size to give every position in `threads` a thread.
inline launch_config cover(launch_dims threads, launch_dims block, integer shared_bytes = 0) {
  detail::check_launch_extents("cover", "size", threads, 0);
  detail::check_launch_extents("cover", "block", block, 1);
  return {.grid = {detail::ceil_div(threads.x, block.x), detail::ceil_div(threads.y, block.y),
                   detail::ceil_div(threads.z, block.z)},
          .block = block,
          .shared_bytes = shared_bytes};
}

/// The same with a block that `launch` chooses for the kernel.
inline launch_config cover(launch_dims threads) {
  detail::check_launch_extents("cover", "size", threads, 0);
  return {.grid = threads, .choose_block = true};
}

}  // namespace devarray

namespace devarray::detail {

/// Powers of two: 256 threads if the kernel takes as many, in whole warps, wide before tall.
inline launch_dims choose_block(const launch_dims& threads, const kernel_limits& kernel,
                                const device_properties& device) {
  constexpr int64_t warp = 32;
  const int64_t target = std::min<int64_t>(256, kernel.max_threads);
  const launch_extents wanted = extents_of(threads);
  launch_extents block{1, 1, 1};
  const auto grow = [&](std::size_t axis, int64_t extent, int64_t total) {
    while (block[axis] < extent && 2 * block[axis] <= device.max_block[axis] &&
           2 * block[0] * block[1] * block[2] <= total) {
      block[axis] *= 2;
    }
  };
  // First what keeps the grid within its limits, which are small along y and z.
  for (std::size_t axis = 0; axis < 3; ++axis) {
    grow(axis, ceil_div(wanted[axis], device.max_grid[axis]), kernel.max_threads);
  }
  grow(0, std::min(wanted[0], kernel.preferred_width), target);
  grow(1, wanted[1], target);
  grow(2, wanted[2], target);
  grow(0, wanted[0], target);
  grow(0, warp, std::min(warp, target));
  return {block[0], block[1], block[2]};
}

inline std::array<unsigned, 3> within_limits(const char* what, const launch_dims& size,
                                             const launch_extents& limits) {
  const launch_extents extents = extents_of(size);
  std::array<unsigned, 3> checked{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (extents[axis] > limits[axis]) {
      fail<launch_error>("launch: the ", what, " ", size, " exceeds the device's limit of ",
                         limits[axis], " along ", "xyz"[axis]);
    }
    checked[axis] = static_cast<unsigned>(extents[axis]);
  }
  return checked;
}

inline std::size_t checked_shared_bytes(int64_t dynamic, int64_t fixed, int64_t limit) {
  if (dynamic < 0) fail<launch_error>("launch: shared_bytes is negative: ", dynamic);
  if (dynamic > limit - fixed) {
    fail<launch_error>("launch: ", dynamic, " bytes of dynamic shared memory and ", fixed,
                       " of static exceed the device's limit of ", limit, " bytes a block");
  }
  return static_cast<std::size_t>(dynamic);
}

/// Throws `launch_error`, naming the limit, unless this kernel can run so on this device.
inline launch_plan plan_launch(launch_config config, const kernel_limits& kernel,
                               const device_properties& device) {
  check_launch_extents("launch", "grid", config.grid, 0);
  if (config.choose_block) {
    config = cover(config.grid, choose_block(config.grid, kernel, device), config.shared_bytes);
  }
  check_launch_extents("launch", "block", config.block, 1);
  const launch_plan plan{
      .grid = within_limits("grid", config.grid, device.max_grid),
      .block = within_limits("block", config.block, device.max_block),
      .shared_bytes = checked_shared_bytes(config.shared_bytes, kernel.static_shared_bytes,
                                           device.max_shared_bytes)};
  const int64_t threads = config.block.x * config.block.y * config.block.z;
  if (threads > device.max_threads_per_block) {
    fail<launch_error>("launch: the block ", config.block, " has ", threads,
                       " threads, over the device's limit of ", device.max_threads_per_block);
  }
  if (threads > kernel.max_threads) {
    fail<launch_error>("launch: the block ", config.block, " has ", threads,
                       " threads, over the limit of ", kernel.max_threads,
                       " that this kernel's registers or __launch_bounds__ set");
  }
  return plan;
}

}  // namespace devarray::detail
