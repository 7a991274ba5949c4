// Spectra over time, and their average: stft, spectrogram and welch.
#pragma once

#include <devarray/numerics/functions.hpp>
#include <devarray/signal/segments.hpp>
#include <devarray/statistics/order_statistics.hpp>

#include <tuple>

namespace devarray::signal {

/// The options of `stft`.
struct stft_options {
  double fs = 1;                       ///< The sampling frequency.
  detail::any_window window = "hann";  ///< As for `get_window`, or an array.
  std::optional<integer> nperseg{};    ///< A segment's length: 256, or that of a window array.
  std::optional<integer> noverlap{};   ///< The samples that neighbours share: half by default.
  std::optional<integer> nfft{};       ///< The length to which segments are padded.
  trend detrend = trend::none;
  bool return_onesided = true;  ///< Whether a real signal's negative frequencies are left out.
  signal::boundary boundary = signal::boundary::zeros;  ///< Centres a segment on the first sample.
  bool padded = true;                                   ///< Whether zeros complete the last one.
  integer axis = -1;
  signal::scaling scaling = signal::scaling::spectrum;
};

/// What a spectrogram shows. `phase` is `angle` unwrapped along the frequencies.
enum class spectrogram_mode : std::uint8_t { psd, magnitude, angle, phase };

/// The options of `spectrogram`, as those of `stft`. Segments share an eighth by default.
struct spectrogram_options {
  double fs = 1;
  detail::any_window window = {"tukey", 0.25};
  std::optional<integer> nperseg{};
  std::optional<integer> noverlap{};
  std::optional<integer> nfft{};
  trend detrend = trend::constant;
  bool return_onesided = true;
  signal::scaling scaling = signal::scaling::density;
  integer axis = -1;
  spectrogram_mode mode = spectrogram_mode::psd;
};

/// How `welch` combines its segments. The median is corrected for its bias.
enum class average : std::uint8_t { mean, median };

/// The options of `welch`, as those of `stft`.
struct welch_options {
  double fs = 1;
  detail::any_window window = "hann";
  std::optional<integer> nperseg{};
  std::optional<integer> noverlap{};
  std::optional<integer> nfft{};
  trend detrend = trend::constant;
  bool return_onesided = true;
  signal::scaling scaling = signal::scaling::density;
  integer axis = -1;
  signal::average average = signal::average::mean;
};

}  // namespace devarray::signal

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
  using wide = promote_t<double, real>;

  segment_plan plan;
  double fs;
  bool is_onesided;
  device_view<const complex<real>> values;

  template <class X, class Options>
  spectra_over_time(const X& x, const segment_plan& how, const Options& options)
      : plan(how),
        fs(options.fs),
        is_onesided(options.return_onesided && !complex_number<T>),
        values(segment_spectra(contiguous<T>(moveaxis(x, how.axis, -1)), how, options)) {}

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

}  // namespace devarray::detail

namespace devarray::signal {

/// The short-time Fourier transform: `auto [f, t, z] = stft(x)`. The frequencies take the place of
/// the signal's axis, and the times come last.
template <detail::array_like X>
auto stft(const X& x, const stft_options& options = {}) {
  using spectra = detail::spectra_for<X>;
  using value = complex<typename spectra::real>;
  const detail::segment_plan plan("stft", x.shape(), options, 2, options.boundary, options.padded);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty(x.shape()), empty<value>(x.shape())};
  const spectra found(x, plan, options);
  return std::tuple{found.frequencies(), found.times(), found.values.copy()};
}

/// The power at each frequency and time: `auto [f, t, s] = spectrogram(x)`, laid out as by `stft`.
template <detail::array_like X>
auto spectrogram(const X& x, const spectrogram_options& options = {}) {
  using spectra = detail::spectra_for<X>;
  using real = typename spectra::real;
  const detail::segment_plan plan("spectrogram", x.shape(), options, 8);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty(x.shape()), empty<real>(x.shape())};
  const spectra found(x, plan, options);
  device_array<real> shown;
  if (options.mode == spectrogram_mode::psd) {
    shown = found.power();
  } else if (options.mode == spectrogram_mode::magnitude) {
    shown = devarray::abs(found.values);
  } else {
    shown = angle(found.values);
    if (options.mode == spectrogram_mode::phase) shown = unwrap(shown, {.axis = plan.axis});
  }
  return std::tuple{found.frequencies(), found.times(), std::move(shown)};
}

/// Welch's estimate of the power spectrum: `auto [f, p] = welch(x)`.
template <detail::array_like X>
auto welch(const X& x, const welch_options& options = {}) {
  using spectra = detail::spectra_for<X>;
  using real = typename spectra::real;
  const detail::segment_plan plan("welch", x.shape(), options, 2);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty<real>(x.shape())};
  const spectra found(x, plan, options);
  if (options.average == average::mean)
    return std::tuple{found.frequencies(), mean(found.power(), -1)};
  return std::tuple{found.frequencies(),
                    (median(found.power().eval(), -1) / detail::median_bias(plan.count)).eval()};
}

}  // namespace devarray::signal
