// Tile routines for integers: processors have no vector instructions that divide them.
#pragma once

#include <devarray/backend/host/vector_math.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>

namespace devarray::detail::backend {

/// Where a floating type holds both integers, its quotient truncates to theirs.
template <class Op>
struct by_real_quotient {
  template <class T>
  T operator()(T a, T b) const {
    using real = std::conditional_t<sizeof(T) <= 2, float, double>;
    const bool is_unsafe = ops::is_unsafe_divisor(b);
    const T divisor = is_unsafe ? T{1} : b;
    const auto quotient = static_cast<T>(static_cast<real>(a) / static_cast<real>(divisor));
    const T rest = ops::subtract{}(a, ops::multiply{}(quotient, divisor));
    const bool rounded_up = all_hold(rest != 0, ops::is_negative(rest) != ops::is_negative(b));
    if constexpr (std::same_as<Op, ops::fmod>) {
      return rest;
    } else if constexpr (std::same_as<Op, ops::remainder>) {
      return ops::add{}(rest, rounded_up ? b : T{0});
    } else {
      return is_unsafe ? ops::multiply{}(a, b) : ops::subtract{}(quotient, T{rounded_up});
    }
  }
};

template <one_of<ops::floor_divide, ops::remainder, ops::fmod> Op, std::integral T>
struct tile_routine<Op, T, T> {
  static void run(const Op& op, int count, T* out, const T* a, const T* b) {
    if constexpr (sizeof(T) == sizeof(double)) {
      const auto fit_doubles = [](T x, T y) {
        constexpr std::uint64_t shift = std::is_signed_v<T> ? std::uint64_t{1} << 52U : 0;
        return ((ops::wrapping(x) + shift) | (ops::wrapping(y) + shift)) >> 53U == 0;
      };
      if (!holds_for_tile(fit_doubles, count, a, b)) {
        std::transform(a, a + count, b, out, op);
        return;
      }
    }
    run_widest<each_value_loop>(by_real_quotient<Op>{}, count, out, a, b);
  }
};

/// Squares and multiplies, a whole tile for each bit of the exponent.
template <std::integral T>
struct tile_routine<ops::pow_by_scalar, T, T> {
  static void run(const ops::pow_by_scalar& /*op*/, int count, T* out, const T* base,
                  const T* exponent) {
    const std::uint64_t bits = ops::wrapping(*exponent);
    if (bits <= 1) {
      return apply_to_tile([bits](T x) { return bits == 0 ? T{1} : x; }, count, out, base);
    }
    const T* power = base;
    for (int bit = 62 - __builtin_clzll(bits); bit >= 0; --bit, power = out) {
      apply_to_tile(ops::multiply{}, count, out, power, power);
      if ((bits >> bit & 1U) != 0) apply_to_tile(ops::multiply{}, count, out, +out, base);
    }
  }
};

/// The same where each value has an exponent of its own, up to the highest bit of any of them.
template <std::integral T>
struct tile_routine<ops::pow, T, T> {
  struct loop {
    static void run(int count, T* out, const T* base, const T* exponent) {
      using bits = std::make_unsigned_t<T>;
      T squares[math_tile];
      bits left = 0;
      for (int i = 0; i < count; ++i) {
        out[i] = 1;
        squares[i] = base[i];
        left |= static_cast<bits>(exponent[i]);
      }
      for (bits bit = 1; left != 0; left /= 2, bit = static_cast<bits>(bit * 2U)) {
        DEVARRAY_INDEPENDENT_ITERATIONS
        for (int i = 0; i < count; ++i) {
          const T square = squares[i];
          out[i] =
              ops::multiply{}(out[i], (static_cast<bits>(exponent[i]) & bit) != 0 ? square : T{1});
          squares[i] = ops::square{}(square);
        }
      }
    }
  };

  static void run(const ops::pow& op, int count, T* out, const T* base, const T* exponent) {
    if (holds_for_tile([](T power) { return !ops::is_negative(power); }, count, exponent)) {
      return run_vectorised<loop>(count, out, base, exponent);
    }
    std::transform(base, base + count, exponent, out, op);
  }
};

}  // namespace devarray::detail::backend
