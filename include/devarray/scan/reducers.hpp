// What each scan does with values.
#pragma once

#include <devarray/reduce/reducers.hpp>

#include <cmath>

namespace devarray::detail {

template <class T>
struct running_sum : sum_reducer<T> {
  /// Negative, since adding +0 would turn a first −0 into +0.
  DEVARRAY_FN running_sum_t<T> identity() const { return -convert<running_sum_t<T>>(0); }
};

/// A floating product as `fraction` × 2^`exponent`. Regrouped, a plain product would overflow in
/// parts where the whole does not, and `cumprod` of 0, 1, 2, … would come to 0 × ∞.
template <class T>
struct scaled_product {
  using wide = running_sum_t<T>;
  using real = real_t<wide>;
  using result_type = T;
  struct accumulator {
    wide fraction;
    std::int64_t exponent;
  };

  DEVARRAY_FN accumulator identity() const { return {convert<wide>(1), 0}; }
  template <class Value>
  DEVARRAY_FN accumulator as_total(Value value) const {
    return in_range(convert<wide>(convert<T>(value)), 0);
  }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return in_range(product_reducer<wide>{}.combine(a.fraction, b.fraction),
                    a.exponent + b.exponent);
  }
  DEVARRAY_FN T finish(accumulator total) const {
    if (total.exponent == 0) return convert<T>(total.fraction);
    // Two factors, since one could not reach from any fraction to both zero and infinity.
    const std::int64_t half = total.exponent / 2;
    const real factor = half <= -reach ? 0 : two_to(half < reach ? half : reach);
    return convert<T>(times(times(total.fraction, factor), factor));
  }

 private:
  static constexpr std::int64_t step = sizeof(real) == 4 ? 60 : 500;  // Exponents are multiples.
  static constexpr std::int64_t reach = 2 * step;

  static DEVARRAY_FN constexpr real two_to(std::int64_t power) {
    using limits = std::numeric_limits<real>;
    return from_bits<real>(static_cast<bits_t<real>>(power + limits::max_exponent - 1)
                           << (limits::digits - 1));
  }

  static DEVARRAY_FN wide times(wide value, real factor) {
    if constexpr (complex_number<wide>) {
      return {value.real() * factor, value.imag() * factor};
    } else {
      return value * factor;
    }
  }

  /// Keeps the fraction where the product of two cannot overflow or underflow.
  static DEVARRAY_FN accumulator in_range(wide fraction, std::int64_t exponent) {
    for (;;) {
      real size = std::abs(convert<real>(fraction));
      if constexpr (complex_number<wide>) size = std::fmax(size, std::abs(fraction.imag()));
      if (size <= two_to(step) && size >= two_to(-step)) return {fraction, exponent};
      if (size == 0 || !std::isfinite(size)) return {fraction, 0};
      fraction = times(fraction, size > 1 ? two_to(-step) : two_to(step));
      exponent += size > 1 ? step : -step;
    }
  }
};

template <class T>
using running_product = std::conditional_t<std::integral<T>, product_reducer<T>, scaled_product<T>>;

/// Takes NaN for the integer `Neutral`.
template <class Reducer, int Neutral>
struct skipping_nan : Reducer {
  template <class Value>
  DEVARRAY_FN typename Reducer::accumulator as_total(Value value) const {
    return Reducer::as_total(is_nan(value) ? convert<Value>(Neutral) : value);
  }
};

}  // namespace devarray::detail
