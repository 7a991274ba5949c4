// The convolutions, windows and spectra of scipy.signal, and NumPy's convolutions and windows.
#pragma once

#include <devarray/signal/chirp.hpp>
#include <devarray/signal/convolve.hpp>
#include <devarray/signal/fourier.hpp>
#include <devarray/signal/inverse_stft.hpp>
#include <devarray/signal/options.hpp>
#include <devarray/signal/resample_nonuniform.hpp>
#include <devarray/signal/spectra.hpp>
#include <devarray/signal/windows.hpp>

#include <tuple>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// The convolution of two sequences, summed directly.
///
/// For long ones, `signal::convolve` is faster.
template <array_like A, array_like V = detail::braced_for<A>>
auto convolve(const A& a, const V& v, convolve_options options = {}) {
  return detail::numpy_convolve("convolve", a, v, options.mode, false);
}

/// The cross-correlation of two sequences: the sums of `a[n + k] * conj(v[n])`.
template <array_like A, array_like V = detail::braced_for<A>>
auto correlate(const A& a, const V& v, correlate_options options = {}) {
  return detail::numpy_convolve("correlate", a, detail::reversed_conjugate(v), options.mode, true);
}

/// The symmetric Bartlett window, a triangle that is zero at both ends.
template <class T = double>
device_array<T> bartlett(integer count) {
  return detail::window_values<T>(detail::find_window("bartlett", {}), count, false);
}

/// The symmetric Blackman window.
template <class T = double>
device_array<T> blackman(integer count) {
  return detail::window_values<T>(detail::find_window("blackman", {}), count, false);
}

/// The symmetric Hamming window.
template <class T = double>
device_array<T> hamming(integer count) {
  return detail::window_values<T>(detail::find_window("hamming", {}), count, false);
}

/// The symmetric Hann window.
template <class T = double>
device_array<T> hanning(integer count) {
  return detail::window_values<T>(detail::find_window("hann", {}), count, false);
}

