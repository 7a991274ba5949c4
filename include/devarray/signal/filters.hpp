// The functions of scipy.signal that apply filters. Coefficients are arrays, host ranges or braces.
#pragma once

#include <devarray/signal/rate_change.hpp>
#include <devarray/signal/savgol.hpp>
#include <devarray/signal/trend.hpp>

namespace devarray::detail {

/// Single precision stays single, and all else is computed in double.
template <class X>
using smoothed_t =
    std::conditional_t<one_of<real_t<value_type_t<X>>, float, double>, value_type_t<X>, double>;

}  // namespace devarray::detail

namespace devarray::signal {

/// Filters along an axis with the transfer function `b / a`.
template <class B = detail::numbers, class A = detail::numbers, array_like X>
auto lfilter(const B& b, const A& a, const X& x, filter_options options = {}) {
  return detail::filter_for<X, B, A>("lfilter", b, a)
      .one_way(detail::contiguous<detail::filtered_t<X, B, A>>(x), options.axis, nullptr)
      .y;
}
template <class T, array_like X>
auto lfilter(const transfer_function<T>& filter, const X& x, filter_options options = {}) {
  return lfilter(filter.b, filter.a, x, options);
}

/// The same from a state: `auto [y, zf] = lfilter(b, a, x, {.zi = zi})`.
template <class B = detail::numbers, class A = detail::numbers, class X, class Element>
auto lfilter(const B& b, const A& a, const detail::second_choice<X, Element>& x,
             const filter_state_options& options) {
  return detail::filter_for<X, B, A>("lfilter", b, a)
      .one_way(detail::contiguous<detail::filtered_t<X, B, A>>(static_cast<const X&>(x)),
               options.axis, &options.zi);
}
template <class T, class X, class Element>
auto lfilter(const transfer_function<T>& filter, const detail::second_choice<X, Element>& x,
             const filter_state_options& options) {
  return lfilter(filter.b, filter.a, x, options);
}

/// Filters along an axis with second-order sections, which stay accurate at any order.
template <class Sos = detail::numbers, array_like X>
auto sosfilt(const Sos& sos, const X& x, filter_options options = {}) {
  return detail::filter_for<X, Sos>("sosfilt", sos)
      .one_way(detail::contiguous<detail::filtered_t<X, Sos>>(x), options.axis, nullptr)
      .y;
}

/// The same from a state: `auto [y, zf] = sosfilt(sos, x, {.zi = zi})`.
template <class Sos = detail::numbers, class X, class Element>
auto sosfilt(const Sos& sos, const detail::second_choice<X, Element>& x,
             const filter_state_options& options) {
  return detail::filter_for<X, Sos>("sosfilt", sos)
      .one_way(detail::contiguous<detail::filtered_t<X, Sos>>(static_cast<const X&>(x)),
               options.axis, &options.zi);
}

/// The state of `lfilter` after a long input of ones. Scale it by the first sample.
template <class B = detail::numbers, class A = detail::numbers>
auto lfilter_zi(const B& b, const A& a) {
  using T = detail::filtered_t<B, A>;
  auto state = detail::checked_filter<T, T>("lfilter_zi", b, a).steady_state();
  const int64_t order = state.size();
  return std::move(state).reshape({order});
}
template <class T>
auto lfilter_zi(const transfer_function<T>& filter) {
  return lfilter_zi(filter.b, filter.a);
}

/// The state of `sosfilt` after a long input of ones, of shape (sections, 2).
template <class Sos = detail::numbers>
auto sosfilt_zi(const Sos& sos) {
  using T = detail::filtered_t<Sos>;
  return detail::checked_filter<T, T>("sosfilt_zi", sos).steady_state();
}

/// Filters forwards and then backwards, which squares the gain and cancels the delay.
template <class B = detail::numbers, class A = detail::numbers, array_like X>
auto filtfilt(const B& b, const A& a, const X& x, const filtfilt_options& options = {}) {
  return detail::filter_for<X, B, A>("filtfilt", b, a)
      .both_ways(detail::contiguous<detail::filtered_t<X, B, A>>(x), options);
}
template <class T, array_like X>
auto filtfilt(const transfer_function<T>& filter, const X& x,
              const filtfilt_options& options = {}) {
  return filtfilt(filter.b, filter.a, x, options);
}

/// Filters forwards and then backwards with second-order sections.
template <class Sos = detail::numbers, array_like X>
auto sosfiltfilt(const Sos& sos, const X& x, const filtfilt_options& options = {}) {
  return detail::filter_for<X, Sos>("sosfiltfilt", sos)
      .both_ways(detail::contiguous<detail::filtered_t<X, Sos>>(x), options);
}

/// Smooths or differentiates by fitting a polynomial to the window around each sample.
template <array_like X>
auto savgol_filter(const X& x, integer window_length, integer polyorder,
                   const savgol_options& options = {}) {
  return detail::savgol_filtered(detail::contiguous<detail::smoothed_t<X>>(x), window_length,
                                 polyorder, options);
}

/// Takes the least-squares line, or the mean, out of each line along an axis.
template <array_like X>
auto detrend(const X& x, const detrend_options& options = {}) {
  return detail::detrended(detail::contiguous<detail::smoothed_t<X>>(x), options);
}

/// Puts `up - 1` zeros after each sample, convolves with `h`, and keeps every `down`th result.
template <class H = detail::numbers, array_like X>
auto upfirdn(const H& h, const X& x, integer up = 1, integer down = 1,
             const upfirdn_options& options = {}) {
  using T = detail::filtered_t<X, H>;
  return detail::upfirdn_of<T, detail::tap_t<T, H>>(h, detail::contiguous<T>(x), up, down, options);
}

/// Resamples to `up / down` times the rate, with a low-pass filter that has no delay.
template <array_like X>
auto resample_poly(const X& x, integer up, integer down,
                   const resample_poly_options& options = {}) {
  using given = value_type_t<X>;
  using T = std::conditional_t<std::integral<given>, double, detail::compute_t<given>>;
  return detail::resampled_by_ratio(detail::contiguous<T>(x), up, down, options);
}

/// Keeps every `factor`th sample, after a filter against aliasing.
template <array_like X>
auto decimate(const X& x, integer factor, const decimate_options& options = {}) {
  return detail::decimated(detail::contiguous<detail::smoothed_t<X>>(x), factor, options);
}

}  // namespace devarray::signal
