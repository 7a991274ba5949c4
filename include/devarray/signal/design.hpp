// The functions of scipy.signal that design filters. None waits for the device.
#pragma once

#include <devarray/signal/filter_design.hpp>
#include <devarray/signal/window_fit.hpp>

namespace devarray::signal {

/// The taps of a filter with linear phase, by the window method: `firwin(31, {0.2, 0.4})`.
template <class T = double>
device_array<T> firwin(integer numtaps, const detail::frequency_list& cutoff,
                       const firwin_options& options = {}) {
  return detail::windowed_sinc<T>(numtaps, cutoff, options);
}

/// A Butterworth filter: `auto [b, a] = butter(4, 0.2)`, or `butter<output::sos>(4, 0.2)`.
template <output Output = output::ba, class T = double>
auto butter(integer order, const detail::frequency_list& critical,
            const iir_options& options = {}) {
  return detail::design_as<Output, T>(detail::design_iir("butter", order, {}, critical, options));
}

/// A Chebyshev filter of type I, with `ripple` decibels of ripple in its pass band.
template <output Output = output::ba, class T = double>
auto cheby1(integer order, double ripple, const detail::frequency_list& critical,
            const iir_options& options = {}) {
  return detail::design_as<Output, T>(
      detail::design_iir("cheby1", order, ripple, critical, options));
}

/// A second-order filter that removes one frequency, in a band `frequency / quality` wide.
template <class T = double>
transfer_function<T> iirnotch(double frequency, double quality, iirnotch_options options = {}) {
  return detail::notch_filter<T>(frequency, quality, options.fs);
}

/// The taps of a Savitzky–Golay filter.
template <class T = double>
device_array<T> savgol_coeffs(integer window_length, integer polyorder,
                              const savgol_coeffs_options& options = {}) {
  const detail::window_fit fit("savgol_coeffs", window_length, polyorder, options.deriv,
                               options.delta);
  return detail::designed<T>(fit.weights(options.pos, options.use == savgol_use::conv), false,
                             false);
}

/// The frequency response of a digital filter: `auto [w, h] = freqz(b, a)`.
template <class B = detail::numbers, class A = detail::numbers>
  requires(!std::same_as<A, freqz_options>)
auto freqz(const B& b, const A& a, const freqz_options& options = {}) {
  return detail::response_of<detail::real_t<detail::filtered_t<B, A>>>("freqz", b, a, false,
                                                                       options);
}
template <class B = detail::numbers>
auto freqz(const B& b, const freqz_options& options = {}) {
  return freqz(b, 1, options);
}
template <class T>
auto freqz(const transfer_function<T>& filter, const freqz_options& options = {}) {
  return freqz(filter.b, filter.a, options);
}

/// The frequency response of second-order sections.
template <class Sos = detail::numbers>
auto freqz_sos(const Sos& sos, const freqz_options& options = {}) {
  const detail::numbers rows(sos);
  return detail::response_of<detail::real_t<detail::filtered_t<Sos>>>("freqz_sos", rows, rows, true,
                                                                      options);
}

}  // namespace devarray::signal
