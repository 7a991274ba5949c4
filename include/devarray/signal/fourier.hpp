// Changing a signal through its spectrum: the analytic signal, and resampling.
#pragma once

#include <devarray/fft/functions.hpp>
#include <devarray/math.hpp>
#include <devarray/signal/options.hpp>

namespace devarray::detail {

/// Whether a bin of a real transform of this length stands for its negative frequency as well.
DEVARRAY_FN inline bool is_paired_bin(int64_t bin, int64_t length) {
  return bin != 0 && 2 * bin != length;
}

struct analytic_op {
  int64_t length;

  template <class Real>
  DEVARRAY_FN complex<Real> operator()(complex<Real> value, int64_t bin) const {
    return is_paired_bin(bin, length) ? value + value : value;
  }
};

/// A bin of the spectrum at the new length. A real signal has only the non-negative half.
template <class Real, bool IsHalf>
struct resampled_bin {
  const complex<Real>* spectrum;
  const double* window;
  int64_t stride;
  int64_t from;
  int64_t to;

  DEVARRAY_FN complex<Real> old_bin(int64_t offset, int64_t bin, double share) const {
    double weight = share * static_cast<double>(to) / static_cast<double>(from);
    if (window != nullptr)
      weight *= IsHalf && bin > 0 ? (window[bin] + window[from - bin]) / 2 : window[bin];
    return convert<complex<Real>>(convert<complex<double>>(spectrum[offset + (bin * stride)]) *
                                  weight);
  }

  DEVARRAY_FN complex<Real> operator()(int64_t offset, int64_t bin) const {
    const bool is_negative = 2 * bin > to;
    const int64_t size = is_negative ? to - bin : bin;
    const int64_t band = from < to ? from : to;
    if (2 * size > band) return {};
    if (2 * size < band || from == to) return old_bin(offset, is_negative ? from - size : size, 1);
    // The shorter spectrum's Nyquist bin is two bins of the longer one.
    if (from < to) return old_bin(offset, size, 0.5);
    return old_bin(offset, size, 1) + old_bin(offset, IsHalf ? size : from - size, 1);
  }
};

template <bool IsHalf, class Real>
device_array<complex<Real>> resampled_spectrum(const device_view<const complex<Real>>& spectrum,
                                               int axis, int64_t from, int64_t to,
                                               const any_window& window) {
  using weight = dependent_t<double, Real>;
  device_view<const weight> weights = window.values.value_or(device_view<const double>());
  if (window.named) {
    weights = readable(fft::fftshift(window_values<weight>(window.named->formula, from, true)));
  }
  layout lines{spectrum.shape(), spectrum.strides()};
  lines.shape[axis] = IsHalf ? (to / 2) + 1 : to;
  checked_size(lines.shape);
  const int64_t stride = std::exchange(lines.strides[axis], 0);
  const resampled_bin<Real, IsHalf> op{read_pointer(spectrum), read_pointer(weights), stride, from,
                                       to};
  return fuse(op, positions(lines), indices_along(lines.shape, axis));
}

template <array_like X>
auto analytic_signal(const X& x, const signal::hilbert_options& options) {
  static_assert(!complex_number<value_type_t<X>>, "hilbert takes a real signal: pass da::real(x)");
  using real = fft_real_t<X>;
  const int axis = normalize_axis("hilbert", options.axis, x.ndim());
  const int64_t length = options.n.value_or(x.shape(axis));
  if (length < 1) fail<value_error>("hilbert: the length, ", length, ", is not positive");
  const fft::options along{.n = length, .axis = axis};
  const auto half = fft::rfft(contiguous<real>(x), along);
  return fft::ifft(fuse(analytic_op{length}, half, indices_along(half.shape(), axis)), along);
}

template <array_like X>
auto resampled(const X& x, integer count, const signal::resample_options& options) {
  using real = fft_real_t<X>;
  const int axis = normalize_axis("resample", options.axis, x.ndim());
  const int64_t length = x.shape(axis);
  if (length < 1 || count < 1) {
    fail<value_error>("resample: cannot go from ", length, " samples to ", count.value);
  }
  if (const auto& weights = options.window.values; weights && weights->shape() != dims{length}) {
    fail<shape_error>("resample: a window of shape ", weights->shape(), " for ", length,
                      " samples");
  }
  const bool is_spectrum = options.domain == signal::domain::freq;
  const fft::options back{.n = count, .axis = axis};
  if constexpr (complex_number<value_type_t<X>>) {
    auto spectrum = readable(x);
    if (!is_spectrum)
      spectrum = device_view<const complex<real>>(fft::fft(spectrum, {.axis = axis}));
    return fft::ifft(resampled_spectrum<false>(spectrum, axis, length, count, options.window),
                     back);
  } else {
    if (is_spectrum)
      fail<value_error>("resample: a spectrum must be complex: convert it with astype");
    const device_view<const complex<real>> spectrum = fft::rfft(x, {.axis = axis});
    return fft::irfft(resampled_spectrum<true>(spectrum, axis, length, count, options.window),
                      back);
  }
}

struct resampled_time {
  double stretch;

  template <class T>
  DEVARRAY_FN double operator()(T first, T second, int64_t index) const {
    // Integers, such as times in nanoseconds, are subtracted before they are rounded.
    using exact = std::conditional_t<std::integral<T>, __int128_t, double>;
    const auto step = static_cast<double>(static_cast<exact>(second) - static_cast<exact>(first));
    return static_cast<double>(first) + (step * stretch * static_cast<double>(index));
  }
};

/// The times of `count` samples over the span of `length` old ones at the times `t`.
template <array_like Times>
device_array<double> resampled_times(const Times& t, int64_t length, int64_t count) {
  if (t.ndim() != 1 || t.size() < 2) {
    fail<shape_error>("resample: times of shape ", t.shape(), " give no spacing");
  }
  const resampled_time op{static_cast<double>(length) / static_cast<double>(count)};
  return fuse(op, t(slice(0, 1)), t(slice(1, 2)), flat_indices({count}));
}

}  // namespace devarray::detail
