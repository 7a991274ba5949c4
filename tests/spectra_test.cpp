// Spectra over time, the analytic signal and Fourier resampling.
#include <devarray/signal.hpp>

#include "support/conformance.hpp"

namespace sig = da::signal;

namespace {

using complex = da::complex<double>;
using text = std::string;

/// The enumerator whose place in `names` is that of `name`.
template <class Enum>
Enum named(const text& name, std::initializer_list<text> names) {
  const auto* const found = std::find(names.begin(), names.end(), name);
  REQUIRE(found != names.end());
  return static_cast<Enum>(found - names.begin());
}

void set_own(sig::stft_options& options, const text& key, const text& value) {
  if (key == "padded") {
    options.padded = value == "True";
  } else {
    options.boundary = named<sig::boundary>(value, {"None", "zeros", "constant", "even", "odd"});
  }
}
void set_own(sig::spectrogram_options& options, const text& /*key*/, const text& value) {
  options.mode = named<sig::spectrogram_mode>(value, {"psd", "magnitude", "angle", "phase"});
}
void set_own(sig::welch_options& options, const text& /*key*/, const text& value) {
  options.average = named<sig::average>(value, {"mean", "median"});
}

/// From `key value key value`.
template <class Options, class... Window>
Options parse(const text& line, const Window&... window) {
  Options options;
  ((options.window = window), ...);
  std::istringstream words(line);
  for (text key, value; words >> key >> value;) {
    if (key == "fs")
      options.fs = std::stod(value);
    else if (key == "window")
      options.window = value;
    else if (key == "kaiser")
      options.window = {key, std::stod(value)};
    else if (key == "nperseg")
      options.nperseg = std::stoi(value);
    else if (key == "noverlap")
      options.noverlap = std::stoi(value);
    else if (key == "nfft")
      options.nfft = std::stoi(value);
    else if (key == "detrend")
      options.detrend = named<sig::trend>(value, {"False", "constant", "linear"});
    else if (key == "return_onesided")
      options.return_onesided = value == "True";
    else if (key == "scaling")
      options.scaling = value == "spectrum" ? sig::scaling::spectrum : sig::scaling::density;
    else if (key == "axis")
      options.axis = std::stoi(value);
    else
      set_own(options, key, value);
  }
  return options;
}

template <class Function>
void run_spectra(conformance& suite, const text& name, const Function& function) {
  suite.run<view<double>, text>(name, function);
  suite.run<view<double>, text, view<double>>(name, function);
  suite.run<view<complex>, text>(name, function);
}

template <class T>
void run_resample(conformance& suite) {
  suite.run<view<T>, int, int, std::optional<text>, text>(
      "resample", [](auto x, int count, int axis, const auto& window, const text& domain) {
        sig::resample_options options{.axis = axis,
                                      .domain = named<sig::domain>(domain, {"time", "freq"})};
        if (window) options.window = *window;
        return sig::resample(x, count, options);
      });
  suite.run<view<T>, int, int, view<double>, text>(
      "resample", [](auto x, int count, int axis, auto window, const text&) {
        return sig::resample(x, count, {.axis = axis, .window = window});
      });
}

}  // namespace

TEST_CASE("spectra conform to SciPy") {
  conformance suite("spectra");
  const auto stft = [](auto x, const auto&... options) {
    return sig::stft(x, parse<sig::stft_options>(options...));
  };
  run_spectra(suite, "stft", stft);
  suite.run<view<std::int16_t>, text>("stft", stft);
  run_spectra(suite, "spectrogram", [](auto x, const auto&... options) {
    return sig::spectrogram(x, parse<sig::spectrogram_options>(options...));
  });
  run_spectra(suite, "welch", [](auto x, const auto&... options) {
    return sig::welch(x, parse<sig::welch_options>(options...));
  });

  const auto hilbert = [](auto x, std::optional<int> n, int axis) {
    return sig::hilbert(x, {.n = n, .axis = axis});
  };
  suite.run<view<double>, std::optional<int>, int>("hilbert", hilbert);
  suite.run<view<std::int16_t>, std::optional<int>, int>("hilbert", hilbert);
  run_resample<double>(suite);
  run_resample<complex>(suite);
  suite.run<view<double>, int, view<double>>(
      "resample", [](auto x, int count, auto t) { return sig::resample(x, count, t); });
  suite.run<view<std::int64_t>>(
      "resampled_times", [](auto t) { return std::get<1>(sig::resample(da::ones(12), 3, t)); });
  suite.finish();
}

TEST_CASE("spectra stay on the device") {
  const auto x = da::ones(600);
  CHECK(work_of([&] {
          sig::stft(x, {.window = {"kaiser", 5}, .nperseg = 64});
          sig::welch(x, {.window = da::hanning(32), .detrend = sig::trend::linear});
          sig::resample(x, 50, {.window = "hann"});
        }).transfers == 0);
}

TEST_CASE("what SciPy would answer in another type, or with nonsense, is refused or empty") {
  const auto x = da::ones(8);
  CHECK_THROWS_AS(sig::resample(x, 4, {.domain = sig::domain::freq}), da::value_error);
  CHECK_THROWS_AS(sig::welch(x, {.fs = 0}), da::value_error);
  CHECK_THROWS_AS(sig::welch(x, {.window = da::ones(9)}), da::shape_error);
  CHECK(std::get<2>(sig::stft(da::ones(0))).shape() == da::dims{0});
  CHECK(std::get<2>(sig::spectrogram(da::ones({0, 3}))).shape() == da::dims{0, 3});
}
