// What a device is and what it can launch.
#pragma once

#include <devarray/core/dims.hpp>

#include <array>
#include <string>

namespace devarray {

/// What `current_device()` returns. The host back end has the launch limits of an H100.
struct device_properties {
  int index = 0;                         ///< The number that `device_scope` takes.
  std::string name;                      ///< The GPU's or the processor's name.
  int multiprocessors = 0;               ///< On the host, the threads that share the work.
  int64_t total_memory = 0;              ///< In bytes.
  int64_t max_threads_per_block = 1024;  ///< Over all three axes.
  std::array<int64_t, 3> max_block{1024, 1024, 64};           ///< x, y, z.
  std::array<int64_t, 3> max_grid{2147483647, 65535, 65535};  ///< x, y, z.
  int64_t max_shared_bytes = int64_t{227} * 1024;             ///< For one block.
};

}  // namespace devarray
