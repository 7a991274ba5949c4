// Samples taken at uneven positions, gathered onto an even grid with a Lanczos kernel.
#pragma once

#include <devarray/kernel/for_each.hpp>
#include <devarray/reduce.hpp>
#include <devarray/scalar/search.hpp>

#include <cmath>
#include <numbers>

namespace devarray::detail {

inline constexpr int lanczos_reach = 4;
inline constexpr int lanczos_taps = 2 * lanczos_reach;

/// The kernel is made for the output grid. Up to this spacing, a constant stays one within 1%.
inline constexpr double widest_spacing = 1.3;

/// j if position j is not finite or not above the one before. Else `count + j` if it is too far
/// above it, and that affects an output. Else the largest integer.
struct misplaced_index {
  const double* pos;
  int64_t count;
  double outputs;

  DEVARRAY_FN int64_t operator()(int64_t j) const {
    if (!std::isfinite(pos[j]) || (j > 0 && pos[j] <= pos[j - 1])) return j;
    const bool is_gap = j > 0 && pos[j] - pos[j - 1] > widest_spacing + 1e-6 &&
                        pos[j] > -lanczos_reach && pos[j - 1] < outputs - 1 + lanczos_reach;
    return is_gap ? count + j : std::numeric_limits<int64_t>::max();
  }
};

[[noreturn]] inline void refuse_position(int64_t j, double value, double before) {
  const std::string_view rule =
      "resample_nonuniform: positions must be finite and increasing, but pos[";
  if (!std::isfinite(value)) fail<value_error>(rule, j, "] is ", value);
  if (value <= before)
    fail<value_error>(rule, j, "] = ", value, " is not above pos[", j - 1, "] = ", before);
  fail<value_error>("resample_nonuniform: pos[", j, "] = ", value, " is ", value - before,
                    " steps of the grid above pos[", j - 1, "], and the most is ", widest_spacing,
                    ": scale the positions to a coarser grid, or fill the gap with da::interp");
}

template <class Real>
void require_dense_and_increasing(const device_view<const Real>& pos, int64_t outputs) {
  const operation_scope named("resample_nonuniform");
  const misplaced_index check{read_pointer(pos), pos.size(), static_cast<double>(outputs)};
  const int64_t found = devarray::min(fuse(check, flat_indices(pos.shape()))).item();
  if (found >= 2 * pos.size()) return;
  const int64_t j = found % pos.size();
  refuse_position(j, pos(j).item(), pos(std::max<int64_t>(j - 1, 0)).item());
}

/// The shape of the result, once the samples have passed their check.
inline dims gridded_shape(dims samples, const dims& pos, int64_t outputs) {
  if (samples.empty() || pos != dims{samples.back()}) {
    fail<shape_error>("resample_nonuniform: samples of shape ", samples,
                      " need one position for each along their last axis, not shape ", pos);
  }
  samples.back() = outputs;
  return samples;
}

/// What sample j gives to each of the eight outputs that it reaches, that of output i in column
/// i mod 8. The distances differ by whole numbers, so one sine serves them all.
template <class Real>
struct lanczos_weights {
  int64_t count;

  DEVARRAY_FN void operator()(int64_t j, const double* pos, Real* weights) const {
    constexpr Real pi = std::numbers::pi_v<Real>;
    constexpr Real root = std::numbers::sqrt2_v<Real> / 2;
    constexpr Real eighths[lanczos_taps] = {0, root, 1, root, 0, -root, -1, -root};  // sin(kπ/4)

    const int64_t left = j + 1 < count ? j : j - 1;
    const auto spacing = static_cast<Real>(pos[left + 1] - pos[left]);
    const double nearest = std::rint(pos[j]);
    const auto offset = static_cast<Real>(pos[j] - nearest);
    const Real sine = std::sin(pi / lanczos_reach * offset);
    const Real cosine = std::sqrt(1 - (sine * sine));
    const Real whole_sine = 4 * sine * cosine * (1 - (2 * sine * sine));  // sin(π offset)
    const Real scale = spacing * whole_sine * (lanczos_reach / (pi * pi));

    Real* const row = weights + (j * lanczos_taps);
    const auto centre = static_cast<std::uint64_t>(convert<int64_t>(nearest));
    for (unsigned k = 0; k < lanczos_taps; ++k) {
      const bool is_below = k > lanczos_reach || (k == lanczos_reach && offset < 0);
      const Real distance =
          static_cast<Real>(static_cast<int>(k) - (is_below ? lanczos_taps : 0)) - offset;
      const Real taper = (eighths[k] * cosine) - (eighths[(k + 2) % lanczos_taps] * sine);
      const Real weight = (k % 2 == 0 ? -scale : scale) * (taper / (distance * distance));
      row[(centre + k) % lanczos_taps] = std::abs(distance) < Real(1e-10) ? spacing : weight;
    }
  }
};

/// Output i of `Rows` rows, which share each weight that is loaded.
template <class T, class Result, int Rows>
struct lanczos_gather {
  using real = real_t<Result>;
  // Short runs are summed in the result's type, and their sums in double for accuracy.
  static constexpr int64_t run_length = 32;

