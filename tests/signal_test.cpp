// Convolution, windows and the gridding of uneven samples.
#include <devarray/graph.hpp>
#include <devarray/signal.hpp>

#include "support/conformance.hpp"
#include "support/named_values.hpp"

#include <numbers>

namespace sig = da::signal;
using da::convolve_mode;
using std::int16_t;
using std::int64_t;
using std::numbers::pi;

namespace {

using complex = da::complex<double>;
using text = std::string;

convolve_mode mode_of(const text& name) {
  return name == "full"   ? convolve_mode::full
         : name == "same" ? convolve_mode::same
                          : convolve_mode::valid;
}

sig::convolve_options options_of(const text& mode, const text& method) {
  using enum sig::convolve_method;
  return {mode_of(mode), method == "auto" ? automatic : method == "fft" ? fft : direct};
}

template <class A, class V>
void run_convolve(conformance& suite) {
  suite.run<view<A>, view<V>, text>("convolve", [](auto a, auto v, const text& mode) {
    return da::convolve(a, v, {.mode = mode_of(mode)});
  });
}

template <class A, class V>
void run_numpy(conformance& suite) {
  run_convolve<A, V>(suite);
  suite.run<view<A>, view<V>, text>("correlate", [](auto a, auto v, const text& mode) {
    return da::correlate(a, v, {.mode = mode_of(mode)});
  });
}

template <class T>
void run_scipy(conformance& suite) {
  suite.run<view<T>, view<T>, text, text>("signal_convolve",
                                          [](auto a, auto b, const text& mode, const text& method) {
                                            return sig::convolve(a, b, options_of(mode, method));
                                          });
  suite.run<view<T>, view<T>, text, text>("signal_correlate",
                                          [](auto a, auto b, const text& mode, const text& method) {
                                            return sig::correlate(a, b, options_of(mode, method));
                                          });
}

template <class A, class B>
void run_fftconvolve(conformance& suite) {
  suite.run<view<A>, view<B>, text, da::axis_list>(
      "fftconvolve", [](auto a, auto b, const text& mode, auto axes) {
        return sig::fftconvolve(a, b, {.mode = mode_of(mode), .axes = axes});
      });
}

/// Values of up to `bits` bits, with a sign.
longs scattered(std::size_t count, unsigned bits) {
  longs numbers(count);
  std::uint64_t state = count;
  for (int64_t& number : numbers) {
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    number = static_cast<int64_t>(state >> (64 - bits)) - (int64_t{1} << (bits - 1));
  }
  return numbers;
}

longs full_convolution(const longs& a, const longs& b) {
  longs sums(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t k = 0; k < b.size(); ++k) sums[i + k] += a[i] * b[k];
  }
  return sums;
}

/// The index in the full convolution of each element of an input.
longs places_in(const da::dims& full, const da::dims& shape) {
  longs places{0};
  for (int axis = 0; axis < shape.rank(); ++axis) {
    longs inner;
    for (const int64_t place : places) {
      for (int64_t i = 0; i < shape[axis]; ++i) inner.push_back((place * full[axis]) + i);
    }
    places = inner;
  }
  return places;
}

/// Compares both methods, in every mode that the shapes allow, with a plain loop.
void check_against_loop(const da::dims& first, const da::dims& second) {
  INFO(first << " and " << second);
  da::dims full = first;
  for (int axis = 0; axis < full.rank(); ++axis) full[axis] += second[axis] - 1;
  const longs a_places = places_in(full, first);
  const longs b_places = places_in(full, second);
  const longs a = scattered(a_places.size(), 5);
  const longs b = scattered(b_places.size(), 5);
  longs sums(static_cast<std::size_t>(da::detail::product(full)));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t k = 0; k < b.size(); ++k)
      sums[static_cast<std::size_t>(a_places[i] + b_places[k])] += a[i] * b[k];
  }
  const auto expected = da::to_device(sums, full);
  const auto x = da::to_device(a, first);
  const auto taps = da::to_device(b, second);
  for (const text mode : {"full", "same"}) {
    const da::detail::convolution_plan plan("", first, second, mode_of(mode),
                                            da::detail::all_axes(full.rank()));
    const auto wanted = values(
        da::detail::rearranged(expected, [&](const auto& of) { return plan.wanted_part(of); }));
    for (const text method : {"direct", "fft"}) {
      INFO(mode << ", " << method);
      CHECK(bool{values(sig::convolve(x, taps, options_of(mode, method))) == wanted});
    }
    const auto single =
        sig::convolve2d(x.astype<float>().reshape({-1, first.back()}),
                        taps.astype<float>().reshape({-1, second.back()}), {mode_of(mode)});
    if (full.rank() <= 2) CHECK(bool{values(single) == floats(wanted.begin(), wanted.end())});
  }
}

