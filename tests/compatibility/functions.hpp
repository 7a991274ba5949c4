// Reductions, statistics, ordering and calculus.
#pragma once

#include "expect.hpp"

inline void use_reductions() {
  const auto m = matrix();
  gives({3, 1}, da::sum(m, 1, {.keepdims = true}));
  gives({3, 1}, m.sum(1, {.keepdims = true}));
  gives({3}, m.T().max(0));
  gives({3, 8}, da::concatenate({m, m * 2}, 1));
  gives({3, 1}, da::prod(m, 1, {.keepdims = true}));
  gives({3, 1}, da::mean(m, 1, {.keepdims = true}));
  gives({3, 1}, da::min(m, 1, {.keepdims = true}));
  gives({3, 1}, da::max(m, 1, {.keepdims = true}));
  gives({3, 1}, da::ptp(m, 1, {.keepdims = true}));
  gives({3, 1}, da::nansum(m, 1, {.keepdims = true}));
  gives({3, 1}, da::nanprod(m, 1, {.keepdims = true}));
  gives({3, 1}, da::nanmean(m, 1, {.keepdims = true}));
  gives({3, 1}, da::nanmin(m, 1, {.keepdims = true}));
  gives({3, 1}, da::nanmax(m, 1, {.keepdims = true}));
  gives({3, 1}, da::median(m, 1, {.keepdims = true}));
  gives({3, 1}, da::nanmedian(m, 1, {.keepdims = true}));
  gives<int64_t>({3}, da::argmin(m, 1));
  gives<int64_t>({3}, da::argmax(m, 1));
  gives<int64_t>({3}, da::nanargmin(m, 1));
  gives<int64_t>({3}, da::nanargmax(m, 1));
  gives<bool>({3}, da::any(m, 1));
  gives<bool>({3}, da::all(m, 1));
  gives({1, 4}, da::var(m, 0, {.ddof = 1, .keepdims = true}));
  gives({1, 4}, da::stddev(m, 0, {.ddof = 1, .keepdims = true}));
  gives({1, 4}, da::nanvar(m, 0, {.ddof = 1, .keepdims = true}));
  gives({1, 4}, da::nanstd(m, 0, {.ddof = 1, .keepdims = true}));
  gives({3, 4}, da::cumsum(m, 1));
  gives({3, 4}, da::cumprod(m, 1));
  gives({3, 4}, da::nancumsum(m, 1));
  gives({3, 4}, da::nancumprod(m, 1));
  gives({3, 5}, da::cumulative_sum(m, 1, {.include_initial = true}));
  gives({3, 5}, da::cumulative_prod(m, 1, {.include_initial = true}));
  gives({}, da::sum(m));
  gives<float>({1, 1}, da::sum<float>(m, {0, 1}, da::keepdims));
  gives({4}, da::reduce(m, std::plus{}, 0.0, 0));
  gives({3, 4}, da::scan(m, std::plus{}, 0));
  holds(da::allclose(m, m + 1, {.atol = 2}) && da::array_equal(m, m, {.equal_nan = true}));
}

inline void use_statistics() {
  const auto m = matrix();
  const auto v = vector();
  const auto i = places();
  gives({2, 3}, da::quantile(m, {0.25, 0.5}, 1));
  gives({2, 3}, da::percentile(m, {0.25, 0.5}, 1));
  gives({2, 3}, da::nanquantile(m, {0.25, 0.5}, 1));
  gives({2, 3}, da::nanpercentile(m, {0.25, 0.5}, 1));
  using enum da::quantile_method;
  for (const auto method : {linear, lower, higher, nearest, midpoint, inverted_cdf,
                            averaged_inverted_cdf, closest_observation, interpolated_inverted_cdf,
                            hazen, weibull, median_unbiased, normal_unbiased}) {
    gives({1, 1}, da::quantile(m, 0.5, {.method = method, .keepdims = true}));
  }
  gives({3, 1}, da::average(m, 1, {.weights = v, .keepdims = true}));
  gives({3, 3},
        da::cov(m, {.rowvar = true, .bias = true, .ddof = 0, .fweights = v, .aweights = v}));
  gives({8, 8}, da::corrcoef(m, m, {.rowvar = false}));
  gives<int64_t>({5}, da::bincount(i, {.minlength = 5}));
  gives({3}, da::bincount(i, {.weights = i}));
  gives<int64_t>({3, 4}, da::digitize(m, v, {.right = true}));
  gives<int64_t>({5}, std::get<0>(da::histogram(m, 5, {.range = {0, 9}})));
  gives({3}, std::get<0>(da::histogram(m, v, {.density = true, .weights = m})));
  gives({6}, da::histogram_bin_edges(m, 5));
  gives({5, 5}, std::get<0>(da::histogram2d(v, v, 5, {.range = {{0, 9}, {0, 9}}})));
}

