// Running totals for means, variances and norms, whose results fit where a plain sum would not.
//
// A total is zero when value-initialised, and totals add with `+`. Where a plain `double` sum is
// good, each gives that sum's bits.
#pragma once

#include <devarray/reduce/runs.hpp>
#include <devarray/scalar/exact.hpp>

#include <cmath>
#include <cstdint>

namespace devarray::detail {

/// `fraction` × 2^`exponent`.
struct scaled_real {
  double fraction;
  int exponent;

  DEVARRAY_FN double value() const { return times_power_of_two(fraction, exponent); }

  /// The exponent is even.
  DEVARRAY_FN double root() const {
    return times_power_of_two(rounded_root(fraction), exponent / 2);
  }

  DEVARRAY_FN double divided_by(scaled_real divisor) const {
    if (exponent == divisor.exponent) return fraction / divisor.fraction;
    int up = 0;
    int down = 0;
    const double ratio = std::frexp(fraction, &up) / std::frexp(divisor.fraction, &down);
    return times_power_of_two(ratio, exponent + up - divisor.exponent - down);
  }
};

/// For values, and products of two, that are far inside the range of `double`.
struct plain_total {
  double sum;

  template <class T>
  DEVARRAY_FN static plain_total of(T value) {
    return {convert<double>(value)};
  }
  DEVARRAY_FN static plain_total of_product(double a, double b) { return {rounded_multiply(a, b)}; }

  DEVARRAY_FN plain_total operator+(plain_total other) const { return {sum + other.sum}; }
  DEVARRAY_FN scaled_real scaled() const { return {sum, 0}; }
  DEVARRAY_FN double mean(double count) const { return sum / count; }
};

/// For `double` values. A second sum, of values made smaller, serves if the first overflows.
struct double_total {
  double sum;
  double shrunk;

  DEVARRAY_FN static double_total of(double value) { return {value, value * 0x1p-64}; }

  DEVARRAY_FN double_total operator+(double_total other) const {
    return {sum + other.sum, shrunk + other.shrunk};
  }
  DEVARRAY_FN scaled_real scaled() const {
    return is_finite(sum) ? scaled_real{sum, 0} : scaled_real{shrunk, 64};
  }
  DEVARRAY_FN double mean(double count) const {
    return is_finite(sum) ? sum / count : shrunk / count * 0x1p64;
  }
};

/// For products of two `double`s, which have twice the range. They are summed at three scales, as
/// in Blue's algorithm for the Euclidean norm.
struct product_total {
  double sum;
  double shrunk;    // Only of products so large that the others do not count beside them.
  double enlarged;  // It overflows unless all products are small.

  DEVARRAY_FN static product_total of_product(double a, double b) {
    const double product = rounded_multiply(a, b);
    constexpr double up = 0x1p537;
    // Shrinking the other products would only give subnormal numbers, which are slow.
    const double down = blend(std::fabs(product) < 0x1p900, 0.0, 0x1p-544);
    return {product, (a * down) * (b * down), (a * up) * (b * up)};
  }

  DEVARRAY_FN product_total operator+(product_total other) const {
    return {sum + other.sum, shrunk + other.shrunk, enlarged + other.enlarged};
  }
  DEVARRAY_FN scaled_real scaled() const {
    if (!is_finite(sum)) return {shrunk, 2 * 544};
    if (std::fabs(sum) < 0x1p-900 && is_finite(enlarged)) return {enlarged, -2 * 537};
    return {sum, 0};
  }
};

/// For 64-bit integers: their exact sum, in 128 bits.
struct integer_total {
  std::uint64_t low;
  std::int64_t high;

  template <class T>
  DEVARRAY_FN static integer_total of(T value) {
    return {static_cast<std::uint64_t>(value), integer_less(value, 0) ? -1 : 0};
  }

  DEVARRAY_FN integer_total operator+(integer_total other) const {
    const std::uint64_t sum = low + other.low;
    return {sum, high + other.high + (sum < low ? 1 : 0)};
  }

