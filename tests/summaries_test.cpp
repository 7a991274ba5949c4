// Computed margins, distinct rows, bins by name, histogramdd and polyfit.
#include <devarray/polynomial.hpp>
#include <devarray/sets.hpp>
#include <devarray/shape.hpp>
#include <devarray/statistics.hpp>

#include "support/conformance.hpp"

#include <array>
#include <map>

namespace {

using da::dims;
using reals = view<double>;

std::vector<std::array<int, 2>> in_pairs(const ints& flat) {
  std::vector<std::array<int, 2>> pairs;
  for (std::size_t i = 0; i < flat.size(); i += 2) pairs.push_back({flat[i], flat[i + 1]});
  return pairs;
}

template <class T>
void run_computed_margins(conformance& suite) {
  suite.run<view<T>, ints, ints>("pad_ramp", [](auto x, const auto& widths, const auto& ends) {
    return da::pad(x, in_pairs(widths),
                   {.mode = da::pad_mode::linear_ramp, .end_values = in_pairs(ends)});
  });
  suite.run<view<T>, ints, std::string>(
      "pad_odd", [](auto x, const auto& widths, const auto& name) {
        const auto mode = name == "reflect" ? da::pad_mode::reflect : da::pad_mode::symmetric;
        return da::pad(x, in_pairs(widths), {.mode = mode, .reflect_type = da::reflect_type::odd});
      });
}

template <class T>
void run_pad_statistic(conformance& suite) {
  using enum da::pad_statistic;
  const std::map<std::string, da::pad_statistic> modes{
      {"maximum", maximum}, {"mean", mean}, {"median", median}, {"minimum", minimum}};
  suite.run<view<T>, ints, std::string, ints>(
      "pad_statistic", [&](auto x, const auto& widths, const auto& name, const auto& lengths) {
        if (lengths.empty()) return da::pad(x, in_pairs(widths), {.mode = modes.at(name)});
        return da::pad(x, in_pairs(widths),
                       {.mode = modes.at(name), .stat_length = in_pairs(lengths)});
      });
}

template <class T>
void run_unique(conformance& suite) {
  suite.run<view<T>, int>("unique", [](auto x, int axis) { return da::unique(x, axis); });
  suite.run<view<T>, int>("unique_all", [](auto x, int axis) {
    const auto [parts, first, inverse, counts] = da::unique_all(x, axis);
    return std::tuple{parts, first, inverse, counts};
  });
}

template <class T>
void run_named_bins(conformance& suite) {
  using method = da::bin_method;
  const std::map<std::string, method> methods{
      {"auto", method::automatic},  {"fd", method::fd},       {"doane", method::doane},
      {"scott", method::scott},     {"stone", method::stone}, {"rice", method::rice},
      {"sturges", method::sturges}, {"sqrt", method::sqrt}};
  suite.run<view<T>, std::string, std::optional<doubles>>(
      "histogram", [&](auto x, const auto& name, auto range) {
        if (!range) return da::histogram(x, methods.at(name));
        return da::histogram(x, methods.at(name), {.range = {range->at(0), range->at(1)}});
      });
}

auto flattened(const da::histogramdd_result<double>& found) {
  return std::tuple{found.totals, found.edges};
}

}  // namespace

