// The generator: NumPy's bits, one sequence on every back end, and the right distributions.
#include <devarray/graph.hpp>
#include <devarray/random.hpp>

#include "support/conformance.hpp"
#include "support/samples.hpp"

#include <functional>
#include <map>
#include <optional>
#include <set>

using da::dims;
using da::random::generator;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;

namespace {

template <class Real>
auto normal_of(const view<da::detail::bits_t<Real>>& bits) {
  return da::detail::normal_values<Real>(bits.copy(), Real{0}, Real{1});
}

struct log_probability_op {
  DEVARRAY_FN double operator()(double k, double mean) const {
    return da::detail::poisson_op::log_probability(k, mean).value;
  }
};

template <class T, class Bound>
void run_integers(conformance& suite, const std::string& name) {
  suite.run<Bound, Bound, dims, bool>(name, [](auto low, auto high, auto size, bool endpoint) {
    return generator(42).integers<T>(low, high, size, {.endpoint = endpoint});
  });
}

}  // namespace

TEST_CASE("the generator conforms to NumPy") {
  using reals = view<double>;
  conformance suite("random");
  suite.run<dims>("random", [](auto size) { return generator(42).random(size); });
  suite.run<dims>("random_float", [](auto size) { return generator(42).random<float>(size); });
  suite.run<uint64_t, ints>("mixed_calls", [](uint64_t seed, const ints& sizes) {
    generator g(seed);
    doubles all;
    const auto append = [&](const auto& part) { all.insert(all.end(), part.begin(), part.end()); };
    for (const int n : sizes)
      n < 0 ? append(values(g.random<float>(-n))) : append(values(g.random(n)));
    return da::to_device(all);
  });

  const auto uniform = [](auto... arguments) { return generator(42).uniform(arguments...); };
  suite.run<double, double, dims>("uniform", uniform);
  suite.run<reals, reals>("uniform", uniform);
  suite.run<reals, double, dims>("uniform", uniform);
  const auto normal = [](auto... arguments) { return generator(42).normal(arguments...); };
  suite.run<double, double, dims>("normal", normal);
  suite.run<reals, reals>("normal", normal);
  suite.run<view<uint64_t>>("normal_of", normal_of<double>);
  suite.run<view<uint32_t>>("normal_of", normal_of<float>);
  const auto exponential = [](auto... arguments) {
    return generator(42).exponential(arguments...);
  };
  suite.run<double, dims>("exponential", exponential);
  suite.run<reals, dims>("exponential", exponential);
  suite.run<dims>("exponential_float",
                  [](auto size) { return generator(42).standard_exponential<float>(size); });
  suite.run<double, dims>("poisson",
                          [](double mean, auto size) { return generator(42).poisson(mean, size); });
  suite.run<reals, double>("poisson_log_probability", [](auto k, double mean) {
    return da::detail::fuse(log_probability_op{}, k, mean);
  });

  run_integers<int64_t, int64_t>(suite, "integers");
  run_integers<int64_t, view<int64_t>>(suite, "integers");
  run_integers<std::int32_t, int64_t>(suite, "integers_int32");
  run_integers<uint64_t, uint64_t>(suite, "integers_uint64");

  suite.run<int, dims>("choice", [](int n, auto size) { return generator(42).choice(n, size); });
  suite.run<reals, dims, bool, reals, int>(
      "choice", [](auto a, auto size, bool replace, auto p, int axis) {
        return generator(42).choice(a, size, {.replace = replace, .p = p, .axis = axis});
      });
  suite.run<reals, dims, bool, std::string, int>(
      "choice", [](auto a, auto size, bool replace, const auto&, int axis) {
        return generator(42).choice(a, size, {.replace = replace, .axis = axis});
      });
  suite.run<int>("permutation", [](int n) { return generator(42).permutation(n); });
  suite.run<reals, int>("permutation",
                        [](auto a, int axis) { return generator(42).permutation(a, axis); });
  suite.run<da::device_view<double>, int>("shuffle", [](auto a, int axis) {
    generator(42).shuffle(a, axis);
    return a;
  });
  suite.finish();
}

TEST_CASE("a draw is an array, which reads the same each time, and the next draw is new") {
  generator g(1);
  auto r = g.random(5);
  const doubles first = values(r);
  CHECK(values(r) == first);
  CHECK(values(r - r) == doubles(5, 0.0));
  CHECK(values(g.random(5)) != first);
}

