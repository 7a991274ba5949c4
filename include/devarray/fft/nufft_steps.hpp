// The NUFFT's steps on either side of the FFT: between points and grid, and between grid and modes.
#pragma once

#include <devarray/backend/atomic.hpp>
#include <devarray/fft/nufft_points.hpp>

namespace devarray::detail {

/// The cells around one point, and the kernel's weights on them.
template <class Real, int Rank, int Width>
struct nufft_patch {
  static constexpr int height = Rank == 2 ? Width : 1;

  int64_t row = 0;
  int64_t column;
  Real row_weights[height] = {1};
  Real column_weights[Width];

  DEVARRAY_FN nufft_patch(const nufft_kernel<Real, Width>& kernel, const nufft_point<Rank>& point)
      : column(nufft_axis::cell_of(point.place[Rank - 1])) {
    kernel.evaluate(static_cast<Real>(point.place[Rank - 1] - static_cast<double>(column)),
                    column_weights);
    if constexpr (Rank == 2) {
      row = nufft_axis::cell_of(point.place[0]);
      kernel.evaluate(static_cast<Real>(point.place[0] - static_cast<double>(row)), row_weights);
    }
  }

  /// Calls `visit(cell, j, row_weight)` for each cell, where `j` counts them along a row. Most
  /// patches do not wrap round the columns. Then the loop vectorises on the host, and needs one
  /// address for each row on a GPU.
  template <class Cell, class Visit>
  DEVARRAY_FN void walk(const nufft_grid<Rank>& grid, Cell* cells, const Visit& visit) const {
    const auto row_at = [&](int i) {
      return cells + (grid.rows.wrapped(row + i) * grid.columns.cells);
    };
    if (column + Width <= grid.columns.cells) {
      for (int i = 0; i < height; ++i) {
        Cell* const first = row_at(i) + column;
        for (int j = 0; j < Width; ++j) visit(first[j], j, row_weights[i]);
      }
      return;
    }
    for (int i = 0; i < height; ++i) {
      for (int j = 0; j < Width; ++j)
        visit(row_at(i)[grid.columns.wrapped(column + j)], j, row_weights[i]);
    }
  }
};

/// What spreading and interpolation share.
template <class Real, int Rank, int Width>
struct nufft_stencil {
  nufft_kernel<Real, Width> kernel;
  nufft_grid<Rank> grid;
  const nufft_point<Rank>* points;
  int64_t count;

  nufft_stencil(const nufft_grid<Rank>& on, const nufft_points<Rank>& given)
      : kernel(nufft_kernel<Real, Width>::instance()),
        grid(on),
        points(given.sorted.data()),
        count(given.sorted.size()) {}
};

/// Adds each point's strength to the cells around it. They are doubles in either precision, since
/// a cluster can put any number of points on one cell.
template <class Real, int Rank, int Width>
struct spread_points : nufft_stencil<Real, Rank, Width> {
  const complex<Real>* strengths;
  complex<double>* cells;

  DEVARRAY_FN void operator()(int64_t signal, int64_t k) const {
    const nufft_patch<Real, Rank, Width> patch(this->kernel, this->points[k]);
    const complex<Real> strength = strengths[(signal * this->count) + k];
    double parts[2 * Width];
    for (int j = 0; j < Width; ++j) {
      parts[2 * j] = strength.real() * patch.column_weights[j];
      parts[(2 * j) + 1] = strength.imag() * patch.column_weights[j];
    }
    const auto add = [&](complex<double>& cell, int j, double weight) {
      for (int part = 0; part < 2; ++part) {
        double* const sum = reinterpret_cast<double*>(&cell) + part;
        if constexpr (backend::atomics_are_cheap) {
          backend::atomic_add(sum, parts[(2 * j) + part] * weight);
        } else {
          *sum += parts[(2 * j) + part] * weight;
        }
      }
    };
    patch.walk(this->grid, cells + (signal * this->grid.size()), add);
  }
};

/// Spreads every other tile along each axis. A kernel reaches only into the next tile, so no two
/// of these tasks touch the same cell.
template <class Spread>
struct spread_tiles {
  Spread spread;
  const int64_t* tile_starts;
  int64_t first_row;
  int64_t first_column;

