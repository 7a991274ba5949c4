// The gamma and binomial families, lognormal, Laplace, and the distributions of vectors.
#include <devarray/graph.hpp>
#include <devarray/random.hpp>

#include "support/conformance.hpp"
#include "support/samples.hpp"

#include <functional>

namespace {

using da::_;
using da::dims;
using da::random::generator;
using std::int64_t;
using reals = view<double>;

/// Whether a sample falls into the cells under `edges`, and the one above, by their probabilities.
template <class T>
bool follows(const da::device_array<T>& sample, const reals& edges, const reals& chances) {
  const doubles tops = values(edges);
  doubles counts(tops.size() + 1);
  for (const T value : values(sample)) {
    if (std::isnan(double(value))) return false;
    ++counts.at(std::size_t(std::lower_bound(tops.begin(), tops.end(), value) - tops.begin()));
  }
  return fits(counts, values(chances));
}

template <class First, class Draw>
void run_with_two(conformance& suite, const std::string& name, const Draw& draw) {
  suite.run<First, double, reals, reals>(name + "_follows",
                                         [&](First a, double b, auto edges, auto chances) {
                                           return follows(draw(a, b, sample_size), edges, chances);
                                         });
}

double binomial_chance(int n, int k, double p) {
  double chance = std::pow(p, k) * std::pow(1 - p, n - k);
  for (int i = 0; i < k; ++i) chance *= double(n - i) / (i + 1);
  return chance;
}

using any_draw = std::function<da::device_array<double>(generator&, int64_t count)>;

const std::vector<any_draw> every_draw{
    [](generator& g, int64_t n) { return g.gamma(2.3, 0.7, n); },
    [](generator& g, int64_t n) { return g.standard_gamma(0.3, n); },
    [](generator& g, int64_t n) { return g.beta(0.6, 1.7, n); },
    [](generator& g, int64_t n) { return g.chisquare(1.1, n); },
    [](generator& g, int64_t n) { return g.standard_t(1.3, n); },
    [](generator& g, int64_t n) { return g.lognormal(0.1, 0.7, n); },
    [](generator& g, int64_t n) { return g.lognormal<float>(0.1, 0.7, n); },
    [](generator& g, int64_t n) { return g.laplace(0.1, 0.7, n); },
    [](generator& g, int64_t n) { return g.binomial(23, 0.3, n).astype<double>(); },
    [](generator& g, int64_t n) { return g.binomial(470, 0.7, n).astype<double>(); },
    [](generator& g, int64_t n) {
      return g.multinomial(90, {0.1, 0.05, 0.3, 0.15, 0.4}, n)(_, 1).astype<double>();
    },
    [](generator& g, int64_t n) {
      return g.multivariate_normal({1, 2, 3}, {{2, 0.3, -1}, {0.3, 1, 0.1}, {-1, 0.1, 7}}, {n})(_,
                                                                                                1);
    }};

}  // namespace

