// How a direct convolution is cut into tiles of outputs and blocks of taps.
#pragma once

#include <devarray/backend/teams.hpp>
#include <devarray/signal/convolution_plan.hpp>

namespace devarray::detail {

struct convolution_axis {
  int64_t signal = 1;
  int64_t taps = 1;
  int64_t outputs = 1;
  int64_t start = 0;
  int64_t signal_stride = 1;
  int64_t tap_stride = 1;
  int64_t output_stride = 1;

  /// The taps that meet the signal for an output.
  DEVARRAY_FN int64_t first_tap(int64_t output) const {
    return start + output < signal ? 0 : start + output - signal + 1;
  }
  DEVARRAY_FN int64_t end_tap(int64_t output) const {
    return start + output < taps ? start + output + 1 : taps;
  }
};

/// A tile spans two axes: `x` along its runs of sums, and `y`. They are the arrays' last two.
struct convolution_tiling {
  convolution_axis x;
  convolution_axis y;
  bool is_turned = false;  ///< Whether `y` is the last axis, because that is too short for a run.
  int outer_rank = 0;
  convolution_axis outer_axes[max_rank - 2];  ///< From the innermost.
  int64_t outer_taps = 1;

  int runs = 1;  ///< In a row of a tile. A power of two.
  int runs_log2 = 0;
  int tile_rows = 1;
  unsigned tiles_across = 1;
  unsigned tiles_down = 1;
  int tap_rows = 1;
  int tap_columns = 1;
  int pitch = 0;  ///< Between the rows of samples in a team's memory.
  team_work work{};

  /// For runs of `run` sums of `sum_size` bytes each.
  convolution_tiling(const convolution_plan& plan, const dims& signal, const dims& taps, int run,
                     int sum_size);

  /// The places for a block's taps in a team's memory. The samples follow, aligned.
  DEVARRAY_FN int weight_room() const { return ((tap_rows * tap_columns) + 15) & ~15; }

  /// The offset of the plane in which an output and a tap meet along the outer axes, or −1.
  DEVARRAY_FN int64_t signal_plane(int64_t output, int64_t tap) const {
    int64_t offset = 0;
    for (int axis = 0; axis < outer_rank; ++axis) {
      const convolution_axis& along = outer_axes[axis];
      const int64_t at = along.start + (output % along.outputs) - (tap % along.taps);
      if (at < 0 || at >= along.signal) return -1;
      offset += at * along.signal_stride;
      output /= along.outputs;
      tap /= along.taps;
    }
    return offset;
  }
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/signal/convolution_tiling.ipp>
#endif
