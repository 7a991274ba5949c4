// Undoing jumps by a period.
#pragma once

#include <devarray/numerics/neighbours.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scan/functions.hpp>
#include <devarray/shape/layouts.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>

namespace devarray::detail {

/// The multiple of the period that takes a step back to within half a period.
template <class Real>
struct unwrap_op {
  Real period;
  Real largest_step;

  template <class T>
  DEVARRAY_FN Real operator()(T to, T from) const {
    Real step = 0;
    if constexpr (long_integer<T>) {
      step = difference(to, from);
    } else {
      step = convert<Real>(to) - convert<Real>(from);
    }
    if (std::fabs(step) < largest_step) return 0;
    const Real half = period / 2;
    const Real wrapped = ops::remainder{}(step + half, period) - half;
    return (wrapped == -half && step > 0 ? half : wrapped) - step;
  }
};

/// The same in integers, which wrap.
struct integer_unwrap_op {
  std::uint64_t period;
  double largest_step;

  template <class T>
  DEVARRAY_FN std::uint64_t operator()(T to, T from) const {
    const auto rise = static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
    const std::uint64_t size = to < from ? -rise : rise;
    if (less_by_value(size, largest_step)) return 0;
    const std::uint64_t rest = size % period;
    const std::uint64_t change = (rest > period / 2 ? rest - period : rest) - size;
    return to < from ? -change : change;
  }
};

/// A value plus its correction, as `Result`.
template <class Result>
struct corrected_op {
  template <class T, class Correction>
  DEVARRAY_FN Result operator()(T value, Correction correction) const {
    if constexpr (std::integral<Result>) {
      return static_cast<Result>(static_cast<std::uint64_t>(value) + correction);
    } else if constexpr (long_integer<T>) {
      return difference(value, -correction);
    } else {
      return convert<Result>(convert<Correction>(value) + correction);
    }
  }
};

template <class Result, class T, class Op>
device_array<Result> unwrapped(const device_view<const T>& x, const Op& correction, int64_t axis) {
  require_axes("unwrap", x.shape(), 1);
  const int along = normalize_axis("unwrap", axis, x.ndim());
  device_array<Result> result = cast_to<Result>(x);
  trimmed(writable(result), along, 1, 0) = fuse(corrected_op<Result>{}, trimmed(x, along, 1, 0),
                                                cumsum(of_neighbours(correction, x, along), along));
  return result;
}

/// A period that is an integer. It has no default, so options without one do not match.
struct whole_period {
  std::uint64_t size;

  template <std::integral I>
  whole_period(I period)
      : size(integer_less(period, 0) ? -static_cast<std::uint64_t>(period)
                                     : static_cast<std::uint64_t>(period)) {}
};

/// A `discont` that is a number, or `_` for the one in the options.
template <class Discont>
concept discont_argument = scalar<Discont> || std::same_as<Discont, all_t>;

template <class Options, class Discont>
Options with_positional(Options options, [[maybe_unused]] Discont discont, integer axis) {
  if constexpr (scalar<Discont>) options.discont = convert<double>(discont);
  options.axis = axis;
  return options;
}

}  // namespace devarray::detail
