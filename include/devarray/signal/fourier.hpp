// Changing a signal through its spectrum: the analytic signal, and resampling.
#pragma once

#include <devarray/fft/functions.hpp>
#include <devarray/math.hpp>
#include <devarray/signal/windows.hpp>

#include <tuple>

namespace devarray::signal {

/// The options of `hilbert`.
struct hilbert_options {
  std::optional<integer> n{};  ///< The length. The input is cut, or padded with zeros.
  integer axis = -1;
};

/// Whether an array holds a signal, or its spectrum as `fft` gives it.
enum class domain : std::uint8_t { time, freq };

/// The options of `resample`.
struct resample_options {
  integer axis = 0;
  /// Weights for the spectrum: a name, centred on frequency 0, or an array in the order of
  /// `fftfreq`.
  detail::any_window window{};
  signal::domain domain = signal::domain::time;  ///< For `freq`, the input must be complex.
};

}  // namespace devarray::signal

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
    return spectrum[offset + (bin * stride)] * static_cast<Real>(weight);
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
  using weight = promote_t<double, Real>;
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

}  // namespace devarray::detail

namespace devarray::signal {

/// The analytic signal of a real one: its imaginary part is the Hilbert transform.
template <detail::array_like X>
auto hilbert(const X& x, const hilbert_options& options = {}) {
  static_assert(!detail::complex_number<detail::value_type_t<X>>,
                "hilbert takes a real signal: pass da::real(x)");
  using real = detail::fft_real_t<X>;
  const int axis = detail::normalize_axis("hilbert", options.axis, x.ndim());
  const int64_t length = options.n.value_or(x.shape(axis));
  if (length < 1) detail::fail<value_error>("hilbert: the length, ", length, ", is not positive");
  const fft::options along{.n = length, .axis = axis};
  const auto half = fft::rfft(detail::contiguous<real>(x), along);
  return fft::ifft(
      detail::fuse(detail::analytic_op{length}, half, detail::indices_along(half.shape(), axis)),
      along);
}

/// `count` samples of a periodic signal over the same span, by cutting or padding its spectrum.
template <detail::array_like X>
auto resample(const X& x, integer count, const resample_options& options = {}) {
  using real = detail::fft_real_t<X>;
  const int axis = detail::normalize_axis("resample", options.axis, x.ndim());
  const int64_t length = x.shape(axis);
  if (length < 1 || count < 1) {
    detail::fail<value_error>("resample: cannot go from ", length, " samples to ", count.value);
  }
  if (const auto& weights = options.window.values; weights && weights->shape() != dims{length}) {
    detail::fail<shape_error>("resample: a window of shape ", weights->shape(), " for ", length,
                              " samples");
  }
  const bool is_spectrum = options.domain == domain::freq;
  const fft::options back{.n = count, .axis = axis};
  if constexpr (detail::complex_number<detail::value_type_t<X>>) {
    auto spectrum = detail::readable(x);
    if (!is_spectrum)
      spectrum = device_view<const complex<real>>(fft::fft(spectrum, {.axis = axis}));
    return fft::ifft(
        detail::resampled_spectrum<false>(spectrum, axis, length, count, options.window), back);
  } else {
    if (is_spectrum)
      detail::fail<value_error>("resample: a spectrum must be complex: convert it with astype");
    const device_view<const complex<real>> spectrum = fft::rfft(x, {.axis = axis});
    return fft::irfft(
        detail::resampled_spectrum<true>(spectrum, axis, length, count, options.window), back);
  }
}

/// The same with the times of the new samples, from the evenly spaced times `t` of the old ones.
template <detail::array_like X, detail::array_like Times>
auto resample(const X& x, integer count, const Times& t, const resample_options& options = {}) {
  if (t.ndim() != 1 || t.size() < 2) {
    detail::fail<shape_error>("resample: times of shape ", t.shape(), " give no spacing");
  }
  auto y = resample(x, count, options);
  const double stretch = static_cast<double>(x.shape(options.axis)) / static_cast<double>(count);
  const auto times = detail::contiguous<double>(t(slice(2)));
  return std::tuple{
      std::move(y),
      (times(0) + ((times(1) - times(0)) * stretch * detail::flat_indices({count}))).eval()};
}

}  // namespace devarray::signal
