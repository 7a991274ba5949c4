// The bodies of convolution_tiling.hpp.
#pragma once

#include <devarray/signal/convolution_tiling.hpp>

namespace devarray::detail {

DEVARRAY_COLD convolution_tiling::convolution_tiling(const convolution_plan& plan,
                                                     const dims& signal, const dims& taps, int run,
                                                     int sum_size) {
  // Axes of length 1 are left out.
  convolution_axis next;
  int64_t planes = 1;
  for (int axis = signal.rank() - 1, found = 0; axis >= 0; --axis) {
    if (signal[axis] == 1 && taps[axis] == 1) continue;
    next = {signal[axis],
            taps[axis],
            plan.shape[axis],
            plan.start[axis],
            next.signal_stride * next.signal,
            next.tap_stride * next.taps,
            next.output_stride * next.outputs};
    if (found++ < 2) {
      (found == 1 ? x : y) = next;
    } else {
      outer_axes[outer_rank++] = next;
      outer_taps *= next.taps;
      planes *= next.outputs;
    }
  }
  is_turned = 2 * x.outputs < std::min<int64_t>(run, y.outputs);
  if (is_turned) std::swap(x, y);

  // Rows share their samples only if the taps span several. Then a tile is nearer to a square.
  // A turned tile needs all its rows, since those are neighbours in memory.
  constexpr int runs_in_tile = std::max(backend::team::size, 64);
  const int64_t useful_rows = std::min(y.outputs, y.signal);
  const int64_t widest = std::max<int64_t>(is_turned     ? 1
                                           : y.taps == 1 ? runs_in_tile
                                           : y.taps > 8  ? 4
                                                         : 8,
                                           runs_in_tile / useful_rows);
  for (; 2 * runs <= widest && int64_t{runs} * run < x.outputs; runs *= 2) ++runs_log2;
  tile_rows = static_cast<int>(std::min<int64_t>(runs_in_tile / runs, useful_rows));
  const int width = runs * run;

  tap_columns = static_cast<int>(std::min<int64_t>(x.taps, tile_rows == 1 ? 128 : 33));
  tap_rows = static_cast<int>(std::min<int64_t>({y.taps, 256 / tap_columns, 32}));
  while (true) {
    // So the runs of one row go on through the banks of shared memory where the last row's ended.
    const int banks = 128 / sum_size;
    pitch = width + static_cast<int>(ceil_div(tap_columns - 1, banks) * banks);
    work.bytes = int64_t{sum_size} *
                 ((tile_rows * width) + weight_room() + ((tile_rows + tap_rows - 1) * pitch));
    if (work.bytes <= backend::team::memory_limit) break;
    int& halved = tap_rows > 1 ? tap_rows : tap_columns;
    halved = (halved + 1) / 2;
  }

  tiles_across = static_cast<unsigned>(ceil_div(x.outputs, width));
  tiles_down = static_cast<unsigned>(ceil_div(y.outputs, tile_rows));
  work.count = planes * ceil_div(x.outputs, width) * ceil_div(y.outputs, tile_rows);
  work.cost = int64_t{tile_rows} * width * (1 + (std::min<int64_t>(product(taps), 1 << 20) / 8));
}

}  // namespace devarray::detail
