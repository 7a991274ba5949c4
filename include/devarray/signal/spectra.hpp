// Spectra over time, and their average: stft, spectrogram and welch.
#pragma once

#include <devarray/numerics/functions.hpp>
#include <devarray/signal/segments.hpp>
#include <devarray/statistics/order_statistics.hpp>

#include <tuple>

namespace devarray::detail {

struct power_op {
  int64_t folded_length;  ///< The transform's length if it is one-sided, else 0.

  template <class Real>
  DEVARRAY_FN Real operator()(complex<Real> z, int64_t bin) const {
    const Real power = (z.real() * z.real()) + (z.imag() * z.imag());
    return bin != 0 && 2 * bin < folded_length ? 2 * power : power;
  }
};

/// The spectra of a signal that is not empty, with the coordinates of their axes.
template <class T>
struct spectra_over_time {
  using real = real_t<T>;
  using wide = dependent_t<double, real>;

  segment_plan plan;
  double fs;
  bool is_onesided;
  device_view<const complex<real>> values;

  template <class X>
  spectra_over_time(const X& x, const segment_plan& how)
      : plan(how),
        fs(how.options.fs),
        is_onesided(how.options.return_onesided && !complex_number<T>),
        values(segment_spectra(contiguous<T>(moveaxis(x, how.axis, -1)), how)) {}

  device_array<wide> frequencies() const {
    return bin_frequencies<wide>("fftfreq", plan.nfft, 1 / fs, is_onesided);
  }
  device_array<wide> times() const {
    const double first =
        plan.boundary == signal::boundary::none ? static_cast<double>(plan.length) / 2 : 0;
    return (cast_to<wide>(flat_indices({plan.count})) * static_cast<double>(plan.step) + first) /
           fs;
  }
  auto power() const {
    return fuse(power_op{is_onesided ? plan.nfft : 0}, values,
                indices_along(values.shape(), plan.axis));
  }
};

/// As in SciPy, small integers are analysed in single precision.
template <class X>
using spectra_for = spectra_over_time<promote_t<float, value_type_t<X>>>;

/// The ratio of the median of so many exponential values to their mean.
inline double median_bias(int64_t count) {
  double bias = 1;
  for (int64_t k = 2; k < count; k += 2)
    bias -= 1 / (static_cast<double>(k) * static_cast<double>(k + 1));
  return bias;
}

template <array_like X>
auto short_time_spectra(const X& x, const signal::stft_options& options) {
  using spectra = spectra_for<X>;
  using value = complex<typename spectra::real>;
  const segment_plan plan("stft", x.shape(), shared_options(options), 2, options.boundary,
                          options.padded);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty(x.shape()), empty<value>(x.shape())};
  const spectra found(x, plan);
  return std::tuple{found.frequencies(), found.times(), found.values.copy()};
}

template <array_like X>
auto spectrogram_of(const X& x, const signal::spectrogram_options& options) {
  using spectra = spectra_for<X>;
  using real = typename spectra::real;
  const segment_plan plan("spectrogram", x.shape(), shared_options(options), 8);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty(x.shape()), empty<real>(x.shape())};
  const spectra found(x, plan);
  device_array<real> shown;
  if (options.mode == signal::spectrogram_mode::psd) {
    shown = found.power();
  } else if (options.mode == signal::spectrogram_mode::magnitude) {
    shown = devarray::abs(found.values);
  } else {
    shown = angle(found.values);
    if (options.mode == signal::spectrogram_mode::phase) shown = unwrap(shown, {.axis = plan.axis});
  }
  return std::tuple{found.frequencies(), found.times(), std::move(shown)};
}

template <array_like X>
auto welch_estimate(const X& x, const signal::welch_options& options) {
  using spectra = spectra_for<X>;
  using real = typename spectra::real;
  const segment_plan plan("welch", x.shape(), shared_options(options), 2);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty<real>(x.shape())};
  const spectra found(x, plan);
  if (options.average == signal::average::mean)
    return std::tuple{found.frequencies(), mean(found.power(), -1)};
  return std::tuple{found.frequencies(),
                    (median(found.power().eval(), -1) / median_bias(plan.count)).eval()};
}

}  // namespace devarray::detail
