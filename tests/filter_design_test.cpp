// The design of filters, and their frequency responses.
#include <devarray/signal.hpp>

#include "support/named_values.hpp"

namespace sig = da::signal;

namespace {

using text = std::string;

const std::vector<text> band_names{"lowpass", "highpass", "bandpass", "bandstop"};

sig::iir_options iir_options_of(const text& line) {
  sig::iir_options options;
  named_values given(line);
  given.read("btype", options.btype, band_names);
  given.read("analog", options.analog);
  given.read("fs", options.fs);
  return options;
}

auto parts_of(const sig::transfer_function<double>& filter) {
  return std::tuple{filter.b, filter.a};
}
auto parts_of(const sig::zeros_poles_gain<double>& filter) {
  return std::tuple{filter.z, filter.p, filter.k};
}
auto parts_of(const sig::frequency_response<double>& response) {
  return std::tuple{response.w, response.h};
}
auto parts_of(const da::device_array<double>& sos) { return sos; }

template <sig::output Output>
void run_recursive(conformance& suite, const text& form) {
  suite.run<int, doubles, text>(
      "butter_" + form, [](int order, const doubles& critical, const text& line) {
        return parts_of(sig::butter<Output>(order, critical, iir_options_of(line)));
      });
  suite.run<int, double, doubles, text>(
      "cheby1_" + form, [](int order, double ripple, const doubles& critical, const text& line) {
        return parts_of(sig::cheby1<Output>(order, ripple, critical, iir_options_of(line)));
      });
}

auto firwin(int taps, const doubles& cutoff, const text& line) {
  sig::firwin_options options;
  named_values given(line);
  given.read("width", options.width);
  given.read("scale", options.scale);
  given.read("fs", options.fs);
  if (const auto window = given.take_list("window"); !window.empty()) {
    options.window = window[0] == "kaiser"
                         ? da::detail::named_window("kaiser", std::stod(window[1]))
                         : window[0];
  }
  if (const text kind = given.take("pass_zero").value_or("True");
      kind == "True" || kind == "False") {
    options.pass_zero = kind == "True";
  } else {
    options.pass_zero = named<sig::btype>(kind, band_names);
  }
  return sig::firwin(taps, cutoff, options);
}

auto savgol_coeffs(int window, int order, const text& line) {
  sig::savgol_coeffs_options options;
  named_values given(line);
  given.read("deriv", options.deriv);
  given.read("delta", options.delta);
  given.read("pos", options.pos);
  given.read("use", options.use, {"conv", "dot"});
  return sig::savgol_coeffs(window, order, options);
}

sig::freqz_options freqz_options_of(const text& line) {
  sig::freqz_options options;
  named_values given(line);
  given.read("whole", options.whole);
  given.read("fs", options.fs);
  given.read("include_nyquist", options.include_nyquist);
  doubles points;
  for (const text& word : given.take_list("worN")) points.push_back(std::stod(word));
  if (points.size() == 1) options.worN = static_cast<int>(points[0]);
  if (points.size() > 1) options.worN = points;
  return options;
}

}  // namespace

TEST_CASE("designs conform to SciPy") {
  conformance suite("filter_design");
  run_recursive<sig::output::ba>(suite, "ba");
  run_recursive<sig::output::zpk>(suite, "zpk");
  run_recursive<sig::output::sos>(suite, "sos");
  suite.run<double, double, text>("iirnotch",
                                  [](double frequency, double quality, const text& line) {
                                    sig::iirnotch_options options;
                                    named_values(line).read("fs", options.fs);
                                    return parts_of(sig::iirnotch(frequency, quality, options));
                                  });
  suite.run<int, doubles, text>("firwin", firwin);
  suite.run<int, int, text>("savgol_coeffs", savgol_coeffs);
  const auto freqz = [](auto b, auto a, const text& line) {
    return parts_of(sig::freqz(b, a, freqz_options_of(line)));
  };
  suite.run<view<double>, view<double>, text>("freqz", freqz);
  suite.run<view<da::complex<double>>, view<double>, text>("freqz", freqz);
  suite.run<view<double>, text>("freqz_sos", [](auto sos, const text& line) {
    return parts_of(sig::freqz_sos(sos, freqz_options_of(line)));
  });
  suite.finish();
}

TEST_CASE("frequencies and coefficients are written in every usual way") {
  const int rate = 100;
  const auto filter = sig::butter(2, {10, 20.5}, {.btype = sig::btype::bandpass, .fs = rate});
  const auto [w, h] = sig::freqz(filter, {.worN = {10, 20.5}, .fs = rate});
  CHECK(da::max(da::abs(da::abs(h) - std::sqrt(0.5))).item() < 1e-14);
  CHECK(sig::freqz(sig::firwin(5, 0.3)).w.size() == 512);
  CHECK(sig::freqz(sig::firwin(5, 0.3), {.worN = da::ones(3)}).w.size() == 3);
  CHECK(sig::freqz({1, 2}, {3}).h(0).item().real() == 1);
  CHECK(sig::freqz({1, 2}, 1, {.worN = 4}).h(0).item().real() == 3);
  CHECK(sig::freqz({1, 2}, {.fs = rate}).h(0).item().real() == 3);
}

TEST_CASE("a narrow design keeps its tiny gain, and a long fit its digits") {
  // From SciPy, and from the closed form 3 (3 n² − 7) / (4 n (n² − 4)).
  CHECK(sig::butter<sig::output::zpk>(8, 0.002).k == Approx(9.337203719294492e-21).epsilon(1e-13));
  constexpr double n = 2001;
  CHECK(sig::savgol_coeffs(2001, 3)(1000).item() ==
        Approx(3 * ((3 * n * n) - 7) / (4 * n * ((n * n) - 4))).epsilon(1e-13));
}

TEST_CASE("a bad design is refused with its value") {
  CHECK(message_of<da::value_error>([] { sig::butter(4, 600, {.fs = 1000}); }) ==
        "butter: the frequency 600 must be above 0 and below 500");
  CHECK(message_of<da::value_error>([] { sig::firwin(9, {0.4, 0.3}); }) ==
        "firwin: the cutoff 0.3 must be above 0.4 and below 1");
  CHECK_THROWS_AS(sig::butter(4, NAN), da::value_error);
  CHECK_THROWS_AS(sig::butter(400, 0.001), da::value_error);
  CHECK_THROWS_AS(sig::firwin(0, 0.3), da::value_error);
  CHECK_THROWS_AS(sig::iirnotch(0.3, 0), da::value_error);
  CHECK_THROWS_AS(sig::savgol_coeffs(5, 2, {.deriv = -1}), da::value_error);
}