inline void use_ordering() {
  const auto m = matrix();
  const auto v = vector();
  gives({12}, da::unique(m));
  gives({12}, da::unique_values(m));
  gives({3, 4}, da::sort(m, 0, {.descending = true}));
  gives<int64_t>({12}, da::argsort(m, _));
  gives({3, 4}, da::partition(m, 3, 1));
  gives<int64_t>({3, 4}, da::argpartition(m, 3, 1));
  gives<int64_t>({4}, da::lexsort(std::tie(v, v)));
  gives<int64_t>({3, 4},
                 da::searchsorted(v, m, {.side = da::side::right, .sorter = da::argsort(v)}));
  gives<int64_t>({}, da::searchsorted(v, 2, {.side = da::side::left}));
  gives<int64_t>({12}, da::unique_counts(m).counts);
  gives<int64_t>({3, 4}, da::unique_inverse(m).inverse_indices);
  const auto [values, first, inverse, counts] = da::unique_all(m, {.equal_nan = true});
  gives({12}, values);
  gives<int64_t>({3, 4}, inverse);
  gives<bool>({3, 4}, da::isin(m, v, {.invert = true}));
  gives({4}, da::intersect1d(m, v));
  gives({12}, da::union1d(m, v));
  gives({8}, da::setdiff1d(m, v));
}

inline void use_numerics() {
  const auto m = matrix();
  const auto v = vector();
  gives({3, 4}, da::diff(m, 2, 1, {.prepend = 0, .append = 0}));
  gives({3, 4}, da::unwrap(m, {.discont = 4, .axis = 0, .period = 8}));
  gives({3, 4}, da::gradient(m, 0.5, {.axis = 0, .edge_order = 2}));
  gives({3, 4}, std::get<1>(da::gradient<2>(m)));
  gives({4}, da::trapezoid(m, {.dx = 2, .axis = 0}));
  gives({3}, da::trapezoid(m, v));
  gives({3, 4}, da::interp(m, v, v, {.left = 0, .right = 0}));
  gives({3, 4}, da::interp(m, v, v, {.period = 9}));
  gives({3, 4}, da::polyval(v, m));
  gives({4}, da::convolve(v, v, {.mode = da::convolve_mode::same}));
  gives({1}, da::convolve(v, v, {.mode = da::convolve_mode::valid}));
  gives({7}, da::correlate(v, v, {.mode = da::convolve_mode::full}));
}

inline void use_routines() {
  auto m = matrix();
  const auto v = vector();
  const auto i = places();
  gives({3, 2}, da::delete_(m, {0, 2}, 1));
  gives({4, 4}, da::insert(m, 1, v, 0));
  gives({3, 4}, da::select(std::forward_as_tuple(m > 3, v > 1), std::forward_as_tuple(m, 0), -1));
  gives({3}, da::choose(i, v, {.mode = da::index_mode::clip}));
  gives<int64_t>({6}, da::triu_indices(3, 1, 4)[0]);
  gives<int64_t>({6}, da::tril_indices(3)[0]);
  gives<int64_t>({9}, da::triu_indices_from(m)[0]);
  gives<int64_t>({3}, da::tril_indices_from(m, -1)[0]);
  gives<int64_t>({3}, da::diag_indices(3)[1]);
  gives<int64_t>({3}, da::diag_indices_from<2>(da::eye(3))[1]);
  gives<int64_t>({1, 3}, std::get<1>(da::ix_(i, i)));
  gives({3, 4}, da::divmod(m, 2).remainder);
  gives<int>({3, 4}, da::frexp(m).exponent);
  gives({3, 4}, da::modf(m).fractional);
  const auto packed = da::packbits(m > 3, 1, {.bitorder = da::bitorder::little});
  gives<std::uint8_t>({3, 4}, da::unpackbits(packed, 1, {.count = 4}));
  gives<float>({3, 8}, m.view<float>());
  gives({4, 2}, da::vander(v, 2, {.increasing = true}));
  gives({3}, da::polyfit(v, v, 2, {.rcond = 1e-9, .w = v}));
  gives({2, 2}, da::polyfit<da::polyfit_output::cov>(v, v, 1).cov);
  gives<int64_t>({}, da::polyfit<da::polyfit_output::full>(v, v, 1).rank);
  gives({3, 4}, da::unique(m, 0));
  gives({8}, da::pad(v, 2, {.mode = da::pad_mode::linear_ramp, .end_values = {1, 2}}));
  gives({8}, da::pad(v, 2, {.mode = da::pad_mode::reflect, .reflect_type = da::reflect_type::odd}));
  gives({8}, da::pad(v, 2, {.mode = da::pad_statistic::median, .stat_length = 3}));
  gives({3}, da::histogram_bin_edges(v, da::bin_method::sqrt));
  gives({2, 3}, da::histogramdd(std::tie(v, v), {2, 3}, {.density = true}).totals);
  da::fill_diagonal(m, 0, {.wrap = true});
  da::maximum_at(m, i, 2);
  da::minimum_at(m, std::tie(i, i), 1);
  holds(da::sum(m(0)).item() == 10);
  da::set_printoptions(da::get_printoptions());
}
