// Filtering, smoothing and changing the rate, against SciPy; and the ways to give coefficients.
#include <devarray/graph.hpp>
#include <devarray/signal.hpp>

#include "support/named_values.hpp"

namespace sig = da::signal;
using da::_;
using da::slice;

namespace {

using complex = da::complex<double>;
using text = std::string;
using reals = view<double>;

const std::vector<text> pad_names{
    "None",          "odd",         "even",   "constant", "edge", "wrap",   "symmetric", "reflect",
    "antisymmetric", "antireflect", "smooth", "line",     "mean", "median", "minimum",   "maximum"};

void read_own(named_values& /*given*/, sig::filter_options& /*options*/) {}
void read_own(named_values& given, sig::filtfilt_options& options) {
  given.read("padtype", options.padtype, pad_names);
  given.read("padlen", options.padlen);
}
void read_own(named_values& given, sig::savgol_options& options) {
  given.read("deriv", options.deriv);
  given.read("delta", options.delta);
  given.read("mode", options.mode, {"interp", "mirror", "constant", "nearest", "wrap"});
  given.read("cval", options.cval);
}
void read_own(named_values& given, sig::detrend_options& options) {
  given.read("type", options.type, {"none", "constant", "linear"});
  for (const text& word : given.take_list("bp")) options.bp.values.push_back(std::stoi(word));
}
void read_own(named_values& given, sig::upfirdn_options& options) {
  given.read("mode", options.mode, pad_names);
  given.read("cval", options.cval);
}
void read_own(named_values& given, sig::resample_poly_options& options) {
  given.read("padtype", options.padtype, pad_names);
  given.read("cval", options.cval);
  const auto window = given.take_list("window");
  if (window.size() == 1) options.window = window[0];
  if (window.size() == 2) options.window = {window[0], std::stod(window[1])};
}
void read_own(named_values& given, sig::decimate_options& options) {
  given.read("n", options.n);
  given.read("ftype", options.ftype, {"iir", "fir"});
  given.read("zero_phase", options.zero_phase);
}

/// Becomes the options of any of the functions.
struct parsed {
  text line;

  template <class Options>
  Options as() const {
    Options options;
    named_values given(line);
    given.read("axis", options.axis);
    read_own(given, options);
    return options;
  }
  da::integer axis() const { return as<sig::filter_options>().axis; }
};

void run_one_way(conformance& suite) {
  const auto lfilter = [](auto b, auto a, auto x, const text& line) {
    return sig::lfilter(b, a, x, {.axis = parsed{line}.axis()});
  };
  suite.run<reals, reals, reals, text>("lfilter", lfilter);
  suite.run<view<complex>, view<complex>, reals, text>("lfilter", lfilter);
  suite.run<view<float>, view<float>, view<float>, text>("lfilter", lfilter);
  const auto lfilter_from = [](auto b, auto a, auto x, auto zi, const text& line) {
    auto [y, zf] = sig::lfilter(b, a, x, {.axis = parsed{line}.axis(), .zi = zi});
    return std::tuple{y, zf};
  };
  suite.run<reals, reals, reals, reals, text>("lfilter", lfilter_from);
  suite.run<reals, reals, view<complex>, view<complex>, text>("lfilter", lfilter_from);

  const auto sosfilt = [](auto sos, auto x, const text& line) {
    return sig::sosfilt(sos, x, {.axis = parsed{line}.axis()});
  };
  suite.run<reals, reals, text>("sosfilt", sosfilt);
  suite.run<view<float>, view<std::int16_t>, text>("sosfilt", sosfilt);
  const auto sosfilt_from = [](auto sos, auto x, auto zi, const text& line) {
    auto [y, zf] = sig::sosfilt(sos, x, {.axis = parsed{line}.axis(), .zi = zi});
    return std::tuple{y, zf};
  };
  suite.run<reals, reals, reals, text>("sosfilt", sosfilt_from);
  suite.run<reals, view<complex>, view<complex>, text>("sosfilt", sosfilt_from);
  suite.run<reals, reals>("lfilter_zi", [](auto b, auto a) { return sig::lfilter_zi(b, a); });
  suite.run<reals>("sosfilt_zi", [](auto sos) { return sig::sosfilt_zi(sos); });
}

template <class T>
void run_any_type(conformance& suite) {
  suite.run<view<T>, text>("detrend", [](auto x, const text& line) {
    return sig::detrend(x, parsed{line}.as<sig::detrend_options>());
  });
  suite.run<view<T>, int, int, text>(
      "resample_poly", [](auto x, int up, int down, const text& line) {
        return sig::resample_poly(x, up, down, parsed{line}.as<sig::resample_poly_options>());
      });
  suite.run<view<T>, int, text>("decimate", [](auto x, int factor, const text& line) {
    return sig::decimate(x, factor, parsed{line}.as<sig::decimate_options>());
  });
}

}  // namespace

