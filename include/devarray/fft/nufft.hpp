// Non-uniform FFTs of types 1 and 2, in one and two dimensions, with FINUFFT's conventions.
#pragma once

#include <devarray/fft/nufft_steps.hpp>
#include <devarray/fft/run.hpp>

#include <string_view>
#include <utility>

namespace devarray::detail {

/// The kernel's width, once the arguments have passed their checks.
inline int checked_nufft_width(const dims& x, const dims& y, const dims& modes, int rank,
                               const fft::nufft_options& options, bool is_single) {
  if (x.rank() != 1) fail<shape_error>("nufft: the points must be 1-D, not of shape ", x);
  if (x != y) fail<shape_error>("nufft: x has shape ", x, " but y has shape ", y);
  if (modes.rank() != rank) {
    fail<shape_error>("nufft: ", rank, "-D points need ", rank, " mode counts, not ", modes);
  }
  checked_size(modes, 1024);  // Leaves room for the grid.
  const double finest = is_single ? 1e-6 : 1e-12;
  if (std::isnan(options.eps) || options.eps < finest || options.eps >= 1) {
    fail<value_error>("nufft: eps is ", options.eps, ", but in ", is_single ? "single" : "double",
                      " precision it must be at least ", finest, " and below 1");
  }
  if (const int sign = options.isign.value_or(1); sign != 1 && sign != -1) {
    fail<value_error>("nufft: isign must be 1 or -1, not ", sign);
  }
  if (options.modeord != 0 && options.modeord != 1) {
    fail<value_error>("nufft: modeord must be 0 or 1, not ", options.modeord);
  }
  return nufft_width(options.eps);
}

/// The batch axes of `shape`, which must end in `last`.
inline dims nufft_batch(std::string_view name, const dims& shape, const dims& last,
                        std::string_view what) {
  const int rank = shape.rank() - last.rank();
  if (rank < 0 || !std::equal(last.begin(), last.end(), shape.begin() + rank)) {
    fail<shape_error>(name, ": the shape ", shape, " does not end in that of the ", what, ", ",
                      last);
  }
  return at_axes(shape, all_axes(rank));
}

inline dims with_last_axes(dims batch, const dims& last) {
  for (const int64_t extent : last) batch.push_back(extent);
  return batch;
}

inline dims last_axes_as_modes(const dims& shape, int rank) {
  if (shape.rank() < rank) {
    fail<shape_error>("nufft2: the shape ", shape, " has too few axes for ", rank, "-D modes");
  }
  return rank == 1 ? dims{shape.back()} : dims{shape[shape.rank() - 2], shape.back()};
}

template <class T, array_like X>
device_view<const T> nufft_argument(const X& x) {
  static_assert(complex_number<T> || !complex_number<value_type_t<X>>,
                "the points of a NUFFT are real: pass da::real(x)");
  static_assert(
      can_cast_safely<value_type_t<X>, complex<real_t<T>>>,
      "this plan is in single precision: make it from double points, or use .astype<T>()");
  return contiguous<T>(x);
}

/// The sorted points and the grid of a `nufft_plan`. In one dimension, `y` is the same as `x`.
template <class Real, int Rank>
class nufft_engine {
  using value = complex<Real>;

 public:
  nufft_engine(const device_view<const Real>& x, const device_view<const Real>& y,
               const dims& modes, const fft::nufft_options& how)
      : options_(how),
        modes_(modes),
        width_(checked_nufft_width(x.shape(), y.shape(), modes, Rank, how,
                                   std::is_same_v<Real, float>)),
        grid_(modes, width_),
        points_(grid_, x, y),
        row_corrections_(Rank == 2 ? corrections(grid_.rows) : device_array<Real>()),
        column_corrections_(corrections(grid_.columns)) {}
  nufft_engine(const device_view<const Real>& x, const dims& modes, const fft::nufft_options& how)
      : nufft_engine(x, x, modes, how) {}