TEST_CASE("a million values are NumPy's") {
  generator g(42);
  CHECK(digest(g.random(1'000'000)) == 18441397828482963992U);
  CHECK(digest(g.random<float>(100'001)) == 12733763114868534775U);
}

// Recorded from the host back end: what matters is that every device and compiler agrees.
TEST_CASE("every distribution has the same bits everywhere") {
  generator g(2025);
  const auto p = da::array({0.1, 0.0, 0.65, 0.2, 0.05});
  const std::vector found{digest(g.normal(0.1, 0.7, 5000)),
                          digest(g.normal<float>(0.1, 0.7, 5001)),
                          digest(g.exponential(0.3, 5000)),
                          digest(g.exponential<float>(0.3, 5000)),
                          digest(g.poisson(3.3, 2000)),
                          digest(g.poisson(47.1, 2000)),
                          digest(g.integers(3'000'000'000, {2000})),
                          digest(g.choice(1000, 200, {.replace = false})),
                          digest(g.choice(5, 4, {.replace = false, .p = p}))};
  CHECK(found == std::vector<uint64_t>{0x4151b90a53c2b9e4, 0xc5d9ec6180c4573e, 0x5f750ebc926a200a,
                                       0x536c5488b2e900de, 0x6fffc4dd683f7eaf, 0x7fd926ed1c458aed,
                                       0x6ddc0ec3a85f4d7b, 0x2b88bc64162ef30b, 0x6cf000005cb6f});
}

TEST_CASE("values do not depend on how a draw is cut into calls") {
  const auto check = [](const auto& draw) {
    generator g(3);
    generator copy = g;
    auto joined = values(draw(g, 0));
    for (const int n : {1, 2, 3, 13, 0, 64, 17}) {
      for (const auto value : values(draw(g, n))) joined.push_back(value);
    }
    CHECK(joined == values(draw(copy, 100)));
  };
  check([](generator& g, int n) { return g.standard_normal(n); });
  check([](generator& g, int n) { return g.standard_normal<float>(n); });
  check([](generator& g, int n) { return g.poisson(20.0, n); });
  check([](generator& g, int n) { return g.integers(0, (1LL << 31) + 1, n); });
}

TEST_CASE("a long draw has the same values wherever in a Philox block it starts") {
  const floats singles = values(generator(3).random<float>(5008));
  const doubles wide = values(generator(3).random(2508));
  for (std::size_t skipped = 1; skipped < 8; ++skipped) {
    generator g(3);
    g.random<float>(skipped);
    CHECK(values(g.random<float>(5000)) == floats(&singles[skipped], &singles[skipped + 5000]));
    g = generator(3);
    g.random(skipped);
    CHECK(values(g.random(2500)) == doubles(&wide[skipped], &wide[skipped + 2500]));
  }
}

TEST_CASE("any window of a draw can be made alone") {
  da::detail::random_sequence sequence(9);
  sequence.take<uint32_t>(3);
  sequence.take<uint64_t>(6);
  const auto window = [&](int first, int count) {
    da::detail::random_sequence copy = sequence;
    copy.set_window(first, 40);  // The whole draw begins with the half word left over.
    return values(da::detail::generate<uint32_t>(copy.take<uint32_t>(count), count));
  };
  const auto whole = window(0, 40);
  for (int first = 0; first < 20; ++first) {
    CHECK(window(first, 19) == std::vector(whole.begin() + first, whole.begin() + first + 19));
  }
}

TEST_CASE("bits that are all zeros or all ones stay in range") {
  using namespace da::detail;
  CHECK(unit_value<float>(0) == 0);
  CHECK(unit_value<float>(~0U) == 1 - 0x1p-24F);
  CHECK(unit_value<double>(~uint64_t{0}) == 1 - 0x1p-53);
  CHECK(exponential_op<float>{}(0, 1.0) == 0);
  CHECK(std::abs(exponential_op<float>{}(~0U, 1.0) - (24 * std::log(2.0))) < 1e-5);
  for (int tenths = 1; tenths < 100; ++tenths) {
    CHECK(poisson_op::by_inversion(0, tenths / 10.0) == 0);
    CHECK(poisson_op::by_inversion(1 - 0x1p-53, tenths / 10.0) < 50);
  }
}

TEST_CASE("continuous samples follow their distributions") {
  generator g(4);
  const auto normals = values(g.normal(3, 2, sample_size));
  CHECK(is_uniform(normals, [](double x) { return normal_cdf((x - 3) / 2); }));
  CHECK_FALSE(is_uniform(normals, [](double x) { return normal_cdf((x - 3) / 2.15); }));
  CHECK(is_uniform(values(g.standard_normal<float>(sample_size)), normal_cdf));
  CHECK(is_uniform(values(g.exponential(4, sample_size)),
                   [](double x) { return -std::expm1(-x / 4); }));
  CHECK(is_uniform(values(g.uniform<float>(-1, 3, sample_size)),
                   [](double x) { return (x + 1) / 4; }));
}

TEST_CASE("integers have no bias where a third of the values would have twice the chance") {
  generator g(5);
  for (const uint64_t count : {uint64_t{3} << 30U, uint64_t{3} << 62U}) {
    const auto sample = values(g.integers<uint64_t>(0U, count, sample_size));
    CHECK(is_uniform(sample, [](uint64_t x) { return (double(x % 3) + 0.5) / 3; }, 3));
    CHECK(is_uniform(sample, [=](uint64_t x) { return double(x) / double(count); }));
  }
  CHECK(is_uniform(
      values(g.integers<std::int8_t>(-128, 128, sample_size)),
      [](int x) { return (x + 128) / 256.0; }, 256));
  CHECK(is_uniform(values(g.integers<bool>(2, {sample_size})), [](int x) { return x / 2.0; }, 2));
}

TEST_CASE("Poisson counts follow their distribution, at small and large means") {
  generator g(6);
  for (const double mean : {0.05, 1.0, 9.99, 10.0, 23.7, 1000.5}) {
    INFO(mean);
    doubles counts(1300), probabilities;
    for (const int64_t k : values(g.poisson(mean, sample_size)))
      ++counts.at(static_cast<std::size_t>(k));
    for (int k = 0; k < 1300; ++k)
      probabilities.push_back(std::exp((k * std::log(mean)) - mean - std::lgamma(k + 1)));
    CHECK(fits(counts, probabilities));
  }
  for (const double mean : {1e9, 9e18}) {
    INFO(mean);
    const auto sample = values(g.poisson(mean, sample_size));
    CHECK(is_uniform(sample,
                     [=](int64_t k) { return normal_cdf((double(k) - mean) / std::sqrt(mean)); }));
    CHECK(is_uniform(sample, [](int64_t k) { return double(k % 8) / 8; }, 8));
  }
  const auto mixed = values(g.poisson(da::array({0.0, 1e6}), {3, 2}));
  for (std::size_t i = 0; i < 6; ++i)
    CHECK(std::abs(mixed[i] - (i % 2 == 0 ? 0 : 1'000'000)) <= (i % 2 == 0 ? 0 : 5000));
}

TEST_CASE("a few of many are those that Fisher and Yates's shuffle picks") {
  for (const int64_t population : {int64_t{2000}, int64_t{1} << 60}) {
    const auto targets = values(generator(7).integers(da::arange(500), population));
    std::map<int64_t, int64_t> moved;
    const auto at = [&](int64_t place) -> int64_t& {
      return moved.try_emplace(place, place).first->second;
    };
    longs expected;
    for (const int64_t target : targets) {
      const auto step = static_cast<int64_t>(expected.size());
      std::swap(at(step), at(target));
      expected.push_back(at(step));
    }
    CHECK(values(generator(7).choice(population, 500, {.replace = false})) == expected);
  }
  const auto most = values(generator(7).choice(12, {2, 5}, {.replace = false}));
  CHECK(std::set(most.begin(), most.end()).size() == 10);
}

TEST_CASE("without replacement, each item is taken in proportion to its probability") {
  generator g(8);
  const doubles p{0.6, 0, 0.3, 0.1};
  const auto on_device = da::to_device(p);
  doubles counts(16), probabilities(16);
  for (int trial = 0; trial < 400; ++trial) {
    const auto pair = values(g.choice(4, 2, {.replace = false, .p = on_device}));
    REQUIRE((pair[0] != pair[1] && pair[0] != 1 && pair[1] != 1));
    ++counts.at(static_cast<std::size_t>((4 * pair[0]) + pair[1]));
  }
  for (std::size_t i = 0; i < 16; ++i)
    probabilities[i] = i / 4 == i % 4 ? 0 : p[i / 4] * p[i % 4] / (1 - p[i / 4]);
  CHECK(fits(counts, probabilities));
  CHECK(values(g.choice(3, 2, {.replace = false, .p = da::array({0.0, 5e-324, 1.0})})) ==
        longs{2, 1});
  CHECK(g.choice(3, 2, {.p = da::full<float>(3, 1.0 / 3)}).shape() == dims{2});
}

TEST_CASE("scalar parameters cost no transfer, and a refused draw moves nothing") {
  generator g(9);
  auto deck = da::arange<double>(10);
  CHECK(work_of([&] {
          g.normal(0, 1, 10);
          g.poisson(4, 10);
          g.choice(deck, 2, {.replace = false});
          g.shuffle(deck);
        }).transfers == 0);
  generator before = g;
  CHECK(message_of<da::value_error>([&] { g.exponential(da::array({1.0, 2.0, -3.0})); }) ==
        "exponential: the scale must be 0 or more, and fit the result's type, not -3 (element 2)");
  CHECK(message_of<da::value_error>([&] { g.integers<std::int8_t>(0, 300); }) ==
        "integers: low and high must bound a range of int8 that is not empty, not 0 and 300");
  CHECK_THROWS_AS(g.random(int64_t{1} << 50), da::out_of_memory);
  CHECK(values(g.random(3)) == values(before.random(3)));
}

TEST_CASE("uniform stays below its upper bound, where the sum would round up to it") {
  generator g(10);
  for (const float low : {100000.F, -100001.F}) {
    const auto sample = values(g.uniform<float>(low, low + 1, 5000));
    CHECK(*std::min_element(sample.begin(), sample.end()) == low);
    CHECK(*std::max_element(sample.begin(), sample.end()) == std::nextafter(low + 1, low));
  }
  CHECK(values(g.uniform(0x1p53, 0x1p53 + 2, 50)) == doubles(50, 0x1p53));
  CHECK(values(g.uniform(-5e-324, 0.0, 50)) == doubles(50, -5e-324));
}

TEST_CASE("a parameter that the result's type cannot hold is refused") {
  generator g(11);
  CHECK(message_of<da::value_error>([&] {
          g.uniform<float>(100000001, 100000003);
        }).ends_with("in the result's type, not 100000001 and 100000003"));
  CHECK_THROWS_AS(g.uniform(int64_t{1} << 60, (int64_t{1} << 60) + 1), da::value_error);
  CHECK_THROWS_AS(g.normal<float>(1e300, 1.0), da::value_error);
  CHECK_THROWS_AS(g.normal<float>(0.0, 1e39), da::value_error);
  CHECK_THROWS_AS(g.exponential<float>(1e39), da::value_error);
  CHECK_THROWS_AS(g.choice(~uint64_t{0}), da::value_error);
}

TEST_CASE("launching a graph that draws equals the plain loop, for each method") {
  using array = da::device_array<double>;
  const auto items = da::arange<double>(7);
  const std::vector<std::function<void(generator&, array&)>> steps{
      [](generator& g, array& x) { x += g.standard_normal({7}); },
      [](generator& g, array& x) { x += g.random<float>(7); },
      [](generator& g, array& x) {
        x += g.random(7);
        x += g.normal<float>(0.1, 0.7, 7);
        x += g.uniform(-0.3, 2.0, 7);
        x += g.exponential(0.3, 7);
        x += g.poisson(47.1, 7);
        x += g.integers(0, (1LL << 31) + 1, 7);  // Rejects half of its bits.
        x += g.choice(10, 7);
      },
      [&](generator& g, array& x) {
        x += g.permutation(7);
        x += g.choice(1000, 7, {.replace = false});
        x += g.choice(items, 7, {.replace = false});
        g.shuffle(x);
      },
      [](generator& g, array& x) {
        generator copy = g;
        x += copy.random(7);
        x += generator(5).random(7);
        x += g.random(7);
        x += copy.random<float>(7);
        g = std::move(copy);
      },
      [](generator& g, array& x) {
        for (int i = 0; i < 65; ++i) x += g.random<float>(1);  // More than one table holds.
      }};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    CAPTURE(i);
    generator plain(12);
    generator recorded(12);
    auto expected = da::zeros({7});
    auto found = da::zeros({7});
    const da::graph step([&] { steps[i](recorded, found); });
    for (int launch = 0; launch < (i == 0 ? 100 : 9); ++launch) {
      steps[i](plain, expected);
      step.launch();
      if (launch % 4 == 1)
        CHECK(values(recorded.random<float>(3)) == values(plain.random<float>(3)));
    }
    CHECK(values(found) == values(expected));
    CHECK(values(recorded.random<float>(5)) == values(plain.random<float>(5)));
  }
}

TEST_CASE("a graph follows its generator, outlives it, and leaves its copies alone") {
  const doubles expected = values(generator(13).random(4));
  auto x = da::zeros({});
  std::optional<generator> first(13);
  const da::graph step([&, &g = *first] { x(da::ellipsis) = g.random(); });
  const auto launched = [&] {
    step.launch();
    return x.item();
  };
  generator copy = *first;
  CHECK(launched() == expected[0]);
  CHECK(copy.random().item() == expected[0]);
  {
    generator moved = std::move(*first);
    first.reset();
    CHECK(moved.random().item() == expected[1]);
    CHECK(launched() == expected[2]);
    moved = generator(13);
    CHECK(launched() == expected[0]);
  }
  CHECK(launched() == expected[1]);
}
