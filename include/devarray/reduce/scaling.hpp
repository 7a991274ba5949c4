// Scaling rows or matrices by powers of two, which changes no digits, so that their squares and
// products stay in range.
#pragma once

#include <devarray/reduce/axes.hpp>
#include <devarray/scalar/exact.hpp>

#include <cmath>
#include <limits>

namespace devarray::detail {

/// The exponent of zero, infinity and NaN, which say nothing of a scale.
inline constexpr int no_exponent = std::numeric_limits<int>::min();

/// The binary exponent of a value's larger part, less `offset`.
struct exponent_op {
  template <class T>
  DEVARRAY_FN int operator()(T value, int offset = 0) const {
    if constexpr (complex_number<T>) {
      const int real = (*this)(value.real(), offset);
      const int imag = (*this)(value.imag(), offset);
      return real > imag ? real : imag;
    } else {
      const double size = std::fabs(convert<double>(value));
      const int exponent = static_cast<int>(to_bits(size) >> 52U) - 1023;
      return size > 0 && is_finite(size) ? exponent - offset : no_exponent;
    }
  }
};

/// The greatest of some exponents, or 0 if it is within ±`moderate`: ordinary data stays as it is.
struct greatest_exponent_reducer {
  using accumulator = int;
  using result_type = int;

  int moderate;

  DEVARRAY_FN int identity() const { return no_exponent; }
  DEVARRAY_FN int as_total(int exponent) const { return exponent; }
  DEVARRAY_FN int combine(int a, int b) const { return a > b ? a : b; }
  DEVARRAY_FN int finish(int greatest) const {
    return greatest == no_exponent || (greatest >= -moderate && greatest <= moderate) ? 0
                                                                                      : greatest;
  }
};

/// The powers of two to divide `x` by, one for all values along `axes`, which stay with size 1.
/// `offsets`, if given, are those that it is to be divided by already.
template <array_like X, class... Offsets>
device_array<int> scale_exponents(const X& x, const axis_list& axes, const Offsets&... offsets) {
  constexpr int moderate = std::numeric_limits<real_t<value_type_t<X>>>::max_exponent / 8;
  return reduction("scaling", x.shape(), axes, true)
      .run(greatest_exponent_reducer{moderate}, fuse(exponent_op{}, x, offsets...));
}

/// Multiplies a value by 2 to the sum of some exponents, or with a `Sign` of −1 divides it.
template <int Sign>
struct power_of_two_op {
  template <class T, class... Exponents>
  DEVARRAY_FN T operator()(T value, Exponents... exponents) const {
    return times_power_of_two(value, Sign * (exponents + ...));
  }
};

using scale_up_op = power_of_two_op<1>;
using scale_down_op = power_of_two_op<-1>;

}  // namespace devarray::detail
