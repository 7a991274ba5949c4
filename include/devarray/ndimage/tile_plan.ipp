// The bodies of tile_plan.hpp.
#pragma once

#include <devarray/backend/tiles.hpp>
#include <devarray/ndimage/tile_plan.hpp>

#include <algorithm>

namespace devarray::detail::image {

/// Chooses the cores, given the extents and the margins.
class core_chooser {
 public:
  core_chooser(tile_grid& grid, const tile_needs& needs)
      : grid_(grid),
        needs_(needs),
        row_cost_(needs.sorted_elements > 0 ? 0 : backend::tile_team::row_cost * narrowness(needs)),
        row_grain_(needs.sorted_elements > 0 ? 1 : 16 * narrowness(needs)) {}

  /// Starts with cores as long as the margins, which bounds the waste even if that takes slow
  /// memory. Then it grows them while they fit, and evens them out.
  void choose() {
    for (int i = 0; i < grid_.rank; ++i) set_core(i, std::max(grid_.axes[i].margin, 1));
    while (grow_best()) {
    }
    for (int i = 0; i < grid_.rank; ++i) {
      tile_axis& axis = grid_.axes[i];
      axis.tiles = ceil_div(axis.extent, axis.core);
      set_core(i, ceil_div(axis.extent, axis.tiles));
    }
  }

  double elements() const {
    double count = 1;
    for (int i = 0; i < grid_.rank; ++i) count *= grid_.axes[i].padded();
    return count;
  }

 private:
  /// Bytes need longer rows than wider elements to fill vectors and sectors.
  static int narrowness(const tile_needs& needs) { return needs.element_bytes < 4 ? 4 : 1; }

  double columns() const { return grid_.axes[grid_.rank - 1].padded(); }

  void set_core(int i, int64_t length) {
    const int64_t grain = i == grid_.rank - 1 ? row_grain_ : 1;
    grid_.axes[i].core =
        static_cast<int>(std::min(ceil_div(length, grain) * grain, grid_.axes[i].extent));
  }

  bool fits() const {
    const double count = elements();
    const double bytes = (count * static_cast<double>(needs_.element_bytes)) +
                         (count / columns() * sizeof(tile_row)) +
                         static_cast<double>(needs_.extra_bytes);
    return bytes <= backend::tile_team::fast_bytes &&
           (needs_.sorted_elements == 0 || count <= static_cast<double>(needs_.sorted_elements));
  }

  /// The work for each output.
  double cost() const {
    double found = elements() * (1 + (row_cost_ / columns()));
    for (int i = 0; i < grid_.rank; ++i) found /= grid_.axes[i].core;
    return found;
  }

  /// Lengthens the core that saves most work for its memory, if any can grow.
  bool grow_best() {
    const double old_cost = cost();
    const double old_elements = elements();
    int best = -1;
    double best_gain = -1;
    const auto grow = [&](int i) { set_core(i, ceil_div(5 * int64_t{grid_.axes[i].core}, 4)); };
    for (int i = 0; i < grid_.rank; ++i) {
      const int core = grid_.axes[i].core;
      grow(i);
      if (grid_.axes[i].core > core && fits()) {
        const double gain = (old_cost - cost()) / (elements() - old_elements);
        if (gain >= best_gain) {
          best = i;
          best_gain = gain;
        }
      }
      grid_.axes[i].core = core;
    }
    if (best >= 0) grow(best);
    return best >= 0;
  }

  tile_grid& grid_;
  const tile_needs& needs_;
  double row_cost_;
  int64_t row_grain_;  // Rows of whole vectors and sectors.
};

/// Fills in the extents and margins, and notes which of the grid's axes each of the taps' is.
DEVARRAY_COLD void merge_axes(const window& of, tile_grid& grid, tap_layout& taps) {
  int filtered = 0;
  for (int i = 0; i < of.shape.rank(); ++i) {
    const auto size = static_cast<int>(of.size[i]);
    if (size == 1 && grid.rank > 0 && grid.axes[grid.rank - 1].margin == 0) {
      grid.axes[grid.rank - 1].extent *= of.shape[i];
    } else if (size > 1 || of.shape[i] > 1) {
      if (size > 1) {
        taps.sizes[filtered] = size;
        taps.tile_axes[filtered++] = grid.rank;
      }
      grid.axes[grid.rank++] = {.extent = of.shape[i],
                                .margin = size - 1,
                                .before = static_cast<int>(of.before[i]),
                                .beyond = of.modes[static_cast<std::size_t>(i)]};
    }
  }
  grid.rank = std::max(grid.rank, 1);
  taps.rank = std::max(filtered, 1);
  taps.is_reversed = of.is_reversed;
}

/// Joins a short last axis that is not filtered to the one before, so that rows are long.
DEVARRAY_COLD void merge_channels(tile_grid& grid) {
  const tile_axis& last = grid.axes[grid.rank - 1];
  if (grid.rank == 1 || last.margin > 0 || last.extent > backend::tile_team::row_cost) return;
  tile_axis& next = grid.axes[grid.rank - 2];
  if (next.margin * last.extent > 1 << 20) return;
  grid.channels = static_cast<int>(last.extent);
  next.extent *= grid.channels;
  next.margin *= grid.channels;
  next.before *= grid.channels;
  --grid.rank;
}

DEVARRAY_COLD tile_plan plan_tiles(const window& of, const tile_needs& needs) {
  tile_plan plan{of.name, {}, {}};
  tile_grid& grid = plan.grid;
  merge_axes(of, grid, plan.taps);
  if (needs.sorted_elements == 0) merge_channels(grid);
  core_chooser chooser(grid, needs);
  chooser.choose();
  if (chooser.elements() > 0x1p30) {
    fail<value_error>(of.name, ": a window of size ", of.size, " is too large for shape ",
                      of.shape);
  }

  int64_t stride = 1;
  for (int i = grid.rank - 1; i >= 0; --i) {
    tile_axis& axis = grid.axes[i];
    axis.stride = stride;
    axis.pitch = grid.elements;
    stride *= axis.extent;
    grid.elements *= axis.padded();
    grid.span += (axis.core - 1) * axis.pitch;
    plan.tiles *= axis.tiles;
  }
  for (int i = 0; i < plan.taps.rank; ++i) {
    const int axis = plan.taps.tile_axes[i];
    plan.taps.pitches[i] = axis == grid.rank - 1 ? grid.channels : grid.axes[axis].pitch;
    plan.taps.count *= plan.taps.sizes[i];
  }
  constexpr int line = 64;
  grid.rows = grid.elements / grid.axes[grid.rank - 1].padded();
  grid.room = static_cast<int>(ceil_div(grid.elements, line)) * line;
  grid.table_bytes =
      ceil_div(int64_t{sizeof(tile_place)} + (grid.rows * int64_t{sizeof(tile_row)}), line) * line;
  plan.bytes = grid.table_bytes + (grid.room * needs.element_bytes) + needs.extra_bytes;
  return plan;
}

}  // namespace devarray::detail::image
