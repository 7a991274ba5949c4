// Products of floating values, which overflow or underflow only where the whole does.
#pragma once

#include <devarray/reduce/runs.hpp>
#include <devarray/scalar/exact.hpp>

#include <cmath>
#include <cstdint>
#include <type_traits>

namespace devarray::detail {

/// A floating product as `fraction` × 2^`exponent`. Regrouped, a plain product would overflow in
/// parts where the whole does not, and that of 0, 1, 2, … would come to 0 × ∞.
template <class T>
struct floating_product_reducer : product_runs<T> {
  using wide = wide_t<T>;
  using result_type = T;

  struct accumulator {
    wide fraction;
    std::int64_t exponent;
  };

  /// A plain product of real values, with the least size that it has had. A zero counts as 1 in
  /// the product, and makes that size negative.
  struct real_shortcut {
    struct accumulator {
      double product;
      double least;
    };

    static accumulator identity() { return {1, 1}; }
    template <class Value>
    static accumulator as_total(Value value) {
      const auto factor = convert<double>(convert<T>(value));
      return {factor == 0 ? std::copysign(1.0, factor) : factor, factor == 0 ? -1.0 : 1.0};
    }
    static accumulator combine(accumulator a, accumulator b) {
      const double product = a.product * b.product;
      const double before = a.least < b.least ? a.least : b.least;
      return {product, std::fabs(product) < before ? std::fabs(product) : before};
    }
    static bool suffices(accumulator run) {
      return all_hold(is_finite(run.product), std::fabs(run.least) > 0x1p-1000);
    }
    static auto widened(accumulator run) {
      return in_range(run.product * (run.least < 0 ? 0 : 1), 0);
    }
  };

  /// The same for complex values. A part that is zero is left to the careful way, for its sign.
  struct complex_shortcut {
    struct accumulator {
      double real;
      double imag;
      double least;
    };

    static accumulator identity() { return {1, 0, 1}; }
    template <class Value>
    static accumulator as_total(Value value) {
      const auto factor = convert<complex<double>>(convert<T>(value));
      return {factor.real(), factor.imag(), 1};
    }
    static accumulator combine(accumulator a, accumulator b) {
      const double real = rounded_multiply(a.real, b.real) - rounded_multiply(a.imag, b.imag);
      const double imag = rounded_multiply(a.real, b.imag) + rounded_multiply(a.imag, b.real);
      const double size = std::fabs(real) + std::fabs(imag);
      const double before = a.least < b.least ? a.least : b.least;
      return {real, imag, size < before ? size : before};
    }
    static bool suffices(accumulator run) {
      return all_hold(is_finite(run.real), is_finite(run.imag), run.least > 0x1p-500, run.real != 0,
                      run.imag != 0);
    }
    static auto widened(accumulator run) { return in_range({run.real, run.imag}, 0); }
  };

  using shortcut = std::conditional_t<complex_number<T>, complex_shortcut, real_shortcut>;

  DEVARRAY_FN accumulator identity() const { return {1, 0}; }

  template <class Value>
  DEVARRAY_FN accumulator as_total(Value value) const {
    const auto factor = convert<wide>(convert<T>(value));
    return sizeof(real_t<T>) < sizeof(double) ? accumulator{factor, 0} : in_range(factor, 0);
  }

  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    if constexpr (complex_number<T>) {
      // Times 1 + 0i, an infinite part would turn the other into NaN.
      if (a.fraction == 1) return {b.fraction, a.exponent + b.exponent};
      if (b.fraction == 1) return {a.fraction, a.exponent + b.exponent};
    }
    return in_range(a.fraction * b.fraction, a.exponent + b.exponent);
  }

  template <class Run>
  DEVARRAY_FN accumulator end_run(Run run) const {
    const auto high = static_cast<double>(run.high);
    if (run.high == 0) return {high, 0};  // Adding to it could change its sign.
    return {high + static_cast<double>(run.low), run.exponent};
  }

  DEVARRAY_FN T finish(accumulator total) const {
    constexpr std::int64_t far = 4000;  // Beyond it, any fraction gives zero or infinity.
    const std::int64_t exponent =
        total.exponent < -far ? -far : (total.exponent > far ? far : total.exponent);
    return convert<T>(times_power_of_two(total.fraction, static_cast<int>(exponent)));
  }

 private:
  /// Keeps the fraction where the product of two cannot overflow or underflow.
  static DEVARRAY_FN accumulator in_range(wide fraction, std::int64_t exponent) {
    for (;;) {
      double size = std::fabs(convert<double>(fraction));
      if constexpr (complex_number<T>) size = std::fmax(size, std::fabs(fraction.imag()));
      if (size <= 0x1p500 && size >= 0x1p-500) return {fraction, exponent};
      if (size == 0 || !is_finite(size)) return {fraction, 0};
      fraction *= size > 1 ? 0x1p-500 : 0x1p500;
      exponent += size > 1 ? 500 : -500;
    }
  }
};

}  // namespace devarray::detail