  device_array<value> type_1(const device_view<const value>& c) const {
    const dims batch = nufft_batch("nufft1", c.shape(), {points_.sorted.size()}, "points");
    auto f = empty<value>(with_last_axes(batch, modes_));
    if (f.size() > 0) to_modes(product(batch), c, f);
    return f;
  }

  device_array<value> type_2(const device_view<const value>& f) const {
    const dims batch = nufft_batch("nufft2", f.shape(), modes_, "modes");
    auto c = empty<value>(with_last_axes(batch, {points_.sorted.size()}));
    if (c.size() > 0) to_points(product(batch), f, c);
    return c;
  }

 private:
  device_array<Real> corrections(const nufft_axis& axis) const {
    return fuse(nufft_correction<Real>(width_, axis.cells), flat_indices({(axis.modes / 2) + 1}));
  }

  /// Calls `run(first, grids)` with zeroed grids for as many signals at a time as fit a bound.
  template <class Cell, class Run>
  void for_each_group(int64_t signals, const Run& run) const {
    constexpr int64_t most_cells = int64_t{1} << 23;
    const int64_t group = std::max<int64_t>(most_cells / (grid_.size() + points_.sorted.size()), 1);
    for (int64_t first = 0; first < signals; first += group) {
      run(first,
          zeros<Cell>({std::min(group, signals - first), grid_.rows.cells, grid_.columns.cells}));
    }
  }

  template <class Cell>
  device_array<value> fft_of(device_array<Cell> grids, int default_sign) const {
    const bool is_forward = options_.isign.value_or(default_sign) < 0;
    const fft_job job{is_forward ? fft_kind::forward : fft_kind::backward, grids.shape(),
                      Rank == 2 ? dims{1, 2} : dims{2}};
    if constexpr (std::is_same_v<Cell, value>) {
      return transformed_in_place<value>(job, std::move(grids));
    } else {
      return transformed<value, value>(job, grids);
    }
  }

  template <bool IsIntoGrid>
  void move_modes(int64_t signals, const value* from, value* to) const {
    fft_for_each<int64_t, int64_t, int64_t>(
        {signals, grid_.rows.modes, grid_.columns.modes},
        copy_modes<Real, Rank, IsIntoGrid>{grid_, options_.modeord == 1, row_corrections_.data(),
                                           column_corrections_.data(), from, to});
  }

  void to_modes(int64_t signals, const device_view<const value>& c, device_array<value>& f) const {
    for_each_group<complex<double>>(signals, [&](int64_t first, auto grids) {
      const int64_t count = grids.shape(0);
      with_nufft_width<Real>(width_, [&]<int Width>(std::integral_constant<int, Width>) {
        spread_to_grid<Width>(grid_, points_, count,
                              read_pointer(c) + (first * points_.sorted.size()), grids.data());
      });
      const auto spectra = fft_of(std::move(grids), 1);
      move_modes<false>(count, spectra.data(), f.data() + (first * product(modes_)));
    });
  }

  void to_points(int64_t signals, const device_view<const value>& f, device_array<value>& c) const {
    const int64_t points = points_.sorted.size();
    for_each_group<value>(signals, [&](int64_t first, auto spectra) {
      const int64_t count = spectra.shape(0);
      move_modes<true>(count, read_pointer(f) + (first * product(modes_)), spectra.data());
      const auto grids = fft_of(std::move(spectra), -1);
      with_nufft_width<Real>(width_, [&]<int Width>(std::integral_constant<int, Width>) {
        fft_for_each<int64_t, int64_t>(
            {count, points}, interpolate_points<Real, Rank, Width>{
                                 {grid_, points_}, grids.data(), c.data() + (first * points)});
      });
    });
  }

  fft::nufft_options options_;
  dims modes_;
  int width_;
  nufft_grid<Rank> grid_;
  nufft_points<Rank> points_;
  device_array<Real> row_corrections_;
  device_array<Real> column_corrections_;
};

}  // namespace devarray::detail