  DEVARRAY_FN void operator()(int64_t group, int64_t i, span<const T, 2> x, const double* pos,
                              const real* weights, const int64_t* first, span<Result, 2> y) const {
    int64_t end = first[i + lanczos_taps];
    if (end > 0 && pos[end - 1] == static_cast<double>(i + lanczos_reach)) --end;
    const real* const column = weights + (i & (lanczos_taps - 1));

    using wide = promote_t<double, Result>;
    wide totals[Rows] = {};
    for (int64_t j = first[i]; j < end;) {
      Result sums[Rows] = {};
      for (const int64_t stop = end - j < run_length ? end : j + run_length; j < stop; ++j) {
        const real weight = column[j * lanczos_taps];
        for (int k = 0; k < Rows; ++k)
          sums[k] += convert<Result>(x((group * Rows) + k, j)) * weight;
      }
      for (int k = 0; k < Rows; ++k) totals[k] += convert<wide>(sums[k]);
    }
    for (int k = 0; k < Rows; ++k) y((group * Rows) + k, i) = convert<Result>(totals[k]);
  }
};

/// Positions that have passed their checks, and which of them each output begins at.
struct checked_positions {
  device_view<const double> places;
  int64_t outputs;
  device_array<int64_t> first;

  template <array_like Positions>
  checked_positions(const Positions& pos, int64_t nout) : outputs(nout) {
    static_assert(!complex_number<value_type_t<Positions>>,
                  "positions are real numbers: pass da::real(pos)");
    if (pos.ndim() != 1)
      fail<shape_error>("resample_nonuniform: positions of shape ", pos.shape(),
                        " must have one axis");
    if (nout < 0) fail<value_error>("resample_nonuniform: nout, ", nout, ", is negative");
    if (pos.size() == 1) fail<value_error>("resample_nonuniform: one position has no spacing");
    if (pos.size() == 0) return;
    using wide = dependent_t<double, Positions>;
    const auto given = contiguous<wide>(pos);
    require_dense_and_increasing(given, nout);
    checked_size({nout}, sizeof(int64_t));
    // Output i begins at the first position above i − 4.
    const search_op<wide> search{read_pointer(given), given.size(), true};
    first = fuse(search, positions({{nout + lanczos_taps}, {1}, -lanczos_reach})).eval();
    places = given;
  }

  template <class Real>
  device_array<Real> weights() const {
    auto result = empty<Real>({places.size(), lanczos_taps});
    devarray::for_each({places.size()}, lanczos_weights<Real>{places.size()}, places, result);
    return result;
  }
};

template <class X>
using gridded_t = promote_t<float, value_type_t<X>>;

template <array_like X>
device_array<gridded_t<X>> gridded(const X& x, const checked_positions& grid,
                                   const device_array<real_t<gridded_t<X>>>& weights) {
  using T = value_type_t<X>;
  using result_type = gridded_t<X>;
  const int64_t nout = grid.outputs;
  const dims shape = gridded_shape(x.shape(), grid.places.shape(), nout);
  if (x.size() == 0 || nout == 0) return zeros<result_type>(shape);

  constexpr int group = 4;
  auto result = empty<result_type>(shape);
  const auto samples = readable(x).reshape({-1, grid.places.size()});
  const auto y = result.reshape({-1, nout});
  const int64_t rows = y.shape(0);
  const slice rest(rows - (rows % group), rows);
  devarray::for_each({rows / group, nout}, lanczos_gather<T, result_type, group>{}, samples,
                     grid.places, weights, grid.first, y);
  devarray::for_each({rows % group, nout}, lanczos_gather<T, result_type, 1>{}, samples(rest),
                     grid.places, weights, grid.first, y(rest));
  return result;
}

}  // namespace devarray::detail