TEST_CASE("filters conform to SciPy") {
  conformance suite("filters");
  run_one_way(suite);
  suite.run<reals, reals, reals, text>("filtfilt", [](auto b, auto a, auto x, const text& line) {
    return sig::filtfilt(b, a, x, parsed{line}.as<sig::filtfilt_options>());
  });
  const auto sosfiltfilt = [](auto sos, auto x, const text& line) {
    return sig::sosfiltfilt(sos, x, parsed{line}.as<sig::filtfilt_options>());
  };
  suite.run<reals, reals, text>("sosfiltfilt", sosfiltfilt);
  suite.run<reals, view<complex>, text>("sosfiltfilt", sosfiltfilt);
  const auto savgol = [](auto x, int window, int order, const text& line) {
    return sig::savgol_filter(x, window, order, parsed{line}.as<sig::savgol_options>());
  };
  suite.run<reals, int, int, text>("savgol_filter", savgol);
  suite.run<view<std::int16_t>, int, int, text>("savgol_filter", savgol);
  const auto upfirdn = [](auto h, auto x, int up, int down, const text& line) {
    return sig::upfirdn(h, x, up, down, parsed{line}.as<sig::upfirdn_options>());
  };
  suite.run<reals, reals, int, int, text>("upfirdn", upfirdn);
  suite.run<reals, view<complex>, int, int, text>("upfirdn", upfirdn);
  suite.run<view<complex>, reals, int, int, text>("upfirdn", upfirdn);
  suite.run<reals, int, int, reals>("resample_poly", [](auto x, int up, int down, auto h) {
    return sig::resample_poly(x, up, down, {.window = h});
  });
  run_any_type<double>(suite);
  run_any_type<complex>(suite);
  run_any_type<std::int16_t>(suite);
  suite.finish();
}

