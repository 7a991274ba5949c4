// Cuts a signal into overlapping segments, and takes the spectrum of each.
#pragma once

#include <devarray/fft/functions.hpp>
#include <devarray/reduce.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/signal/options.hpp>
#include <devarray/signal/trend.hpp>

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

/// A view of shape (…, segment, sample).
template <class T>
device_view<const T> segments_of(device_view<const T> rows, const segment_plan& plan) {
  if (const line_shape lines("stft", rows.shape(), -1); plan.extended > lines.length) {
    using enum signal::padtype;
    // In the order of `boundary`.
    constexpr signal::padtype modes[] = {constant, constant, edge, even, odd};
    auto longer =
        extended(lines.fold<T>(rows), plan.margin, plan.extended - plan.margin - lines.length,
                 modes[static_cast<int>(plan.boundary)]);
    longer(_, slice(lines.length + (2 * plan.margin), _)) = T{};
    rows = device_view<const T>(std::move(longer).reshape(lines.unfolded(plan.extended)));
  }
  return rearranged(rows, [&](layout of) {
    of.shape.back() = plan.count;
    of.strides.back() = plan.count > 1 ? plan.step : 0;
    of.add_axis(plan.length, 1);
    return of;
  });
}

/// The values of a periodic window, or those that were given.
template <class Wide>
device_view<const Wide> window_samples(const any_window& window, int64_t length) {
  if (window.values) return *window.values;
  return window_values<Wide>(window.named.value_or("boxcar").formula, length, true);
}

/// What a window makes spectra too large by.
template <class Wide>
device_array<Wide> window_gain(const device_view<const Wide>& window, signal::scaling scaling,
                               double fs) {
  if (scaling == signal::scaling::density) return devarray::sqrt(fs * sum(window * window));
  return sum(window);
}

/// The segments of signals that are not empty, and their spectra.
template <class T>
class segmented_signal {
 public:
  using real = real_t<T>;

  /// The signals lie along the last axis.
  segmented_signal(const device_view<const T>& rows, const segment_plan& plan)
      : segments_(segments_of(rows, plan)),
        nfft_(plan.nfft),
        detrend_(plan.options.detrend),
        is_onesided_(plan.options.return_onesided && !complex_number<T>) {
    const auto window = window_samples<dependent_t<double, T>>(plan.options.window, plan.length);
    window_ = cast_to<real>(
        window / devarray::abs(window_gain(window, plan.options.scaling, plan.options.fs)));
  }

  bool is_onesided() const { return is_onesided_; }

  /// Of shape (…, segment, frequency), and scaled.
  device_array<complex<real>> spectra(const slice& which = slice(_, _)) const {
    const auto segments = segments_(ellipsis, which, _);
    device_array<T> tapered;
    if (detrend_ == signal::trend::linear) {
      tapered = without_line(segments, segments.ndim() - 1) * window_;
    } else {
      const auto level =
          detrend_ == signal::trend::none ? zeros<T>({}) : mean(segments, -1, keepdims);
      tapered = (segments - level) * window_;
    }
    if constexpr (!complex_number<T>) {
      if (is_onesided_) return fft::rfft(tapered, {.n = nfft_});
    }
    return fft::fft(tapered, {.n = nfft_});
  }

 private:
  device_view<const T> segments_;
  device_array<real> window_;
  int64_t nfft_;
  signal::trend detrend_;
  bool is_onesided_;
};

}  // namespace devarray::detail
