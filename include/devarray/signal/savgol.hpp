// Savitzky and Golay's filter: the polynomial that fits a window best, read at one place in it.
#pragma once

#include <devarray/signal/filtering.hpp>
#include <devarray/signal/window_fit.hpp>

namespace devarray::detail {

/// How much of each polynomial the first and the last window of a line hold. The last is read
/// backwards, so one table serves both.
template <class T>
struct project_ends {
  int64_t window;

  DEVARRAY_FN void operator()(int64_t outer, int64_t part, int64_t inner, span<const T, 3> x,
                              const double* basis, span<promote_t<double, T>, 3> shares) const {
    using wide = promote_t<double, T>;
    wide sum{};
    for (int64_t k = 0; k < window; ++k) {
      const T value = x(outer, part % 2 == 0 ? k : x.extent(1) - 1 - k, inner);
      sum += convert<wide>(value) * basis[(k * (shares.extent(1) / 2)) + (part / 2)];
    }
    shares(outer, part, inner) = sum;
  }
};

template <class T>
struct evaluate_ends {
  double backward_sign;

  DEVARRAY_FN void operator()(int64_t outer, int64_t place, int64_t inner,
                              span<const promote_t<double, T>, 3> shares, const double* values,
                              span<T, 3> y) const {
    const int64_t terms = shares.extent(1) / 2;
    const int64_t side = place % 2;
    promote_t<double, T> sum{};
    for (int64_t k = 0; k < terms; ++k)
      sum += shares(outer, (2 * k) + side, inner) * values[(place / 2 * terms) + k];
    y(outer, side == 0 ? place / 2 : y.extent(1) - 1 - (place / 2), inner) =
        convert<T>(side == 0 ? sum : sum * backward_sign);
  }
};

template <class T>
void fit_ends(const window_fit& fit, const device_view<const T>& x, device_array<T>& y) {
  using wide = dependent_t<double, T>;
  const int64_t half = fit.window / 2;
  const int64_t terms = fit.degree + 1;
  auto shares = empty<promote_t<double, T>>({x.shape(0), 2 * terms, x.shape(2)});
  devarray::for_each(shares.shape(), project_ends<T>{fit.window}, x,
                     sent_to_device<wide>(fit.table(fit.window, 0).data(), {fit.window, terms}),
                     shares);
  devarray::for_each({x.shape(0), 2 * half, x.shape(2)},
                     evaluate_ends<T>{fit.deriv % 2 == 0 ? 1.0 : -1.0}, shares,
                     sent_to_device<wide>(fit.table(half, fit.deriv).data(), {half, terms}), y);
}

template <class T>
device_array<T> savgol_filtered(const device_view<const T>& x, int64_t window, int64_t degree,
                                const signal::savgol_options& options) {
  using enum signal::savgol_mode;
  const window_fit fit("savgol_filter", window, degree, options.deriv, options.delta);
  const line_shape lines("savgol_filter", x.shape(), options.axis);
  if (options.mode == interp && window > lines.length) {
    fail<value_error>("savgol_filter: in the mode interp, the window, ", window,
                      ", must not be longer than the signal, ", lines.length);
  }
  if (x.size() == 0) return empty<T>(x.shape());
  const auto samples = lines.fold<T>(x);
  const auto taps = sent_to_device<T>(fit.weights(std::nullopt, true).data(), {window});
  const int64_t half = window / 2;
  device_array<T> y;
  if (options.mode == interp || (options.mode == constant && options.cval == 0)) {
    y = convolved_along<T>(samples, taps, half, lines.length);
    if (options.mode == interp) fit_ends(fit, samples, y);
  } else {
    const signal::padtype mode = options.mode == mirror    ? signal::padtype::reflect
                                 : options.mode == nearest ? signal::padtype::edge
                                 : options.mode == wrap    ? signal::padtype::wrap
                                                           : signal::padtype::constant;
    y = convolved_along<T>(extended(samples, half, half, mode, convert<T>(options.cval.value)),
                           taps, 2 * half, lines.length);
  }
  return std::move(y).reshape(lines.shape);
}

}  // namespace devarray::detail