TEST_CASE("pad's computed modes, unique, named bins, histogramdd and polyfit conform to NumPy") {
  conformance suite("summaries");
  run_computed_margins<int>(suite);
  run_computed_margins<float>(suite);
  run_computed_margins<da::complex<double>>(suite);
  run_pad_statistic<int>(suite);
  run_pad_statistic<float>(suite);
  run_unique<std::int16_t>(suite);
  run_unique<float>(suite);
  run_named_bins<double>(suite);
  run_named_bins<int>(suite);

  suite.run<reals, dims, doubles, bool>("histogramdd",
                                        [](auto x, auto bins, const auto& ends, bool density) {
                                          da::histogramdd_options options{.density = density};
                                          for (std::size_t i = 0; i < ends.size(); i += 2)
                                            options.range[i / 2] = {ends[i], ends[i + 1]};
                                          return flattened(da::histogramdd(x, bins, options));
                                        });
  suite.run<reals, view<int>, view<int>, reals, bool>(
      "histogramdd", [](auto x, auto y, auto edges, auto weights, bool density) {
        return flattened(da::histogramdd(std::tie(x, y), std::tuple(3, edges),
                                         {.density = density, .weights = weights}));
      });

  using output = da::polyfit_output;
  const auto polyfit = [](auto x, auto y, int degree) { return da::polyfit(x, y, degree); };
  suite.run<reals, reals, int>("polyfit", polyfit);
  suite.run<view<int>, view<float>, int>("polyfit", polyfit);
  suite.run<reals, view<da::complex<double>>, int>("polyfit", polyfit);
  suite.run<reals, reals, int, std::optional<double>>(
      "polyfit_full", [](auto x, auto y, int degree, auto rcond) {
        const auto [p, residuals, rank, s, cutoff] =
            da::polyfit<output::full>(x, y, degree, {.rcond = rcond});
        return std::tuple{p, residuals, rank, s, cutoff};
      });
  suite.run<reals, reals, int, reals, bool>(
      "polyfit_cov", [](auto x, auto y, int degree, auto w, bool unscaled) {
        const auto [p, cov] = unscaled ? da::polyfit<output::cov_unscaled>(x, y, degree, {.w = w})
                                       : da::polyfit<output::cov>(x, y, degree, {.w = w});
        return std::tuple{p, cov};
      });
  suite.finish();
}

TEST_CASE("pad takes its options in braces") {
  const auto a = da::array<int>({4, 8, 9});
  CHECK(values(da::pad(a, 2, {.mode = da::pad_mode::linear_ramp})) == ints{0, 2, 4, 8, 9, 4, 0});
  CHECK(values(da::pad(a, 1, {.mode = da::pad_mode::linear_ramp, .end_values = {1, 2}})) ==
        ints{1, 4, 8, 9, 2});
  CHECK(values(da::pad<float>(a, 1, {.mode = da::pad_statistic::mean, .stat_length = 2})) ==
        floats{6, 4, 8, 9, 8.5});
  const auto roomy = da::pad(a, {1, 2}, {.mode = da::pad_mode::empty});
  CHECK(values(roomy(da::slice(1, -2))) == values(a));
  CHECK(message_of<da::value_error>([&] {
          da::pad(a, 1, {.mode = da::pad_mode::linear_ramp, .end_values = 0.5});
        }).starts_with("pad: 0.5 does not fit int32"));
}

TEST_CASE("rows with NaN can count as equal, and the other variants of unique take an axis") {
  const auto m = da::array<float>({{NAN, 1}, {0, 2}, {NAN, 1}, {-0.0, 2}});
  CHECK(values(da::unique_counts(m, 0).counts) == longs{2, 1, 1});
  CHECK(values(da::unique_inverse(m, 0, {.equal_nan = true}).inverse_indices) == longs{1, 0, 1, 0});
}

TEST_CASE("bins are refused where they cannot be meant, and so is a covariance") {
  const auto x = da::array({1.0, 1.0, 1.0, 2.0});
  CHECK_THROWS_AS(da::histogram(x, da::bin_method::fd, {.weights = x}), da::value_error);
  CHECK(values(std::get<0>(da::histogram(x, da::bin_method::sqrt, {.density = true}))) ==
        doubles{1.5, 0.5});
  CHECK(values(da::histogramdd(x, {2}, {.range = {{0, 3}}}).totals) == doubles{3, 1});
  CHECK(da::histogramdd(x.reshape({2, 2})).totals.shape() == dims{10, 10});
  CHECK(message_of<da::value_error>([&] { da::histogramdd(x, 2, {.range = {{0, 3}, {0, 3}}}); }) ==
        "histogramdd: a range for axis 1 of only 1");
  CHECK(message_of<da::linalg_error>([&] {
          da::polyfit<da::polyfit_output::cov>(x, x, 2);
        }).starts_with("polyfit: the samples determine only 2 of 3 coefficients"));
  CHECK_THROWS_AS(da::polyfit(da::array<double>({1, NAN}), da::ones(2), 1), da::linalg_error);
}
