// Elementwise functions with two results. Given an array, each result is a lazy expression. Given
// scalars alone, each is a number, in device code too.
#pragma once

#include <devarray/math/functions.hpp>
#include <devarray/scalar/ops/parts.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// What `divmod` returns.
template <class Quotient, class Remainder>
struct divmod_result {
  Quotient quotient;
  Remainder remainder;
};

/// What `frexp` returns.
template <class Mantissa, class Exponent>
struct frexp_result {
  Mantissa mantissa;  ///< From ½ up to 1 in size. Zero, infinity and NaN stay as they are.
  Exponent exponent;  ///< Of type `int32_t`.
};

/// What `modf` returns. Both parts have the number's sign.
template <class Fractional, class Integral>
struct modf_result {
  Fractional fractional;
  Integral integral;
};

/// `floor_divide` and `remainder` together: `auto [q, r] = divmod(a, b)`.
template <class A, class B>
  requires detail::lazy_operands<A, B>
auto divmod(const A& a, const B& b) {
  using result =
      divmod_result<decltype(devarray::floor_divide(a, b)), decltype(devarray::remainder(a, b))>;
  return result{devarray::floor_divide(a, b), devarray::remainder(a, b)};
}
template <detail::scalar A, detail::scalar B>
DEVARRAY_FN auto divmod(A a, B b) {
  const auto quotient = devarray::floor_divide(a, b);
  using T = std::remove_const_t<decltype(quotient)>;
  return divmod_result<T, T>{quotient, devarray::remainder(a, b)};
}

#define DEVARRAY_IN_TWO_PARTS(name, first_op, second_op)                                          \
  template <detail::lazy_operands X>                                                              \
  auto name(const X& x) {                                                                         \
    auto first = detail::elementwise(detail::ops::first_op{}, x);                                 \
    auto second = detail::elementwise(detail::ops::second_op{}, x);                               \
    return name##_result<decltype(first), decltype(second)>{std::move(first), std::move(second)}; \
  }                                                                                               \
  template <detail::scalar X>                                                                     \
  DEVARRAY_FN auto name(X x) {                                                                    \
    auto first = detail::scalar_result(detail::ops::first_op{}, x);                               \
    auto second = detail::scalar_result(detail::ops::second_op{}, x);                             \
    return name##_result<decltype(first), decltype(second)>{first, second};                       \
  }

/// x as a mantissa times 2 to a power: `auto [mantissa, exponent] = frexp(x)`.
DEVARRAY_IN_TWO_PARTS(frexp, frexp_mantissa, frexp_exponent)
/// What is after the point, and what is before it: `auto [fractional, integral] = modf(x)`.
DEVARRAY_IN_TWO_PARTS(modf, fractional_part, integral_part)

#undef DEVARRAY_IN_TWO_PARTS

}  // namespace devarray::inline DEVARRAY_ABI
