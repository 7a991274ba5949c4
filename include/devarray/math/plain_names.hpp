// After `using namespace devarray`, a call such as `pow(10, -3)` or `ceil(7)` keeps its C++ value.
//
// devarray's scalar forms match any number exactly, so they would beat the C library's functions,
// and they follow NumPy's rules. The overloads here beat both, and call the standard function. Only
// an unqualified call sees them: `da::pow` stops at devarray's own declarations.
#pragma once

#include <devarray/scalar/dtype.hpp>

#include <cmath>
#include <complex>
#include <concepts>
#include <cstdlib>
#include <numeric>
#include <type_traits>

namespace devarray::detail {
template <class... T>
concept built_in = (std::is_arithmetic_v<T> && ...);
}

// Outside `devarray`, so that calls within the library do not see it either.
namespace devarray_plain_names {

#define DEVARRAY_UNARY(name, standard)     \
  template <devarray::detail::scalar X>    \
    requires devarray::detail::built_in<X> \
  DEVARRAY_FN constexpr auto name(X x) {   \
    return standard(x);                    \
  }

#define DEVARRAY_BINARY(name, standard)                             \
  template <devarray::detail::scalar A, devarray::detail::scalar B> \
    requires devarray::detail::built_in<A, B>                       \
  DEVARRAY_FN constexpr auto name(A a, B b) {                       \
    return standard(a, b);                                          \
  }

DEVARRAY_UNARY(abs, std::abs)
DEVARRAY_UNARY(real, std::real)
DEVARRAY_UNARY(imag, std::imag)
DEVARRAY_UNARY(fabs, ::fabs)
DEVARRAY_UNARY(floor, ::floor)
DEVARRAY_UNARY(ceil, ::ceil)
DEVARRAY_UNARY(trunc, ::trunc)
DEVARRAY_UNARY(round, ::round)
DEVARRAY_UNARY(rint, ::rint)
DEVARRAY_UNARY(sqrt, ::sqrt)
DEVARRAY_UNARY(cbrt, ::cbrt)
DEVARRAY_UNARY(exp, ::exp)
DEVARRAY_UNARY(exp2, ::exp2)
DEVARRAY_UNARY(expm1, ::expm1)
DEVARRAY_UNARY(log, ::log)
DEVARRAY_UNARY(log2, ::log2)
DEVARRAY_UNARY(log10, ::log10)
DEVARRAY_UNARY(log1p, ::log1p)
DEVARRAY_UNARY(sin, ::sin)
DEVARRAY_UNARY(cos, ::cos)
DEVARRAY_UNARY(tan, ::tan)
DEVARRAY_UNARY(asin, ::asin)
DEVARRAY_UNARY(acos, ::acos)
DEVARRAY_UNARY(atan, ::atan)
DEVARRAY_UNARY(sinh, ::sinh)
DEVARRAY_UNARY(cosh, ::cosh)
DEVARRAY_UNARY(tanh, ::tanh)
DEVARRAY_UNARY(asinh, ::asinh)
DEVARRAY_UNARY(acosh, ::acosh)
DEVARRAY_UNARY(atanh, ::atanh)
DEVARRAY_UNARY(erf, ::erf)
DEVARRAY_UNARY(erfc, ::erfc)
DEVARRAY_BINARY(gcd, std::gcd)
DEVARRAY_BINARY(lcm, std::lcm)
DEVARRAY_BINARY(pow, ::pow)
DEVARRAY_BINARY(remainder, ::remainder)
DEVARRAY_BINARY(fmod, ::fmod)
DEVARRAY_BINARY(hypot, ::hypot)
DEVARRAY_BINARY(atan2, ::atan2)
DEVARRAY_BINARY(fmax, ::fmax)
DEVARRAY_BINARY(fmin, ::fmin)
DEVARRAY_BINARY(copysign, ::copysign)
DEVARRAY_BINARY(nextafter, ::nextafter)

#undef DEVARRAY_UNARY
#undef DEVARRAY_BINARY

template <devarray::detail::scalar A, devarray::detail::scalar B, devarray::detail::scalar C>
  requires devarray::detail::built_in<A, B, C>
DEVARRAY_FN constexpr auto fma(A a, B b, C c) {
  return ::fma(a, b, c);
}

template <devarray::detail::real_scalar X, std::integral N>
  requires devarray::detail::built_in<X>
DEVARRAY_FN constexpr auto ldexp(X x, N exponent) {
  return ::ldexp(x, static_cast<int>(exponent));
}

}  // namespace devarray_plain_names

namespace devarray {
using namespace devarray_plain_names;
}
