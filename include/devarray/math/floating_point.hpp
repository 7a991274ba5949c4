// Elementwise functions about precision: rounding to decimals, fma, ldexp and isclose.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/math/fusing.hpp>
#include <devarray/scalar/exact.hpp>

#include <concepts>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// Rounded to a number of decimals, halves to even.
/// A negative number counts to the left of the point.
template <detail::lazy_operands X>
auto round(X&& x, int decimals) {
  return detail::elementwise(detail::ops::round_to_decimals(decimals), std::forward<X>(x));
}

template <detail::scalar X>
DEVARRAY_FN auto round(X x, int decimals) {
  return detail::scalar_result(detail::ops::round_to_decimals(decimals), x);
}

/// Another name for `round`.
template <detail::lazy_operands X>
auto around(X&& x, int decimals) {
  return devarray::round(std::forward<X>(x), decimals);
}

template <detail::scalar X>
DEVARRAY_FN auto around(X x, int decimals) {
  return devarray::round(x, decimals);
}

/// a × b + c, rounded once.
template <class A, class B, class C>
  requires detail::lazy_operands<A, B, C>
auto fma(A&& a, B&& b, C&& c) {
  return detail::elementwise(detail::ops::fma{}, std::forward<A>(a), std::forward<B>(b),
                             std::forward<C>(c));
}

template <detail::scalar A, detail::scalar B, detail::scalar C>
DEVARRAY_FN auto fma(A a, B b, C c) {
  return detail::scalar_result(detail::ops::fma{}, a, b, c);
}

/// x times 2 to an integer power.
template <class X, class N>
  requires detail::lazy_operands<X, N>
auto ldexp(X&& x, N&& exponent) {
  return detail::fuse_ldexp(std::forward<X>(x), std::forward<N>(exponent));
}

template <detail::real_scalar X, std::integral N>
DEVARRAY_FN auto ldexp(X x, N exponent) {
  using T = detail::scalar_operand_t<detail::promotion::to_inexact, X>;
  return detail::ops::ldexp{}(detail::convert<T>(x), exponent);
}

/// The tolerances of `isclose` and `allclose`.
struct isclose_options {
  double rtol = 1e-5;
  double atol = 1e-8;
  bool equal_nan = false;
};

/// Whether |a − b| <= atol + rtol × |b|: `isclose(a, b, {.rtol = 1e-9})`.
template <class A, class B>
  requires detail::lazy_operands<A, B>
auto isclose(A&& a, B&& b, const isclose_options& options = {}) {
  return detail::fuse_isclose({{}, options.rtol, options.atol, options.equal_nan},
                              std::forward<A>(a), std::forward<B>(b));
}

template <detail::scalar A, detail::scalar B>
DEVARRAY_FN bool isclose(A a, B b, const isclose_options& options = {}) {
  using namespace detail;
  if constexpr (numeric<A> && numeric<B> && (long_integer<A> || long_integer<B>)) {
    return ops::isclose_by_value{options.rtol, options.atol}(a, b);
  } else {
    return scalar_result(ops::isclose{{}, options.rtol, options.atol, options.equal_nan}, a, b);
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
