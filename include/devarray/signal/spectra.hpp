// Spectra over time, and their average: stft, spectrogram, welch, periodogram and csd.
#pragma once

#include <devarray/backend/convolution_costs.hpp>
#include <devarray/numerics/functions.hpp>
#include <devarray/signal/segments.hpp>
#include <devarray/statistics/order_statistics.hpp>

#include <tuple>

namespace devarray::detail {

/// A one-sided spectrum's bins stand for their negative frequencies too.
struct fold_op {
  int64_t folded_length;  ///< The transform's length if it is one-sided, else 0.

  template <class T>
  DEVARRAY_FN T operator()(T value, int64_t bin) const {
    return bin != 0 && 2 * bin < folded_length ? value + value : value;
  }
};

struct power_op {
  template <class Real>
  DEVARRAY_FN Real operator()(complex<Real> z) const {
    return (z.real() * z.real()) + (z.imag() * z.imag());
  }
};

/// The spectra of a signal that is not empty, with the coordinates of their axes.
template <class T>
struct spectra_over_time {
  using real = real_t<T>;
  using wide = dependent_t<double, real>;

  segment_plan plan;
  double fs;
  bool is_onesided;
  device_view<const complex<real>> values;

  template <class X>
  spectra_over_time(const X& x, const segment_plan& how)
      : plan(how),
        fs(how.options.fs),
        is_onesided(how.options.return_onesided && !complex_number<T>),
        values(
            moveaxis(segmented_signal<T>(contiguous<T>(moveaxis(x, how.axis, -1)), how).spectra(),
                     -1, how.axis)) {}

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
    return fuse(fold_op{is_onesided ? plan.nfft : 0}, fuse(power_op{}, values),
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

template <array_like X>
auto short_time_spectra(const X& x, const signal::stft_options& options) {
  using spectra = spectra_for<X>;
  using value = complex<typename spectra::real>;
  const segment_plan plan("stft", x.shape(), shared_options(options), 2, options.boundary,
                          options.padded);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty(x.shape()), empty<value>(x.shape())};
  const spectra found(x, plan);
  return std::tuple{found.frequencies(), found.times(), found.values.copy()};
}

template <array_like X>
auto spectrogram_of(const X& x, const signal::spectrogram_options& options) {
  using spectra = spectra_for<X>;
  using real = typename spectra::real;
  const segment_plan plan("spectrogram", x.shape(), shared_options(options), 8);
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty(x.shape()), empty<real>(x.shape())};
  const spectra found(x, plan);
  device_array<real> shown;
  if (options.mode == signal::spectrogram_mode::psd) {
    shown = found.power();
  } else if (options.mode == signal::spectrogram_mode::magnitude) {
    shown = devarray::abs(found.values);
  } else {
    shown = angle(found.values);
    if (options.mode == signal::spectrogram_mode::phase) shown = unwrap(shown, {.axis = plan.axis});
  }
  return std::tuple{found.frequencies(), found.times(), std::move(shown)};
}

/// The mean over the segments of `products(segments)`, of shape (…, segment, frequency). A few are
/// taken at a time, so that they stay in the cache and memory stays bounded.
template <class T, class Products>
device_array<T> mean_over_segments(const segment_plan& plan, int64_t signals,
                                   const Products& products) {
  using wide = promote_t<double, T>;
  const int64_t group =
      std::max<int64_t>(backend::convolution_costs::group_points / plan.nfft / signals, 16);
  if (plan.count <= group) return mean(products(slice(_, _)), -2);
  device_array<wide> total;
  for (int64_t first = 0; first < plan.count; first += group) {
    const device_array<T> part = mean(products(slice(first, first + group)), -2);
    const double share =
        static_cast<double>(std::min(group, plan.count - first)) / static_cast<double>(plan.count);
    if (first == 0) total = zeros<wide>(part.shape());
    total += cast_to<wide>(part) * share;
  }
  return cast_to<T>(total);
}

/// The same for the median, which is taken of the real and the imaginary parts apart.
template <class T>
device_array<T> median_over_segments(const device_array<T>& products) {
  const double bias = median_bias(products.shape(-2));
  if constexpr (complex_number<T>) {
    return (median(devarray::real(products).eval(), -2) +
            (median(devarray::imag(products).eval(), -2) * T(0, 1))) /
           bias;
  } else {
    return median(products, -2) / bias;
  }
}

/// Frequencies, and an estimate whose frequencies move from its last axis to `axis`.
template <class T>
auto with_frequencies(const device_array<T>& estimate, const segment_plan& plan, bool is_onesided,
                      int64_t axis) {
  const auto moved = moveaxis(estimate, -1, axis);
  return std::tuple{bin_frequencies<dependent_t<double, T>>("fftfreq", plan.nfft,
                                                            1 / plan.options.fs, is_onesided),
                    fuse(fold_op{is_onesided ? plan.nfft : 0}, moved,
                         indices_along(moved.shape(), normalize_axis("welch", axis, moved.ndim())))
                        .eval()};
}

/// `average` is null for the mean, and so a program with no median compiles no sort.
template <array_like X, class Real = typename spectra_for<X>::real>
auto power_estimate(const X& x, const segment_plan& plan,
                    device_array<Real> (*average)(const device_array<Real>&) = nullptr) {
  using T = promote_t<float, value_type_t<X>>;
  if (x.size() == 0) return std::tuple{empty(x.shape()), empty<Real>(x.shape())};
  const segmented_signal<T> source(contiguous<T>(moveaxis(x, plan.axis, -1)), plan);
  const auto power = [&](const slice& which) { return fuse(power_op{}, source.spectra(which)); };
  return with_frequencies(
      average != nullptr ? average(power(slice(_, _)))
                         : mean_over_segments<Real>(plan, x.size() / x.shape(plan.axis), power),
      plan, source.is_onesided(), plan.axis);
}

template <array_like X>
auto welch_estimate(const X& x, const signal::welch_options& options) {
  return power_estimate(x, {"welch", x.shape(), shared_options(options), 2},
                        options.average == signal::average::median
                            ? median_over_segments<typename spectra_for<X>::real>
                            : nullptr);
}

template <array_like X>
auto periodogram_of(const X& x, const signal::periodogram_options& options) {
  const int axis = normalize_axis("periodogram", options.axis, x.ndim());
  if (options.nfft && *options.nfft < 1)
    fail<value_error>("periodogram: nfft, ", options.nfft->value, ", is not positive");
  dims shape = x.shape();
  shape[axis] = std::min<int64_t>(shape[axis], options.nfft.value_or(shape[axis]));
  const segment_plan plan(
      "periodogram", shape,
      {options.fs, options.window, std::max<int64_t>(shape[axis], 1), 0, options.nfft,
       options.detrend, options.return_onesided, options.scaling, axis},
      2);
  return power_estimate(rearranged(readable(x), leading_part{shape}), plan);
}

/// The signals along the last axis, with zeros up to `length`.
template <class T, array_like X>
device_view<const T> rows_of_length(const X& x, int axis, int64_t length) {
  auto rows = contiguous<T>(moveaxis(x, axis, -1));
  const line_shape lines("csd", rows.shape(), -1);
  if (lines.length == length) return rows;
  return extended(lines.fold<T>(rows), 0, length - lines.length, signal::padtype::constant)
      .reshape(lines.unfolded(length));
}

template <array_like X, array_like Y>
auto cross_estimate(const X& x, const Y& y, const signal::welch_options& options) {
  using T = promote_t<float, value_type_t<X>, value_type_t<Y>>;
  using value = complex<real_t<T>>;
  const line_shape first("csd", x.shape(), options.axis);
  const line_shape second("csd", y.shape(), options.axis);
  dims outer[] = {first.shape, second.shape};
  outer[0].erase(first.axis);
  outer[1].erase(second.axis);
  dims shape = broadcast(outer[0], outer[1]);
  const int64_t signals = product(shape);
  const int axis = normalize_axis("csd", options.axis, shape.rank() + 1);
  const bool is_empty = x.size() == 0 || y.size() == 0;
  shape.insert(axis, is_empty ? std::min(first.length, second.length)
                              : std::max(first.length, second.length));
  const segment_plan plan("csd", shape, shared_options(options), 2);
  if (is_empty) return std::tuple{empty(shape), empty<value>(shape)};

  const segmented_signal<T> left(rows_of_length<T>(x, first.axis, shape[axis]), plan);
  const segmented_signal<T> right(rows_of_length<T>(y, second.axis, shape[axis]), plan);
  const auto products = [&](const slice& which) {
    return devarray::conj(left.spectra(which)) * right.spectra(which);
  };
  return with_frequencies(options.average == signal::average::median
                              ? median_over_segments<value>(products(slice(_, _)))
                              : mean_over_segments<value>(plan, signals, products),
                          plan, left.is_onesided(), axis);
}

}  // namespace devarray::detail
