// How a scan is cut into tiles and blocks. No plan asks the device, so every GPU groups a sum
// alike.
#pragma once

#include <devarray/backend/cuda/indexing.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/plan/scan_nest.hpp>

namespace devarray::detail::backend {

inline constexpr unsigned wide_scan_threads = 512;
inline constexpr int longest_wide_chunk = 16;

/// An operand's strides, innermost first.
struct wide_strides {
  int64_t of[max_rank];
};

template <std::size_t Count>
struct all_wide_strides {
  wide_strides operand[Count];
};

/// A block goes down some columns a tile at a time, and a thread scans a chunk of a tile's column.
/// It has several whole planes, or one, or a segment of one.
struct scan_plan {
  int64_t all_rows;  // Of all planes.
  int64_t length;
  int64_t width;
  divisor columns;  // Of a block.
  unsigned lanes;   // Chunks in a tile's column.
  divisor strips;   // Blocks across the columns.
  divisor segments;
  unsigned block_rows;
  int64_t plane_step;  // The rows from the planes of one block to those of the next.

  // Where a block has several planes, totals restart within its tiles.
  divisor restart_length;
  unsigned restart_bits;  // A bit at each multiple of that length, or none.
  unsigned most_lanes_in_plane;

  // Where a few long rows are all there is, a chunk has those of several columns.
  unsigned chunk_columns;
  unsigned block_columns;               // Of each thread.
  int row_offsets[longest_wide_chunk];  // A wide chunk's flat indices, if totals restart.

  unsigned input_phase;  // As in `reduce_plan`.
  unsigned input_mask;
  unsigned output_mask;
  unsigned is_contiguous;
  unsigned totals_offset;  // In shared memory, after the tile.

  unsigned stores;    // If not, each block only writes the total of its segment.
  std::byte* totals;  // A row for each segment but the last, and a column for those of all planes.
  int64_t totals_pitch;

  int last_axis;
  wide_divisor extents[max_rank];  // Innermost first.
};

/// The scan, in place, of the segments' totals.
struct carry_plan {
  std::byte* totals;
  unsigned rows;
  unsigned width;
  divisor columns;
  unsigned lanes;
  unsigned chunk;
};

/// The kernels of a scan, and what they were compiled for. The first two take a formula, a reducer,
/// a `scan_plan`, operands and their strides.
struct scan_kernel_traits {
  erased_kernel narrow;  // Stages tiles of whole rows in shared memory.
  erased_kernel wide;    // Each thread loads its own chunk.
  erased_kernel carry;   // Takes the reducer and a `carry_plan`.
  int64_t narrow_chunk;
  int64_t wide_chunk;
  int64_t slot_size;
  int64_t total_size;
};

void launch_scan(const scan_kernel_traits& traits, const void* formula, const void* reducer,
                 const scan_nest& scan);

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/cuda/scan_plan.ipp>
#endif