bool takes_fft(int64_t n, int64_t m) {
  return da::detail::convolution_plan("", n, m, convolve_mode::full, 0)
      .prefers_fft(n, m, 4, 4, false);
}

}  // namespace

TEST_CASE("convolution, windows and gridding conform to NumPy and SciPy") {
  conformance suite("signal");
  run_numpy<int64_t, int64_t>(suite);
  run_numpy<complex, complex>(suite);
  run_numpy<float, int16_t>(suite);
  run_convolve<bool, bool>(suite);
  run_scipy<int64_t>(suite);
  run_scipy<complex>(suite);
  suite.run<da::dims, da::dims, text>("takes_fft", [](auto a, auto b, const text& mode) {
    return da::detail::scipy_takes_fft(a, b, mode_of(mode));
  });
  run_convolve<da::float16, da::float16>(suite);
  run_fftconvolve<double, double>(suite);
  run_fftconvolve<float, int16_t>(suite);
  run_fftconvolve<complex, double>(suite);
  suite.run<view<double>, view<double>, text, da::axis_list>(
      "oaconvolve", [](auto a, auto b, const text& mode, auto axes) {
        return sig::oaconvolve(a, b, {.mode = mode_of(mode), .axes = axes});
      });
  const auto convolve2d = [](auto a, auto b, const text& mode, const text& boundary, double fill) {
    return sig::convolve2d(
        a, b, {mode_of(mode), named<sig::boundary2d>(boundary, {"fill", "wrap", "symm"}), fill});
  };
  suite.run<view<int64_t>, view<int64_t>, text, text, double>("convolve2d", convolve2d);
  suite.run<view<double>, view<double>, text, text, double>("convolve2d", convolve2d);

  suite.run<text, std::optional<double>, int, bool>(
      "get_window", [](const text& name, auto parameter, int count, bool fftbins) {
        return parameter ? sig::get_window({name, *parameter}, count, {.fftbins = fftbins})
                         : sig::get_window(name, count, {.fftbins = fftbins});
      });
  suite.run<int>("bartlett", da::bartlett<double>);
  suite.run<int>("blackman", da::blackman<double>);
  suite.run<int>("hamming", da::hamming<double>);
  suite.run<int>("hanning", da::hanning<double>);
  suite.run<int, double>("kaiser", da::kaiser<double>);

  const auto grid = [](auto x, auto pos, int nout) {
    return sig::resample_nonuniform(x, pos, nout);
  };
  suite.run<view<int16_t>, view<double>, int>("resample_nonuniform", grid);
  suite.run<view<double>, view<double>, int>("resample_nonuniform", grid);
  suite.finish();
}

TEST_CASE("integers convolve exactly by every method, also past the precision of a transform") {
  for (const unsigned bits : {4U, 17U, 18U, 27U}) {
    const longs a = scattered(700, bits);
    const longs b = scattered(300, bits);
    for (const text method : {"auto", "direct", "fft"}) {
      INFO(bits << " bits, " << method);
      CHECK(values(sig::convolve(da::to_device(a), da::to_device(b), options_of("full", method))) ==
            full_convolution(a, b));
    }
  }
}

TEST_CASE("convolutions of many tiles and blocks agree with a plain loop") {
  check_against_loop({5003}, {31});
  check_against_loop({17}, {4100});
  check_against_loop({2500}, {300});
  check_against_loop({40, 300}, {5, 5});
  check_against_loop({50, 70}, {35, 37});
  check_against_loop({1100, 3}, {9, 1});
  check_against_loop({1200, 2}, {3, 2});
  check_against_loop({70, 90}, {1, 6});
  check_against_loop({2, 1100}, {5, 4});
  check_against_loop({5, 20, 130}, {3, 2, 3});
  check_against_loop({3, 2, 4, 9}, {2, 3, 1, 2});
}

