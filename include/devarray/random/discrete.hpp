// Bounded integers and Poisson counts.
#pragma once

#include <devarray/random/fill.hpp>
#include <devarray/scalar/unfused.hpp>

namespace devarray::detail {

/// Lemire's method (2019): the high part of bits × count, less the few products that would bias it.
/// The bounds come modulo 2^64, and a count that wraps to 0 is the whole range of `Bits`.
template <class T, class Bits>
struct integer_range {
  static constexpr int64_t cost = 2;

  uint64_t low;
  Bits count;

  DEVARRAY_FN integer_range(uint64_t from, uint64_t to, bool endpoint)
      : low(from), count(static_cast<Bits>(to - from + (endpoint ? 1 : 0))) {}

  DEVARRAY_FN T operator()(Bits bits) const {
    return static_cast<T>(low + multiply_high(bits, count) + (count == 0 ? bits : 0));
  }
};

/// The filter that leaves each of `count` integers the same number of bit patterns.
template <class Bits>
struct unbiased_bits {
  Bits count;
  Bits surplus;

  DEVARRAY_FN explicit unbiased_bits(Bits integers)
      : count(integers), surplus(integers == 0 ? 0 : (0 - integers) % integers) {}

  DEVARRAY_FN bool rejects(Bits bits) const { return bits * count < surplus; }
};

/// The same where each element has bounds of its own. Most get by without the filter's division.
template <class T>
struct bounded_op {
  static constexpr int64_t cost = 8;

  draw<uint64_t> drawn;
  bool endpoint;

  DEVARRAY_FN T operator()(uint64_t bits, int64_t index, uint64_t low, uint64_t high) const {
    const integer_range<T, uint64_t> range(low, high, endpoint);
    if (bits * range.count >= range.count) return range(bits);
    return range(drawn.accepted(bits, index, unbiased_bits<uint64_t>(range.count)));
  }
};

struct poisson_op {
  static constexpr int64_t cost = 256;
  /// NumPy's limit: ten deviations below the largest int64.
  static constexpr double largest_mean = 9.223372006484771e18;
  using number = unfused<double>;

  draw<uint64_t> drawn;

  DEVARRAY_FN int64_t operator()(int64_t index, double mean) const {
    if (mean >= 10) return by_rejection(index, mean);
    return by_inversion(unit_value<double>(drawn.extra(index, 0).words[0]), mean);
  }

  DEVARRAY_FN static int64_t by_inversion(double u, number mean) {
    number term = exact_exp_minus(mean);
    number total = term;
    int k = 0;
    while (total.value <= u) {
      term = term * mean / static_cast<double>(++k);
      if ((total + term).value == total.value) break;  // Rounding left the total short of 1.
      total = total + term;
    }
    return k;
  }

  /// The textbook k log(mean) − mean − log(k!) cancels to nothing at large means. This is the
  /// saddle-point form (Loader, 2000).
  DEVARRAY_FN static number log_probability(number k, number mean) {
    if (k.value < 16) {
      number factorial = 1.0;
      for (int i = 2; i <= static_cast<int>(k.value); ++i)
        factorial = factorial * static_cast<double>(i);
      return (k * exact_log(mean)) - mean - exact_log(factorial);
    }
    const number v = (k - mean) / (k + mean);
    const number deviance = std::abs(v.value) < 0.17
                                ? ((k - mean) * v) + (2.0 * k * atanh_excess(v))
                                : (k * exact_log(k / mean)) + mean - k;
    const number stirling =
        polynomial(1.0 / (k * k), 1. / 12, -1. / 360, 1. / 1260, -1. / 1680) / k;
    return (-0.5 * exact_log(2 * std::numbers::pi * k)) - deviance - stirling;
  }

  /// Hörmann's transformed rejection with a squeeze, PTRS (1993).
  DEVARRAY_FN int64_t by_rejection(int64_t index, number mean) const {
    const number b = 0.931 + (2.53 * number(std::sqrt(mean.value)));
    const number a = -0.059 + (0.02483 * b);
    const number squeeze = 0.9277 - (3.6224 / (b - 2.0));
    // The whole part stays aside, so that counts above 2^53 keep their last digits.
    const double whole = std::floor(mean.value);
    for (uint64_t attempt = 0;; ++attempt) {
      const philox_block bits = drawn.extra(index, attempt);
      const number u = number(unit_value<double>(bits.words[0])) - 0.5;
      const number v = 1.0 - number(unit_value<double>(bits.words[1]));
      const number edge = 0.5 - number(std::abs(u.value));
      if (edge.value < 0.013 && v.value > edge.value) continue;
      const double step = std::floor(((((2.0 * a / edge) + b) * u) + (mean - whole) + 0.43).value);
      const number k = number(whole) + step;
      if (k.value < 0) continue;
      if (edge.value < 0.07 || v.value > squeeze.value) {
        const number height = v * (1.1239 + (1.1328 / (b - 3.4))) / ((a / (edge * edge)) + b);
        if (exact_log(height).value > log_probability(k, mean).value) continue;
      }
      return static_cast<int64_t>(whole) + static_cast<int64_t>(step);
    }
  }
};

}  // namespace devarray::detail
