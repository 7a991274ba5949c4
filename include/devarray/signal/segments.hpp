// Cuts a signal into overlapping segments, and takes the spectrum of each.
#pragma once

#include <devarray/fft/functions.hpp>
#include <devarray/reduce.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/signal/options.hpp>

namespace devarray::detail {

/// The options that `stft`, `spectrogram` and `welch` share.
struct segment_options {
  double fs;
  any_window window;
  std::optional<integer> nperseg;
  std::optional<integer> noverlap;
  std::optional<integer> nfft;
  signal::trend detrend;
  bool return_onesided;
  signal::scaling scaling;
  integer axis;
};

template <class Options>
segment_options shared_options(const Options& of) {
  return {of.fs,      of.window,          of.nperseg, of.noverlap, of.nfft,
          of.detrend, of.return_onesided, of.scaling, of.axis};
}

struct segment_plan {
  segment_options options;
  int axis = 0;
  int64_t length = 0;  ///< Of a segment.
  int64_t step = 0;
  int64_t count = 0;
  int64_t nfft = 0;
  int64_t margin = 0;    ///< Added at each end of the signal.
  int64_t extended = 0;  ///< With the margins, and the zeros that complete the last segment.
  signal::boundary boundary = signal::boundary::none;

  /// By default, segments overlap by their length over `overlap_divisor`.
  [[gnu::noinline]] segment_plan(std::string_view name, const dims& shape, segment_options given,
                                 int overlap_divisor,
                                 signal::boundary ends = signal::boundary::none,
                                 bool padded = false)
      : options(std::move(given)),
        axis(normalize_axis(name, options.axis, shape.rank())),
        boundary(ends) {
    const int64_t samples = shape[axis];
    if (!(options.fs > 0)) fail<value_error>(name, ": fs, ", options.fs, ", is not positive");
    if (const auto& window = options.window.values) {
      length = options.nperseg.value_or(window->size());
      if (window->shape() != dims{length} || (length > samples && samples > 0)) {
        fail<shape_error>(name, ": a window of shape ", window->shape(), " for segments of ",
                          length, " out of ", samples, " samples");
      }
    } else {
      length = options.nperseg.value_or(256);
      if (samples > 0) length = std::min(length, samples);
    }
    if (length < 1) fail<value_error>(name, ": nperseg, ", length, ", is not positive");
    nfft = options.nfft.value_or(length);
    if (nfft < length)
      fail<value_error>(name, ": nfft, ", nfft, ", is less than nperseg, ", length);
    const int64_t overlap = options.noverlap.value_or(length / overlap_divisor);
    if (overlap >= length || __builtin_sub_overflow(length, overlap, &step)) {
      fail<value_error>(name, ": noverlap, ", overlap, ", must be less than nperseg, ", length);
    }
    margin = ends == signal::boundary::none ? 0 : length / 2;
    extended = samples + (2 * margin);
    if (padded) extended += (step - ((extended - length) % step)) % step % length;
    count = ((extended - length) / step) + 1;
  }
};

template <class T>
struct extend_op {
  const T* samples;
  int64_t length;
  int64_t margin;
  signal::boundary boundary;

  DEVARRAY_FN T operator()(int64_t row_start, int64_t place) const {
    const T* const row = samples + row_start;
    const int64_t i = place - margin;
    if (i >= 0 && i < length) return row[i];
    if (i >= length + margin || boundary == signal::boundary::zeros) return T{};
    const int64_t end = i < 0 ? 0 : length - 1;
    if (boundary == signal::boundary::constant) return row[end];
    const T mirrored = row[(2 * end) - i];
    return boundary == signal::boundary::even ? mirrored : row[end] + row[end] - mirrored;
  }
};

/// A view of shape (…, segment, sample).
template <class T>
device_view<const T> segments_of(device_view<const T> rows, const segment_plan& plan) {
  if (plan.extended > rows.shape(-1)) {
    layout starts{rows.shape(), rows.strides()};
    starts.shape.back() = plan.extended;
    starts.strides.back() = 0;
    const extend_op<T> op{read_pointer(rows), rows.shape(-1), plan.margin, plan.boundary};
    rows = device_view<const T>(
        fuse(op, positions(starts), indices_along(starts.shape, starts.rank() - 1)));
  }
  return rearranged(rows, [&](layout of) {
    of.shape.back() = plan.count;
    of.strides.back() = plan.count > 1 ? plan.step : 0;
    of.add_axis(plan.length, 1);
    return of;
  });
}

/// The window, scaled so that the spectra need no scaling.
template <class Real>
device_array<Real> scaled_window(const segment_plan& plan) {
  using wide = dependent_t<double, Real>;
  const segment_options& options = plan.options;
  device_view<const wide> window = options.window.values.value_or(device_view<const double>());
  if (!options.window.values) {
    const named_window named = options.window.named.value_or("boxcar");
    window = device_view<const wide>(window_values<wide>(named.formula, plan.length, true));
  }
  const device_array<wide> square = options.scaling == signal::scaling::density
                                        ? device_array<wide>(options.fs * sum(window * window))
                                        : device_array<wide>(devarray::square(sum(window)));
  return cast_to<Real>(window / devarray::sqrt(square));
}

/// The spectra, of shape (…, frequency, segment) with the frequencies where the samples were.
template <class T>
device_view<const complex<real_t<T>>> segment_spectra(const device_view<const T>& rows,
                                                      const segment_plan& plan) {
  const segment_options& options = plan.options;
  using real = real_t<T>;
  const auto segments = segments_of(rows, plan);
  const auto n = static_cast<double>(plan.length);
  const auto ramp = cast_to<real>(flat_indices({plan.length})) - static_cast<real>((n - 1) / 2);
  auto level = options.detrend == signal::trend::none ? zeros<T>({}) : mean(segments, -1, keepdims);
  auto slope = zeros<T>({});
  if (options.detrend == signal::trend::linear && plan.length > 1) {
    slope = sum((segments - level) * ramp, -1, keepdims) / (n * ((n * n) - 1) / 12);
  }
  const auto tapered = (segments - level - (slope * ramp)) * scaled_window<real>(plan);
  device_array<complex<real>> spectra;
  if constexpr (!complex_number<T>) {
    if (options.return_onesided) spectra = fft::rfft(tapered, {.n = plan.nfft});
  }
  if (complex_number<T> || !options.return_onesided) spectra = fft::fft(tapered, {.n = plan.nfft});
  return moveaxis(spectra, -1, plan.axis);
}

}  // namespace devarray::detail
