// Covariance and correlation matrices. They call `matmul`, and so need its library.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/matmul.hpp>
#include <devarray/reduce.hpp>
#include <devarray/reduce/scaling.hpp>
#include <devarray/shape/join.hpp>
#include <devarray/shape/rearrange.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `cov`. Checking weights waits for the device.
struct cov_options {
  bool rowvar = true;  ///< Whether each row is a variable, or each column.
  bool bias = false;   ///< Whether to divide by the number of observations, not one less.
  std::optional<int64_t> ddof{};  ///< What to take off that number, in place of `bias`.
  detail::real_array fweights{};  ///< How many times each observation occurs.
  detail::real_array aweights{};  ///< How much each observation counts.
};

/// The options of `corrcoef`.
struct corrcoef_options {
  bool rowvar = true;  ///< Whether each row is a variable, or each column.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// The weight of each observation, and the reducer of their indices to what `cov` must know.
struct observation_weights {
  struct accumulator {
    double sum;
    double sum_by_importance;
    int64_t faults;
  };
  using result_type = accumulator;

  real_reader frequency;
  real_reader importance;
  int importance_exponent = 0;  // Only the ratios of importances matter, so they may be scaled.

  DEVARRAY_FN double scaled_importance(int64_t i) const {
    return times_power_of_two(importance(i), -importance_exponent);
  }

  DEVARRAY_FN double operator()(int64_t i) const {
    return rounded_multiply(frequency(i), scaled_importance(i));
  }

  DEVARRAY_FN accumulator identity() const { return {}; }
  DEVARRAY_FN accumulator as_total(int64_t i) const {
    const bool is_faulty =
        frequency(i) < 0 || frequency(i) != std::rint(frequency(i)) || importance(i) < 0;
    return {(*this)(i), rounded_multiply((*this)(i), scaled_importance(i)), is_faulty ? 1 : 0};
  }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {a.sum + b.sum, a.sum_by_importance + b.sum_by_importance, a.faults + b.faults};
  }
  DEVARRAY_FN result_type finish(accumulator totals) const { return totals; }
};

template <class... X>
using covariance_t = promote_t<double, value_type_t<X>...>;

/// One variable to a row. 64-bit integers are counted from the first of their row, which a
/// covariance does not notice, so that `double` keeps their differences.
template <class T, array_like X>
device_view<const T> variables_of(const X& x, bool rowvar) {
  if (x.ndim() > 2) fail<shape_error>("cov: needs rank 2 or less, but the shape is ", x.shape());
  const auto as_rows = [&](const auto& values) {
    const auto rows = atleast_2d(values);
    return rowvar || x.ndim() < 2 ? rows : rows.transpose();
  };
  if constexpr (long_integer<value_type_t<X>>) {
    const auto rows = as_rows(readable(x));
    return cast_to<T>(fuse(difference_op{}, rows, rows(_, slice(1))));
  } else {
    return as_rows(readable_as<T>(x));
  }
}

/// The covariances of rows that were each divided by a power of two.
template <class T>
struct scaled_covariance {
  device_array<T> matrix;
  device_array<int> exponents;  // A column.

  /// For one variable, a result is 0-d.
  dims result_shape() const { return matrix.shape(0) == 1 ? dims{} : matrix.shape(); }

  device_array<T> unscaled() const {
    return fuse(scale_up_op{}, matrix, exponents, exponents.transpose()).reshape(result_shape());
  }
};

template <class T>
scaled_covariance<T> covariance_of(const device_view<const T>& rows, const cov_options& options) {
  const int64_t count = rows.shape(1);
  options.fweights.require_shape("cov", {count});
  options.aweights.require_shape("cov", {count});
  dependent_t<observation_weights, T> weight_of{options.fweights.reader(),
                                                options.aweights.reader()};
  if (options.aweights) {
    weight_of.importance_exponent =
        scale_exponents(fuse(weight_of.importance, flat_indices({count})), _).item();
  }
  const bool is_weighted = options.fweights || options.aweights;
  observation_weights::result_type totals{static_cast<double>(count), static_cast<double>(count),
                                          0};
  if (is_weighted) {
    totals = reduction("cov", {count}, _).run(weight_of, flat_indices({count})).item();
    if (totals.faults > 0) {
      fail<value_error>("cov: ", totals.faults,
                        " weights are negative, or are fweights and not whole");
    }
    if (totals.sum == 0) fail<value_error>("cov: the weights sum to zero");
  }
  const auto ddof = static_cast<double>(options.ddof.value_or(options.bias ? 0 : 1));
  const double freedom = totals.sum - (ddof * (totals.sum_by_importance / totals.sum));

  const auto weights = fuse(weight_of, flat_indices({count}));
  device_array<int> exponents = scale_exponents(rows, 1);
  device_array<T> centred = fuse(scale_down_op{}, rows, exponents);
  centred -= sum(centred * weights, 1, keepdims) / totals.sum;
  device_view<const T> weighted = centred;
  if (is_weighted || complex_number<T>) weighted = device_view<const T>(conj(centred) * weights);
  return {matmul(centred, weighted.transpose()) * (1 / std::max(freedom, 0.0)),
          std::move(exponents)};
}

/// The variables of `x` and then those of `y`.
template <class T, array_like X, array_like Y>
device_view<const T> variables_of(const X& x, const Y& y, bool rowvar) {
  return concatenate(std::array{variables_of<T>(x, rowvar), variables_of<T>(y, rowvar)});
}

/// A covariance over both deviations. Rounding could take it just beyond ±1.
struct correlation_op {
  template <class T>
  DEVARRAY_FN T operator()(T covariance, T row_variance, T column_variance) const {
    const T ratio =
        covariance / std::sqrt(ops::real{}(row_variance)) / std::sqrt(ops::real{}(column_variance));
    if constexpr (complex_number<T>) {
      return {ops::clip{}(ratio.real(), -1.0, 1.0), ops::clip{}(ratio.imag(), -1.0, 1.0)};
    } else {
      return ops::clip{}(ratio, -1.0, 1.0);
    }
  }
};

template <class T>
device_array<T> correlation_of(const device_view<const T>& rows) {
  const scaled_covariance<T> covariance = covariance_of(rows, {});
  const auto variances = diagonal(covariance.matrix);
  return fuse(correlation_op{}, covariance.matrix, variances(_, newaxis), variances)
      .reshape(covariance.result_shape());
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The covariance of each variable with each, in double precision. For one variable it is 0-d.
template <detail::array_like X>
auto cov(const X& x, const cov_options& options = {}) {
  using T = detail::covariance_t<X>;
  return detail::covariance_of(detail::variables_of<T>(x, options.rowvar), options).unscaled();
}

/// The same for the variables of `x` and then those of `y`.
template <detail::array_like X, detail::array_like Y>
auto cov(const X& x, const Y& y, const cov_options& options = {}) {
  using T = detail::covariance_t<X, Y>;
  return detail::covariance_of(detail::variables_of<T>(x, y, options.rowvar), options).unscaled();
}

/// Pearson's correlation of each variable with each.
template <detail::array_like X>
auto corrcoef(const X& x, corrcoef_options options = {}) {
  return detail::correlation_of(detail::variables_of<detail::covariance_t<X>>(x, options.rowvar));
}
template <detail::array_like X, detail::array_like Y>
auto corrcoef(const X& x, const Y& y, corrcoef_options options = {}) {
  return detail::correlation_of(
      detail::variables_of<detail::covariance_t<X, Y>>(x, y, options.rowvar));
}

}  // namespace devarray::inline DEVARRAY_ABI
