// Designs as device arrays, and their frequency responses.
#pragma once

#include <devarray/math.hpp>
#include <devarray/signal/pole_zero.hpp>

namespace devarray::detail {

/// A design on the device, whose denominators are known to be sound.
template <class T>
device_array<T> designed(const numbers& values, bool has_denominators, bool are_sections) {
  static_assert(one_of<T, float, double>, "a filter is designed in float or double");
  std::vector<complex<double>> rounded = values.host_values();
  auto result = sent_to_device<T>(rounded.data(), values.shape());
  if (has_denominators) {
    for (complex<double>& each : rounded) each = static_cast<T>(each.real());
    remember_denominators(access::region_of(result), rounded, are_sections);
  }
  return result;
}

template <signal::output Output, class T>
auto design_as(const pole_zero_filter& filter) {
  if constexpr (Output == signal::output::ba) {
    return signal::transfer_function<T>{
        designed<T>(polynomial_of(filter.zeros, filter.gain), false, false),
        designed<T>(polynomial_of(filter.poles, 1), true, false)};
  } else if constexpr (Output == signal::output::sos) {
    return designed<T>(sections_of(filter), !filter.is_analog, true);
  } else {
    return signal::zeros_poles_gain<T>{
        sent_to_device<complex<T>>(filter.zeros.data(), {filter.zeros.size()}),
        sent_to_device<complex<T>>(filter.poles.data(), {filter.poles.size()}),
        static_cast<T>(filter.gain)};
  }
}

template <class T>
signal::transfer_function<T> notch_filter(double frequency, double quality, double fs) {
  if (!(frequency >= 0 && frequency <= fs / 2 && fs > 0))
    fail<value_error>("iirnotch: the frequency ", frequency, " must be from 0 to ", fs / 2);
  if (!(quality > 0)) fail<value_error>("iirnotch: the quality, ", quality, ", is not positive");
  const double angle = 2 * frequency / fs * std::numbers::pi;
  const double gain = 1 / (1 + std::tan(angle / quality / 2));
  const double middle = -2 * gain * std::cos(angle);
  return {designed<T>({gain, middle, gain}, false, false),
          designed<T>({1, middle, (2 * gain) - 1}, true, false)};
}

/// The ideal filter that passes the bands between pairs of `edges`, under a window.
struct windowed_sinc_op {
  static constexpr int64_t cost = 128;

  window_op<double> window;
  const double* edges;
  int64_t edge_count;

  DEVARRAY_FN double operator()(int64_t index) const {
    const double angle =
        std::numbers::pi * (static_cast<double>(index) - ((window.length - 1) / 2));
    double sum = 0;
    for (int64_t k = 0; k < edge_count; ++k) {
      const double term = angle == 0 ? edges[k] : std::sin(angle * edges[k]) / angle;
      sum += k % 2 == 0 ? -term : term;
    }
    return sum * window(index);
  }
};

/// Kaiser's parameter for a transition of this `width`, as a share of the Nyquist frequency.
inline double kaiser_beta(int64_t taps, double width) {
  const double decibels = (2.285 * static_cast<double>(taps - 1) * std::numbers::pi * width) + 7.95;
  if (decibels > 50) return 0.1102 * (decibels - 8.7);
  return decibels > 21 ? (0.5842 * std::pow(decibels - 21, 0.4)) + (0.07886 * (decibels - 21)) : 0;
}

/// The edges of the pass bands, as shares of the Nyquist frequency.
[[gnu::cold]] inline std::vector<double> pass_bands(int64_t taps, const std::vector<double>& cutoff,
                                                    const signal::firwin_options& options) {
  if (taps < 1) fail<value_error>("firwin: the number of taps, ", taps, ", is not positive");
  if (cutoff.empty()) fail<value_error>("firwin: the list of cutoff frequencies is empty");
  const auto& [passes_zero, kind] = options.pass_zero;
  if (kind && (*kind < signal::btype::bandpass) != (cutoff.size() == 1))
    fail<value_error>("firwin: a ", name_of(*kind), " filter cannot have ", cutoff.size(),
                      " cutoffs");
  const double nyquist = options.fs / 2;
  std::vector<double> edges(passes_zero ? 1 : 0);
  double before = 0;
  for (const double frequency : cutoff) {
    if (!(frequency > before && frequency < nyquist)) {
      fail<value_error>("firwin: the cutoff ", frequency, " must be above ", before, " and below ",
                        nyquist);
    }
    edges.push_back(frequency / nyquist);
    before = frequency;
  }
  if (edges.size() % 2 == 1) {
    if (taps % 2 == 0)
      fail<value_error>(
          "firwin: to pass the Nyquist frequency the taps must be odd in number, not ", taps);
    edges.push_back(1);
  }
  return edges;
}

template <class T>
device_array<T> windowed_sinc(int64_t taps, const frequency_list& cutoff,
                              const signal::firwin_options& options) {
  static_assert(one_of<T, float, double>, "a filter is designed in float or double");
  using wide = dependent_t<double, T>;
  const std::vector<double> edges = pass_bands(taps, cutoff.values, options);
  window_formula window = options.window.formula;
  if (options.width) {
    if (!(*options.width > 0))
      fail<value_error>("firwin: the width, ", options.width->value, ", is not positive");
    window = {window_form::kaiser, {kaiser_beta(taps, *options.width / (options.fs / 2))}};
  }
  const auto length = static_cast<double>(taps);
  const auto bands = sent_to_device<wide>(edges.data(), {edges.size()});
  const device_array<wide> h = fuse(
      windowed_sinc_op{{window, length}, read_pointer(bands), bands.size()}, flat_indices({taps}));
  if (!options.scale) return cast_to<T>(h);
  const double middle = edges[0] == 0 ? 0 : edges[1] == 1 ? 1 : (edges[0] + edges[1]) / 2;
  const auto offsets = cast_to<wide>(flat_indices({taps})) - ((length - 1) / 2);
  return cast_to<T>(h / devarray::sum(h * devarray::cos(offsets * (std::numbers::pi * middle))));
}

/// The product of the sections' gains, by Horner's rule in double precision.
template <class Real>
struct response_op {
  using wide = complex<double>;

