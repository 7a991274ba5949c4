// Covariance and correlation matrices, as products of centred rows.
#pragma once

#include <devarray/array/compound.hpp>
#include <devarray/array/elementwise.hpp>
#include <devarray/array/options.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/functions.hpp>
#include <devarray/reduce/functions.hpp>
#include <devarray/reduce/scaling.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/shape/dimensions.hpp>
#include <devarray/shape/joining.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace devarray::detail {

/// Called with an observation's index, it gives the weight. As a reducer of all the indices, it
/// gives the totals that `cov` needs, and counts the weights that are not allowed.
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

/// `weights` are none, or one for each observation, and `total` is their sum.
template <class T, class... Weights>
scaled_covariance<T> centred_products(const device_view<const T>& rows, double total,
                                      double freedom, const Weights&... weights) {
  device_array<int> exponents = scale_exponents(rows, 1);
  device_array<T> centred = fuse(scale_down_op{}, rows, exponents);
  centred -= sum((centred * ... * weights), 1, keepdims) / total;
  device_view<const T> weighted = centred;
  if constexpr (sizeof...(Weights) > 0 || complex_number<T>) {
    weighted = device_view<const T>((elementwise(ops::conj{}, centred) * ... * weights));
  }
  return {matmul(centred, weighted.transpose()) * (1 / std::max(freedom, 0.0)),
          std::move(exponents)};
}

template <class T>
scaled_covariance<T> covariance_of(const device_view<const T>& rows, int64_t ddof = 1) {
  const auto count = static_cast<double>(rows.shape(1));
  return centred_products(rows, count, count - static_cast<double>(ddof));
}

/// With weights, it waits for the device to check them.
template <class T>
scaled_covariance<T> covariance_of(const device_view<const T>& rows, int64_t ddof,
                                   const real_array& frequencies, const real_array& importances) {
  if (!frequencies && !importances) return covariance_of(rows, ddof);
  const dims shape{rows.shape(1)};
  frequencies.require_shape("cov", shape);
  importances.require_shape("cov", shape);
  dependent_t<observation_weights, T> weight_of{frequencies.reader(), importances.reader()};
  if (importances) {
    weight_of.importance_exponent =
        scale_exponents(fuse(weight_of.importance, flat_indices(shape)), _).item();
  }
  const auto totals = reduction("cov", shape, _).run(weight_of, flat_indices(shape)).item();
  if (totals.faults > 0) {
    fail<value_error>("cov: ", totals.faults,
                      " weights are negative, or are fweights and not whole");
  }
  if (totals.sum == 0) fail<value_error>("cov: the weights sum to zero");
  const double freedom =
      totals.sum - (static_cast<double>(ddof) * (totals.sum_by_importance / totals.sum));
  return centred_products(rows, totals.sum, freedom, fuse(weight_of, flat_indices(shape)));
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
  const scaled_covariance<T> covariance = covariance_of(rows);
  const auto variances = diagonal(covariance.matrix);
  return fuse(correlation_op{}, covariance.matrix, variances(_, newaxis), variances)
      .reshape(covariance.result_shape());
}

}  // namespace devarray::detail