/// The symmetric Kaiser window, which narrows as `beta` grows.
template <class T = double>
device_array<T> kaiser(integer count, double beta) {
  return detail::window_values<T>(detail::find_window("kaiser", beta), count, false);
}

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::signal {

/// The convolution of two arrays of the same rank. Exact for integers, by any method.
template <array_like A, array_like B = detail::braced_for<A>>
auto convolve(const A& a, const B& b, convolve_options options = {}) {
  return detail::scipy_convolve("convolve", a, b, options);
}

/// The cross-correlation: the convolution with `b` reversed and conjugated.
template <array_like A, array_like B = detail::braced_for<A>>
auto correlate(const A& a, const B& b, convolve_options options = {}) {
  return detail::scipy_convolve("correlate", a, detail::reversed_conjugate(b), options);
}

/// The convolution by FFT, along any axes. Integers give `double`.
template <array_like A, array_like B = detail::braced_for<A>>
auto fftconvolve(const A& a, const B& b, const fftconvolve_options& options = {}) {
  return detail::fft_convolve("fftconvolve", a, b, options);
}

/// The same as `fftconvolve`, which cuts a long input into blocks wherever that is faster.
template <array_like A, array_like B = detail::braced_for<A>>
auto oaconvolve(const A& a, const B& b, const fftconvolve_options& options = {}) {
  return detail::fft_convolve("oaconvolve", a, b, options);
}

/// The convolution of an image with a kernel, summed directly, with a choice of boundaries.
template <array_like A, array_like B = detail::braced_for<A>>
auto convolve2d(const A& a, const B& b, const convolve2d_options& options = {}) {
  using T = detail::promote_t<value_type_t<A>, value_type_t<B>>;
  return detail::convolved_image(detail::contiguous<T>(a), detail::contiguous<T>(b), options);
}

/// A cosine at the times `t`, whose frequency goes from `f0` at time 0 to `f1` at `t1`.
///
/// For a complex `T` it is the complex exponential.
template <class T = double, array_like Times>
device_array<detail::device_type_t<T>> chirp(const Times& t, double f0, double t1, double f1,
                                             const chirp_options& options = {}) {
  return detail::chirp_of<detail::device_type_t<T>>(t,
                                                    detail::chirp_phase_for(f0, t1, f1, options));
}

/// `count` values of a window: `get_window("hann", 256)`, `get_window({"kaiser", 8.6}, 256)`.
template <class T = double>
device_array<T> get_window(const detail::named_window& window, integer count,
                           window_options options = {}) {
  if (count < 1)
    detail::fail<value_error>("get_window: the length, ", count.value, ", is not positive");
  return detail::window_values<T>(window.formula, count, options.fftbins);
}

/// The short-time Fourier transform: `auto [f, t, z] = stft(x)`.
///
/// The frequencies take the place of the signal's axis, and the times come last.
template <array_like X>
auto stft(const X& x, const stft_options& options = {}) {
  return detail::short_time_spectra(x, options);
}

/// The signal that `stft` came from: `auto [t, x] = istft(z)`. It is complex for `input::twosided`.
template <input Input = input::onesided, array_like Z>
auto istft(const Z& z, const istft_options& options = {}) {
  using real = detail::fft_real_t<Z>;
  using T = std::conditional_t<Input == input::onesided, real, complex<real>>;
  return detail::signal_from_spectra<T>(detail::contiguous<complex<real>>(z), options);
}

/// The power at each frequency and time: `auto [f, t, s] = spectrogram(x)`, laid out as by `stft`.
template <array_like X>
auto spectrogram(const X& x, const spectrogram_options& options = {}) {
  return detail::spectrogram_of(x, options);
}

/// Welch's estimate of the power spectrum: `auto [f, p] = welch(x)`.
template <array_like X>
auto welch(const X& x, const welch_options& options = {}) {
  return detail::welch_estimate(x, options);
}

/// The power spectrum of the whole signal as one segment: `auto [f, p] = periodogram(x)`.
template <array_like X>
auto periodogram(const X& x, const periodogram_options& options = {}) {
  return detail::periodogram_of(x, options);
}

/// Welch's estimate of the cross spectrum, from `conj(X) * Y`: `auto [f, p] = csd(x, y)`.
template <array_like X, array_like Y>
auto csd(const X& x, const Y& y, const welch_options& options = {}) {
  return detail::cross_estimate(x, y, options);
}

/// The analytic signal of a real one: its imaginary part is the Hilbert transform.
template <array_like X>
auto hilbert(const X& x, const hilbert_options& options = {}) {
  return detail::analytic_signal(x, options);
}

/// `count` samples of a periodic signal over the same span, by cutting or padding its spectrum.
template <array_like X>
auto resample(const X& x, integer count, const resample_options& options = {}) {
  return detail::resampled(x, count, options);
}

/// The new samples and their times, from the evenly spaced times `t` of the old ones.
template <array_like X, array_like Times>
auto resample(const X& x, integer count, const Times& t, const resample_options& options = {}) {
  auto y = detail::resampled(x, count, options);
  return std::tuple{std::move(y), detail::resampled_times(t, x.shape(options.axis), count)};
}

/// Puts samples `x[..., j]`, taken at the increasing positions `pos[j]`, on an even grid.
///
/// For i from 0 to `nout` − 1, `y[..., i]` is the sum of K(i − pos[j]) · x[..., j] · (pos[j + 1] −
/// pos[j]), where K(d) is sinc(d) · sinc(d / 4) for |d| < 4. Positions may be at most 1.3 apart.
/// Waits for the device once, to check them.
template <array_like X, array_like Positions>
auto resample_nonuniform(const X& x, const Positions& pos, integer nout) {
  const detail::operation_scope named("resample_nonuniform");
  detail::gridded_shape(x.shape(), pos.shape(), nout);
  const detail::checked_positions grid(pos, nout);
  return detail::gridded(x, grid, grid.weights<detail::real_t<detail::gridded_t<X>>>());
}

/// `resample_nonuniform` for many frames with the same positions: `auto y = plan(x)` never waits.
class resample_nonuniform_plan {
 public:
  /// Copies the positions, and waits for the device once to check them.
  template <array_like Positions>
  resample_nonuniform_plan(const Positions& pos, integer nout)
      : grid_(pos.copy(), nout),
        float_weights_(grid_.weights<detail::dependent_t<float, Positions>>()),
        double_weights_(grid_.weights<detail::dependent_t<double, Positions>>()) {}

  /// The same bits as `resample_nonuniform(x, pos, nout)`.
  template <array_like X>
  auto operator()(const X& x) const {
    if constexpr (std::same_as<detail::real_t<detail::gridded_t<X>>, float>) {
      return detail::gridded(x, grid_, float_weights_);
    } else {
      return detail::gridded(x, grid_, double_weights_);
    }
  }

 private:
  detail::checked_positions grid_;
  device_array<float> float_weights_;
  device_array<double> double_weights_;
};

}  // namespace devarray::signal
