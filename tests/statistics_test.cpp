// Statistics and histograms against NumPy's recorded results, and at sizes that those lack.
#include "support/conformance.hpp"

#include <devarray/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>

namespace {

using std::int64_t;
using i2 = std::int16_t;
using f2 = da::float16;
using c8 = da::complex<float>;
using c16 = da::complex<double>;
using ends = std::optional<doubles>;

#define CALL(name) [](const auto&... args) { return da::name(args...); }

template <class... Ts, class Function>
void reduces(conformance& suite, const std::string& name, const Function& function) {
  const auto call = [&](const auto& a, const da::axis_list& axes, bool keepdims) {
    return function(a, axes, da::reduce_options{.keepdims = keepdims});
  };
  (suite.run<view<Ts>, da::axis_list, bool>(name, call), ...);
}

template <class... Ts, class Function>
void spreads(conformance& suite, const std::string& name, const Function& function) {
  const auto call = [&](const auto& a, const da::axis_list& axes, bool keepdims, double ddof) {
    return function(a, axes, da::variance_options{.ddof = ddof, .keepdims = keepdims});
  };
  (suite.run<view<Ts>, da::axis_list, bool, double>(name, call), ...);
}

template <class T, class... Qs, class Function>
void ranks(conformance& suite, const std::string& name, const Function& function) {
  const auto call = [&](auto a, const auto& q, const da::axis_list& axes, int method,
                        bool keepdims) {
    return function(a, q, axes,
                    da::quantile_options{.method = static_cast<da::quantile_method>(method),
                                         .keepdims = keepdims});
  };
  (suite.run<view<T>, Qs, da::axis_list, int, bool>(name, call), ...);
}

template <class T, class Weight>
void averages(conformance& suite) {
  suite.run<view<T>, da::axis_list, bool, view<Weight>>(
      "average", [](auto a, auto axes, bool keepdims, auto weights) {
        return da::average(a, axes, {.weights = weights, .keepdims = keepdims});
      });
}

template <class T>
void covaries(conformance& suite) {
  suite.run<view<T>, bool, bool, std::optional<int64_t>>(
      "cov", [](auto x, bool rowvar, bool bias, auto ddof) {
        return da::cov(x, {.rowvar = rowvar, .bias = bias, .ddof = ddof});
      });
  suite.run<view<T>, bool>("corrcoef",
                           [](auto x, bool rowvar) { return da::corrcoef(x, {.rowvar = rowvar}); });
}

da::detail::bin_range range_of(const ends& given) {
  return given ? da::detail::bin_range((*given)[0], (*given)[1]) : da::detail::bin_range();
}

template <class... Ts>
void counts_in_equal_bins(conformance& suite) {
  const auto call = [](auto x, int bins, const ends& range) {
    return da::histogram(x, bins, {.range = range_of(range)});
  };
  (suite.run<view<Ts>, int, ends>("histogram", call), ...);
}

}  // namespace

