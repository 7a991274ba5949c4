// Cutting an image into tiles for a filter.
//
// A tile is a core of outputs with the margin that their windows reach, stored flat. An element of
// the window, a *tap*, then lies at one distance from every output, so a filter is a plain loop
// over the flat tile whatever the rank. What it computes in the margins is thrown away.
#pragma once

#include <devarray/ndimage/window.hpp>

namespace devarray::detail::image {

/// Neighbouring axes that are not filtered count as one.
struct tile_axis {
  int64_t extent = 1;
  int64_t stride = 1;  ///< In the image.
  int64_t tiles = 1;
  int core = 1;
  int margin = 0;
  int before = 0;  ///< The part of the margin that comes before the core.
  int pitch = 1;   ///< The stride in the tile.
  mode beyond = mode::reflect;

  DEVARRAY_FN int padded() const { return core + margin; }
};

/// Where a window's elements lie in a tile. It leaves out the axes of size 1, but has at least one.
struct tap_layout {
  int sizes[max_rank] = {1};
  int pitches[max_rank] = {1};
  int tile_axes[max_rank] = {};
  int rank = 1;
  int count = 1;
  bool is_reversed = false;

  DEVARRAY_FN int offset(int tap) const {
    int found = 0;
    for (int axis = rank - 1; axis >= 0; tap /= sizes[axis--]) {
      found += tap % sizes[axis] * pitches[axis];
    }
    return found;
  }

  /// Its index in the caller's weights or footprint.
  DEVARRAY_FN int source(int tap) const { return is_reversed ? count - 1 - tap : tap; }

  DEVARRAY_FN int row_length() const { return sizes[rank - 1]; }
  DEVARRAY_FN int row_step() const { return pitches[rank - 1]; }
};

/// What a tile keeps at the start of its memory. A `tile_row` for each row follows.
struct tile_place {
  int64_t start[max_rank];
  int skipped[max_rank];  ///< A last tile moves back to fit, and skips what another has done.
};

struct tile_row {
  int64_t source;  ///< Where the row starts in the input, or −1 if it is all `cval`.
  int64_t target;  ///< Where its results go, or −1 in a margin.
};

struct tile_grid {
  tile_axis axes[max_rank];
  int rank = 0;
  int channels = 1;  ///< The length of a short last axis, such as colours, that joined the next.
  int rows = 1;
  int elements = 1;
  int span = 1;  ///< From the first output to the last.
  int room = 1;  ///< From one buffer to the next.
  int64_t table_bytes = 0;
};

struct tile_needs {
  int64_t element_bytes;    ///< Over all buffers.
  int64_t extra_bytes = 0;  ///< After the buffers.
  /// For a filter that sorts each tile: about how many elements, in as compact a shape as can be.
  int64_t sorted_elements = 0;
};

struct tile_plan {
  std::string_view name;
  tile_grid grid;
  tap_layout taps;
  int64_t tiles = 1;
  int64_t bytes = 0;  ///< Of a tile's memory.
};

/// For an image that is not empty.
tile_plan plan_tiles(const window& of, const tile_needs& needs);

}  // namespace devarray::detail::image

#if DEVARRAY_HOST_BODIES
#include <devarray/ndimage/tile_plan.ipp>
#endif