  DEVARRAY_FN exact_real mean(double count) const {
    const auto signed_low = static_cast<std::int64_t>(low);
    const double sum = (static_cast<double>(high + (signed_low < 0 ? 1 : 0)) * 0x1p64) +
                       static_cast<double>(signed_low);
    const double estimate = sum / count;
    // What a multiple of 4 near the mean leaves of the sum is small, so its low 64 bits are enough.
    const auto quarter = convert<std::int64_t>(estimate / 4);
    const std::uint64_t taken =
        4 * static_cast<std::uint64_t>(quarter) * convert<std::uint64_t>(count);
    const double left = static_cast<double>(static_cast<std::int64_t>(low - taken)) / count;
    const double whole = 4 * static_cast<double>(quarter);
    const double nearest = std::fabs(sum) < 0x1p53 ? estimate : whole + left;
    return {nearest, (whole - nearest) + left};
  }
};

template <class Total>
struct complex_total {
  Total real;
  Total imag;

  template <class T>
  DEVARRAY_FN static complex_total of(complex<T> value) {
    return {Total::of(value.real()), Total::of(value.imag())};
  }

  DEVARRAY_FN complex_total operator+(complex_total other) const {
    return {real + other.real, imag + other.imag};
  }
  DEVARRAY_FN complex<double> mean(double count) const {
    return {real.mean(count), imag.mean(count)};
  }
};

template <class T>
using real_total_t =
    std::conditional_t<long_integer<T>, integer_total,
                       std::conditional_t<std::same_as<T, double>, double_total, plain_total>>;

/// The total from which the mean of `T`s comes.
template <class T>
using mean_total_t =
    std::conditional_t<complex_number<T>, complex_total<real_total_t<real_t<T>>>, real_total_t<T>>;

/// That mean before it is rounded: `double`, `complex<double>` or `exact_real`.
template <class T>
using centre_t = decltype(mean_total_t<T>{}.mean(1));

/// The total of the squares of `T`s.
template <class T>
using squares_total_t =
    std::conditional_t<std::same_as<real_t<T>, double>, product_total, plain_total>;

/// |value|².
template <class Total, class T>
DEVARRAY_FN Total square_of(T value) {
  if constexpr (complex_number<T>) {
    return square_of<Total>(value.real()) + square_of<Total>(value.imag());
  } else {
    return Total::of_product(convert<double>(value), convert<double>(value));
  }
}

/// The part of a reducer that adds totals.
template <class Total, class Runs = no_runs>
struct total_reducer : Runs {
  using accumulator = Total;

  DEVARRAY_FN Total identity() const { return {}; }
  DEVARRAY_FN Total combine(Total a, Total b) const { return a + b; }
};

/// A plain sum of `double`s, which stands in for a `double_total` unless it overflows.
struct sum_shortcut : total_reducer<double> {
  static double as_total(double value) { return value; }
  static bool suffices(double sum) { return is_finite(sum); }
  static double_total widened(double sum) { return double_total::of(sum); }
};

/// A plain sum of squares, which stands in for a `product_total` well inside the range.
struct squares_shortcut : total_reducer<double> {
  static double as_total(double value) { return value * value; }
  static bool suffices(double sum) { return sum >= 0x1p-900 && sum < 0x1p900; }
  static product_total widened(double sum) { return {sum, 0, HUGE_VAL}; }
};

/// The part of a reducer that sums squares in the total for `T`s.
template <class T>
struct squares_reducer : total_reducer<squares_total_t<T>, squares_runs<T>> {
  using shortcut = std::conditional_t<std::same_as<T, double>, squares_shortcut, void>;

  template <class Value>
  DEVARRAY_FN squares_total_t<T> as_total(Value value) const {
    return square_of<squares_total_t<T>>(value);
  }
  DEVARRAY_FN plain_total end_run(float run) const { return plain_total::of(run); }
};

}  // namespace devarray::detail
