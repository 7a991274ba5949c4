// How elementwise work is spread over threads and blocks. Needs no nvcc.
#pragma once

#include <devarray/backend/cuda/indexing.hpp>
#include <devarray/device/cuda.hpp>

namespace devarray::detail::backend {

/// A kernel that takes a formula, a `map_plan` and `flat_operands`, and what it was compiled for.
struct map_kernel_traits {
  erased_kernel kernel;
  int pack_width = 1;
  int items = 1;          // For each thread, in packs.
  int loose_items = 1;    // The most otherwise.
  int tile_itemsize = 0;  // Of the widest input, or 0 if it has no tiles.
};

/// The nest's two innermost axes: x is the output's fastest, and y that of the transposed inputs.
struct tile_plane {
  unsigned extent_x;
  unsigned extent_y;
  unsigned side_x_log2;
  unsigned side_y_log2;
  divisor tiles_x;
  divisor tiles_y;
  std::uint64_t turned;  // A bit for each input that lies along y.
};

/// The first `packed_threads` take packs. Each other thread has a flat index under `count`, and
/// further items along one axis, which `axes` has shortened to make up for them. So a thread finds
/// its place only once.
struct map_plan {
  unsigned packed_threads = 0;
  unsigned first_loose = 0;  // Added to a thread's number.
  unsigned count = 0;
  int items = 1;
  divisor slab{};                // The elements in that shortened axis and those inside it.
  unsigned with_extra_item = 0;  // So many of a slab's threads have one more item.
  unsigned is_tiled = 0;
  tile_plane tiles{};
  flat_axes axes{};
};

/// Starts the kernel on a simplified nest that 32 bits can index.
void launch_map(const map_kernel_traits& traits, const void* formula, const loop_nest& piece);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/cuda/map_plan.ipp>
#endif
