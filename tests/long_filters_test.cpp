// Recursive filters on signals that are cut into chunks, against serial loops.
#include <devarray/signal.hpp>

#include "support/conformance.hpp"

#include <random>

namespace sig = da::signal;
using da::_;
using da::slice;

namespace {

/// Long enough for chunks on either back end, and no multiple of one.
constexpr std::size_t length = 70'001;

doubles noise(std::size_t count, double offset = 0) {
  std::mt19937 source(count);
  doubles x(count);
  for (double& value : x) value = offset + (double(source()) * 0x1p-31) - 1;
  return x;
}

/// SciPy's loop in the precision of `T`. Each section is its `b` and then its `a`.
template <class T, class Number>
std::vector<T> serially(const std::vector<Number>& sections, std::size_t order, const doubles& x) {
  std::vector<T> y(x.begin(), x.end());
  for (std::size_t first = 0; first < sections.size(); first += 2 * (order + 1)) {
    std::vector<T> z(order + 1);
    for (T& value : y) {
      const T in = value;
      value = z[0] + (T(sections[first]) * in);
      for (std::size_t k = 1; k <= order; ++k)
        z[k - 1] =
            z[k] + (in * T(sections[first + k])) - (value * T(sections[first + order + 1 + k]));
    }
  }
  return y;
}

template <class Found, class Exact>
double largest_error(const Found& found, const Exact& exact) {
  REQUIRE(found.size() == exact.size());
  double largest = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto error =
        static_cast<double>(std::abs(typename Exact::value_type(found[i]) - exact[i]));
    if (std::isnan(error)) return INFINITY;
    largest = std::max(largest, error);
  }
  return largest;
}

template <class T>
void check_accuracy(const std::vector<T>& sections, std::size_t order, const doubles& x,
                    const da::device_array<T>& y) {
  const auto exact = serially<long double>(sections, order, x);
  const double serial_error = largest_error(serially<T>(sections, order, x), exact);
  REQUIRE(serial_error < 0.5);
  CHECK(largest_error(values(y), exact) <= 4 * serial_error);
}

doubles joined(doubles b, const doubles& a) {
  b.insert(b.end(), a.begin(), a.end());
  return b;
}

/// Infinities and NaN must be in the same places.
void check_like_serial(const doubles& b, const doubles& a, const doubles& x) {
  const doubles expected = serially<double>(joined(b, a), a.size() - 1, x);
  const doubles found = values(sig::lfilter(b, a, da::to_device(x)));
  std::size_t i = 0;
  while (i < x.size() && (std::isnan(expected[i])   ? std::isnan(found[i])
                          : std::isinf(expected[i]) ? found[i] == expected[i]
                                                    : std::abs(found[i] - expected[i]) <=
                                                          1e-9 * (1 + std::abs(expected[i])))) {
    ++i;
  }
  CHECK(i == x.size());
}

}  // namespace

TEST_CASE("narrow and badly conditioned filters are as accurate as a serial loop") {
  REQUIRE(da::detail::choose_chunks(1, length, 10, 32).has_value());
  const doubles x = noise(length, 1);
  const auto signal = da::to_device(x);
  using enum sig::output;
  for (const auto& sections :
       {sig::butter<sos>(8, 0.002), sig::butter<sos>(2, 1e-4),
        sig::butter<sos>(5, 0.001, {.btype = sig::btype::highpass}),
        sig::cheby1<sos>(5, 1, {0.01, 0.011}, {.btype = sig::btype::bandpass})}) {
    INFO(sections);
    check_accuracy(values(sections), 2, x, sig::sosfilt(sections, signal));
  }
  for (const auto& [b, a] :
       {sig::butter(8, 0.02), sig::butter(6, 0.004), sig::butter(4, 0.0003),
        sig::butter(7, 0.02, {.btype = sig::btype::highpass}), sig::butter(1, 0.001),
        sig::butter(4, {0.1, 0.11}, {.btype = sig::btype::bandpass})}) {
    INFO(a);
    check_accuracy(joined(values(b), values(a)), static_cast<std::size_t>(a.size() - 1), x,
                   sig::lfilter(b, a, signal));
  }
  const auto single = sig::butter<sos, float>(8, 0.002);
  const auto rounded = signal.astype<float>().eval();
  check_accuracy(values(single), 2, values(rounded.astype<double>()),
                 sig::sosfilt(single, rounded));
}

