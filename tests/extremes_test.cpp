// No digits and no range are lost on the way: 64-bit integers near their limits, 16-bit floats,
// mixed types and badly scaled data.
#include "support/conformance.hpp"

#include <devarray/linalg.hpp>
#include <devarray/matmul.hpp>
#include <devarray/numerics.hpp>
#include <devarray/scan.hpp>
#include <devarray/sets.hpp>
#include <devarray/shape.hpp>
#include <devarray/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace {

namespace linalg = da::linalg;
using std::int64_t;
using std::uint64_t;
using f2 = view<da::float16>;
using f4 = view<float>;
using f8 = view<double>;
using i8 = view<int64_t>;
using u8 = view<uint64_t>;
using c8 = view<da::complex<float>>;
using c16 = view<da::complex<double>>;

constexpr int64_t epoch = 1'700'000'000'000'000'000;

#define CALL(...) [](const auto&... args) { return da::__VA_ARGS__(args...); }

/// Runs the cases whose first argument has each of the types.
template <class... Rest>
struct followed_by {
  template <class... Firsts, class Function>
  static void run(conformance& suite, const std::string& name, const Function& function) {
    (suite.run<Firsts, Rest...>(name, function), ...);
  }
};
using alone = followed_by<>;

void run_statistics(conformance& suite) {
  alone::run<i8, u8, f8, c16>(suite, "mean", CALL(mean));
  alone::run<i8, u8, f8, c16, f4, f2>(suite, "std", CALL(stddev));
  alone::run<i8, u8, f8>(suite, "median", CALL(median));
  alone::run<f8, f4>(suite, "prod", CALL(prod));
  suite.run<f8>("var", CALL(var));
  suite.run<f8>("nanmean", CALL(nanmean));
  suite.run<f8>("nanstd", CALL(nanstd));
  followed_by<f8>::run<f8, f4>(
      suite, "average", [](auto x, auto w) { return da::average<double>(x, {.weights = w}); });
  followed_by<f8>::run<f8, i8>(suite, "cov", CALL(cov));
  suite.run<f8, f8>("corrcoef", CALL(corrcoef));
  suite.run<f8, f8>("cov aweights", [](auto x, auto w) { return da::cov(x, {.aweights = w}); });
  suite.run<i8, double>("quantile", CALL(quantile));
  suite.run<i8, double>("quantile lower", CALL(quantile<da::quantile_method::lower>));
  const auto density = [](auto x, auto edges) {
    return std::get<0>(da::histogram(x, edges, {.density = true}));
  };
  suite.run<i8, i8>("density", density);
  suite.run<i8, u8>("density", density);
  suite.run<i8, f8>("density", density);
}

template <class A, class B>
void run_searches(conformance& suite) {
  suite.run<A, B>("searchsorted", CALL(searchsorted));
  suite.run<A, B>("isin", CALL(isin));
  if constexpr (std::same_as<A, i8>) suite.run<A, B>("intersect1d", CALL(intersect1d));
}

void run_numerics(conformance& suite) {
  suite.run<f8, i8>("trapezoid", CALL(trapezoid));
  suite.run<f8, f8>("trapezoid", CALL(trapezoid));
  suite.run<f2, f2>("trapezoid", CALL(trapezoid));
  suite.run<i8>("gradient", CALL(gradient));
  suite.run<f8, i8>("gradient", CALL(gradient));
  suite.run<f8, f8>("gradient", CALL(gradient));
  followed_by<double>::run<f8, f4>(suite, "gradient", CALL(gradient));
  suite.run<i8>("diff to double", CALL(diff<double>));
  suite.run<f2, int>("diff", CALL(diff));
  suite.run<i8, i8, f8>("interp", CALL(interp));
  suite.run<f8, f8, f8>("interp", CALL(interp));
  suite.run<i8, i8, f8>("interp period", [](auto x, auto xp, auto fp) {
    return da::interp(x, xp, fp, {.period = 1000});
  });
  followed_by<int>::run<i8, u8>(
      suite, "unwrap", [](auto x, int period) { return da::unwrap(x, {.period = period}); });
  suite.run<f2, f2>("polyval", CALL(polyval));
}

