// Tile routines that are made of others: complex functions, and a few real ones.
// Each takes the plain formula for ordinary values, and leaves the rest to the scalar operation.
#pragma once

#include <devarray/backend/host/vector_math.hpp>
#include <devarray/scalar/complex_math.hpp>
#include <devarray/scalar/ops/floating.hpp>
#include <devarray/scalar/ops/transcendental.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <numbers>

namespace devarray::detail::backend {

template <class T>
struct tile_routine<ops::abs, complex<T>> {
  static void run(const ops::abs& op, int count, T* out, const complex<T>* z) {
    const value_tile square([](complex<T> w) { return complex_math::norm(w); }, count, z);
    apply_to_tile(ops::sqrt{}, count, out, square.get());
    const auto is_safe = [](T value) { return complex_math::is_safe_square(value); };
    if (holds_for_tile(is_safe, count, square.get())) return;
    for (int i = 0; i < count; ++i) {
      if (!is_safe(square.get()[i])) out[i] = op(z[i]);
    }
  }
};

struct has_safe_square {
  template <class T>
  bool operator()(complex<T> z) const {
    return complex_math::is_safe_square(complex_math::norm(z));
  }
};

template <class T>
struct tile_routine<ops::sqrt, complex<T>> {
  static void run(const ops::sqrt& op, int count, complex<T>* out, const complex<T>* z) {
    const value_tile size(ops::abs{}, count, z);
    const value_tile half([](complex<T> w, T r) { return (std::fabs(w.real()) + r) / 2; }, count, z,
                          size.get());
    const value_tile root(ops::sqrt{}, count, half.get());
    const auto from_root = [](complex<T> w, T larger) {
      const T smaller = std::fabs(w.imag()) / (2 * larger);
      const bool is_right = w.real() >= 0;
      return complex<T>(is_right ? larger : smaller,
                        std::copysign(is_right ? smaller : larger, w.imag()));
    };
    apply_to_tile(from_root, count, out, z, root.get());
    mend_tile(op, has_safe_square{}, count, out, z);
  }
};

template <class T>
struct tile_routine<ops::angle, complex<T>> {
  static void run(const ops::angle& /*op*/, int count, T* out, const complex<T>* z) {
    apply_to_tile(ops::atan2{}, count, out, value_tile(ops::imag{}, count, z).get(),
                  value_tile(ops::real{}, count, z).get());
  }
};

template <class T>
struct tile_routine<ops::exp, complex<T>> {
  static void run(const ops::exp& op, int count, complex<T>* out, const complex<T>* z) {
    const value_tile x(ops::real{}, count, z);
    const value_tile y(ops::imag{}, count, z);
    apply_to_tile([](T size, T cosine, T sine) { return complex<T>(cosine, sine) * size; }, count,
                  out, value_tile(ops::exp{}, count, x.get()).get(),
                  value_tile(ops::cos{}, count, y.get()).get(),
                  value_tile(ops::sin{}, count, y.get()).get());
    const auto is_ordinary = [](complex<T> w) {
      using limits = complex_math::constants<T>;
      return all_hold(w.real() < limits::exp_limit, std::fabs(w.imag()) < limits::infinity);
    };
    mend_tile(op, is_ordinary, count, out, z);
  }
};

template <one_of<ops::sin, ops::cos, ops::sinh, ops::cosh> Op, class T>
struct tile_routine<Op, complex<T>> {
  static void run(const Op& op, int count, complex<T>* out, const complex<T>* z) {
    constexpr bool is_circular = one_of<Op, ops::sin, ops::cos>;
    using angle_part = std::conditional_t<is_circular, ops::real, ops::imag>;
    using growing_part = std::conditional_t<is_circular, ops::imag, ops::real>;
    const value_tile angle(angle_part{}, count, z);
    const value_tile growth(growing_part{}, count, z);
    const auto join = [](T sin, T cos, T sinh, T cosh) -> complex<T> {
      if constexpr (std::same_as<Op, ops::sin>) return {sin * cosh, cos * sinh};
      if constexpr (std::same_as<Op, ops::cos>) return {cos * cosh, -(sin * sinh)};
      if constexpr (std::same_as<Op, ops::sinh>) return {sinh * cos, cosh * sin};
      return {cosh * cos, sinh * sin};
    };
    apply_to_tile(join, count, out, value_tile(ops::sin{}, count, angle.get()).get(),
                  value_tile(ops::cos{}, count, angle.get()).get(),
                  value_tile(ops::sinh{}, count, growth.get()).get(),
                  value_tile(ops::cosh{}, count, growth.get()).get());
    const auto is_ordinary = [](complex<T> w) {
      using limits = complex_math::constants<T>;
      return all_hold(std::fabs(growing_part{}(w)) < limits::exp_limit,
                      std::fabs(angle_part{}(w)) < limits::infinity);
    };
    mend_tile(op, is_ordinary, count, out, z);
  }
};

/// As in `complex_math::log_abs`, the squares keep their rounding errors near the unit circle.
template <one_of<ops::log, ops::log2, ops::log10> Op, class T>
struct tile_routine<Op, complex<T>> {
  static void run(const Op& op, int count, complex<T>* out, const complex<T>* z) {
    const value_tile x(ops::real{}, count, z);
    const value_tile y(ops::imag{}, count, z);
    const auto lost_by_square = [count](const T* part) {
      const value_tile rounded([](T value) { return -(value * value); }, count, part);
      return value_tile(ops::fma{}, count, part, part, rounded.get());
    };
    const auto excess = [](T a, T b, T lost_a, T lost_b) {
      const T larger = std::max(a * a, b * b);
      const T smaller = std::min(a * a, b * b);
      const T rounded =
          larger < T{0.5} ? (larger - T{0.5}) + (smaller - T{0.5}) : (larger - 1) + smaller;
      return larger + smaller > T{0.5} ? rounded + (lost_a + lost_b) : T{0};
    };
    const value_tile near(excess, count, x.get(), y.get(), lost_by_square(x.get()).get(),
                          lost_by_square(y.get()).get());
    const value_tile square([](complex<T> w) { return complex_math::norm(w); }, count, z);
    const auto join = [](T norm, T if_near, T if_far, T angle) {
      const complex<T> log((((norm > T{0.5}) & (norm < 2)) ? if_near : if_far) / 2, angle);
      if constexpr (std::same_as<Op, ops::log2>) return log * std::numbers::log2e_v<T>;
      if constexpr (std::same_as<Op, ops::log10>) return log * std::numbers::log10e_v<T>;
      return log;
    };
    apply_to_tile(join, count, out, square.get(), value_tile(ops::log1p{}, count, near.get()).get(),
                  value_tile(ops::log{}, count, square.get()).get(),
                  value_tile(ops::atan2{}, count, y.get(), x.get()).get());
    mend_tile(op, has_safe_square{}, count, out, z);
  }
};

template <class T>
  requires std::floating_point<real_t<T>>
struct tile_routine<ops::pow_by_scalar, T, T> {
  static void run(const ops::pow_by_scalar& /*op*/, int count, T* out, const T* base,
                  const T* exponent) {
    if (*exponent == 2) return apply_to_tile(ops::square{}, count, out, base);
    if (*exponent == 1) return apply_to_tile(ops::positive{}, count, out, base);
    if (*exponent == -1) return apply_to_tile(ops::reciprocal{}, count, out, base);
    if (*exponent == T{0.5F}) return apply_to_tile(ops::sqrt{}, count, out, base);
    if constexpr (std::floating_point<T>) {
      // Two products stay within 2 ULP, and in double precision a float rounds as good as once.
      const auto cube_or_fourth = [is_cube = *exponent == 3](double x) {
        return static_cast<T>((x * x) * (is_cube ? x : x * x));
      };
      if (*exponent == 3 || *exponent == 4) return apply_to_tile(cube_or_fourth, count, out, base);
    }
    apply_to_tile(ops::pow{}, count, out, base, exponent);
  }
};

/// Where the power of two is a normal number, one product is exact or rounds as it must.
template <std::floating_point T, std::integral Exponent>
struct tile_routine<ops::ldexp, T, Exponent> {
  static void run(const ops::ldexp& op, int count, T* out, const T* x, const Exponent* exponent) {
    constexpr int most = std::numeric_limits<T>::max_exponent - 2;
    const auto is_near = [](Exponent e) {
      return all_hold(!integer_less(e, -most), !integer_less(most, e));
    };
    if (!holds_for_tile(is_near, count, exponent)) {
      std::transform(x, x + count, exponent, out, op);
      return;
    }
    const auto scaled = [](T value, Exponent e) {
      constexpr unsigned fraction_bits = std::numeric_limits<T>::digits - 1;
      return value * from_bits<T>((static_cast<bits_t<T>>(e) << fraction_bits) + to_bits(T{1}));
    };
    apply_to_tile(scaled, count, out, x, exponent);
  }
};

template <std::floating_point T>
struct tile_routine<ops::sinc, T> {
  static void run(const ops::sinc& /*op*/, int count, T* out, const T* x) {
    const value_tile angle([](T value) { return value * std::numbers::pi_v<T>; }, count, x);
    apply_to_tile([](T y, T sine) { return y == 0 ? T{1} : sine / y; }, count, out, angle.get(),
                  value_tile(ops::sin{}, count, angle.get()).get());
  }
};

template <one_of<ops::logaddexp, ops::logaddexp2> Op, std::floating_point T>
struct tile_routine<Op, T, T> {
  static void run(const Op& /*op*/, int count, T* out, const T* a, const T* b) {
    constexpr bool is_natural = std::same_as<Op, ops::logaddexp>;
    const value_tile gap([](T x, T y) { return -std::fabs(x - y); }, count, a, b);
    const value_tile ratio(std::conditional_t<is_natural, ops::exp, ops::exp2>{}, count, gap.get());
    const auto join = [](T x, T y, T log) {
      const T rest = ops::multiply{}(log, is_natural ? T{1} : std::numbers::log2e_v<T>);
      // Equal infinities have no difference.
      return x == y ? x + (is_natural ? std::numbers::ln2_v<T> : 1) : (x > y ? x : y) + rest;
    };
    apply_to_tile(join, count, out, a, b, value_tile(ops::log1p{}, count, ratio.get()).get());
  }
};

}  // namespace devarray::detail::backend
