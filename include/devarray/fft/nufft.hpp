// Non-uniform FFTs of types 1 and 2, in one and two dimensions, with FINUFFT's conventions.
#pragma once

#include <devarray/fft/nufft_steps.hpp>

#include <optional>
#include <string_view>
#include <utility>

namespace devarray::fft {

/// The options of the non-uniform transforms.
struct nufft_options {
  double eps = 1e-6;  ///< The relative error allowed: down to 1e-12, or 1e-6 in single precision.
  std::optional<int> isign{};  ///< The exponent's sign: by default +1 for type 1, −1 for type 2.
  int modeord = 0;  ///< 0 puts the modes in increasing order, and 1 in the order of `fft`.
};

}  // namespace devarray::fft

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

}  // namespace devarray::detail

namespace devarray::fft {

/// Points, sorted once for any number of transforms of either type between them and `modes`.
/// Points are angles, with a period of 2π. The plan keeps its own copy, and threads may share it.
template <class Real, int Rank = 1>
class nufft_plan {
  static_assert(detail::one_of<Real, float, double> && (Rank == 1 || Rank == 2),
                "a nufft_plan is in float or double, and in 1 or 2 dimensions");
  using value = complex<Real>;

 public:
  template <detail::array_like X>
    requires(Rank == 1)
  nufft_plan(const X& x, const dims& modes, const nufft_options& how = {})
      : nufft_plan(how, modes, detail::nufft_argument<Real>(x), std::nullopt) {}

  /// `x` goes with the first axis of the modes, and `y` with the second.
  template <detail::array_like X, detail::array_like Y>
    requires(Rank == 2)
  nufft_plan(const X& x, const Y& y, const dims& modes, const nufft_options& how = {})
      : nufft_plan(how, modes, detail::nufft_argument<Real>(x), detail::nufft_argument<Real>(y)) {}

  /// Type 1: f[k] = Σ c[j] exp(+i k·x[j]). Axes of `c` before its last are a batch.
  template <detail::array_like C>
  device_array<value> nufft1(const C& c) const {
    const dims batch = detail::nufft_batch("nufft1", c.shape(), {points_.sorted.size()}, "points");
    auto f = empty<value>(detail::with_last_axes(batch, modes_));
    if (f.size() > 0) to_modes(detail::product(batch), detail::nufft_argument<value>(c), f);
    return f;
  }

  /// Type 2: c[j] = Σ f[k] exp(−i k·x[j]). Axes of `f` before those of the modes are a batch.
  template <detail::array_like F>
  device_array<value> nufft2(const F& f) const {
    const dims batch = detail::nufft_batch("nufft2", f.shape(), modes_, "modes");
    auto c = empty<value>(detail::with_last_axes(batch, {points_.sorted.size()}));
    if (c.size() > 0) to_points(detail::product(batch), detail::nufft_argument<value>(f), c);
    return c;
  }

 private:
  using coordinates = device_view<const Real>;

  nufft_plan(const nufft_options& how, const dims& modes, const coordinates& x,
             const std::optional<coordinates>& y)
      : options_(how),
        modes_(modes),
        width_(detail::checked_nufft_width(x.shape(), y.value_or(x).shape(), modes, Rank, how,
                                           std::is_same_v<Real, float>)),
        grid_(modes, width_),
        points_(grid_, x, y.value_or(x)),
        row_corrections_(Rank == 2 ? corrections(grid_.rows) : device_array<Real>()),
        column_corrections_(corrections(grid_.columns)) {}

