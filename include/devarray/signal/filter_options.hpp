// The options and the results of the functions that design and apply filters.
#pragma once

#include <devarray/signal/numbers.hpp>
#include <devarray/signal/options.hpp>

#include <numbers>
#include <optional>
#include <tuple>
#include <vector>

namespace devarray::signal {

/// The form of a design: a transfer function, zeros with poles and a gain, or second-order
/// sections.
enum class output : std::uint8_t { ba, zpk, sos };

/// Which frequencies pass. The last two need two critical frequencies.
// NOLINTNEXTLINE(*-enum-initial-value): SciPy has two names for each.
enum class btype : std::uint8_t {
  lowpass,
  highpass,
  bandpass,
  bandstop,
  low = lowpass,
  high = highpass,
  band = bandpass,
  stop = bandstop
};

}  // namespace devarray::signal

namespace devarray::detail {

/// One real number, or several in braces or in a host range.
template <class Number, class Item>
struct one_or_several {
  std::vector<Number> values;

  one_or_several() = default;
  template <std::convertible_to<Item> S>
  one_or_several(S value) : values(1, Item(value)) {}
  one_or_several(std::initializer_list<Item> list) : values(list.begin(), list.end()) {}
  template <host_range Range>
  one_or_several(const Range& list) {
    for (const Item value : list) values.push_back(value);
  }
};

using frequency_list = one_or_several<double, any_real>;

/// Whether frequency 0 passes, or the kind of filter that implies it.
struct zero_passing {
  bool passes;
  std::optional<signal::btype> kind;

  zero_passing(bool given) : passes(given) {}
  zero_passing(signal::btype given)
      : passes(given == signal::btype::lowpass || given == signal::btype::bandstop), kind(given) {}
};

/// A number of evenly spaced frequencies, or the frequencies themselves.
struct frequency_points {
  int64_t count = 0;
  std::optional<numbers> given;

  template <std::integral I>
  frequency_points(I number) : count(integer(number)) {}
  frequency_points(std::initializer_list<any_real> list) : given(numbers(list)) {}
  template <class List>
    requires(!std::integral<List> && (scalar<List> || host_range<List> || array_like<List>))
  frequency_points(const List& list) : given(numbers(list)) {}
};

}  // namespace devarray::detail

namespace devarray::signal {

/// A filter as the coefficients of its numerator and its denominator.
template <class T>
struct transfer_function {
  device_array<T> b;
  device_array<T> a;
};

/// A filter as its zeros, its poles and its gain.
template <class T>
struct zeros_poles_gain {
  device_array<complex<T>> z;
  device_array<complex<T>> p;
  T k;
};

/// The options of `butter` and `cheby1`.
struct iir_options {
  signal::btype btype = signal::btype::lowpass;
  bool analog = false;                   ///< Then frequencies are in radians a second.
  std::optional<detail::any_real> fs{};  ///< The sampling frequency: 2 by default.
};

/// The options of `iirnotch`.
struct iirnotch_options {
  detail::any_real fs = 2;
};

/// The options of `firwin`.
struct firwin_options {
  std::optional<detail::any_real> width{};  ///< Of the transitions. It chooses a Kaiser window.
  detail::named_window window = "hamming";
  detail::zero_passing pass_zero = true;  ///< A bool, or a `btype`.
  bool scale = true;                      ///< Whether the gain is exactly 1 in the first band.
  detail::any_real fs = 2;
};

/// Whether coefficients are ordered for a convolution or for a dot product.
enum class savgol_use : std::uint8_t { conv, dot };

/// The options of `savgol_coeffs`.
struct savgol_coeffs_options {
  integer deriv = 0;
  detail::any_real delta = 1;             ///< The spacing of the samples.
  std::optional<detail::any_real> pos{};  ///< Where in the window the fit is read: its middle.
  savgol_use use = savgol_use::conv;
};

/// The options of `freqz` and `freqz_sos`.
struct freqz_options {
  detail::named_only tag{};
  /// A number of frequencies, or the frequencies.
  detail::frequency_points worN = 512;  // NOLINT(readability-identifier-naming): SciPy's name.
  bool whole = false;                   ///< Whether they go up to `fs`, and not only to half.
  detail::any_real fs = 2 * std::numbers::pi;
  bool include_nyquist = false;
};

/// Frequencies, and a filter's complex gain at each.
template <class Real>
struct frequency_response {
  device_array<Real> w;
  device_array<complex<Real>> h;
};

/// The options of `lfilter` and `sosfilt`.
struct filter_options {
  integer axis = -1;
};

/// The same with an initial state, which makes them return the final one too.
struct filter_state_options {
  integer axis = -1;
  detail::numbers zi;
};

/// A filtered signal, and the state from which the filter goes on.
template <class T>
struct filtered {
  device_array<T> y;
  device_array<T> zf;