TEST_CASE("statistics conform to NumPy") {
  conformance suite("statistics");
  spreads<i2, f2, float, double, c8>(suite, "var", CALL(var));
  spreads<float, c8>(suite, "std", CALL(stddev));
  spreads<i2, float, c8>(suite, "nanvar", CALL(nanvar));
  spreads<float>(suite, "nanstd", CALL(nanstd));
  reduces<i2, float>(suite, "ptp", CALL(ptp));
  reduces<i2, float, double, c16>(suite, "median", CALL(median));
  reduces<float, double>(suite, "nanmedian", CALL(nanmedian));
  reduces<i2, float>(suite, "nansum", CALL(nansum));
  reduces<double>(suite, "nanprod", CALL(nanprod));
  reduces<f2, double, c8>(suite, "nanmean", CALL(nanmean));
  reduces<float, c8>(suite, "nanmin", CALL(nanmin));
  reduces<i2, double>(suite, "nanmax", CALL(nanmax));
  reduces<float>(suite, "nanargmin", CALL(nanargmin));
  reduces<double>(suite, "nanargmax", CALL(nanargmax));

  ranks<double, doubles>(suite, "quantile list", CALL(quantile));
  ranks<float, doubles>(suite, "quantile list", CALL(quantile));
  ranks<double, double, view<double>>(suite, "quantile", CALL(quantile));
  ranks<i2, double, view<double>>(suite, "percentile", CALL(percentile));
  ranks<float, double>(suite, "percentile", CALL(percentile));
  ranks<float, double>(suite, "nanquantile", CALL(nanquantile));
  ranks<double, double, view<double>>(suite, "nanpercentile", CALL(nanpercentile));

  suite.run<view<float>, da::axis_list, bool>("average", [](auto a, auto axes, bool keepdims) {
    return keepdims ? da::average(a, axes, da::keepdims) : da::average(a, axes);
  });
  averages<i2, i2>(suite);
  averages<float, float>(suite);
  averages<c16, double>(suite);

  covaries<i2>(suite);
  covaries<double>(suite);
  covaries<c16>(suite);
  suite.run<view<double>, view<i2>, bool>(
      "cov", [](auto x, auto y, bool rowvar) { return da::cov(x, y, {.rowvar = rowvar}); });
  suite.run<view<double>, view<i2>, bool>("corrcoef", [](auto x, auto y, bool rowvar) {
    return da::corrcoef(x, y, {.rowvar = rowvar});
  });
  using ddof = std::optional<int64_t>;
  const auto weighted = [](auto x, ddof less, auto fweights, auto aweights) {
    return da::cov(x, {.ddof = less, .fweights = fweights, .aweights = aweights});
  };
  suite.run<view<double>, ddof, view<i2>, view<double>>("cov weighted", weighted);
  suite.run<view<c16>, ddof, view<i2>, view<double>>("cov weighted", weighted);
  suite.run<view<double>, ddof, view<double>>("cov fweights", [](auto x, ddof less, auto weights) {
    return da::cov(x, {.ddof = less, .fweights = weights});
  });
  suite.run<view<double>, ddof, view<double>>("cov aweights", [](auto x, ddof less, auto weights) {
    return da::cov(x, {.ddof = less, .aweights = weights});
  });
  suite.finish();
}

TEST_CASE("histograms conform to NumPy") {
  conformance suite("histogram");
  counts_in_equal_bins<bool, i2, f2, float, double>(suite);
  suite.run<view<i2>, view<double>>("histogram", CALL(histogram));
  suite.run<view<float>, view<double>>("histogram", CALL(histogram));
  suite.run<view<double>, view<double>>("histogram", CALL(histogram));
  suite.run<view<int64_t>, view<int64_t>>("histogram", CALL(histogram));
  suite.run<view<float>, int, ends>("histogram_bin_edges", [](auto x, int bins, const ends& range) {
    return da::histogram_bin_edges(x, bins, {.range = range_of(range)});
  });
  const auto weighted = [](auto x, int bins, const ends& range, auto weights) {
    return da::histogram(x, bins, {.range = range_of(range), .weights = weights});
  };
  suite.run<view<float>, int, ends, view<float>>("weighted", weighted);
  suite.run<view<float>, int, ends, view<i2>>("weighted", weighted);
  const auto density = [](auto x, int bins, const ends& range, bool is_density, auto... weights) {
    return da::histogram(
        x, bins, {.range = range_of(range), .density = is_density, .weights = {weights...}});
  };
  suite.run<view<float>, int, ends, bool>("density", density);
  suite.run<view<float>, int, ends, bool, view<double>>("density", density);
  suite.run<view<double>, view<double>, view<double>>(
      "density", [](auto x, auto edges, auto weights) {
        return da::histogram(x, edges, {.density = true, .weights = weights});
      });

  const auto grid = [](auto x, auto y, auto bins, const ends& x_range, const ends& y_range,
                       bool is_density, auto... weights) {
    return da::histogram2d(x, y, bins,
                           {.range = {range_of(x_range), range_of(y_range)},
                            .density = is_density,
                            .weights = {weights...}});
  };
  suite.run<view<float>, view<float>, da::dims, ends, ends, bool>("histogram2d", grid);
  suite.run<view<float>, view<float>, da::dims, ends, ends, bool, view<float>>("histogram2d", grid);
  suite.run<view<double>, view<i2>, int>("histogram2d", CALL(histogram2d));
  suite.run<view<double>, view<i2>, view<double>>("histogram2d", CALL(histogram2d));
  suite.run<view<double>, view<i2>, int, view<double>>(
      "histogram2d", [](auto x, auto y, int count, auto edges) {
        return da::histogram2d(x, y, std::pair{count, edges});
      });

  const auto bincount = [](auto x, int fewest) { return da::bincount(x, {.minlength = fewest}); };
  suite.run<view<bool>, int>("bincount", bincount);
  suite.run<view<std::uint8_t>, int>("bincount", bincount);
  suite.run<view<int64_t>, int>("bincount", bincount);
  suite.run<view<int64_t>, view<float>, int>("bincount", [](auto x, auto weights, int fewest) {
    return da::bincount(x, weights, {.minlength = fewest});
  });
  const auto digitize = [](auto x, auto edges, bool right) {
    return da::digitize(x, edges, {.right = right});
  };
  suite.run<view<i2>, view<double>, bool>("digitize", digitize);
  suite.run<view<float>, view<double>, bool>("digitize", digitize);
  suite.run<double, view<double>, bool>("digitize", digitize);
  suite.finish();
}

