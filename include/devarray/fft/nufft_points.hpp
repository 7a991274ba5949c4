// Places a NUFFT's points on its periodic grid, and sorts them by the tile that they fall in.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/fft/lengths.hpp>
#include <devarray/fft/nufft_kernel.hpp>
#include <devarray/fft/steps.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace devarray::detail {

/// One axis of the grid, which has at least two cells for each mode.
struct nufft_axis {
  int64_t modes = 0;
  int64_t cells = 0;
  int64_t tiles = 1;  // One or an even number, each longer than the kernel.
  double kernel_reach = 0;
  double tiles_per_cell = 0;

  nufft_axis() = default;
  nufft_axis(int64_t mode_count, int width, int64_t shortest_tile, int64_t most_tiles)
      : modes(mode_count),
        cells(2 * fast_fft_length(std::max<int64_t>(modes, width), true)),
        tiles(std::max<int64_t>(std::min(cells / shortest_tile, most_tiles) / 2 * 2, 1)),
        kernel_reach((width / 2.0) - 1),
        tiles_per_cell(static_cast<double>(tiles) / static_cast<double>(cells)) {}

  /// The first cell that the kernel covers, plus the fraction that picks its weights.
  DEVARRAY_FN double place(double angle) const {
    const auto period = static_cast<double>(cells);
    const double turns = angle * (std::numbers::inv_pi / 2);
    double position =
        ((std::fabs(turns) < 1 ? turns : std::fmod(turns, 1.0)) * period) - kernel_reach;
    for (int wrap = 0; wrap < 2; ++wrap) position += position < 0 ? period : 0;
    return position >= period ? 0 : position;
  }

  /// A point that is not finite stays in bounds, and its weights are NaN.
  DEVARRAY_FN static int64_t cell_of(double place) {
    return place >= 0 ? static_cast<int64_t>(place) : 0;
  }

  DEVARRAY_FN int64_t tile_of(double place) const {
    return static_cast<int64_t>(static_cast<double>(cell_of(place)) * tiles_per_cell);
  }

  DEVARRAY_FN int64_t wrapped(int64_t cell) const { return cell < cells ? cell : cell - cells; }
};

/// A 1-D grid is a single row.
template <int Rank>
struct nufft_grid {
  nufft_axis rows;
  nufft_axis columns;

  nufft_grid(const dims& modes, int width) {
    // Tiles fit a core's cache unless the grid is huge, and are few enough to sort in one pass.
    if constexpr (Rank == 2) {
      rows = {modes[0], width, 32, 64};
      columns = {modes[1], width, 128, 16};
    } else {
      rows.modes = rows.cells = 1;
      columns = {modes[0], width, 256, 1024};
    }
  }

  DEVARRAY_FN int64_t size() const { return rows.cells * columns.cells; }
  DEVARRAY_FN int64_t tiles() const { return rows.tiles * columns.tiles; }
};

template <int Rank>
struct nufft_point {
  double place[Rank];
  int64_t index;  // In the order given.
};

/// A stable counting sort, in which each task has a run of the points and a count for every tile.
/// This step first counts, and once the counts have become positions, it moves the points.
template <class Real, int Rank>
struct bin_points {
  nufft_grid<Rank> grid;
  const Real* coordinates[Rank];
  int64_t count;
  int64_t run_length;
  int64_t* counts;
  const int64_t* tile_starts;
  nufft_point<Rank>* sorted;  // Null while counting.

  DEVARRAY_FN void operator()(int64_t run) const {
    int64_t* const own = counts + (run * grid.tiles());
    const int64_t end = (run + 1) * run_length < count ? (run + 1) * run_length : count;
    for (int64_t index = run * run_length; index < end; ++index) {
      nufft_point<Rank> point{{}, index};
      point.place[Rank - 1] = grid.columns.place(coordinates[Rank - 1][index]);
      int64_t tile = grid.columns.tile_of(point.place[Rank - 1]);
      if constexpr (Rank == 2) {
        point.place[0] = grid.rows.place(coordinates[0][index]);
        tile += grid.rows.tile_of(point.place[0]) * grid.columns.tiles;
      }
      const int64_t earlier = own[tile]++;
      if (sorted != nullptr) sorted[tile_starts[tile] + earlier] = point;
    }
  }
};

/// Replaces each count in a column by the sum of those above it, and stores the column's total.
struct accumulate_counts {
  int64_t* counts;
  int64_t rows;
  int64_t columns;
  int64_t* totals;

  DEVARRAY_FN void operator()(int64_t column) const {
    int64_t sum = 0;
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t count = counts[(row * columns) + column];
      counts[(row * columns) + column] = sum;
      sum += count;
    }
    totals[column] = sum;
  }
};

template <int Rank>
struct nufft_points {
  device_array<nufft_point<Rank>> sorted;
  device_array<int64_t> tile_starts;  // With one more entry, for the end of the last tile.

  template <class Real>
  nufft_points(const nufft_grid<Rank>& grid, const device_view<const Real>& first,
               const device_view<const Real>& last)
      : sorted(empty<nufft_point<Rank>>({first.size()})),
        tile_starts(empty<int64_t>({grid.tiles() + 1})) {
    const int64_t count = first.size();
    const int64_t tiles = grid.tiles();
    const int64_t runs =
        std::clamp<int64_t>(count / tiles, 1, int64_t{32} * current_device().multiprocessors);
    auto counts = zeros<int64_t>({runs, tiles});
    int64_t* const starts = tile_starts.data();
    bin_points<Real, Rank> bin{
        grid, {read_pointer(first)}, count, ceil_div(count, runs), counts.data(), starts, nullptr};
    bin.coordinates[Rank - 1] = read_pointer(last);
    fft_for_each<int64_t>({runs}, bin);
    fft_for_each<int64_t>({tiles}, accumulate_counts{counts.data(), runs, tiles, starts});
    fft_for_each<int64_t>({1}, accumulate_counts{starts, tiles, 1, starts + tiles});
    bin.sorted = sorted.data();
    fft_for_each<int64_t>({runs}, bin);
  }
};

}  // namespace devarray::detail
