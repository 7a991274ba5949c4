// The parts of reducers that work on short runs of values in `float`. `plan/formula.hpp` says what
// an engine may do with them.
#pragma once

#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/exact.hpp>

#include <cmath>
#include <cstdint>

namespace devarray::detail {

/// A real or complex floating type whose arithmetic is done in `float`.
template <class T>
concept narrow_float = floating<real_t<T>> && sizeof(real_t<T>) < sizeof(double);

struct no_runs {
  using run_total = void;
};

/// Sums of values that are converted to `T`.
template <class T>
struct sum_runs : no_runs {};

template <narrow_float T>
struct sum_runs<T> {
  using run_total = compute_t<T>;

  DEVARRAY_FN run_total empty_run() const { return {}; }
  template <class Value>
  DEVARRAY_FN run_total start_run(Value value) const {
    return convert<run_total>(convert<T>(value));
  }
  DEVARRAY_FN run_total extend_run(run_total a, run_total b) const { return a + b; }
  DEVARRAY_FN bool run_suffices(run_total run) const { return is_finite(run); }
};

/// |value|², plus a trace that is lost in any sum that suffices. It keeps a square that underflows
/// from passing for that of zero.
template <class T>
DEVARRAY_FN float marked_square(T value) {
  if constexpr (complex_number<T>) {
    return marked_square(value.real()) + marked_square(value.imag());
  } else {
    constexpr float least_normal = 0x1p-126F;
    const float size = std::fabs(static_cast<float>(value));
    return (size * size) + (size < least_normal ? size : least_normal);
  }
}

/// Whether a sum of marked squares has lost nothing to overflow or underflow.
DEVARRAY_FN inline bool squares_suffice(float sum) {
  return sum == 0 || (sum >= 0x1p-80F && is_finite(sum));
}

/// Sums of the squares of `T`s.
template <class T>
struct squares_runs : no_runs {};

template <narrow_float T>
struct squares_runs<T> {
  using run_total = float;

  DEVARRAY_FN float empty_run() const { return 0; }
  DEVARRAY_FN float start_run(T value) const { return marked_square(value); }
  DEVARRAY_FN float extend_run(float a, float b) const { return a + b; }
  DEVARRAY_FN bool run_suffices(float run) const { return squares_suffice(run); }
};

/// Products of values that are converted to `T`.
template <class T>
struct product_runs : no_runs {};

template <narrow_float T>
  requires floating<T>
struct product_runs<T> {
  /// (`high` + `low`) × 2^`exponent`. No grouping makes a product's roundings fewer, so `low`
  /// keeps what they drop.
  struct run_total {
    float high;
    float low;
    int exponent;
  };

  DEVARRAY_FN run_total empty_run() const { return {1, 0, 0}; }

  /// A value that is subnormal or not finite spoils the run.
  template <class Value>
  DEVARRAY_FN run_total start_run(Value value) const {
    constexpr std::uint32_t exponent_bits = 0x7f800000;
    constexpr std::uint32_t bits_of_one = 0x3f800000;
    const auto factor = convert<float>(convert<T>(value));
    const std::uint32_t field = to_bits(factor) & exponent_bits;
    const auto fraction = from_bits<float>((to_bits(factor) & ~exponent_bits) | bits_of_one);
    const bool is_normal = field != 0 && field != exponent_bits;
    return {is_normal ? fraction : (factor == 0 ? factor : HUGE_VALF), 0,
            static_cast<int>(field >> 23U) - 127};
  }

  DEVARRAY_FN run_total extend_run(run_total a, run_total b) const {
    const float high = rounded_multiply(a.high, b.high);
    const float dropped = std::fma(a.high, b.high, -high);
    return {high, std::fma(a.low, b.high, std::fma(a.high, b.low, dropped)),
            a.exponent + b.exponent};
  }

  DEVARRAY_FN bool run_suffices(run_total run) const { return is_finite(run.high); }
};

}  // namespace devarray::detail
