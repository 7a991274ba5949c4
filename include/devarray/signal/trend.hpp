// Taking the mean or the least-squares line out of a signal.
#pragma once

#include <devarray/reduce.hpp>
#include <devarray/signal/lines.hpp>

namespace devarray::detail {

/// Each sample's distance from the middle of its line, in an array that broadcasts along `axis`.
template <class Real>
device_array<Real> centred_ramp(const dims& shape, int axis) {
  dims line = dims::filled(shape.rank() - axis, 1);
  line[0] = shape[axis];
  return cast_to<Real>(cast_to<dependent_t<double, Real>>(flat_indices(line)) -
                       (static_cast<double>(line[0] - 1) / 2));
}

/// `x` without its least-squares lines along `axis`, as an expression.
template <class T>
auto without_line(const device_view<const T>& x, int axis) {
  const auto n = static_cast<double>(x.shape(axis));
  const auto ramp = centred_ramp<real_t<T>>(x.shape(), axis);
  const device_array<T> level = mean(x, axis, keepdims);
  const device_array<T> slope =
      devarray::sum((x - level) * ramp, axis, keepdims) / (n > 1 ? n * ((n * n) - 1) / 12 : 1);
  return x - level - (slope * ramp);
}

template <class T>
device_array<T> detrended(const device_view<const T>& x, const signal::detrend_options& options) {
  const line_shape lines("detrend", x.shape(), options.axis);
  if (options.type == signal::trend::none) return x.copy();
  if (options.type == signal::trend::constant) return x - mean(x, lines.axis, keepdims);
  const std::vector<int64_t>& breaks = options.bp.values;
  for (const int64_t index : breaks) {
    if (index < 0 || index > lines.length)
      fail<value_error>("detrend: the break point ", index, " is not from 0 to ", lines.length);
  }
  const auto samples = lines.fold<T>(x);
  auto y = empty<T>(samples.shape());
  for (int64_t first = 0, end = 0; first < lines.length; first = end) {
    end = lines.length;
    for (const int64_t index : breaks) end = index > first ? std::min(end, index) : end;
    y(_, slice(first, end)) = without_line<T>(samples(_, slice(first, end)), 1);
  }
  return std::move(y).reshape(lines.shape);
}

}  // namespace devarray::detail
