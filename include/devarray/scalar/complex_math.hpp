// Elementary functions of a complex number, with C99's special values, for host and device alike.
// The formulas are from Kahan, "Branch Cuts for Complex Elementary Functions".
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/complex.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>
#include <limits>
#include <numbers>

namespace devarray::detail::complex_math {

template <class T>
struct constants {
  static constexpr T infinity = std::numeric_limits<T>::infinity();
  static constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();
  /// Between these, a few operations neither overflow nor lose bits to underflow.
  static constexpr T tiny = std::numeric_limits<T>::min() / epsilon;
  static constexpr T huge = std::numeric_limits<T>::max() / 4;
  /// Above this, exp(x) is about to overflow.
  static constexpr T exp_limit = sizeof(T) == 4 ? 88 : 709;
  static constexpr T ln2 = std::numbers::ln2_v<T>;
  static constexpr T half_pi = std::numbers::pi_v<T> / 2;
};

template <class T>
DEVARRAY_FN complex<T> swap_parts(complex<T> z) {
  return {z.imag(), z.real()};
}

template <class T>
DEVARRAY_FN complex<T> times_i(complex<T> z) {
  return {-z.imag(), z.real()};
}

/// Whether a part exceeds `limit` in size, even if the other is NaN.
template <class T>
DEVARRAY_FN bool exceeds(complex<T> z, T limit) {
  return std::fabs(z.real()) > limit || std::fabs(z.imag()) > limit;
}

template <class T>
DEVARRAY_FN T norm(complex<T> z) {
  return rounded_add(rounded_multiply(z.real(), z.real()), rounded_multiply(z.imag(), z.imag()));
}

/// Whether a sum of squares has neither overflowed nor underflowed.
template <class T>
DEVARRAY_FN bool is_safe_square(T square) {
  return (square > constants<T>::tiny) & (square < constants<T>::huge);
}

template <class T>
DEVARRAY_FN T abs(complex<T> z) {
  const T square = norm(z);
  if (is_safe_square(square)) return std::sqrt(square);
  return std::hypot(z.real(), z.imag());
}

template <class T>
DEVARRAY_FN complex<T> sqrt(complex<T> z) {
  using c = constants<T>;
  if (std::isinf(z.imag())) return {c::infinity, z.imag()};
  if (z.real() == 0 && z.imag() == 0) return {0, z.imag()};
  T scale = 1;
  if (exceeds(z, c::huge)) scale = 2;
  if (!exceeds(z, c::tiny)) scale = c::epsilon;
  const complex<T> scaled = z / (scale * scale);
  const T larger = std::sqrt((std::fabs(scaled.real()) + abs(scaled)) / 2) * scale;
  const T smaller = std::fabs(z.imag()) / (2 * larger);
  if (z.real() >= 0) return {larger, std::copysign(smaller, z.imag())};
  return {smaller, std::copysign(larger, z.imag())};
}

/// `exp(x) * factor`, which may be finite where exp(x) is not.
template <class T>
DEVARRAY_FN complex<T> times_exp(complex<T> factor, T x) {
  if (x < constants<T>::exp_limit) return factor * std::exp(x);
  const T root = std::exp(x / 2);
  return factor * root * root;
}

template <class T>
DEVARRAY_FN complex<T> exp(complex<T> z) {
  const T x = z.real();
  const T y = z.imag();
  if (y == 0) return {std::exp(x), y};
  if (std::isinf(x) && !std::isfinite(y)) {
    return x < 0 ? complex<T>(0, std::copysign(T{0}, y)) : complex<T>(x, constants<T>::nan);
  }
  return times_exp(complex<T>(std::cos(y), std::sin(y)), x);
}

template <class T>
DEVARRAY_FN complex<T> exp2(complex<T> z) {
  if (z.imag() == 0) return {std::exp2(z.real()), z.imag()};
  // Whole powers of two are taken out first: multiplying them by ln 2 would lose their accuracy.
  const T whole = std::fabs(z.real()) < 4096 ? std::rint(z.real()) : 0;
  const complex<T> rest = exp(complex<T>(z.real() - whole, z.imag()) * constants<T>::ln2);
  return {std::ldexp(rest.real(), static_cast<int>(whole)),
          std::ldexp(rest.imag(), static_cast<int>(whole))};
}

template <class T>
DEVARRAY_FN complex<T> expm1(complex<T> z) {
  const T x = z.real();
  const T y = z.imag();
  if (!(std::fabs(x) < 1)) {
    const complex<T> power = exp(z);
    return {power.real() - 1, power.imag()};
  }
  const T half_sine = std::sin(y / 2);
  return {(std::expm1(x) * std::cos(y)) - (2 * half_sine * half_sine), std::exp(x) * std::sin(y)};
}

/// log |z|.
template <class T>
DEVARRAY_FN T log_abs(complex<T> z) {
  using c = constants<T>;
  if (exceeds(z, c::huge)) return std::log(abs(z / 2)) + c::ln2;
  if (!exceeds(z, c::tiny)) return std::log(abs(z / c::epsilon)) + std::log(c::epsilon);
  const T square = norm(z);
  if (!(square > T{0.5} && square < 2)) return std::log(abs(z));
  // Near the unit circle |z|² − 1 cancels, so the squares keep their rounding errors.
  const T a = std::fmax(std::fabs(z.real()), std::fabs(z.imag()));
  const T b = std::fmin(std::fabs(z.real()), std::fabs(z.imag()));
  const T aa = rounded_multiply(a, a);
  const T bb = rounded_multiply(b, b);
  const T lost = std::fma(a, a, -aa) + std::fma(b, b, -bb);
  const T excess = aa < T{0.5} ? (aa - T{0.5}) + (bb - T{0.5}) : (aa - 1) + bb;
  return std::log1p(excess + lost) / 2;
}

template <class T>
DEVARRAY_FN complex<T> log(complex<T> z) {
  return {log_abs(z), std::atan2(z.imag(), z.real())};
}

template <class T>
DEVARRAY_FN complex<T> log2(complex<T> z) {
  return log(z) * T{std::numbers::log2e_v<T>};
}

template <class T>
DEVARRAY_FN complex<T> log10(complex<T> z) {
  return log(z) * T{std::numbers::log10e_v<T>};
}

template <class T>
DEVARRAY_FN complex<T> log1p(complex<T> z) {
  const T x = z.real();
  const T y = z.imag();
  if (exceeds(z, T{0.5})) return log(complex<T>(1 + x, y));
  return {std::log1p((x * (2 + x)) + (y * y)) / 2, std::atan2(y, 1 + x)};
}

template <class T>
DEVARRAY_FN complex<T> sinh(complex<T> z) {
  const T x = z.real();
  const T y = z.imag();
  if (y == 0) return {std::sinh(x), y};
  if (!std::isfinite(y) && x == 0) return {x, constants<T>::nan};
  if (!std::isfinite(y) && std::isinf(x)) return {std::fabs(x), constants<T>::nan};
  const T cosine = std::cos(y);
  const T sine = std::sin(y);
  if (std::fabs(x) < constants<T>::exp_limit) return {std::sinh(x) * cosine, std::cosh(x) * sine};
  return times_exp(complex<T>(x < 0 ? -cosine : cosine, sine), std::fabs(x) / 2) *
         (std::exp(std::fabs(x) / 2) / 2);
}

template <class T>
DEVARRAY_FN complex<T> cosh(complex<T> z) {
  const T x = z.real();
  const T y = z.imag();
  if (y == 0) return {std::cosh(x), std::copysign(T{0}, x) * y};
  if (!std::isfinite(y) && x == 0) return {constants<T>::nan, 0};
  if (!std::isfinite(y) && std::isinf(x)) return {std::fabs(x), constants<T>::nan};
  const T cosine = std::cos(y);
  const T sine = std::sin(y);
  if (std::fabs(x) < constants<T>::exp_limit) return {std::cosh(x) * cosine, std::sinh(x) * sine};
  return times_exp(complex<T>(cosine, x < 0 ? -sine : sine), std::fabs(x) / 2) *
         (std::exp(std::fabs(x) / 2) / 2);
}

template <class T>
DEVARRAY_FN complex<T> tanh(complex<T> z) {
  const T x = z.real();
  const T y = z.imag();
  if (y == 0) return {std::tanh(x), y};
  if (!std::isfinite(y)) {
    if (std::isinf(x)) return {std::copysign(T{1}, x), std::copysign(T{0}, y)};
    return {x == 0 ? x : constants<T>::nan, constants<T>::nan};
  }
  if (std::fabs(x) > (sizeof(T) == 4 ? 10 : 20)) {  // tanh(x) rounds to 1.
    return {std::copysign(T{1}, x), 4 * std::sin(y) * std::cos(y) * std::exp(-2 * std::fabs(x))};
  }
  const T tangent = std::tan(y);
  const T secant_squared = 1 + (tangent * tangent);
  const T s = std::sinh(x);
  return complex<T>(secant_squared * std::sqrt(1 + (s * s)) * s, tangent) /
         (1 + (secant_squared * s * s));
}

template <class T>
DEVARRAY_FN complex<T> sin(complex<T> z) {
  return swap_parts(sinh(swap_parts(z)));
}

template <class T>
DEVARRAY_FN complex<T> cos(complex<T> z) {
  return cosh(times_i(z));
}

template <class T>
DEVARRAY_FN complex<T> tan(complex<T> z) {
  return swap_parts(tanh(swap_parts(z)));
}

template <class T>
DEVARRAY_FN complex<T> asin(complex<T> z) {
  using c = constants<T>;
  const T x = z.real();
  const T y = z.imag();
  if (x == 0) return {x, std::asinh(y)};
  if (exceeds(z, 1 / c::epsilon))
    return {std::atan2(x, std::fabs(y)), std::copysign(log_abs(z) + c::ln2, y)};
  const complex<T> a = sqrt(complex<T>(1 - x, -y));
  const complex<T> b = sqrt(complex<T>(1 + x, y));
  return {std::atan2(x, (a.real() * b.real()) - (a.imag() * b.imag())),
          std::asinh((a.real() * b.imag()) - (a.imag() * b.real()))};
}

template <class T>
DEVARRAY_FN complex<T> acos(complex<T> z) {
  using c = constants<T>;
  const T x = z.real();
  const T y = z.imag();
  if (x == 0) return {c::half_pi, -std::asinh(y)};
  if (exceeds(z, 1 / c::epsilon))
    return {std::atan2(std::fabs(y), x), std::copysign(log_abs(z) + c::ln2, -y)};
  const complex<T> a = sqrt(complex<T>(1 - x, -y));
  const complex<T> b = sqrt(complex<T>(1 + x, y));
  return {2 * std::atan2(a.real(), b.real()),
          std::asinh((b.real() * a.imag()) - (b.imag() * a.real()))};
}

template <class T>
DEVARRAY_FN complex<T> atanh(complex<T> z) {
  using c = constants<T>;
  const T x = z.real();
  const T y = z.imag();
  if (x == 0) return {x, std::atan(y)};
  if (exceeds(z, 1 / c::epsilon)) {
    const T half_size = abs(z / 2);
    if (std::isnan(half_size)) return {c::nan, c::nan};
    return {std::isinf(half_size) ? std::copysign(T{0}, x) : x / 4 / half_size / half_size,
            std::isnan(y) ? y : std::copysign(c::half_pi, y)};
  }
  const T a = std::fabs(x);
  const T real = a == 1 && std::fabs(y) < c::epsilon
                     ? (c::ln2 - std::log(std::fabs(y))) / 2
                     : std::log1p(4 * a / norm(complex<T>(1 - a, y))) / 4;
  return {std::copysign(real, x), std::atan2(2 * y, ((1 - a) * (1 + a)) - (y * y)) / 2};
}

template <class T>
DEVARRAY_FN complex<T> asinh(complex<T> z) {
  return swap_parts(asin(swap_parts(z)));
}

template <class T>
DEVARRAY_FN complex<T> acosh(complex<T> z) {
  const complex<T> angle = acos(z);
  const T side = std::isnan(z.imag()) ? 1 : z.imag();
  return {std::fabs(angle.imag()), std::copysign(angle.real(), side)};
}

template <class T>
DEVARRAY_FN complex<T> atan(complex<T> z) {
  return swap_parts(atanh(swap_parts(z)));
}

/// As in NumPy, small whole exponents multiply, so that i² is exactly −1.
template <class T>
DEVARRAY_FN complex<T> pow(complex<T> base, complex<T> exponent) {
  if (exponent == 0) return 1;
  if (base == 0)
    return exponent.real() > 0 ? complex<T>{} : complex<T>(constants<T>::nan, constants<T>::nan);
  const T n = exponent.real();
  if (exponent.imag() != 0 || !(std::fabs(n) < 100) || n != std::trunc(n))
    return exp(exponent * log(base));
  if (n == 1) return base;
  if (n == 2) return base * base;
  if (n == 3) return base * (base * base);
  complex<T> result = 1;
  for (auto bits = static_cast<unsigned>(std::fabs(n)); bits != 0; bits >>= 1U) {
    if ((bits & 1U) != 0) result *= base;
    base *= base;
  }
  return n < 0 ? 1 / result : result;
}

}  // namespace devarray::detail::complex_math