  device_array<Real> corrections(const detail::nufft_axis& axis) const {
    return detail::fuse(detail::nufft_correction<Real>(width_, axis.cells),
                        detail::flat_indices({(axis.modes / 2) + 1}));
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
  device_array<value> transformed(device_array<Cell> grids, int default_sign) const {
    const bool is_forward = options_.isign.value_or(default_sign) < 0;
    const detail::fft_job job{is_forward ? detail::fft_kind::forward : detail::fft_kind::backward,
                              grids.shape(), Rank == 2 ? dims{1, 2} : dims{2}};
    if constexpr (std::is_same_v<Cell, value>) {
      return detail::run_fft_over<value>(job, std::move(grids));
    } else {
      return detail::run_fft<value, value>(job, grids);
    }
  }

  template <bool IsIntoGrid>
  void move_modes(int64_t signals, const value* from, value* to) const {
    detail::fft_for_each<int64_t, int64_t, int64_t>(
        {signals, grid_.rows.modes, grid_.columns.modes},
        detail::move_modes<Real, Rank, IsIntoGrid>{grid_, options_.modeord == 1,
                                                   row_corrections_.data(),
                                                   column_corrections_.data(), from, to});
  }

  void to_modes(int64_t signals, const device_view<const value>& c, device_array<value>& f) const {
    for_each_group<complex<double>>(signals, [&](int64_t first, auto grids) {
      const int64_t count = grids.shape(0);
      detail::with_nufft_width<Real>(width_, [&]<int Width>(std::integral_constant<int, Width>) {
        detail::spread_to_grid<Width>(grid_, points_, count,
                                      detail::read_pointer(c) + (first * points_.sorted.size()),
                                      grids.data());
      });
      const auto spectra = transformed(std::move(grids), 1);
      move_modes<false>(count, spectra.data(), f.data() + (first * detail::product(modes_)));
    });
  }

  void to_points(int64_t signals, const device_view<const value>& f, device_array<value>& c) const {
    const int64_t points = points_.sorted.size();
    for_each_group<value>(signals, [&](int64_t first, auto spectra) {
      const int64_t count = spectra.shape(0);
      move_modes<true>(count, detail::read_pointer(f) + (first * detail::product(modes_)),
                       spectra.data());
      const auto grids = transformed(std::move(spectra), -1);
      detail::with_nufft_width<Real>(width_, [&]<int Width>(std::integral_constant<int, Width>) {
        detail::fft_for_each<int64_t, int64_t>({count, points},
                                               detail::interpolate_points<Real, Rank, Width>{
                                                   {grid_, points_},
                                                   reinterpret_cast<const Real*>(grids.data()),
                                                   c.data() + (first * points)});
      });
    });
  }

  nufft_options options_;
  dims modes_;
  int width_;
  detail::nufft_grid<Rank> grid_;
  detail::nufft_points<Rank> points_;
  device_array<Real> row_corrections_;
  device_array<Real> column_corrections_;
};

template <detail::array_like X>
nufft_plan(const X&, const dims&, const nufft_options& = {})
    -> nufft_plan<detail::fft_real_t<X>, 1>;
template <detail::array_like X, detail::array_like Y>
nufft_plan(const X&, const Y&, const dims&, const nufft_options& = {})
    -> nufft_plan<detail::fft_real_t<X, Y>, 2>;

/// From strengths `c` at the angles `x` to `modes` Fourier coefficients:
/// f[k] = Σ c[j] exp(+i k x[j]), for k from −(modes / 2) up.
template <detail::array_like X, detail::array_like C>
auto nufft1(const X& x, const C& c, const dims& modes, const nufft_options& how = {}) {
  return nufft_plan<detail::fft_real_t<X, C>, 1>(x, modes, how).nufft1(c);
}

/// In two dimensions: f[k, l] = Σ c[j] exp(+i (k x[j] + l y[j])).
template <detail::array_like X, detail::array_like Y, detail::array_like C>
auto nufft1(const X& x, const Y& y, const C& c, const dims& modes, const nufft_options& how = {}) {
  return nufft_plan<detail::fft_real_t<X, Y, C>, 2>(x, y, modes, how).nufft1(c);
}

/// From Fourier coefficients `f` to values at the angles `x`: c[j] = Σ f[k] exp(−i k x[j]).
template <detail::array_like X, detail::array_like F>
auto nufft2(const X& x, const F& f, const nufft_options& how = {}) {
  const dims modes = detail::last_axes_as_modes(f.shape(), 1);
  return nufft_plan<detail::fft_real_t<X, F>, 1>(x, modes, how).nufft2(f);
}

/// In two dimensions: c[j] = Σ f[k, l] exp(−i (k x[j] + l y[j])).
template <detail::array_like X, detail::array_like Y, detail::array_like F>
auto nufft2(const X& x, const Y& y, const F& f, const nufft_options& how = {}) {
  const dims modes = detail::last_axes_as_modes(f.shape(), 2);
  return nufft_plan<detail::fft_real_t<X, Y, F>, 2>(x, y, modes, how).nufft2(f);
}

}  // namespace devarray::fft
