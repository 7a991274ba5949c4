// Convolution as a product of spectra: of the whole inputs, or of overlapping blocks of the longer.
#pragma once

#include <devarray/fft/functions.hpp>
#include <devarray/signal/convolution_plan.hpp>

namespace devarray::detail {

template <class T>
device_array<complex<real_t<T>>> padded_spectrum(const device_view<const T>& x,
                                                 const fft::nd_options& over) {
  if constexpr (complex_number<T>) {
    return fft::fftn(x, over);
  } else {
    return fft::rfftn(x, over);
  }
}

/// The circular convolution of `x` with the filter of that spectrum, which is already scaled.
template <class T>
device_array<T> convolved_circularly(const device_view<const T>& x,
                                     const device_array<complex<real_t<T>>>& filter,
                                     const fft::nd_options& over) {
  auto spectrum = padded_spectrum(x, over);
  if (broadcasts_to(filter.shape(), spectrum.shape())) {
    spectrum *= filter;
  } else {
    spectrum = spectrum * filter;
  }
  fft_job job =
      make_fft_job("fftconvolve", complex_number<T> ? fft_kind::backward : fft_kind::to_real,
                   spectrum.shape(), over);
  job.scale = 1;
  return transformed_in_place<T>(job, std::move(spectrum));
}

/// The part of `x` from `first` along `axis`, as `count` runs of `length` that begin `hop` apart.
/// They are a new first axis.
template <class T>
device_view<T> runs_along(const device_view<T>& x, int axis, int64_t first, int64_t count,
                          int64_t hop, int64_t length) {
  return rearranged(x, [&](layout of) {
    of.offset += first * of.strides[axis];
    of.shape[axis] = length;
    of.strides.insert(0, hop * of.strides[axis]);
    of.shape.insert(0, count);
    return of;
  });
}

/// The overlap-save method: of each block's circular convolution, the part that did not wrap is
/// kept.
template <class T>
device_array<T> convolve_in_blocks(const convolution_plan& plan, convolution_plan::blocks cut,
                                   const device_view<const T>& x,
                                   const device_view<const T>& taps) {
  const auto axis = static_cast<int>(plan.fft_axes[cut.index]);
  fft::nd_options over{.s = plan.fft_lengths, .axes = plan.fft_axes, .norm = fft::norm::forward};
  over.s[cut.index] = cut.length;
  const auto filter = padded_spectrum(taps, over);
  over.norm = fft::norm::backward;
  for (int64_t& each : over.axes) ++each;

  const int64_t overlap = ceil_div(taps.shape(axis) - 1, 16) * 16;  // Keeps the blocks aligned.
  const int64_t hop = cut.length - overlap;
  const int64_t outputs = plan.shape[axis];
  const int64_t block_points = product(plan.shape) / outputs * cut.length;
  const int64_t group = ceil_div(backend::convolution_costs::group_points, block_points);
  auto result = empty<T>(plan.shape);
  for (int64_t done = 0; done < outputs;) {
    const int64_t width = std::min(hop, outputs - done);
    const int64_t count = std::min(group, (outputs - done) / width);
    const int64_t span = ((count - 1) * hop) + cut.length;
    int64_t first = plan.start[axis] + done - overlap;
    device_view<const T> source = x;
    if (first < 0 || first + span > x.shape(axis)) {
      dims shape = x.shape();
      shape[axis] = span;
      auto padded = zeros<T>(shape);
      const int64_t low = std::max<int64_t>(first, 0);
      const int64_t size = std::min(first + span, x.shape(axis)) - low;
      runs_along<T>(padded, axis, low - first, 1, 0, size) = runs_along(x, axis, low, 1, 0, size);
      source = device_view<const T>(padded);
      first = 0;
    }
    const auto circular =
        convolved_circularly(runs_along(source, axis, first, count, hop, cut.length), filter, over);
    convolution_plan kept = plan;
    kept.start[axis] = overlap;
    kept.shape[axis] = width;
    kept.start.insert(0, 0);
    kept.shape.insert(0, count);
    runs_along<T>(result, axis, done, count, hop, width) =
        rearranged(circular, [&](const layout& of) { return kept.wanted_part(of); });
    done += count * width;
  }
  return result;
}

template <class T>
device_array<T> convolve_by_fft(const convolution_plan& plan, const device_view<const T>& a,
                                const device_view<const T>& b) {
  if (const auto cut = plan.choose_blocks(a.shape(), b.shape()); cut.index >= 0) {
    const int64_t axis = plan.fft_axes[cut.index];
    return a.shape(axis) > b.shape(axis) ? convolve_in_blocks(plan, cut, a, b)
                                         : convolve_in_blocks(plan, cut, b, a);
  }
  const fft::nd_options over{.s = plan.fft_lengths, .axes = plan.fft_axes};
  const auto circular = convolved_circularly(
      a, padded_spectrum(b, {.s = over.s, .axes = over.axes, .norm = fft::norm::forward}), over);
  return rearranged(circular, [&](const layout& of) { return plan.wanted_part(of); }).copy();
}

}  // namespace devarray::detail