  int64_t sections;
  int64_t b_size;
  int64_t a_size;
  int64_t a_offset;
  double spacing;  ///< Of the frequencies, unless they are given.
  double radians;  ///< For each unit of frequency.

  DEVARRAY_FN static wide polynomial(const wide* terms, int64_t count, wide z) {
    wide sum{};
    for (int64_t k = count; k-- > 0;) sum = (sum * z) + terms[k];
    return sum;
  }

  DEVARRAY_FN void operator()(int64_t i, const wide* b, const wide* a, const double* given, Real* w,
                              complex<Real>* h) const {
    const double frequency = given != nullptr ? given[i] : static_cast<double>(i) * spacing;
    const wide delay(std::cos(frequency * radians), -std::sin(frequency * radians));
    wide gain = 1;
    for (int64_t s = 0; s < sections; ++s)
      gain *= polynomial(b + (6 * s), b_size, delay) /
              polynomial(a + (6 * s) + a_offset, a_size, delay);
    w[i] = static_cast<Real>(frequency);
    h[i] = complex<Real>(gain);
  }
};

/// For sections, `b` and `a` are both their rows.
template <class Real>
signal::frequency_response<Real> response_of(std::string_view name, const numbers& b,
                                             const numbers& a, bool are_sections,
                                             const signal::freqz_options& options) {
  using wide = dependent_t<double, Real>;
  const auto& [count, given] = options.worN;
  if (are_sections) {
    check_denominators(name, b, true);
    if (b.size() == 0) fail<shape_error>(name, ": sos, of shape ", b.shape(), ", has no section");
  } else {
    require_sequence(name, "b", b);
    require_sequence(name, "a", a);
  }
  if (count < 0) fail<value_error>(name, ": worN, ", count, ", is negative");
  if (given && given->is_complex())
    fail<value_error>(name, ": the frequencies in worN are complex");
  if (!(options.fs > 0)) fail<value_error>(name, ": fs, ", options.fs.value, ", is not positive");
  const int64_t steps = options.whole ? count : 2 * (count - (options.include_nyquist ? 1 : 0));
  response_op<Real> op{1,
                       b.size(),
                       a.size(),
                       0,
                       options.fs / static_cast<double>(std::max<int64_t>(steps, 1)),
                       2 * std::numbers::pi / options.fs};
  if (are_sections) op = {b.size() / 6, 3, 3, 3, op.spacing, op.radians};
  const dims shape = !given ? dims{count} : given->shape().empty() ? dims{1} : given->shape();
  signal::frequency_response<Real> result{empty<Real>(shape), empty<complex<Real>>(shape)};
  devarray::for_each({product(shape)}, op, b.as<complex<wide>>(), a.as<complex<wide>>(),
                     given ? given->as<wide>() : device_view<const wide>(), result.w, result.h);
  return result;
}

}  // namespace devarray::detail