void run_elementwise(conformance& suite) {
  followed_by<int>::run<i8, u8, f8, f4, f2>(suite, "round", CALL(round));
  const auto isclose = [](auto a, auto b, double rtol, double atol) {
    return da::isclose(a, b, {.rtol = rtol, .atol = atol});
  };
  suite.run<i8, i8, double, double>("isclose", isclose);
  suite.run<i8, f8, double, double>("isclose", isclose);
  suite.run<c8, c8, double, double>("isclose", isclose);
  suite.run<int64_t, int64_t, int>("linspace int", CALL(linspace<int64_t>));
  suite.run<double, double, int>("linspace", CALL(linspace));
  suite.run<double, double, double>("arange", CALL(arange));
  suite.run<double, double, double>("arange float32", CALL(arange<float>));
}

void run_linear_algebra(conformance& suite) {
  suite.run<f8, double>("norm",
                        [](auto x, double p) { return linalg::vector_norm(x, {.ord = p}); });
  suite.run<f8, int>("cond", CALL(linalg::cond));
  suite.run<f8>("matrix_rank", CALL(linalg::matrix_rank));
  alone::run<f8, f4>(suite, "pinv", CALL(linalg::pinv));
  suite.run<f8>("logdet", [](auto a) { return linalg::slogdet(a).logabsdet; });
  suite.run<f4>("det", CALL(linalg::det));
  suite.run<f4, f4>("lstsq", [](auto a, auto b) { return linalg::lstsq(a, b).x; });
  suite.run<std::string, f2, f2>("einsum", CALL(einsum));
  suite.run<std::string, f4, f4>("einsum", CALL(einsum));
  suite.run<f4, f4>("cross", CALL(cross));
  suite.run<f8, f8>("cross", CALL(cross));
  suite.run<f2, int>("matrix_power", CALL(linalg::matrix_power));
}

}  // namespace

TEST_CASE("extreme values give the results of wider arithmetic") {
  conformance suite("extremes");
  run_statistics(suite);
  run_searches<i8, u8>(suite);
  run_searches<i8, f8>(suite);
  run_searches<f8, i8>(suite);
  run_numerics(suite);
  run_elementwise(suite);
  run_linear_algebra(suite);
  suite.finish();
}

TEST_CASE("an option that the result cannot hold is refused, and a wider result takes it") {
  const auto x = da::array<int>({5, 3});
  const auto far = da::array<int64_t>({int64_t{1} << 32});
  CHECK(values(da::diff<int64_t>(x, {.prepend = far})) == longs{-4294967291, -2});
  CHECK(values(da::diff(x, {.prepend = far * 0})) == ints{5, -2});
  CHECK(message_of<da::value_error>([&] { da::diff(x, {.prepend = far}); }) ==
        "diff: a value to prepend or append does not fit int32: name a wider result, as in "
        "diff<int64_t>(...)");
  CHECK(message_of<da::value_error>([&] { da::diff(x, {.append = 0.5}); }) ==
        "diff: 0.5 does not fit int32: name a wider result, as in diff<double>(...)");
  CHECK(message_of<da::value_error>([&] { da::pad(x, 1, {.constant_values = NAN}); }) ==
        "pad: nan does not fit int32: name a wider result, as in pad<double>(...)");
  CHECK(values(da::pad<double>(x, 1, {.constant_values = 0.5})) == doubles{0.5, 5, 3, 0.5});
  CHECK_THROWS_AS(da::pad<float>(x, 1, {.constant_values = 1e300}), da::value_error);
  CHECK_THROWS_AS(da::nan_to_num(x.astype<float>(), {.posinf = 1e300}), da::value_error);
  CHECK_THROWS_AS(da::arange<int>(0, 5, 0.5), da::value_error);
  CHECK_THROWS_AS(da::arange((uint64_t{1} << 63U) - 2, (uint64_t{1} << 63U) + 2), da::value_error);
  CHECK_THROWS_AS(da::linspace<int>(0, int64_t{1} << 32), da::value_error);
  CHECK_THROWS_AS(da::union1d(far + epoch + 1, da::array({0.5})), da::value_error);
  CHECK(values(da::union1d(far, da::array({0.5}))) == doubles{0.5, 0x1p32});
}

