// Which elements along one axis a point lies among, and how much each counts.
#pragma once

#include <devarray/ndimage/geometry.hpp>
#include <devarray/ndimage/tiles.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>
#include <limits>

namespace devarray::detail::image {

/// Brings a coordinate beyond an axis to within a step of it, or gives NaN for `cval`. Ties between
/// two elements then fall as SciPy's do.
DEVARRAY_FN inline double fold_coordinate(double at, double extent, mode how) {
  constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
  constexpr double past_all_taps = 4;
  if (at >= 0 && at <= extent - 1) return at;
  if (how == mode::constant || std::isnan(at) || extent == 0) return nowhere;
  if (how == mode::nearest || how == mode::grid_constant) {
    return at < -past_all_taps ? -past_all_taps
                               : (at > extent + past_all_taps ? extent + past_all_taps : at);
  }
  if (extent == 1) return 0;
  const bool wraps = how == mode::wrap || how == mode::grid_wrap;
  const double shared_ends = how == mode::wrap || how == mode::mirror ? 1 : 0;
  const double period = (wraps ? 1 : 2) * (extent - shared_ends);
  const double rest = std::fmod(std::abs(at), period);
  if (wraps) return at < 0 ? period - rest : rest;
  if (at >= 0) return rest < extent ? rest : period - rest - (1 - shared_ends);
  return rest > period / 2 ? period - rest : rest - (1 - shared_ends);
}

template <int Order, class Value>
struct spline_taps {
  static constexpr int count = Order + 1;
  /// A sum of offsets that has this one is negative, and stands for `cval`.
  static constexpr int64_t outside = -(int64_t{1} << 58);

  int64_t offsets[count];
  Value weights[count];

  /// False if the whole result is `cval`.
  DEVARRAY_FN bool locate(double at, const sampled_axis& axis, mode how) {
    at = fold_coordinate(at, static_cast<double>(axis.extent), how);
    if (std::isnan(at)) return false;
    const double whole = whole_part(at);
    const int64_t first = static_cast<int64_t>(whole) - (Order / 2);
    const mode of_taps = how == mode::constant || how == mode::wrap ? mode::mirror : how;
    unrolled<count>([&](int k) {
      const int64_t index = index_inside(first + k, axis.extent, of_taps);
      offsets[k] = index < 0 ? outside : index * axis.stride;
    });
    if constexpr (Order > 0) weigh(static_cast<Value>(at - whole));
    return true;
  }

  /// The floor, or at order 0 the nearest. g++ does not vectorise `floor`, so this adds and
  /// subtracts a number that leaves no room for a fraction.
  DEVARRAY_FN static double whole_part(double at) {
    if (Order == 0) at += 0.5;
    const double nearest = rounded_subtract(rounded_add(at, 0x1.8p52), 0x1.8p52);
    return nearest - blend(nearest > at, 1.0, 0.0);
  }

  DEVARRAY_FN void weigh(Value fraction) {
    const Value rest = 1 - fraction;
    if constexpr (Order == 1) {
      weights[0] = rest;
      weights[1] = std::same_as<Value, double> ? 1 - rest : fraction;
    } else {
      const auto near = [](Value d) { return (Value{2} / 3) + (d * d * ((d / 2) - 1)); };
      const auto far = [](Value d) { return d * d * d * (Value{1} / 6); };
      weights[0] = far(rest);
      weights[1] = near(fraction);
      weights[2] = near(rest);
      weights[3] = far(fraction);
    }
  }
};

}  // namespace devarray::detail::image
