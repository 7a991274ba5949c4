// The median and the quantiles of one sorted row.
#pragma once

#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/statistics/quantile_options.hpp>

#include <cmath>
#include <cstdint>

namespace devarray::detail {

enum class nan_policy : std::uint8_t { propagate, skip };

/// Sorted rows, one after another.
template <class T>
struct sorted_table {
  const T* values;
  int64_t length;
  nan_policy nans;

  /// How many of a row's values are not NaN. If NaN propagates and the row has one, it gives 0.
  DEVARRAY_FN int64_t usable(const T* row) const {
    if (length == 0 || !is_nan(row[length - 1])) return length;
    int64_t count = 0;
    for (int64_t left = nans == nan_policy::skip ? length : 0; left > 0; left /= 2) {
      if (!is_nan(row[count + (left / 2)])) count += left - (left / 2);
    }
    return count;
  }
};

template <class T>
struct median_op {
  using result = mean_t<T>;
  sorted_table<T> table;

  DEVARRAY_FN result operator()(int64_t row_start) const {
    if (table.length == 0) return convert<result>(wide_t<T>{} * not_a_number<double>());
    const T* const row = table.values + row_start;
    const int64_t count = table.usable(row);
    if (count == 0) return convert<result>(row[table.length - 1]);
    return convert<result>(halfway(row[(count - 1) / 2], row[count / 2]));
  }
};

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

template <class T, class Result>
struct quantile_op {
  sorted_table<T> table;
  quantile_method method;
  double whole;  // The greatest q: 1 for quantiles and 100 for percentiles.

  template <class Q>
  DEVARRAY_FN Result operator()(int64_t row_start, Q q) const {
    const T* const row = table.values + row_start;
    const int64_t count = table.usable(row);
    if (count == 0) return not_a_number<Result>();
    const auto n = static_cast<double>(count);
    const double place =
        std::fmin(std::fmax(quantile_place(method, n, convert<double>(q) / whole), 0.0), n - 1);
    const auto index = static_cast<int64_t>(place);
    const double fraction = place - std::floor(place);
    if constexpr (floating<Result>) {
      if (fraction != 0) {
        return convert<Result>(part_way<compute_t<Result>>(row[index], row[index + 1], fraction));
      }
    }
    return convert<Result>(row[index]);
  }
};

}  // namespace devarray::detail
