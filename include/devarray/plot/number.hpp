// Numbers that keep all the digits of a 64-bit integer on their way to a picture.
#pragma once

#include <devarray/scalar/dtype.hpp>

#include <concepts>

namespace devarray::detail {

template <class T>
concept wide_integer = std::integral<T> && sizeof(T) == 8;

/// The nearest double, and what that lacks.
struct plot_number {
  double nearest = 0;
  double rest = 0;

  plot_number() = default;
  template <class T>
    requires(std::is_convertible_v<T, double> && !std::same_as<T, plot_number>)
  DEVARRAY_FN plot_number(T value) : nearest(static_cast<double>(value)) {
    if constexpr (wide_integer<T>) {
      const T low = value & 0x7ff;  // A double holds the other 53 bits exactly.
      rest = (static_cast<double>(value - low) - nearest) + static_cast<double>(low);
    }
  }

  DEVARRAY_FN operator double() const { return nearest; }
  DEVARRAY_FN double minus(plot_number offset) const {
    return (nearest - offset.nearest) + (rest - offset.rest);
  }
};

}  // namespace devarray::detail