  /// For `std::tie(…) =`.
  operator std::tuple<device_array<T>&, device_array<T>&>() && { return {y, zf}; }
};

/// How a signal goes on past its ends. `filtfilt` takes the first four, `upfirdn` those from
/// `constant` to `line`, and `resample_poly` those from `constant` on.
enum class padtype : std::uint8_t {
  none,
  odd,
  even,
  constant,
  edge,
  wrap,
  symmetric,
  reflect,
  antisymmetric,
  antireflect,
  smooth,
  line,
  mean,
  median,
  minimum,
  maximum
};

/// The options of `filtfilt` and `sosfiltfilt`.
struct filtfilt_options {
  integer axis = -1;
  signal::padtype padtype = signal::padtype::odd;  ///< Here `constant` repeats the end values.
  std::optional<integer> padlen{};                 ///< By default, 3 times the filter's length.
};

/// What `savgol_filter` does near the ends. `interp` fits the first and the last window.
enum class savgol_mode : std::uint8_t { interp, mirror, constant, nearest, wrap };

/// The options of `savgol_filter`.
struct savgol_options {
  integer deriv = 0;
  detail::any_real delta = 1;
  integer axis = -1;
  savgol_mode mode = savgol_mode::interp;
  detail::any_real cval = 0;
};

/// The options of `detrend`.
struct detrend_options {
  integer axis = -1;
  trend type = trend::linear;
  detail::one_or_several<int64_t, integer> bp{};  ///< The indices at which a new line begins.
};

/// The options of `upfirdn`.
struct upfirdn_options {
  integer axis = -1;
  padtype mode = padtype::constant;
  detail::any_real cval = 0;
};

/// The options of `resample_poly`.
struct resample_poly_options {
  integer axis = 0;
  detail::any_window window = {"kaiser", 5.0};  ///< For `firwin`, or an array: the filter itself.
  signal::padtype padtype = signal::padtype::constant;
  std::optional<detail::any_real> cval{};
};

/// The filter of `decimate`: Chebyshev's of type I, or a Hamming window's.
enum class ftype : std::uint8_t { iir, fir };

/// The options of `decimate`.
struct decimate_options {
  std::optional<integer> n{};  ///< The filter's order: 8, or 20 times the factor for `fir`.
  signal::ftype ftype = signal::ftype::iir;
  integer axis = -1;
  bool zero_phase = true;
};

/// What lies outside an image: `fillvalue`, the image again, or its mirror image.
enum class boundary2d : std::uint8_t { fill, wrap, symm };

/// The options of `convolve2d`.
struct convolve2d_options {
  convolve_mode mode = convolve_mode::full;  ///< `same` gives the shape of the first input.
  boundary2d boundary = boundary2d::fill;
  detail::any_real fillvalue = 0;
};

}  // namespace devarray::signal

namespace devarray::detail {

inline const char* name_of(signal::btype kind) {
  constexpr const char* names[] = {"lowpass", "highpass", "bandpass", "bandstop"};
  return names[static_cast<int>(kind)];
}

inline const char* name_of(signal::padtype kind) {
  constexpr const char* names[] = {"none",          "odd",         "even",      "constant",
                                   "edge",          "wrap",        "symmetric", "reflect",
                                   "antisymmetric", "antireflect", "smooth",    "line",
                                   "mean",          "median",      "minimum",   "maximum"};
  return names[static_cast<int>(kind)];
}

}  // namespace devarray::detail
