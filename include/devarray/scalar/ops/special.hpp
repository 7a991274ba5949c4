// SciPy's special functions of single values. CUDA's library has all but `expit`. The C library
// lacks `erfinv`, `ndtr` and `i0` too.
#pragma once

#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/normal_quantile.hpp>
#include <devarray/scalar/ops/floating.hpp>
#include <devarray/scalar/ops/rules.hpp>
#include <devarray/scalar/ops/transcendental.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>
#include <utility>

// Of a C function's two names, calls the one for the type of `x`.
#define DEVARRAY_CALL_FOR_TYPE(for_float, for_double, ...) \
  if constexpr (std::same_as<decltype(x), float>) {        \
    return ::for_float(__VA_ARGS__);                       \
  } else {                                                 \
    return ::for_double(__VA_ARGS__);                      \
  }

namespace devarray::detail::ops {

struct special_function : ufunc<kind::real, promotion::to_double> {
  static constexpr int cost = 32;
};

/// A function that is arithmetic with no branch around other operations, so that the host can run
/// those on tiles. `Function::argument(inner, x)` is what each of them takes, and
/// `Function::finish(x, results...)` is the value.
template <class Function, class... Inner>
struct around : special_function {
  using staged = around;

  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return Function::finish(x, Inner{}(Function::argument(Inner{}, x))...);
  }
};

struct gamma : special_function {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    return std::tgamma(x);
  }
};

struct gammaln : special_function {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
#ifdef __CUDA_ARCH__
    return std::lgamma(x);
#else
    int sign = 0;  // Plain `lgamma` writes it to a global variable, on which threads would race.
    DEVARRAY_CALL_FOR_TYPE(lgammaf_r, lgamma_r, x, &sign)
#endif
  }
};

struct j0 : special_function {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    DEVARRAY_CALL_FOR_TYPE(j0f, j0, x)
  }
};

struct j1 : special_function {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    DEVARRAY_CALL_FOR_TYPE(j1f, j1, x)
  }
};

struct expit : around<expit, exp> {
  template <class T>
  DEVARRAY_FN static T argument(exp /*inner*/, T x) {
    return -std::fabs(x);
  }
  template <class T>
  DEVARRAY_FN static T finish(T x, T odds) {
    return blend(x < 0, odds, T{1}) / (1 + odds);
  }
};

struct ndtr : around<ndtr, erfc> {
#ifdef __CUDA_ARCH__
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    DEVARRAY_CALL_FOR_TYPE(normcdff, normcdf, x)
  }
#endif

  template <class T>
  DEVARRAY_FN static T argument(erfc /*inner*/, T x) {
    return -x * (std::numbers::sqrt2_v<T> / 2);
  }

  /// In the lower tail, the rounding of erfc's argument t would cost up to a thousand ULP. That
  /// error is found exactly from halves of the factors, and taken out by erfc's slope, about −2t.
  template <class T>
  DEVARRAY_FN static T finish(T x, T complement) {
    constexpr bool is_float = sizeof(T) == 4;
    constexpr T root_head = is_float ? T(0x1.6ap-1) : T(0x1.6a09e68p-1);
    constexpr T root_rest = is_float ? T(0x1.3cccfep-14) : T(-0x1.80c4336f74d05p-29);
    const T t = argument(erfc{}, x);
    const T head = from_bits<T>(to_bits(-x) & (~bits_t<T>{0} << (is_float ? 12U : 27U)));
    const T error = ((head * root_head) - t) + ((-x - head) * root_head) - (x * root_rest);
    const T share = blend(t > T{0.5} && t < 30, 2 * t * error, T{0});
    return (complement - (complement * share)) / 2;
  }
};

/// erfinv(x) is the normal quantile of (1 + x) / 2, over √2.
struct erfinv : around<erfinv, sqrt> {
#ifdef __CUDA_ARCH__
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    DEVARRAY_CALL_FOR_TYPE(erfinvf, erfinv, x)
  }
#endif

  template <class T>
  DEVARRAY_FN static T argument(sqrt /*inner*/, T x) {
    const T size = std::fabs(x);
    return -exact_log<T>(blend(size < 1, (1 - size) / 2, T{0.5})).value;
  }

  template <class T>
  DEVARRAY_FN static T finish(T x, T depth) {
    using limits = std::numeric_limits<T>;
    const T size = std::fabs(x);
    const T quantile = normal_quantile<T>::above_median(size / 2, depth).value;
    const T inside = blend(size < T(1e-9), size * T(0.88622692545275801365),  // √π / 2
                           quantile * (std::numbers::sqrt2_v<T> / 2));
    const T outside = blend(size == 1, limits::infinity(), limits::quiet_NaN());
    return std::copysign(blend(size < 1, inside, outside), x);
  }
};

/// The power series near 0, and the asymptotic series beyond. All terms of both are positive.
/// libstdc++'s `cyl_bessel_i` takes many times as long, and other C++ libraries lack it.
struct i0 : around<i0, exp, sqrt> {
#ifdef __CUDA_ARCH__
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    DEVARRAY_CALL_FOR_TYPE(cyl_bessel_i0f, cyl_bessel_i0, x)
  }
#endif

  /// Half of the exponent, so that the result overflows no sooner than it must.
  template <class T>
  DEVARRAY_FN static T argument(exp /*inner*/, T x) {
    return std::fabs(x) / 2;
  }
  template <class T>
  DEVARRAY_FN static T argument(sqrt /*inner*/, T x) {
    return std::fabs(x) * (2 * std::numbers::pi_v<T>);
  }

  /// 1 + r₁ y (1 + r₂ y (1 + …)), where rₖ is the ratio of term k to the one before it.
  template <bool IsAsymptotic, int K, int Last, class T>
  DEVARRAY_FN static T series(T y) {
    constexpr auto ratio = T(IsAsymptotic ? (K - 0.5) * (K - 0.5) / (2 * K) : 0.25 / (K * K));
    if constexpr (K == Last) {
      return 1 + (ratio * y);
    } else {
      return 1 + (ratio * y * series<IsAsymptotic, K + 1, Last>(y));
    }
  }

  template <class T>
  DEVARRAY_FN static T finish(T x, T half_growth, T root) {
    constexpr bool is_float = sizeof(T) == 4;
    constexpr T border = is_float ? 8.5 : 18;
    constexpr int near_terms = is_float ? 15 : 33;
    constexpr int far_terms = is_float ? 12 : 28;
    const T size = std::fabs(x);
    const T near = series<false, 1, near_terms>(x * x);
    const T far = half_growth * (series<true, 1, far_terms>(1 / size) / root) * half_growth;
    return blend(size < border, near, blend(size > 1000, std::numeric_limits<T>::infinity(), far));
  }
};

}  // namespace devarray::detail::ops

#undef DEVARRAY_CALL_FOR_TYPE
