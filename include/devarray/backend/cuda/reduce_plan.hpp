// How a reduction is spread over threads and blocks. No plan asks the device, so every GPU groups a
// sum alike.
#pragma once

#include <devarray/backend/cuda/evaluator.hpp>
#include <devarray/backend/cuda/indexing.hpp>

namespace devarray::detail::backend {

/// A kernel that takes a formula, a reducer, a `reduce_plan` and `flat_operands`, and what it was
/// compiled for.
struct reduce_kernel_traits {
  erased_kernel kernel;
  std::size_t operand_count;
  int64_t pack_width;
  int64_t items;  // Loaded at once by a thread. Those of a warp make a window.
  int64_t value_size;
  int64_t total_size;
};

enum class reduce_method : unsigned {
  along_rows,    // Long rows that are all aligned alike: a thread adds what it loads.
  down_columns,  // Long columns of a wide matrix: the same.
  staged,        // Tiles are read in memory order, and added up from shared memory.
  staged_short,  // One such tile has many results, which a thread takes in turn.
  merging,       // The input is the partial totals of an earlier launch.
};

/// In memory order, the input is `planes` matrices of `length` rows and `width` columns, and each
/// column gives a result. A block has `lanes` threads for each of some columns of some planes.
struct reduce_plan {
  reduce_method method{};
  unsigned planes = 0;
  unsigned length = 0;
  unsigned width = 0;
  unsigned threads = block_threads;
  unsigned block_planes = 1;
  divisor columns{};
  divisor lanes{};
  divisor strips{};  // Blocks across the columns.
  divisor splits{};  // Blocks down the rows. More than one need a merge.
  unsigned split_length = 0;

  // A window starts where its flat index plus `phase` has none of the `align_mask` bits, which is
  // the start of a 32-byte sector. A thread's place in it is also counted in the tile, row or
  // column.
  unsigned phase = 0;
  unsigned align_mask = 0;
  unsigned column_mask = 0;  // The same bits, where a block moves its columns to be aligned.
  unsigned is_packed = 0;
  int item_step = warp_threads;        // From one of a thread's items to the next, as a flat index,
  int item_place_step = warp_threads;  // and as a place.
  int window_step = 0;                 // The same from one of its windows to the next.
  int window_place_step = 0;

  unsigned tile_rows = 0;
  unsigned row_pitch = 0;  // In shared memory.
  unsigned plane_pitch = 0;
  unsigned padding =
      0;  // After each plane, so that threads of different planes use different banks.
  divisor plane_size{};
  divisor row_bytes{};

  // Where a tile is a strip of a few long rows.
  unsigned has_strips = 0;
  divisor row_windows{};
  unsigned margin = 0;  // Slots before and after a row.
  unsigned count = 0;   // Of all elements.

  std::byte* partials = nullptr;  // Written in place of the results, or read by a merge.
  flat_axes axes{};
  flat_axes result_axes{};
};

void launch_reduction(const reduce_kernel_traits& traits, const void* formula, const void* reducer,
                      const reduction_nest& whole, std::span<const evaluator> steps);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/cuda/reduce_plan.ipp>
#endif
