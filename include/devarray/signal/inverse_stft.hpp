// From spectra over time back to a signal, by the weighted sum of overlapping segments.
#pragma once

#include <devarray/signal/segments.hpp>

#include <tuple>

namespace devarray::detail {

struct synthesis_plan {
  int time_axis;
  int frequency_axis;
  int64_t length;  ///< Of a segment.
  int64_t nfft;
  int64_t step = 0;
  int64_t count;
  int64_t margin;  ///< Dropped at each end.
  int64_t samples;

  [[gnu::cold]] synthesis_plan(const dims& shape, const signal::istft_options& options,
                               bool is_onesided) {
    if (shape.rank() < 2)
      fail<shape_error>("istft: shape ", shape, " needs axes of frequency and time");
    time_axis = normalize_axis("istft", options.time_axis, shape.rank());
    frequency_axis = normalize_axis("istft", options.freq_axis, shape.rank());
    if (time_axis == frequency_axis)
      fail<value_error>("istft: time_axis and freq_axis are both ", time_axis);
    if (!(options.fs > 0)) fail<value_error>("istft: fs, ", options.fs, ", is not positive");
    const int64_t implied = is_onesided ? 2 * (shape[frequency_axis] - 1) : shape[frequency_axis];
    length = options.nperseg.value_or(implied);
    if (length < 1) fail<value_error>("istft: nperseg, ", length, ", is not positive");
    nfft = options.nfft.value_or(is_onesided && length == implied + 1 ? length : implied);
    if (nfft < length) fail<value_error>("istft: nfft, ", nfft, ", is less than nperseg, ", length);
    const int64_t overlap = options.noverlap.value_or(length / 2);
    if (overlap >= length || __builtin_sub_overflow(length, overlap, &step))
      fail<value_error>("istft: noverlap, ", overlap, ", must be less than nperseg, ", length);
    if (const auto& window = options.window.values; window && window->shape() != dims{length})
      fail<shape_error>("istft: a window of shape ", window->shape(), " for segments of ", length);
    count = shape[time_axis];
    checked_size({count, step}, 2 * sizeof(double));
    margin = options.boundary ? length / 2 : 0;
    samples = std::max<int64_t>(length + ((count - 1) * step) - (2 * margin), 0);
  }
};

/// Sample `hop * step + i` of the extended signal, from the segments that cover it.
template <class T>
struct overlap_segments {
  using real = real_t<T>;

  synthesis_plan plan;

  DEVARRAY_FN void operator()(int64_t row, int64_t hop, int64_t i, const T* segments,
                              const real* window, const real* gain, T* x) const {
    const int64_t place = (hop * plan.step) + i - plan.margin;
    if (place < 0 || place >= plan.samples) return;
    T sum{};
    real weight = 0;
    int64_t segment = hop < plan.count ? hop : plan.count - 1;
    for (int64_t k = ((hop - segment) * plan.step) + i; segment >= 0 && k < plan.length;
         --segment, k += plan.step) {
      sum += segments[(((row * plan.count) + segment) * plan.nfft) + k] * window[k];
      weight += window[k] * window[k];
    }
    x[(row * plan.samples) + place] = sum * (weight > real(1e-10) ? *gain / weight : *gain);
  }
};

template <class T>
auto signal_from_spectra(const device_view<const complex<real_t<T>>>& z,
                         const signal::istft_options& options) {
  using real = real_t<T>;
  using wide = dependent_t<double, T>;
  const synthesis_plan plan(z.shape(), options, !complex_number<T>);
  const auto spectra = moveaxis(z, {plan.time_axis, plan.frequency_axis}, {-2, -1});
  // A copy goes by tiles, where a transform would read one element of each cache line.
  fft_job job = make_fft_job("istft", complex_number<T> ? fft_kind::backward : fft_kind::to_real,
                             spectra.shape(), fft::options{.n = plan.nfft});
  const double scale = std::exchange(job.scale, 1);
  const auto segments = transformed_in_place<T>(job, spectra.copy());
  const auto window = window_samples<wide>(options.window, plan.length);
  dims shape = segments.shape();
  shape.erase(shape.rank() - 1);
  shape.back() = 1;
  const int64_t rows = product(shape);
  shape.back() = plan.samples;
  auto x = empty<T>(shape);
  devarray::for_each({rows, ceil_div(plan.samples + plan.margin, plan.step), plan.step},
                     overlap_segments<T>{plan}, segments, contiguous<real>(window),
                     cast_to<real>(window_gain(window, options.scaling, options.fs) * scale), x);
  const int axis = plan.time_axis - (plan.frequency_axis < plan.time_axis ? 1 : 0);
  if (axis != shape.rank() - 1) x = moveaxis(x, -1, axis).copy();
  return std::tuple{(cast_to<wide>(flat_indices({plan.samples})) / options.fs).eval(),
                    std::move(x)};
}

}  // namespace devarray::detail
