// SciPy's special functions. Given an array, an elementwise one is lazy. Given a scalar, it returns
// a number, in device code too. Integers give `double`.
#pragma once

#include <devarray/array/operators.hpp>
#include <devarray/backend/staged_math.hpp>
#include <devarray/scalar/ops/special.hpp>
#include <devarray/special/exp_totals.hpp>

#include <utility>

namespace devarray::special {

#define DEVARRAY_UNARY(name, op)                                       \
  template <detail::scalar X>                                          \
  DEVARRAY_FN auto name(X x) {                                         \
    return detail::scalar_result(detail::ops::op{}, x);                \
  }                                                                    \
  template <detail::lazy_operands X>                                   \
  auto name(X&& x) {                                                   \
    return detail::elementwise(detail::ops::op{}, std::forward<X>(x)); \
  }

/// The gamma function, which is (x − 1)! for a whole x.
DEVARRAY_UNARY(gamma, gamma)
/// The logarithm of the absolute value of `gamma`.
DEVARRAY_UNARY(gammaln, gammaln)
/// The inverse of the error function.
DEVARRAY_UNARY(erfinv, erfinv)
/// The probability that a standard normal number is below x.
DEVARRAY_UNARY(ndtr, ndtr)
/// The logistic function, 1 / (1 + exp(−x)).
DEVARRAY_UNARY(expit, expit)
/// The modified Bessel function of order 0.
DEVARRAY_UNARY(i0, i0)
/// The Bessel function of the first kind, of order 0.
DEVARRAY_UNARY(j0, j0)
/// The Bessel function of the first kind, of order 1.
DEVARRAY_UNARY(j1, j1)

#undef DEVARRAY_UNARY

// glibc's own `gamma` is the logarithm. After `using namespace`, it would beat the template for a
// `double`; beside this overload such a call does not compile.
DEVARRAY_FN inline double gamma(double x) { return detail::ops::gamma{}(x); }

/// log(sum(exp(x))), in one pass that cannot overflow. Of nothing it is −∞.
template <array_like X, detail::axes_argument Axes = detail::braced_axes>
auto logsumexp(const X& x, const Axes& axes, reduce_options options = {}) {
  using T = detail::mean_t<value_type_t<X>>;
  const detail::exp_totals<detail::compute_t<T>> totals(
      {"logsumexp", x.shape(), axes, options.keepdims}, x);
  return detail::cast_to<T>(totals.peaks + devarray::log1p(totals.rests)).eval();
}
template <array_like X>
auto logsumexp(const X& x, reduce_options options = {}) {
  return logsumexp(x, _, options);
}

/// exp(x) / sum(exp(x)) along some axes, or all. One pass finds the sums, and one divides by them.
template <array_like X>
auto softmax(const X& x, const axis_list& axes = _) {
  using T = detail::mean_t<value_type_t<X>>;
  using real = detail::compute_t<T>;
  const detail::reduction over("softmax", x.shape(), axes, true);
  over.require_elements();
  const detail::exp_totals<real> totals(over, x);
  return detail::cast_to<T>(devarray::exp(detail::cast_to<real>(x) - totals.peaks) *
                            detail::fuse(detail::normaliser_op{}, totals.peaks, totals.rests))
      .eval();
}

}  // namespace devarray::special
