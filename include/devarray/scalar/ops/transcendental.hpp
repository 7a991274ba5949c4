// Exponential, logarithmic, trigonometric and special functions of single values.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/complex_math.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/rules.hpp>

#include <cmath>
#include <numbers>

namespace devarray::detail::ops {

#define DEVARRAY_REAL_OP(name)                             \
  struct name : ufunc<kind::real, promotion::to_inexact> { \
    static constexpr int cost = 8;                         \
    template <class... T>                                  \
    DEVARRAY_FN auto operator()(T... x) const {            \
      return std::name(x...);                              \
    }                                                      \
  }

#define DEVARRAY_REAL_OR_COMPLEX_OP(name)                     \
  struct name : ufunc<kind::complex, promotion::to_inexact> { \
    static constexpr int cost = 8;                            \
    template <class T>                                        \
    DEVARRAY_FN T operator()(T x) const {                     \
      return std::name(x);                                    \
    }                                                         \
    template <class T>                                        \
    DEVARRAY_FN complex<T> operator()(complex<T> z) const {   \
      return complex_math::name(z);                           \
    }                                                         \
  }

DEVARRAY_REAL_OR_COMPLEX_OP(exp);
DEVARRAY_REAL_OR_COMPLEX_OP(exp2);
DEVARRAY_REAL_OR_COMPLEX_OP(expm1);
DEVARRAY_REAL_OR_COMPLEX_OP(log);
DEVARRAY_REAL_OR_COMPLEX_OP(log2);
DEVARRAY_REAL_OR_COMPLEX_OP(log10);
DEVARRAY_REAL_OR_COMPLEX_OP(log1p);
DEVARRAY_REAL_OR_COMPLEX_OP(sin);
DEVARRAY_REAL_OR_COMPLEX_OP(cos);
DEVARRAY_REAL_OR_COMPLEX_OP(tan);
DEVARRAY_REAL_OR_COMPLEX_OP(asin);
DEVARRAY_REAL_OR_COMPLEX_OP(acos);
DEVARRAY_REAL_OR_COMPLEX_OP(atan);
DEVARRAY_REAL_OR_COMPLEX_OP(sinh);
DEVARRAY_REAL_OR_COMPLEX_OP(cosh);
DEVARRAY_REAL_OR_COMPLEX_OP(tanh);
DEVARRAY_REAL_OR_COMPLEX_OP(asinh);
DEVARRAY_REAL_OR_COMPLEX_OP(acosh);
DEVARRAY_REAL_OR_COMPLEX_OP(atanh);
DEVARRAY_REAL_OP(atan2);
DEVARRAY_REAL_OP(hypot);
DEVARRAY_REAL_OP(cbrt);
DEVARRAY_REAL_OP(erf);
DEVARRAY_REAL_OP(erfc);

#undef DEVARRAY_REAL_OP
#undef DEVARRAY_REAL_OR_COMPLEX_OP

struct angle : ufunc<kind::complex, promotion::to_inexact> {
  static constexpr int cost = 8;

  template <class T>
  DEVARRAY_FN real_t<T> operator()(T z) const {
    if constexpr (complex_number<T>) {
      return std::atan2(z.imag(), z.real());
    } else {
      return blend(is_nan(z), z, blend(std::copysign(T{1}, z) < 0, std::numbers::pi_v<T>, T{0}));
    }
  }
};

struct deg2rad : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return multiply{}(x, std::numbers::pi_v<T> / 180);
  }
};

struct rad2deg : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return multiply{}(x, 180 / std::numbers::pi_v<T>);
  }
};

struct sinc : ufunc<kind::complex, promotion::to_double> {
  static constexpr int cost = 16;

  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    const T y = multiply{}(x, T{std::numbers::pi_v<real_t<T>>});
    return y == 0 ? T{1} : divide{}(sin{}(y), y);
  }
};

struct logaddexp : ufunc<kind::real, promotion::to_inexact> {
  static constexpr int cost = 16;

  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if (a == b) return a + std::numbers::ln2_v<T>;  // Equal infinities have no difference.
    return (a > b ? a : b) + std::log1p(std::exp(-std::fabs(a - b)));
  }
};

struct logaddexp2 : ufunc<kind::real, promotion::to_inexact> {
  static constexpr int cost = 16;

  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if (a == b) return a + 1;
    return (a > b ? a : b) +
           multiply{}(std::log1p(std::exp2(-std::fabs(a - b))), T{std::numbers::log2e_v<T>});
  }
};

}  // namespace devarray::detail::ops