TEST_CASE("a long signal is convolved in several groups of blocks") {
  constexpr int64_t length = 1'200'000;
  auto taps = da::zeros(40);
  taps(7) = 1;
  const auto x = da::sin(0.37 * da::arange(length)).eval();
  const auto y = sig::oaconvolve(x, taps);
  CHECK(da::max(da::abs(y(da::slice(7, length + 7)) - x)).item() < 1e-14);
}

TEST_CASE("an infinite tap reaches only the outputs for which it meets a sample") {
  CHECK(values(da::convolve(da::array({1.0, 2.0, 3.0}), da::array<double>({1, INFINITY}))) ==
        doubles{1, INFINITY, INFINITY, INFINITY});
}

TEST_CASE("convolve2d refuses a fillvalue that integers cannot hold") {
  const auto image = da::ones<int64_t>({2, 2});
  CHECK(message_of<da::value_error>([&] { sig::convolve2d(image, image, {.fillvalue = 0.5}); }) ==
        "convolve2d: fillvalue, 0.5, does not fit int64");
}

TEST_CASE("a plan grids frames with no wait, also in a graph, and keeps its own positions") {
  auto pos = (0.7 * da::arange(50.0)).eval();
  auto frame = da::arange<int16_t>(100).eval().reshape({2, 50});
  const auto wide = da::sin(pos).eval();
  const floats expected = values(sig::resample_nonuniform(frame, pos, 30));
  const doubles expected_wide = values(sig::resample_nonuniform(wide, pos, 30));
  const sig::resample_nonuniform_plan plan(pos, 30);
  pos(da::_) = 0;
  CHECK(work_of([&] { plan(frame); }).transfers == 0);
  CHECK(values(plan(wide)) == expected_wide);
  da::device_array<float> y;
  const da::graph step([&] { y = plan(frame); });
  step.launch();
  CHECK(values(y) == expected);
  frame(da::_) = 0;
  step.launch();
  CHECK(values(y) == floats(60));
  CHECK_THROWS_AS(plan(da::ones(49)), da::shape_error);
  CHECK_THROWS_AS(sig::resample_nonuniform_plan(pos, 30), da::value_error);
}

TEST_CASE("zeros stay zeros wherever NumPy and SciPy sum directly") {
  doubles impulse(5000);
  impulse[2000] = 1;
  const auto x = da::to_device(impulse);
  const auto box = da::ones(300);
  doubles expected(5299);
  std::fill_n(expected.begin() + 2000, 300, 1);
  CHECK(values(da::convolve(x, box)) == expected);
  CHECK(values(da::correlate(x, box, {.mode = convolve_mode::full})) == expected);
  CHECK(values(sig::convolve(x, box)) == expected);
}

