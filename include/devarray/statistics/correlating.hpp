// Covariance and correlation matrices. They call `matmul`, and so need its library.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/statistics/covariance.hpp>

#include <optional>
#include <utility>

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

/// The covariance of each variable with each, in double precision. For one variable it is 0-d.
template <array_like X>
auto cov(const X& x, const cov_options& options) {
  const detail::operation_scope named("cov");
  const auto rows = detail::variables_of<detail::covariance_t<X>>(x, options.rowvar);
  const int64_t ddof = options.ddof.value_or(options.bias ? 0 : 1);
  return detail::covariance_of(rows, ddof, options.fweights, options.aweights).unscaled();
}

template <array_like X>
auto cov(const X& x) {
  const detail::operation_scope named("cov");
  return detail::covariance_of(detail::variables_of<detail::covariance_t<X>>(x, true)).unscaled();
}

/// The same for the variables of `x` and then those of `y`.
template <array_like X, array_like Y>
auto cov(const X& x, const Y& y, cov_options options) {
  const detail::operation_scope named("cov");
  const bool rowvar = std::exchange(options.rowvar, true);
  return cov(detail::variables_of<detail::covariance_t<X, Y>>(x, y, rowvar), options);
}

template <array_like X, array_like Y>
auto cov(const X& x, const Y& y) {
  return cov(detail::variables_of<detail::covariance_t<X, Y>>(x, y, true));
}

/// Pearson's correlation of each variable with each.
template <array_like X>
auto corrcoef(const X& x, corrcoef_options options = {}) {
  const detail::operation_scope named("corrcoef");
  return detail::correlation_of(detail::variables_of<detail::covariance_t<X>>(x, options.rowvar));
}
template <array_like X, array_like Y>
auto corrcoef(const X& x, const Y& y, corrcoef_options options = {}) {
  const detail::operation_scope named("corrcoef");
  return detail::correlation_of(
      detail::variables_of<detail::covariance_t<X, Y>>(x, y, options.rowvar));
}

}  // namespace devarray::inline DEVARRAY_ABI