TEST_CASE("a tone far outside the band leaves no error where chunks meet") {
  // It fades in, so a serial loop never sees the jolt with which each chunk begins.
  doubles x(length);
  for (std::size_t i = 0; i < length; ++i) x[i] = std::sin(1.1 * double(i)) * double(i) / length;
  for (const auto& [b, a] : {sig::butter(7, 0.005), sig::butter(3, 0.002)}) {
    INFO(a);
    check_accuracy(joined(values(b), values(a)), static_cast<std::size_t>(a.size() - 1), x,
                   sig::lfilter(b, a, da::to_device(x)));
  }
}

TEST_CASE("NaN and infinity spread forwards only, as in a serial loop") {
  for (const double odd_one : {NAN, INFINITY}) {
    for (const std::size_t place : {std::size_t{0}, std::size_t{32'767}, length - 2}) {
      INFO(odd_one << " at " << place);
      doubles x = noise(length);
      x[place] = odd_one;
      check_like_serial({1, 1}, {1, -0.5}, x);  // This one stays infinite.
      check_like_serial({1, 0, 1}, {1, -0.9, 0.5}, x);
    }
  }
}

TEST_CASE("unstable filters grow, overflow and cancel as in a serial loop") {
  doubles x(length);
  x[60'000] = 1;
  check_like_serial({1, 0}, {1, -2}, x);
  check_like_serial({1, 0}, {1, -1.05}, x);
  check_like_serial({1, 0}, {1, -1.0001}, noise(length, 1));
  check_like_serial({1, 0, 0}, {1, -2, 1}, noise(length, 1));
  for (std::size_t i = 0; i < length; ++i) x[i] = double(i * i % 7);
  check_like_serial({1, -3}, {1, -3}, x);
  doubles differences = x;
  for (std::size_t i = 1; i < length; ++i) differences[i] -= 2 * x[i - 1];
  CHECK(bool{values(sig::lfilter(1, {1, -2}, da::to_device(differences))) == x});
}

TEST_CASE("channels along any axis, their states and the way back are those of short frames") {
  const auto sos = sig::cheby1<sig::output::sos>(3, 1, 0.01);
  for (const da::dims& shape :
       {da::dims{3, 9001, 1}, {2, 5001, 3}, {1, 2100, 37}, {1, 70, 300}, {300, 70, 1}}) {
    INFO(shape);
    const auto x =
        da::to_device(noise(static_cast<std::size_t>(da::detail::product(shape))), shape);
    auto state = da::to_device(noise(static_cast<std::size_t>(4 * shape[0] * shape[2])),
                               {2, shape[0], 2, shape[2]});
    const auto [y, zf] = sig::sosfilt(sos, x, {.axis = 1, .zi = state});
    auto pieces = da::empty(shape);
    for (int first = 0; first < shape[1]; first += 250) {
      const slice part(first, first + 250);
      auto frame = sig::sosfilt(sos, x(_, part), {.axis = 1, .zi = state});
      pieces(_, part) = frame.y;
      state = frame.zf;
    }
    CHECK(largest_error(values(y), values(pieces)) < 1e-9);
    CHECK(largest_error(values(zf), values(state)) < 1e-9);

    // With no margin and no input at its ends, filtering both ways begins at rest.
    auto quiet = x.copy();
    quiet(_, 0) = 0;
    const auto forwards = sig::sosfilt(sos, quiet, {.axis = 1});
    const auto last = forwards(_, slice(-1, _));
    const auto backwards =
        sig::sosfilt(sos, da::flip(forwards, 1),
                     {.axis = 1, .zi = sig::sosfilt_zi(sos).reshape({2, 1, 2, 1}) * last});
    CHECK(largest_error(values(sig::sosfiltfilt(sos, quiet, {.axis = 1, .padlen = 0})),
                        values(da::flip(backwards.y, 1))) < 1e-11);
  }
}

TEST_CASE("complex coefficients and high orders go in chunks too") {
  using number = std::complex<double>;
  const doubles x = noise(20'000);
  const std::vector<number> both{{0.5, 1}, 0.25, 1, std::polar(0.999, 0.3)};
  const auto y = sig::lfilter(std::span(both).first(2), std::span(both).last(2), da::to_device(x));
  CHECK(largest_error(values(y), serially<number>(both, 1, x)) < 1e-11);

  doubles comb(41);
  doubles impulse(41);
  comb[0] = impulse[0] = 1;
  comb[40] = -0.99;
  check_like_serial(impulse, comb, noise(8000));
}