TEST_CASE("distributions follow SciPy's, with NumPy's shapes and errors") {
  conformance suite("distributions");
  generator g(1);
  const auto gamma = [&](auto... given) { return g.gamma(given...); };
  const auto beta = [&](auto... given) { return g.beta(given...); };
  const auto lognormal = [&](auto... given) { return g.lognormal(given...); };
  const auto laplace = [&](auto... given) { return g.laplace(given...); };
  const auto binomial = [&](auto... given) { return g.binomial(given...); };
  const auto multinomial = [&](auto... given) { return g.multinomial(given...); };
  run_with_two<double>(suite, "gamma", gamma);
  run_with_two<double>(suite, "gamma_float", [&](auto... x) { return g.gamma<float>(x...); });
  run_with_two<double>(suite, "beta", beta);
  run_with_two<double>(suite, "lognormal", lognormal);
  run_with_two<double>(suite, "lognormal_float",
                       [&](auto... x) { return g.lognormal<float>(x...); });
  run_with_two<double>(suite, "laplace", laplace);
  run_with_two<double>(suite, "laplace_float", [&](auto... x) { return g.laplace<float>(x...); });
  run_with_two<int64_t>(suite, "binomial", binomial);
  suite.run<double, reals, reals>("chisquare_follows", [&](double df, auto edges, auto chances) {
    return follows(g.chisquare(df, sample_size), edges, chances);
  });
  suite.run<double, reals, reals>("standard_t_follows", [&](double df, auto edges, auto chances) {
    return follows(g.standard_t(df, sample_size), edges, chances);
  });

  suite.run<double, double, dims>("gamma", gamma);
  suite.run<reals, reals>("gamma", gamma);
  suite.run<double, double, dims>("beta", beta);
  suite.run<reals, reals>("beta", beta);
  suite.run<reals>("chisquare", [&](auto df) { return g.chisquare(df); });
  suite.run<reals>("standard_t", [&](auto df) { return g.standard_t(df); });
  suite.run<reals, reals>("lognormal", lognormal);
  suite.run<reals, reals>("laplace", laplace);
  suite.run<int64_t, double, dims>("binomial", binomial);
  suite.run<view<int64_t>, reals>("binomial", binomial);
  suite.run<int, reals, dims>("multinomial", multinomial);
  suite.run<view<int64_t>, reals>("multinomial", multinomial);
  suite.run<reals, reals, dims>("multivariate_normal",
                                [&](auto... given) { return g.multivariate_normal(given...); });
  suite.finish();
}

// Recorded from the host back end: what matters is that every device and compiler agrees.
TEST_CASE("gamma, binomial and the others have the same bits everywhere") {
  generator g(2);
  std::vector<std::uint64_t> found;
  found.reserve(every_draw.size());
  // Counts are divided, so that their low bits are not all zero.
  for (const any_draw& draw : every_draw) found.push_back(digest((draw(g, 3000) / 3).eval()));
  CHECK(found ==
        std::vector<std::uint64_t>{0xce4c7a9bea4fb4fb, 0xd2d6e7b28c4ad4f6, 0xb068c5952e7e7cee,
                                   0x5ba22163f00f1259, 0x727fba484b57ba3e, 0x2dca819b206218e,
                                   0x61d0c77a3dc868b2, 0xd8f0a7023a71cc99, 0x147ff59ca28e0c60,
                                   0x33c2dedfdcaf1c3, 0xb243490c88478979, 0x29406f6ad9898658});
}

TEST_CASE("their values do not depend on how a draw is cut into calls, or on a graph") {
  for (std::size_t i = 0; i < every_draw.size(); ++i) {
    CAPTURE(i);
    generator g(3);
    const doubles whole = values(every_draw[i](g, 120));
    g = generator(3);
    doubles joined = values(every_draw[i](g, 3));
    auto part = da::zeros({39});
    const da::graph step([&] { part(_) = every_draw[i](g, 39); });
    for (int launch = 0; launch < 3; ++launch) {
      step.launch();
      for (const double value : values(part)) joined.push_back(value);
    }
    CHECK(joined == whole);
  }
}

TEST_CASE("an array of parameters gives what each of them gives alone") {
  const doubles shapes{0.2, 1, 30};
  const auto all = da::to_device(shapes);
  const auto gammas = generator(4).gamma(all, all, {200, 3});
  const auto counts = generator(4).binomial(da::array({5, 50, 500}), all / 40, {200, 3});
  for (int k = 0, n = 5; k < 3; ++k, n *= 10) {
    const double one = shapes[std::size_t(k)];
    CHECK(values(gammas(_, k)) == values(generator(4).gamma(one, one, {200, 3})(_, k)));
    CHECK(values(counts(_, k)) == values(generator(4).binomial(n, one / 40, {200, 3})(_, k)));
  }
}

TEST_CASE("binomial counts keep their last digits") {
  const auto sample = values(generator(5).binomial(int64_t{1} << 62, 0.3, 4000));
  CHECK(is_uniform(sample, [](int64_t k) { return double(k % 8) / 8; }, 8));
}

