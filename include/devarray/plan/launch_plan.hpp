// What a back end is told about a launch, and what it tells about a kernel.
#pragma once

#include <devarray/core/config.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace devarray::detail {

/// A launch that has passed every check. Extents are x, y, z.
struct launch_plan {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  std::size_t shared_bytes = 0;
  /// A bit for each argument that a long row of threads seems to walk, an element each.
  std::uint64_t walked_arguments = 0;
};

/// What one compiled kernel can take on the current device.
struct kernel_limits {
  std::int64_t max_threads = 0;  ///< Below the device's limit if the kernel needs many registers.
  std::int64_t static_shared_bytes = 0;
  std::int64_t preferred_width = 0;  ///< Of a block that has more than one axis.
};

}  // namespace devarray::detail