TEST_CASE("upfirdn over many tiles, and with factors too large for one, agrees with a plain loop") {
  for (const auto& [up, down, taps, length] :
       std::vector<std::array<std::size_t, 4>>{{1, 1, 5, 3000},
                                               {3, 2, 40, 3000},
                                               {1, 10, 201, 9000},
                                               {160, 147, 700, 10'000},
                                               {5, 40'000, 90, 30'000}}) {
    INFO(up << " / " << down);
    doubles h(taps);
    doubles x(length);
    for (std::size_t k = 0; k < taps; ++k) h[k] = double(k * k % 17) - 8;
    for (std::size_t i = 0; i < length; ++i) x[i] = double(i * i % 101) - 50;
    doubles expected(((((length - 1) * up) + taps - 1) / down) + 1);
    for (std::size_t i = 0; i < length; ++i) {
      for (std::size_t k = (down - (i * up % down)) % down; k < taps; k += down)
        expected[((i * up) + k) / down] += h[k] * x[i];
    }
    const auto y = sig::upfirdn(h, da::broadcast_to(da::to_device(x), {2, length}), up, down);
    CHECK(bool{values(y(1)) == expected});
  }
}

TEST_CASE("coefficients are arrays, braces, host ranges, scalars or a design") {
  const auto x = da::array({1.0, 0.0, 0.0});
  const doubles expected{2, 1, 0.5};
  CHECK(values(sig::lfilter({2}, {1, -0.5}, x)) == expected);
  CHECK(values(sig::lfilter(2, doubles{1, -0.5}, x)) == expected);
  CHECK(values(sig::lfilter(std::array{4, 2, 1}, 2, x)) == expected);
  CHECK(values(sig::lfilter(da::array({2}), da::array({2.0F, -1.0F}) / 2, x + 0)) == expected);
  CHECK(values(sig::lfilter({0}, {1, -0.5}, x, {.zi = {2}}).y) == expected);
  CHECK(values(sig::sosfilt({{2, 0, 0, 1, -0.5, 0}}, x)) == expected);
  CHECK(values(sig::sosfilt(std::vector<doubles>{{2, 0, 0, 1, -0.5, 0}}, x, {})) == expected);
  CHECK(values(sig::upfirdn({2, 1, 0.5}, x(slice(1)))) == expected);
  const auto design = sig::butter(2, 0.3);
  const auto& [b, a] = design;
  CHECK(values(sig::lfilter(design, x)) == values(sig::lfilter(b, a, x)));
  CHECK(values(sig::filtfilt(design, x, {.padlen = 1})) ==
        values(sig::filtfilt(b, a, x, {.padlen = 1})));
  CHECK(values(sig::lfilter(design, x, {.zi = sig::lfilter_zi(design)}).zf) ==
        values(sig::lfilter(b, a, x, {.zi = sig::lfilter_zi(b, a)}).zf));
  STATIC_REQUIRE(std::is_same_v<decltype(sig::lfilter(floats{}, 1, x.astype<float>())),
                                da::device_array<float>>);
}

TEST_CASE("an empty frame leaves the state as it was") {
  CHECK(values(sig::lfilter({1, 2, 3}, {1, 0.5}, da::zeros(0), {.zi = {4, 5}}).zf) ==
        doubles{4, 5});
  CHECK(values(sig::lfilter({1, 2, 3}, 1, da::zeros(0), {.zi = {4, 5}}).zf) == doubles{4, 5});
  CHECK(sig::detrend(da::zeros({2, 0})).shape() == da::dims{2, 0});
}

TEST_CASE("filtering never waits, but to check an array of denominators once after each write") {
  const auto x = da::ones(100);
  CHECK(work_of([&] {
          sig::lfilter(sig::butter(3, 0.2), x);
          sig::filtfilt(sig::iirnotch(0.3, 10), x);
          sig::sosfiltfilt(sig::cheby1<sig::output::sos>(3, 1, 0.2), x);
          sig::lfilter(sig::firwin(9, 0.3), 1, x);
          sig::lfilter({1}, doubles{1, 0.5}, x);
          sig::savgol_filter(x, 7, 2);
          sig::resample_poly(sig::decimate(sig::detrend(x), 2), 3, 2);
        }).transfers == 0);
  auto a = da::array({1.0, 0.5});
  CHECK(work_of([&] { sig::lfilter(1, a, x); }).transfers == 1);
  CHECK(work_of([&] { sig::lfilter(1, a, x); }).transfers == 0);
  a(0) = 0;
  CHECK(message_of<da::value_error>([&] { sig::lfilter(1, a, x); }) ==
        "lfilter: a[0] is 0, and the filter divides by it");
}

TEST_CASE("a graph filters frame after frame") {
  constexpr int length = 12'000;
  const auto signal =
      da::sin(0.001 * da::square(da::arange(3.0 * length))).eval().reshape({3, length});
  const auto sos = sig::butter<sig::output::sos>(2, 0.01);
  const auto whole = sig::sosfilt(sos, sig::lfilter({1, 2, 1}, 4, signal.reshape({-1})));
  auto frame = da::empty(length);
  auto taps_state = da::zeros(2);
  auto state = da::zeros({1, 2});
  da::device_array<double> out;
  da::device_array<double> both_ways;
  const da::graph step([&] {
    const auto first = sig::lfilter({1, 2, 1}, 4, frame, {.zi = taps_state});
    auto [y, zf] = sig::sosfilt(sos, first.y, {.zi = state});
    taps_state(_) = first.zf;
    state(_) = zf;
    out = std::move(y);
    both_ways = sig::sosfiltfilt(sig::butter<sig::output::sos>(3, 0.2), frame(slice(50)));
  });
  for (int i = 0; i < 3; ++i) {
    frame(_) = signal(i);
    step.launch();
    CHECK(da::max(da::abs(out - whole(slice(i * length, (i + 1) * length)))).item() < 1e-12);
    CHECK(values(both_ways) ==
          values(sig::sosfiltfilt(sig::butter<sig::output::sos>(3, 0.2), frame(slice(50)))));
  }
}

TEST_CASE("a bad filter is refused with its values") {
  const auto x = da::ones({2, 30});
  CHECK(
      message_of<da::shape_error>([&] { sig::sosfilt({{1, 0, 0, 1, 0, 0}}, x, {.zi = {0, 0}}); }) ==
      "sosfilt: zi has shape (2,), but along axis 1 of shape (2, 30) the filter needs (1, 2, 2)");
  CHECK(message_of<da::value_error>([&] { sig::sosfilt({{1, 0, 0, 2, 0, 0}}, x); }) ==
        "sosfilt: sos[0, 3] is 2, not 1");
  CHECK(message_of<da::value_error>([&] {
          sig::upfirdn({1}, x, 1, 1, {.mode = sig::padtype::mean});
        }) == "upfirdn: the mode cannot be mean");
  CHECK_THROWS_AS(sig::sosfilt({{1, 0, 0, 1, 0, 0}, {1}}, x), da::shape_error);
  CHECK_THROWS_AS(sig::lfilter(1, {1, 0.5}, x, {.zi = da::ones<complex>({2, 1})}), da::value_error);
  CHECK_THROWS_AS(sig::filtfilt(1, {1, 0.5}, x, {.padtype = sig::padtype::wrap}), da::value_error);
  CHECK_THROWS_AS(sig::filtfilt(1, {1, 0.5}, x, {.padlen = -1}), da::value_error);
}