TEST_CASE("a variance is centred") {
  const auto a = da::array<float>({30001, 30002, 30003, 30004});
  CHECK(da::var(a).item() == 1.25F);
  CHECK(da::nanvar(a).item() == 1.25F);
  CHECK(da::stddev(a, {.ddof = a.size() - 1}).item() == std::sqrt(5.0F));
  CHECK(da::var(a.reshape({2, 1, 2}), {0, 2}, da::keepdims).shape() == da::dims{1, 1, 1});
  CHECK(da::var(a * 2, da::keepdims).item() == 5);
}

TEST_CASE("infinities do not turn an order statistic into NaN") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto a = da::array({1.0, 2.0, infinity, infinity, infinity});
  CHECK(values(da::percentile(a, {0, 25, 40, 60, 100})) ==
        doubles{1, 2, infinity, infinity, infinity});
  CHECK(da::nanargmax(da::array({std::nan(""), -infinity})).item() == 1);
}

TEST_CASE("bincount is right for every size of table, and for long runs") {
  const int64_t size = 140'003;
  const int64_t bins = GENERATE(1, 7, 500, 7000, 20'000);
  const int64_t run = GENERATE(1, 3000);
  longs numbers(size);
  longs counts(static_cast<std::size_t>(bins));
  doubles sums(counts.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = static_cast<int64_t>(i) / run * 7919 % bins;
    counts[static_cast<std::size_t>(numbers[i])] += 1;
    sums[static_cast<std::size_t>(numbers[i])] += static_cast<double>(i) / 2;
  }
  const auto x = da::to_device(numbers);
  CHECK(values(da::bincount(x, {.minlength = bins})) == counts);
  CHECK(values(da::bincount(x, {.weights = da::arange<double>(size) / 2, .minlength = bins})) ==
        sums);
}

TEST_CASE("statistics wait only for checks that must throw") {
  const auto x = da::arange<float>(100);
  const auto transfers = [](const auto& code) { return work_of(code).transfers; };
  CHECK(transfers([&] { da::stddev(x); }) == 0);
  CHECK(transfers([&] { da::nanmedian(x); }) == 0);
  CHECK(transfers([&] { da::quantile(x, {0.25, 0.75}); }) == 0);
  CHECK(transfers([&] { da::corrcoef(x); }) == 0);
  CHECK(transfers([&] { da::histogram(x, {.range = {0, x.size()}, .weights = x}); }) == 0);
  CHECK(transfers([&] { da::histogram(x, {.range = {0, 9}, .density = true}); }) == 0);
  CHECK(transfers([&] { da::histogram2d(x, x, {2, 3}, {.range = {{0, 1}, {0, 2.5}}}); }) == 0);
  CHECK(transfers([&] { da::histogram(x); }) == 1);
  CHECK(transfers([&] { da::average(x, {.weights = x}); }) == 1);
}

TEST_CASE("statistics name the values that they refuse") {
  const auto x = da::arange<float>(4);
  CHECK(message_of<da::value_error>([&] { da::percentile(x, 101); }) ==
        "percentile: q must be from 0 to 100, but is 101");
  CHECK(message_of<da::value_error>([&] { da::bincount(da::arange(-3, 2)); }) ==
        "bincount: there is no bin for -3");
  CHECK(message_of<da::value_error>([&] { da::histogram2d(x, x, {1, 2, 3}); }) ==
        "histogram2d: needs two counts of bins, not (1, 2, 3)");
  CHECK(message_of<da::shape_error>([&] { da::cov(x, {.aweights = x(da::slice(3))}); }) ==
        "cov: weights of shape (3,) do not match shape (4,)");
}

namespace {

/// Checks medians and quantiles of rows against those of sorted copies. Each value is `make(i)`.
template <class T, class Make>
void check_order_statistics(int64_t rows, int64_t length, const Make& make) {
  CAPTURE(rows, length, sizeof(T));
  const doubles q{0.75, 0, 0.5, 1, 0.3, 0.300001};
  std::vector<T> a(static_cast<std::size_t>(rows * length));
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<T>(make(i));
  const auto x = da::to_device(a, {rows, length});
  const auto medians = values(da::median(x, 1));
  const auto skipping = values(da::nanmedian(x.transpose(), 0));
  const auto higher = values(da::nanquantile<da::quantile_method::higher>(x, q, 1));
  for (int64_t row = 0; row < rows; ++row) {
    std::vector<T> sorted(a.begin() + (row * length), a.begin() + ((row + 1) * length));
    const bool has_nan =
        std::erase_if(sorted, [](T value) { return std::isnan(static_cast<double>(value)); }) > 0;
    std::sort(sorted.begin(), sorted.end());
    const auto at = static_cast<std::size_t>(row);
    const double middle = (static_cast<double>(sorted[(sorted.size() - 1) / 2]) +
                           static_cast<double>(sorted[sorted.size() / 2])) /
                          2;
    CHECK(skipping[at] == static_cast<typename decltype(skipping)::value_type>(middle));
    CHECK((has_nan ? std::isnan(medians[at]) : medians[at] == skipping[at]));
    for (std::size_t k = 0; k < q.size(); ++k) {
      const double place = std::ceil(q[k] * static_cast<double>(sorted.size() - 1));
      CHECK(higher[(k * static_cast<std::size_t>(rows)) + at] ==
            sorted[static_cast<std::size_t>(place)]);
    }
  }
}

}  // namespace

TEST_CASE("medians and quantiles of long rows are those of sorted ones") {
  const auto mixed = [](std::size_t i) {
    return static_cast<double>(i * 2654435761U % 1000003) - 5e5;
  };
  for (const int64_t length : {130, 514, 1100, 33000}) {
    check_order_statistics<float>(3, length, mixed);
    check_order_statistics<float>(
        2, length, [&](std::size_t i) { return i % 13 == 5 && i < 200 ? NAN : mixed(i) / 7; });
    check_order_statistics<float>(1, length,
                                  [](std::size_t i) { return i % 2 == 0 ? -1e30 : 3e-20; });
    check_order_statistics<double>(
        1, length, [](std::size_t i) { return 1 + (0x1p-52 * static_cast<double>(i)); });
    check_order_statistics<i2>(2, length, [](std::size_t i) { return i * 7919 % 4001; });
  }
  check_order_statistics<double>(1, 140000, mixed);
  check_order_statistics<float>(1, 70001, [](std::size_t i) { return i % 100 < 90 ? 0 : i; });
}

TEST_CASE("values on and beside the edges of equal bins go to the right ones") {
  for (const int bins : {7, 1000}) {
    const auto edges = da::histogram_bin_edges(da::array({1000.1F, 1003.7F}), bins);
    floats near;
    for (const float edge : values(edges)) {
      near.insert(near.end(), {std::nextafter(edge, 0.F), edge, std::nextafter(edge, 2000.F)});
    }
    const auto inside = da::to_device(near)(da::slice(1, -1));
    CHECK(values(std::get<0>(da::histogram(inside, bins))) ==
          values(std::get<0>(da::histogram(inside, edges))));
  }
}
