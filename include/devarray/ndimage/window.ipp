// The bodies of window.hpp.
#pragma once

#include <devarray/ndimage/window.hpp>

#include <algorithm>
#include <cmath>

namespace devarray::detail::image {

/// Positions in a tile are `int`s, and a tile holds at least two windows along each axis.
inline constexpr int64_t longest_window = int64_t{1} << 28;

DEVARRAY_COLD window::window(std::string_view operation, const dims& of,
                             const ndimage::filter_options& options, const per_axis<integer>& sizes)
    : name(operation),
      shape(of),
      axes(options.axes.in_given_order(operation, of.rank())),
      size(dims::filled(of.rank(), 1)),
      before(dims::filled(of.rank(), 0)),
      cval(options.cval) {
  const auto lengths = sizes.for_axes(name, "the size", axes.rank());
  const auto origins = options.origin.for_axes(name, "the origin", axes.rank());
  const auto given_modes = options.mode.for_axes(name, "the mode", axes.rank());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const int64_t length = lengths[i];
    const int64_t origin = origins[i];
    if (length < 1 || length > longest_window) {
      fail<value_error>(name, ": the size, ", length, ", is not from 1 to ", longest_window);
    }
    if (origin < -(length / 2) || origin > (length - 1) / 2) {
      fail<value_error>(name, ": the origin, ", origin, ", is not from ", -(length / 2), " to ",
                        (length - 1) / 2, ", as a size of ", length, " needs");
    }
    size[axes[i]] = length;
    before[axes[i]] = (length / 2) + origin;
    modes[static_cast<std::size_t>(axes[i])] = given_modes[i];
  }
}

DEVARRAY_COLD window window::of_array(std::string_view operation, const dims& of,
                                      const ndimage::filter_options& options, std::string_view what,
                                      const dims& given) {
  const dims axes = options.axes.in_given_order(operation, of.rank());
  if (given.rank() != axes.rank() || product(given) == 0) {
    fail<shape_error>(operation, ": ", what, " of shape ", given, " cannot span the axes ", axes,
                      " of shape ", of);
  }
  if (!std::is_sorted(axes.begin(), axes.end())) {
    fail<value_error>(operation, ": with ", what, ", the axes ", axes, " must be in order");
  }
  return {operation, of, options, given};
}

DEVARRAY_COLD window window::of_neighbourhood(std::string_view operation, const dims& of,
                                              const ndimage::filter_options& options,
                                              const neighbourhood& given) {
  if (!given.footprint) return {operation, of, options, given.size};
  return of_array(operation, of, options, "a footprint", given.footprint.shape());
}

DEVARRAY_COLD window window::of_grey(std::string_view operation, const dims& of,
                                     const ndimage::grey_options& options,
                                     const neighbourhood& given) {
  const ndimage::filter_options common{options.mode, options.cval, options.origin, options.axes};
  const bool has_neighbourhood = given.footprint || given.size.is_given();
  if (!options.structure) {
    if (!has_neighbourhood) {
      fail<value_error>(operation, ": it needs a size, a footprint or a structure");
    }
    return of_neighbourhood(operation, of, common, given);
  }
  const window found = of_array(operation, of, common, "a structure", options.structure.shape());
  if (has_neighbourhood) {
    const dims other = at_axes(of_neighbourhood(operation, of, common, given).size, found.axes);
    if (other != options.structure.shape()) {
      fail<shape_error>(operation, ": a structure of shape ", options.structure.shape(),
                        " does not match the size or footprint, ", other);
    }
  }
  return found;
}

DEVARRAY_COLD window window::reversed() const {
  window result = *this;
  result.is_reversed = !is_reversed;
  for (const int64_t axis : axes) result.before[axis] = size[axis] - 1 - before[axis];
  return result;
}

DEVARRAY_COLD window window::along(int64_t axis) const {
  window result = *this;
  for (const int64_t other : axes) {
    if (other == axis) continue;
    result.size[other] = 1;
    result.before[other] = 0;
  }
  return result;
}

DEVARRAY_COLD dims window::passes() const {
  dims found;
  for (const int64_t axis : axes) {
    if (size[axis] > 1) found.push_back(axis);
  }
  return found.empty() ? dims{-1} : found;
}

DEVARRAY_COLD ndimage::filter_options on_one_axis(const ndimage::filter1d_options& options) {
  return {options.mode, options.cval, options.origin, options.axis.value};
}

DEVARRAY_COLD int64_t count_members(const window& of, const flag_array& footprint) {
  if (!footprint) return checked_size(of.size);
  const int64_t count = footprint.count();
  if (count == 0) {
    fail<value_error>(of.name, ": the footprint, of shape ", footprint.shape(), ", is all false");
  }
  return count;
}

DEVARRAY_COLD gaussian_shape shape_gaussian(std::string_view operation, double sigma, int64_t order,
                                            double radius) {
  if (order < 0) fail<value_error>(operation, ": the order, ", order, ", is negative");
  if (!(radius >= 0 && 2 * radius < static_cast<double>(longest_window))) {
    fail<value_error>(operation, ": the radius, ", radius, ", is not from 0 to ",
                      (longest_window / 2) - 1, " (sigma is ", sigma, ")");
  }
  gaussian_shape kernel{sigma * sigma, order, static_cast<int64_t>(radius), 0};
  for (int64_t x = kernel.radius; x > 0; --x) {
    kernel.total += 2 * std::exp(-0.5 / kernel.variance * static_cast<double>(x * x));
  }
  kernel.total += 1;
  return kernel;
}

DEVARRAY_COLD gaussian_plan plan_gaussian(std::string_view operation, const dims& of,
                                          const per_axis<any_real>& sigma,
                                          const ndimage::gaussian_options& options) {
  gaussian_plan plan{{operation, of, {options.mode, options.cval, 0, options.axes}, 1}, {}, {}};
  const dims& axes = plan.whole.axes;
  const auto sigmas = sigma.for_axes(operation, "sigma", axes.rank());
  const auto orders = options.order.for_axes(operation, "the order", axes.rank());
  std::vector<integer> radii;
  if (options.radius.is_given()) {
    radii = options.radius.for_axes(operation, "the radius", axes.rank());
  } else if (!(options.truncate >= 0)) {
    fail<value_error>(operation, ": truncate, ", options.truncate.value, ", is not 0 or more");
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const double width = sigmas[i];
    if (!(width >= 0)) fail<value_error>(operation, ": sigma, ", width, ", is not 0 or more");
    if (width <= 1e-15) continue;  // SciPy leaves such an axis alone.
    const double radius = radii.empty() ? std::floor((options.truncate * width) + 0.5)
                                        : static_cast<double>(radii[i].value);
    plan.kernels.push_back(shape_gaussian(operation, width, orders[i], radius));
    plan.passes.push_back(axes[i]);
    plan.whole.before[axes[i]] = plan.kernels.back().radius;
    plan.whole.size[axes[i]] = (2 * plan.kernels.back().radius) + 1;
  }
  if (plan.passes.empty()) {
    plan.passes = {-1};
    plan.kernels.emplace_back();
  }
  return plan;
}

}  // namespace devarray::detail::image
