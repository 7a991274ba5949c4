// Spectra over time, the analytic signal and Fourier resampling.
#include <devarray/signal.hpp>

#include "support/conformance.hpp"
#include "support/named_values.hpp"

namespace sig = da::signal;

namespace {

using complex = da::complex<double>;
using text = std::string;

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

void set_own(sig::periodogram_options& /*options*/, const text& key, const text& /*value*/) {
  FAIL("no option is called " << key);
}
void set_own(sig::istft_options& options, const text& key, const text& value) {
  if (key == "boundary") {
    options.boundary = value == "True";
  } else {
    (key == "time_axis" ? options.time_axis : options.freq_axis) = std::stoi(value);
  }
}

/// From `key value key value`.
template <class Options, class... Window>
Options parse(const text& line, const Window&... window) {
  Options options;
  ((options.window = window), ...);
  named_values given(line);
  given.read("fs", options.fs);
  given.read("nfft", options.nfft);
  if (const auto name = given.take("window")) options.window = *name;
  if (const auto beta = given.take("kaiser")) options.window = {"kaiser", std::stod(*beta)};
  if (const auto name = given.take("scaling"))
    options.scaling = *name == "spectrum" ? sig::scaling::spectrum : sig::scaling::density;
  if constexpr (requires { options.nperseg; }) {
    given.read("nperseg", options.nperseg);
    given.read("noverlap", options.noverlap);
  }
  if constexpr (requires { options.detrend; }) {
    given.read("detrend", options.detrend, {"False", "constant", "linear"});
    given.read("return_onesided", options.return_onesided);
    given.read("axis", options.axis);
  }
  for (const auto& [key, value] : given.take_rest()) set_own(options, key, value);
  return options;
}

template <class T>
void run_chirp(conformance& suite, const text& name) {
  suite.run<view<double>, double, double, double, text, double, bool>(
      name,
      [](auto t, double f0, double t1, double f1, const text& method, double phi, bool at_zero) {
        const auto how =
            named<sig::chirp_method>(method, {"linear", "quadratic", "logarithmic", "hyperbolic"});
        return sig::chirp<T>(t, f0, t1, f1, {.method = how, .phi = phi, .vertex_zero = at_zero});
      });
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

  const auto periodogram = [](auto x, const text& options) {
    return sig::periodogram(x, parse<sig::periodogram_options>(options));
  };
  suite.run<view<double>, text>("periodogram", periodogram);
  suite.run<view<complex>, text>("periodogram", periodogram);
  const auto csd = [](auto x, auto y, const text& options) {
    return sig::csd(x, y, parse<sig::welch_options>(options));
  };
  suite.run<view<double>, view<double>, text>("csd", csd);
  suite.run<view<complex>, view<double>, text>("csd", csd);
  suite.run<view<complex>, text>("istft", [](auto z, const text& options) {
    return sig::istft(z, parse<sig::istft_options>(options));
  });
  suite.run<view<complex>, text>("istft_twosided", [](auto z, const text& options) {
    return sig::istft<sig::input::twosided>(z, parse<sig::istft_options>(options));
  });
  run_chirp<double>(suite, "chirp");
  run_chirp<complex>(suite, "complex_chirp");
  suite.finish();
}

TEST_CASE("istft undoes stft") {
  const auto x = da::sin(0.01 * da::square(da::arange(640.0))).eval();
  const auto [f, t, z] = sig::stft(x, {.window = da::hamming(64), .noverlap = 48});
  const auto [times, back] = sig::istft(z, {.window = da::hamming(64), .noverlap = 48});
  CHECK(da::max(da::abs(back - x)).item() < 1e-14);
}

TEST_CASE("Welch's mean over many groups of segments is that of the spectrogram") {
  constexpr std::int64_t nfft = 1 << 15;
  const auto x = da::sin(0.01 * da::square(da::arange(8 * 21.0))).eval();
  const auto [f, p] = sig::welch(x, {.nperseg = 8, .noverlap = 0, .nfft = nfft});
  const auto [g, t, s] =
      sig::spectrogram(x, {.window = "hann", .nperseg = 8, .noverlap = 0, .nfft = nfft});
  CHECK(da::max(da::abs(p - da::mean(s, -1))).item() < 1e-14);
}

TEST_CASE("spectra stay on the device") {
  const auto x = da::ones(600);
  CHECK(work_of([&] {
          sig::stft(x, {.window = {"kaiser", 5}, .nperseg = 64});
          sig::welch(x, {.window = da::hanning(32), .detrend = sig::trend::linear});
          sig::csd(x, x);
          sig::periodogram(x);
          sig::istft(da::ones<complex>({9, 4}));
          sig::resample(x, 50, {.window = "hann"});
        }).transfers == 0);
}

TEST_CASE("what SciPy would answer in another type, or with nonsense, is refused or empty") {
  const auto x = da::ones(8);
  CHECK_THROWS_AS(sig::resample(x, 4, {.domain = sig::domain::freq}), da::value_error);
  CHECK_THROWS_AS(sig::welch(x, {.fs = 0}), da::value_error);
  CHECK_THROWS_AS(sig::welch(x, {.window = da::ones(9)}), da::shape_error);
  CHECK(std::get<1>(sig::csd(da::ones({2, 0}), x)).shape() == da::dims{2, 0});
  CHECK(std::get<2>(sig::stft(da::ones(0))).shape() == da::dims{0});
  CHECK(std::get<2>(sig::spectrogram(da::ones({0, 3}))).shape() == da::dims{0, 3});
}