  DEVARRAY_FN void operator()(int64_t signal, int64_t i, int64_t j) const {
    const int64_t tile =
        (((2 * i) + first_row) * spread.grid.columns.tiles) + (2 * j) + first_column;
    for (int64_t k = tile_starts[tile]; k < tile_starts[tile + 1]; ++k) spread(signal, k);
  }
};

/// Puts the strengths in the points' order. As a pass of its own, its cache misses overlap.
template <class Real, int Rank>
struct order_strengths {
  const nufft_point<Rank>* points;
  int64_t count;
  const complex<Real>* given;
  complex<Real>* ordered;

  DEVARRAY_FN void operator()(int64_t signal, int64_t k) const {
    ordered[(signal * count) + k] = given[(signal * count) + points[k].index];
  }
};

/// Adds `signals` rows of strengths to as many grids.
template <int Width, class Real, int Rank>
void spread_to_grid(const nufft_grid<Rank>& grid, const nufft_points<Rank>& points, int64_t signals,
                    const complex<Real>* strengths, complex<double>* cells) {
  const dims tasks{signals, points.sorted.size()};
  auto ordered = empty<complex<Real>>(tasks);
  fft_for_each<int64_t, int64_t>(tasks, order_strengths<Real, Rank>{points.sorted.data(), tasks[1],
                                                                    strengths, ordered.data()});
  const spread_points<Real, Rank, Width> each{{grid, points}, ordered.data(), cells};
  if constexpr (backend::atomics_are_cheap) {
    fft_for_each<int64_t, int64_t>(tasks, each);
  } else {
    for (int64_t row = 0; row < std::min<int64_t>(grid.rows.tiles, 2); ++row) {
      for (int64_t column = 0; column < std::min<int64_t>(grid.columns.tiles, 2); ++column) {
        fft_for_each<int64_t, int64_t, int64_t>(
            {signals, ceil_div(grid.rows.tiles, 2), ceil_div(grid.columns.tiles, 2)},
            spread_tiles<decltype(each)>{each, points.tile_starts.data(), row, column});
      }
    }
  }
}

/// Gives each point the weighted sum of the cells around it.
template <class Real, int Rank, int Width>
struct interpolate_points : nufft_stencil<Real, Rank, Width> {
  const complex<Real>* cells;
  complex<Real>* values;

  DEVARRAY_FN void operator()(int64_t signal, int64_t k) const {
    const nufft_patch<Real, Rank, Width> patch(this->kernel, this->points[k]);
    Real parts[2 * Width] = {};
    const auto add = [&](const complex<Real>& cell, int j, Real weight) {
      parts[2 * j] += cell.real() * weight;
      parts[(2 * j) + 1] += cell.imag() * weight;
    };
    patch.walk(this->grid, cells + (signal * this->grid.size()), add);
    Real real = 0;
    Real imag = 0;
    for (int j = 0; j < Width; ++j) {
      real += parts[2 * j] * patch.column_weights[j];
      imag += parts[(2 * j) + 1] * patch.column_weights[j];
    }
    values[(signal * this->count) + this->points[k].index] = {real, imag};
  }
};

/// Copies the modes out of the grid's spectrum, or into it, and corrects them for the kernel.
template <class Real, int Rank, bool IsIntoGrid>
struct copy_modes {
  nufft_grid<Rank> grid;
  bool is_fft_order;
  const Real* row_corrections;  // By the magnitude of the mode.
  const Real* column_corrections;
  const complex<Real>* from;
  complex<Real>* to;

  DEVARRAY_FN int64_t mode_at(int64_t index, int64_t modes) const {
    if (!is_fft_order) return index - (modes / 2);
    return 2 * index < modes ? index : index - modes;
  }

  DEVARRAY_FN void operator()(int64_t signal, int64_t i, int64_t j) const {
    const int64_t row = mode_at(i, grid.rows.modes);
    const int64_t column = mode_at(j, grid.columns.modes);
    Real correction = column_corrections[column < 0 ? -column : column];
    if constexpr (Rank == 2) correction *= row_corrections[row < 0 ? -row : row];
    const int64_t mode = (((signal * grid.rows.modes) + i) * grid.columns.modes) + j;
    const int64_t cell = (signal * grid.size()) +
                         (grid.rows.wrapped(row + grid.rows.cells) * grid.columns.cells) +
                         grid.columns.wrapped(column + grid.columns.cells);
    to[IsIntoGrid ? cell : mode] = from[IsIntoGrid ? mode : cell] * correction;
  }
};

}  // namespace devarray::detail
