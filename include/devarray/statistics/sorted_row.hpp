// Where a quantile lies in a sorted row, and its estimate from the values there.
#pragma once

#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/statistics/quantile_options.hpp>

#include <cmath>
#include <cstdint>

namespace devarray::detail {

enum class nan_policy : std::uint8_t { propagate, skip };

/// The place of quantile `q` among `n` sorted values, counted from 0. A fraction interpolates.
/// Each step rounds as NumPy's does, since the discrete methods jump where a place is whole.
DEVARRAY_FN inline double quantile_place(quantile_method method, double n, double q) {
  const double among_gaps = rounded_multiply(n - 1, q);
  const double among_values = rounded_multiply(n, q);
  double alpha = 0;
  double beta = 0;
  switch (method) {
    case quantile_method::linear:
      return among_gaps;
    case quantile_method::lower:
      return std::floor(among_gaps);
    case quantile_method::higher:
      return std::ceil(among_gaps);
    case quantile_method::nearest:
      return std::rint(among_gaps);
    case quantile_method::midpoint:
      return (std::floor(among_gaps) + std::ceil(among_gaps)) / 2;
    case quantile_method::inverted_cdf:
      return std::ceil(among_values) - 1;
    case quantile_method::averaged_inverted_cdf:
      return (std::ceil(among_values) - 1 + std::floor(among_values)) / 2;
    case quantile_method::closest_observation:
      return std::rint(among_values) - 1;
    case quantile_method::interpolated_inverted_cdf:
      beta = 1;
      break;
    case quantile_method::hazen:
      alpha = beta = 0.5;
      break;
    case quantile_method::weibull:
      break;
    case quantile_method::median_unbiased:
      alpha = beta = 1.0 / 3;
      break;
    case quantile_method::normal_unbiased:
      alpha = beta = 0.375;
      break;
  }
  return among_values + (alpha + rounded_multiply(q, 1 - alpha - beta)) - 1;
}

/// Whether a method always gives one of the values.
constexpr bool picks_a_value(quantile_method method) {
  return method == quantile_method::lower || method == quantile_method::higher ||
         method == quantile_method::nearest || method == quantile_method::inverted_cdf ||
         method == quantile_method::closest_observation;
}

/// The place of a quantile among `count` sorted values.
struct place_op {
  quantile_method method;
  double whole;  // The greatest q: 1 for quantiles and 100 for percentiles.

  template <class Q>
  DEVARRAY_FN double operator()(int64_t count, Q q) const {
    const auto n = static_cast<double>(count);
    return std::fmax(std::fmin(quantile_place(method, n, convert<double>(q) / whole), n - 1), 0.0);
  }
};

/// Estimates from rows of `length` values. Each is a sorted row, or has only the `neighbours` of
/// its place.
template <class T, class Result, bool IsMedian>
struct estimate_op {
  const T* values;
  int64_t length;
  bool is_sorted;
  nan_policy nans;

  DEVARRAY_FN Result operator()(int64_t row_start, double place) const {
    if (length == 0) return convert<Result>(wide_t<T>{} * not_a_number<double>());
    const auto index = static_cast<int64_t>(place);
    const T* const row = values + row_start;
    const T* const near = row + (is_sorted ? index : 0);
    const T below = near[0];
    if constexpr (!std::integral<T>) {
      const T last = row[length - 1];
      if (is_nan(nans == nan_policy::propagate ? last : below)) return convert<Result>(last);
    }
    const double fraction = place - static_cast<double>(index);
    if constexpr (IsMedian) {
      if (fraction != 0) return convert<Result>(halfway(below, near[1]));
    } else if constexpr (floating<Result>) {
      if (fraction != 0)
        return convert<Result>(part_way<compute_t<Result>>(below, near[1], fraction));
    }
    return convert<Result>(below);
  }
};

}  // namespace devarray::detail
