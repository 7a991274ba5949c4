// The options of the functions in signal/functions.hpp.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/reduce.hpp>
#include <devarray/signal/windows.hpp>

#include <cstdint>
#include <optional>

namespace devarray {

/// All of a convolution, its middle part, or the part where the inputs overlap wholly.
enum class convolve_mode : std::uint8_t { full, same, valid };

/// The options of `convolve`.
struct convolve_options {
  convolve_mode mode = convolve_mode::full;  ///< `same` gives the length of the longer input.
};

/// The options of `correlate`.
struct correlate_options {
  convolve_mode mode = convolve_mode::valid;  ///< `same` gives the length of the longer input.
};

}  // namespace devarray

namespace devarray::signal {

/// How to convolve. `automatic` takes the FFT where that is faster and SciPy would take it too.
enum class convolve_method : std::uint8_t { automatic, direct, fft };

/// The options of `signal::convolve` and `signal::correlate`.
struct convolve_options {
  convolve_mode mode = convolve_mode::full;  ///< `same` gives the shape of the first input.
  convolve_method method = convolve_method::automatic;
};

/// The options of `fftconvolve` and `oaconvolve`.
struct fftconvolve_options {
  convolve_mode mode = convolve_mode::full;  ///< `same` gives the shape of the first input.
  axis_list axes = _;                        ///< Along the others, the inputs broadcast.
};

/// The options of `get_window`.
struct window_options {
  bool fftbins = true;  ///< Periodic, for spectra; otherwise symmetric, for filters.
};

/// What is taken out of each segment: nothing, its mean, or its least-squares line.
enum class trend : std::uint8_t { none, constant, linear };

/// Power for each unit of frequency (V²/Hz), or such that a tone's peak is its power (V²).
enum class scaling : std::uint8_t { density, spectrum };

/// How a signal goes on past its ends: not at all, with zeros, with its end values, mirrored, or
/// mirrored and turned over.
enum class boundary : std::uint8_t { none, zeros, constant, even, odd };

/// The options of `stft`.
struct stft_options {
  double fs = 1;                       ///< The sampling frequency.
  detail::any_window window = "hann";  ///< As for `get_window`, or an array.
  std::optional<integer> nperseg{};    ///< A segment's length: 256, or that of a window array.
  std::optional<integer> noverlap{};   ///< The samples that neighbours share: half by default.
  std::optional<integer> nfft{};       ///< The length to which segments are padded.
  trend detrend = trend::none;
  bool return_onesided = true;  ///< Whether a real signal's negative frequencies are left out.
  signal::boundary boundary = signal::boundary::zeros;  ///< Centres a segment on the first sample.
  bool padded = true;                                   ///< Whether zeros complete the last one.
  integer axis = -1;
  signal::scaling scaling = signal::scaling::spectrum;
};

/// What a spectrogram shows. `phase` is `angle` unwrapped along the frequencies.
enum class spectrogram_mode : std::uint8_t { psd, magnitude, angle, phase };

/// The options of `spectrogram`, as those of `stft`. Segments share an eighth by default.
struct spectrogram_options {
  double fs = 1;
  detail::any_window window = {"tukey", 0.25};
  std::optional<integer> nperseg{};
  std::optional<integer> noverlap{};
  std::optional<integer> nfft{};
  trend detrend = trend::constant;
  bool return_onesided = true;
  signal::scaling scaling = signal::scaling::density;
  integer axis = -1;
  spectrogram_mode mode = spectrogram_mode::psd;
};

/// How `welch` combines its segments. The median is corrected for its bias.
enum class average : std::uint8_t { mean, median };

/// The options of `welch` and `csd`, as those of `stft`.
struct welch_options {
  double fs = 1;
  detail::any_window window = "hann";
  std::optional<integer> nperseg{};
  std::optional<integer> noverlap{};
  std::optional<integer> nfft{};
  trend detrend = trend::constant;
  bool return_onesided = true;
  signal::scaling scaling = signal::scaling::density;
  integer axis = -1;
  signal::average average = signal::average::mean;
};

/// The options of `periodogram`, as those of `stft`. A smaller `nfft` cuts the signal.
struct periodogram_options {
  double fs = 1;
  detail::any_window window = "boxcar";
  std::optional<integer> nfft{};
  trend detrend = trend::constant;
  bool return_onesided = true;
  signal::scaling scaling = signal::scaling::density;
  integer axis = -1;
};

/// Whether `istft` is given the non-negative frequencies of a real signal, or all of a complex one.
enum class input : std::uint8_t { onesided, twosided };

/// The options of `istft`. Give those that `stft` had.
struct istft_options {
  double fs = 1;
  detail::any_window window = "hann";
  std::optional<integer> nperseg{};  ///< By default, from the number of frequencies.
  std::optional<integer> noverlap{};
  std::optional<integer> nfft{};
  bool boundary = true;  ///< Whether `stft` extended the signal.
  integer time_axis = -1;
  integer freq_axis = -2;
  signal::scaling scaling = signal::scaling::spectrum;
};

/// How a chirp's frequency changes with time.
enum class chirp_method : std::uint8_t { linear, quadratic, logarithmic, hyperbolic };

/// The options of `chirp`.
struct chirp_options {
  chirp_method method = chirp_method::linear;
  detail::any_real phi = 0;  ///< The phase at time 0, in degrees.
  bool vertex_zero = true;   ///< Whether a quadratic chirp's vertex is at time 0, or at `t1`.
};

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
