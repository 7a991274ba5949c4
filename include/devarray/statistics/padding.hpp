// Padding with a statistic. It is apart from the other modes, so that they compile no reduction.
#pragma once

#include <devarray/reduce/functions.hpp>
#include <devarray/shape/rearranging.hpp>
#include <devarray/statistics/order_statistics.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace devarray::inline DEVARRAY_ABI {

/// What `pad` takes of each line, to fill that line's margins. An integer one is rounded.
enum class pad_statistic : std::uint8_t { maximum, mean, median, minimum };

/// The options with which `pad` fills the margins with a statistic.
struct pad_statistic_options {
  pad_statistic mode;
  /// How many values at an end count, in any form that the widths can have. By default all do.
  detail::pad_widths stat_length = std::numeric_limits<int64_t>::max();
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

template <class T>
device_array<T> margin_statistic(const device_view<const T>& values, int axis, pad_statistic mode) {
  if (mode == pad_statistic::maximum) return devarray::max(values, axis, keepdims);
  if (mode == pad_statistic::minimum) return devarray::min(values, axis, keepdims);
  device_array<mean_t<T>> centre;
  if (mode == pad_statistic::mean) {
    centre = devarray::mean(values, axis, keepdims);
  } else if constexpr (complex_number<T>) {
    fail<value_error>("pad: complex numbers have no median");
  } else {
    centre = devarray::median(values, axis, keepdims);
  }
  if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    return cast_to<T>(devarray::rint(centre));
  } else {
    return rounded_to<T>(std::move(centre));
  }
}

template <class T, array_like X>
device_array<T> padded_by_statistic(const X& x, const pad_widths& widths,
                                    const pad_statistic_options& options) {
  const pad_plan plan(x.shape(), widths, pad_mode::edge);
  const region result = allocate_region(plan.shape, sizeof(T));
  store(result.with(plan.middle), converted<T>(to_lazy(x)));
  device_array<T> found;
  int whole_axis = -1;  // The axis whose whole lines `found` is of, which serves both of its ends.
  for (const pad_plan::step& step : plan.steps) {
    const auto lengths = options.stat_length.of_axis(step.axis, x.shape(), "lengths");
    const int64_t wanted = step.is_after ? lengths.after : lengths.before;
    if (wanted < 1) fail<value_error>("pad: the stat_length, ", wanted, ", must be 1 or more");
    const int64_t length = x.shape(step.axis);
    const int64_t count = std::min(wanted, length);
    if (count < length || whole_axis != step.axis) {
      const layout values = narrowed(step.inside, step.axis, length - count, count);
      found = margin_statistic(view_of<const T>(result.with(values)), step.axis, options.mode);
      whole_axis = count == length ? step.axis : -1;
    }
    store(result.with(step.to), to_lazy(found));
  }
  return adopt<T>(result);
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// `x` with margins that hold a statistic of each line: `pad(a, 2, {.mode = pad_statistic::mean})`.
template <class U = void, class X, class T>
auto pad(const detail::second_choice<X, T>& x, const detail::pad_widths& pad_width,
         const pad_statistic_options& options) {
  return detail::padded_by_statistic<detail::chosen_t<U, T>>(static_cast<const X&>(x), pad_width,
                                                             options);
}

}  // namespace devarray::inline DEVARRAY_ABI