TEST_CASE("multinomial counts sum to n, and any group of outcomes is binomial") {
  constexpr int n = 60;
  const doubles p{0.02, 0.3, 0, 0.08, 0.25, 0.15, 0.2};
  const auto sample = generator(6).multinomial(n, da::to_device(p), 5000).copy_to_host();
  for (const unsigned group : {1U, 2U, 8U, 16U, 32U, 64U, 0b0010010U, 0b1101000U, 0b1000010U}) {
    CAPTURE(group);
    double chance = 0;
    for (unsigned k = 0; k < 7; ++k) chance += ((group >> k) & 1U) * p[k];
    doubles counts(n + 1), chances;
    for (int64_t row = 0; row < 5000; ++row) {
      int64_t total = 0;
      for (unsigned k = 0; k < 7; ++k) total += ((group >> k) & 1U) * sample[(7 * row) + k];
      ++counts.at(std::size_t(total));
    }
    for (int k = 0; k <= n; ++k) chances.push_back(binomial_chance(n, k, chance));
    CHECK(fits(counts, chances));
  }
  for (int64_t row = 0; row < 5000; row += 50) {
    CHECK(std::accumulate(&sample[7 * row], &sample[7 * row] + 7, int64_t{0}) == n);
    CHECK(sample[(7 * row) + 2] == 0);
  }
  // 1 less the first would be 0, but the last outcome keeps its 1,000 ± 32.
  CHECK(std::abs(generator(6).multinomial(int64_t{1} << 60, {1, 1000 * 0x1p-60})(1).item() - 1000) <
        150);
}

TEST_CASE("normal vectors have their covariance, also a singular one of mixed units") {
  // The covariance of (a, 10⁻⁹ (a + b), 10⁹ (a − 2b), 0, c), for independent a, b and c.
  const auto sample = generator(7).multivariate_normal({1, 0, 0, 4, -3},
                                                       {{1, 1e-9, 1e9, 0, 0},
                                                        {1e-9, 2e-18, -1, 0, 0},
                                                        {1e9, -1, 5e18, 0, 0},
                                                        {0, 0, 0, 0, 0},
                                                        {0, 0, 0, 0, 1}},
                                                       {4000});
  const doubles x = values(sample);
  doubles a, b, c, mixed;
  double worst = 0;
  for (std::size_t i = 0; i < x.size(); i += 5) {
    a.push_back(x[i] - 1);
    b.push_back((x[i + 1] * 1e9) - a.back());
    c.push_back(x[i + 4] + 3);
    mixed.push_back((a.back() + b.back() + c.back()) / std::numbers::sqrt3);
    worst = std::max(
        {worst, std::abs((x[i + 2] / 1e9) - a.back() + (2 * b.back())), std::abs(x[i + 3] - 4)});
  }
  for (const doubles& normals : {a, b, c, mixed}) CHECK(is_uniform(normals, normal_cdf));
  CHECK(worst < 1e-13);
}

TEST_CASE("a refused parameter is named, and leaves the generator where it was") {
  generator g(8);
  const auto refusal = [](const auto& code) { return message_of<da::value_error>(code); };
  CHECK(refusal([&] { g.beta(1, -2.5); }) == "beta: b must be above 0, not -2.5");
  CHECK(refusal([&] { g.binomial(~std::uint64_t{0}, 0.5); }) ==
        "binomial: n must be from 0 to 9.2e18, not 18446744073709551615");
  CHECK(refusal([&] { g.gamma<float>(1, 1e39); }).ends_with("the result's type, not 1e+39"));
  CHECK(refusal([&] { g.multinomial(3, {0.5, 0.75, 0}); }).ends_with("at most 1, not 1.25"));
  CHECK(refusal([&] {
          g.multivariate_normal({0, 0}, {{1e-20, 0}, {3e-21, 1e-20}});
        }).ends_with("which 3e-21 at (1, 0) does not allow"));
  CHECK_THROWS_AS(g.gamma(1, 1, int64_t{1} << 50), da::out_of_memory);
  CHECK(values(g.random(3)) == values(generator(8).random(3)));
}
