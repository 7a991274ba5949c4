// Rearranging elements, and padding arrays.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/shape/assembly.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/shape/pad_mode.hpp>
#include <devarray/shape/pad_plan.hpp>

#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// Reversed along the given axes.
template <array_like X>
auto flip(X&& x, const dims& axes) {
  return detail::rearranged(std::forward<X>(x),
                            [&](const detail::layout& of) { return flipped(of, axes); });
}

/// Reversed along every axis.
template <array_like X>
auto flip(X&& x) {
  const dims axes = detail::all_axes(x.ndim());
  return flip(std::forward<X>(x), axes);
}

/// Reversed along axis 1.
template <array_like X>
auto fliplr(X&& x) {
  detail::require_axes("fliplr", x.shape(), 2);
  return flip(std::forward<X>(x), 1);
}

/// Reversed along axis 0.
template <array_like X>
auto flipud(X&& x) {
  detail::require_axes("flipud", x.shape(), 1);
  return flip(std::forward<X>(x), 0);
}

/// `k` quarter turns, from the first of two axes towards the second.
template <array_like X>
auto rot90(X&& x, integer k = 1, const dims& axes = {0, 1}) {
  return detail::rearranged(std::forward<X>(x),
                            [&](const detail::layout& of) { return quarter_turned(of, k, axes); });
}

/// Shifts along axes; what leaves at one end comes in at the other.
template <array_like X>
auto roll(const X& x, const dims& shift, const dims& axes) {
  return detail::rolled(detail::readable(x), shift, axes);
}

/// Shifts the elements in C order, and keeps the shape.
template <array_like X>
auto roll(const X& x, const dims& shift) {
  return roll(detail::readable(x).reshape({-1}), shift, 0).reshape(x.shape());
}

/// The options of `pad`.
template <class T>
struct pad_options {
  pad_mode mode = pad_mode::constant;      ///< What goes in the margins.
  detail::pad_value<T> constant_values{};  ///< The value for `pad_mode::constant`.
  /// Where `pad_mode::linear_ramp` ends, in any form that the widths can have.
  detail::pad_ends<detail::pad_value<T>> end_values{detail::pad_value<T>(), detail::pad_value<T>()};
  devarray::reflect_type reflect_type = devarray::reflect_type::even;  ///< For the mirroring modes.
};

/// `x` with margins at the ends of its axes.
/// The widths are `1` for all ends, `{1, 2}` for before and after, or `{{1, 2}, {0, 3}}` for each
/// axis. A constant that x's type cannot hold is a `value_error`: name a type, as in `pad<double>`.
template <class U = void, array_like X>
auto pad(const X& x, const detail::pad_widths& pad_width,
         const pad_options<detail::chosen_t<U, value_type_t<X>>>& options = {}) {
  return detail::padded(x, {x.shape(), pad_width, options.mode, options.reflect_type},
                        options.constant_values.get(), options.end_values);
}

}  // namespace devarray::inline DEVARRAY_ABI