TEST_CASE("equal bins hold every value of their range, and no other") {
  const auto t = da::array<int64_t>({epoch + 200, epoch + 300, epoch + 5000, epoch + 10'001});
  const auto [counts, edges] = da::histogram(t, 2);
  CHECK(values(counts) == longs{3, 1});
  CHECK(values(std::get<0>(da::histogram(t, edges))) == longs{3, 1});
  CHECK(values(std::get<0>(da::histogram(t, 1, {.range = {epoch + 201, epoch + 10'000}}))) ==
        longs{2});
  const auto [wide_counts, wide_edges] = da::histogram(da::array({-1.5e308, 1.0, 1.5e308}), 2);
  CHECK(values(wide_counts) == longs{1, 2});
  CHECK(values(wide_edges) == doubles{-1.5e308, 0, 1.5e308});
}

TEST_CASE("unwrap gives integers for an integer period alone") {
  const auto degrees = da::array<std::uint8_t>({10, 250, 5});
  CHECK(values(da::unwrap(degrees, {.period = 256})) == longs{10, -6, 5});
  CHECK(values(da::unwrap(degrees, 242, 0, {.period = 256})) == longs{10, 250, 261});
  CHECK(values(da::unwrap(degrees, {.period = 256.0})) == doubles{10, -6, 5});
  CHECK(values(da::unwrap(degrees, {.discont = 300})) == doubles{10, 250, 5});
}

TEST_CASE("bfloat16 rounds once") {
  CHECK(da::round(da::bfloat16(11), 2) == 11);
  const da::bfloat16 large = 3e38;
  CHECK(da::mean(da::full({3}, large)).item() == large);
}

TEST_CASE("runs of floats lose no range, and few digits") {
  const auto near = [](const auto& result, double expected, double ulps = 2) {
    const double found = result.item();
    CAPTURE(found, expected);
    CHECK(std::abs(found - expected) <= ulps * 0x1p-24 * std::abs(expected));
  };
  const auto repeated = [](const floats& some, int times) {
    return da::tile(da::to_device(some), {times});
  };
  // Lengths for one thread, one block and several blocks.
  for (const int times : {1, 5, 301, 9001}) {
    CAPTURE(times);
    for (const float scale : {0x1p125F, 0x1p70F, 1.F, 0x1p-70F, 0x1p-120F}) {
      CAPTURE(scale);
      const double unit = scale;
      const auto x = repeated({7 * scale, 7 * scale, -5 * scale, 7 * scale}, times);
      near(da::mean(x), 4 * unit);
      near(da::stddev(x), std::sqrt(27.) * unit);
      const auto gaps = repeated({7 * scale, NAN, 7 * scale, -5 * scale, 7 * scale}, times);
      near(da::nanmean(gaps), 4 * unit);
      near(da::nanstd(gaps), std::sqrt(27.) * unit);
      const auto cancelling = repeated({7 * scale, 7 * scale, -7 * scale, -7 * scale}, times);
      CHECK(da::sum(cancelling).item() == 0);
      CHECK(da::cumsum(cancelling)(-2).item() == 7 * scale);
      CHECK(da::vdot(cancelling, da::abs(cancelling).eval()).item() == 0);
      if (scale < 0x1p100F) {
        near(linalg::vector_norm(x), std::sqrt(172. * times) * unit);
        near(linalg::vector_norm(x, {.ord = 1}), 26. * times * unit);
      }
    }
    near(da::var(repeated({16777215, 16777214, 16777214, 16777214}, times)), 3. / 16);
    CHECK(da::var(repeated({0.1F, 0.1F, 0.1F}, times)).item() == 0);
    near(da::sum(repeated({0.1F}, times)), double{0.1F} * times, 4);
    near(da::prod(repeated({1e30F, 1e-30F, -1.001F}, times)),
         std::pow(double{1e30F} * double{1e-30F} * double{-1.001F}, times));
    near(da::prod(repeated({0x1p-140F, 0x1p100F, 0x1p40F}, times)), 1);
    CHECK(std::signbit(da::prod(repeated({-0.F, 3e38F}, times)).item()));
    CHECK(da::sum<double>(repeated({0x1p30F, 1, -0x1p30F}, times)).item() == times);
    CHECK(da::mean<double>(repeated({0x1p30F, 3, -0x1p30F}, times)).item() == 1);

    const auto rising = values(da::cumsum(repeated({0.3F, 0, 1e-4F, 0, 0, 7.7F, 0}, times)));
    CHECK(std::ranges::is_sorted(rising));
    CHECK(rising[rising.size() - 2] == rising.back());
  }
}