TEST_CASE("short filters are summed directly, and long ones transformed") {
  CHECK_FALSE(takes_fft(1'000'000, 9));
  CHECK_FALSE(takes_fft(40, 40));
  CHECK(takes_fft(1'000'000, 10'000));
}

TEST_CASE("a NaN or an overflow in the transforms does not spread, and nothing waits") {
  // The valid part is short, which keeps the direct sums few. With two axes, SciPy takes the FFT
  // early.
  constexpr int64_t taps = 4096;
  constexpr int64_t length = taps + 511;
  const da::detail::convolution_plan plan("", length, taps, convolve_mode::valid, 0);
  REQUIRE(plan.prefers_fft(length, taps, 4, 4, false));
  REQUIRE(da::detail::scipy_takes_fft({1, length}, {1, taps}, convolve_mode::valid));
  const auto filter = da::ones<float>({1, taps});
  for (const float odd_one : {1.0F, NAN, INFINITY, 3e38F}) {
    INFO(odd_one);
    floats samples(length, 1);
    samples.back() = odd_one;
    const auto x = da::to_device(samples, {1, length});
    da::device_array<float> y;
    CHECK(work_of([&] {
            y = sig::convolve(x, filter, {.mode = convolve_mode::valid});
          }).transfers == 0);
    const floats found = values(y);
    CHECK(std::abs(found[0] - taps) < 0.01);
    CHECK(std::abs(found[510] - taps) < 0.01);
    CHECK((std::isnan(odd_one) ? std::isnan(found[511]) : found[511] >= odd_one));
  }
}

TEST_CASE("resample_nonuniform gives NumPy's values for a drifting clock") {
  constexpr int nin = 60'000;
  constexpr int nout = 50'000;
  doubles pos(nin);
  std::vector<int16_t> x(2 * pos.size());
  for (std::size_t j = 0; j < nin; ++j) {
    const double u = double(j) / (nin - 1);
    pos[j] = (nout - 1) * (u + (0.1 * u * (u - 1)));
    x[j] = static_cast<int16_t>(std::rint(10000 * std::cos(2 * pi * 0.01 * pos[j])));
    x[nin + j] = static_cast<int16_t>(std::rint(10000 * std::cos(2 * pi * 0.1 * pos[j])));
  }
  const auto y =
      sig::resample_nonuniform(da::to_device(x, {2, nin}), da::to_device(pos), nout).copy_to_host();
  const std::tuple<int, double, double> expected[] = {
      {0, 8761.157, 8744.044}, {12345, -9520.898, -9997.026}, {25000, 10021.811, 9987.628}};
  for (const auto& [i, slow, fast] : expected) {
    CHECK(std::abs(y(0, i) - slow) < 0.01);
    CHECK(std::abs(y(1, i) - fast) < 0.01);
  }
}

TEST_CASE("resample_nonuniform keeps its accuracy with thousands of samples for each output") {
  doubles pos(60'000);
  double expected = 0;
  for (std::size_t j = 0; j < pos.size(); ++j) {
    pos[j] = (double(j) + 0.5 - 30'000) / 7000;
    const double d = pi * pos[j];
    if (std::abs(pos[j]) < 4)
      expected += 10000 * std::sin(d) * std::sin(d / 4) * 4 / (d * d) / 7000;
  }
  const auto y =
      sig::resample_nonuniform(da::full<int16_t>(pos.size(), 10000), da::to_device(pos), 1);
  CHECK(std::abs(y.item() - expected) < 0.005);
}

TEST_CASE("resample_nonuniform names the first position that is not finite and increasing") {
  const auto refusal = [](const doubles& pos) {
    return message_of<da::value_error>(
        [&] { sig::resample_nonuniform(da::zeros(pos.size()), da::to_device(pos), 4); });
  };
  const text rule = "resample_nonuniform: positions must be finite and increasing, but ";
  CHECK(refusal({0, 1, 2.5, 2.5, 1}) == rule + "pos[3] = 2.5 is not above pos[2] = 2.5");
  CHECK(refusal({0, NAN, 2}) == rule + "pos[1] is nan");
  CHECK(refusal({-INFINITY, 0}) == rule + "pos[0] is -inf");
  CHECK(refusal({0, INFINITY}) == rule + "pos[1] is inf");
  CHECK(refusal({1}) == "resample_nonuniform: one position has no spacing");
  CHECK(values(sig::resample_nonuniform(da::zeros(0), da::zeros(0), 2)) == doubles{0, 0});
  CHECK_THROWS_AS(sig::resample_nonuniform(da::zeros(3), da::zeros(2), 2), da::shape_error);
  CHECK_THROWS_AS(sig::resample_nonuniform(da::zeros(0), da::zeros(0), -1), da::value_error);
}

TEST_CASE("resample_nonuniform keeps a constant, or refuses positions that are too far apart") {
  const auto ones_at = [](double spacing) {
    return values(sig::resample_nonuniform(da::ones(60), (da::arange(60) - 5) * spacing, 30));
  };
  for (const double spacing : {0.7, 1.0, 1.1, 1.2, 1.3}) {
    for (const double value : ones_at(spacing)) CHECK(std::abs(value - 1) < 0.01);
  }
  CHECK(message_of<da::value_error>([&] {
          ones_at(2);
        }).starts_with("resample_nonuniform: pos[4] = -2 is 2 steps of the grid above pos[3]"));
  CHECK_THROWS_AS(ones_at(1.4), da::value_error);
}
