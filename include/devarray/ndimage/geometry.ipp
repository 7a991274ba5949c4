// The bodies of geometry.hpp.
#pragma once

#include <devarray/ndimage/geometry.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace devarray::detail::image {

DEVARRAY_COLD double finite_value(std::string_view operation, std::string_view what, double value) {
  if (!std::isfinite(value))
    fail<value_error>(operation, ": ", what, ", ", value, ", is not finite");
  return value;
}

DEVARRAY_COLD geometry::geometry(std::string_view operation, const dims& of,
                                 const ndimage::interpolation_options& given)
    : name(operation), options(given), input_shape(of), output_shape(of) {
  if (given.order != 0 && given.order != 1 && given.order != 3) {
    fail<value_error>(name, ": the order, ", given.order.value, ", is not 0, 1 or 3");
  }
  if (of.empty()) fail<shape_error>(name, ": an array of shape () has no axis");
  for (int i = 0; i < of.rank(); ++i) axes[i].matrix[i] = 1;
}

DEVARRAY_COLD void geometry::fix_unmoved_axes() {
  if (options.order == 3 && !options.prefilter) return;  // That smooths even where nothing moves.
  for (int i = 0; i < std::min(input_shape.rank(), output_shape.rank()); ++i) {
    input_axis& axis = axes[i];
    axis.is_fixed = axis.matrix[i] == 1 && axis.scale == 1 && axis.offset + axis.shift == 0 &&
                    std::count(axis.matrix, axis.matrix + max_rank, 0.0) == max_rank - 1 &&
                    output_shape[i] <= input_shape[i];
  }
}

DEVARRAY_COLD geometry plan_mapping(const dims& of, const dims& coordinates,
                                    const ndimage::interpolation_options& options) {
  geometry plan("map_coordinates", of, options);
  if (coordinates.rank() < 2 || coordinates[0] != of.rank()) {
    fail<shape_error>(plan.name, ": coordinates for shape ", of, " have shape (", of.rank(),
                      ", n, ...), not ", coordinates);
  }
  plan.output_shape = coordinates;
  plan.output_shape.erase(0);
  return plan;
}

/// The homogeneous form has the offset as a last column, and may have a last row of 0, …, 0, 1.
DEVARRAY_COLD void take_matrix(geometry& plan, const affine_matrix& matrix) {
  const int rank = plan.input_shape.rank();
  const dims& shape = matrix.shape;
  const bool has_rank = plan.output_shape.rank() == rank;
  const bool is_homogeneous =
      has_rank && (shape == dims{rank, rank + 1} || shape == dims{rank + 1, rank + 1});
  const bool is_diagonal = has_rank && shape == dims{rank};
  if (!is_homogeneous && !is_diagonal && shape != dims{rank, plan.output_shape.rank()}) {
    fail<shape_error>(plan.name, ": a matrix of shape ", shape, " does not map an output of shape ",
                      plan.output_shape, " to an input of shape ", plan.input_shape);
  }
  const double* next = matrix.values.data();
  const auto take = [&] { return finite_value(plan.name, "a value of the matrix", *next++); };
  for (int i = 0; i < rank; ++i) {
    input_axis& axis = plan.axes[i];
    if (is_diagonal) {
      const double factor = take();
      const bool divides = factor != 0 && std::isfinite(axis.offset / factor);
      (divides ? axis.scale : axis.matrix[i]) = factor;
      if (divides) axis.offset /= factor;
      continue;
    }
    axis.matrix[i] = 0;
    for (int j = 0; j < plan.output_shape.rank(); ++j) axis.matrix[j] = take();
    if (is_homogeneous) axis.offset = take();
  }
  for (int j = 0; shape[0] > rank && j <= rank; ++j) {
    if (const double value = take(); value != (j == rank ? 1 : 0)) {
      fail<value_error>(plan.name,
                        ": the last row of a homogeneous matrix is 0, ..., 0, 1, but has ", value,
                        " in column ", j);
    }
  }
}

DEVARRAY_COLD geometry plan_affine(const dims& of, const affine_matrix& matrix,
                                   const ndimage::affine_options& options) {
  geometry plan("affine_transform", of,
                {options.order, options.mode, options.cval, options.prefilter});
  if (!options.output_shape.empty()) plan.output_shape = options.output_shape;
  checked_size(plan.output_shape);
  const auto offsets = options.offset.for_axes(plan.name, "the offset", of.rank());
  for (std::size_t i = 0; i < of.size(); ++i) {
    plan.axes[i].offset = finite_value(plan.name, "the offset", offsets[i]);
  }
  take_matrix(plan, matrix);
  plan.fix_unmoved_axes();
  return plan;
}

DEVARRAY_COLD geometry plan_shift(const dims& of, const per_axis<any_real>& shift,
                                  const ndimage::interpolation_options& options) {
  geometry plan("shift", of, options);
  const auto shifts = shift.for_axes(plan.name, "the shift", of.rank());
  for (std::size_t i = 0; i < of.size(); ++i) {
    plan.axes[i].offset = -finite_value(plan.name, "the shift", shifts[i]);
  }
  plan.fix_unmoved_axes();
  return plan;
}

DEVARRAY_COLD geometry plan_zoom(const dims& of, const per_axis<any_real>& zoom,
                                 const ndimage::zoom_options& options) {
  geometry plan("zoom", of, {options.order, options.mode, options.cval, options.prefilter});
  const auto factors = zoom.for_axes(plan.name, "the zoom", of.rank());
  for (std::size_t i = 0; i < of.size(); ++i) {
    const auto extent = static_cast<double>(of[i]);
    const double zoomed = std::nearbyint(extent * factors[i]);
    if (!(factors[i] >= 0 && zoomed < 0x1p62)) {
      fail<value_error>("zoom: shape ", of, " cannot be zoomed by ", factors[i].value);
    }
    plan.output_shape[i] = static_cast<int64_t>(zoomed);
    input_axis& axis = plan.axes[i];
    if (options.grid_mode) {
      axis.offset = 0.5;
      axis.scale = zoomed > 0 ? extent / zoomed : 1;
      axis.shift = -0.5;
    } else {
      axis.scale = zoomed > 1 ? (extent - 1) / (zoomed - 1) : 1;
      axis.limit = extent - 1;  // Rounding must not push the last output over the edge.
    }
  }
  plan.fix_unmoved_axes();
  return plan;
}

/// Exact at multiples of 90.
DEVARRAY_COLD std::pair<double, double> cosine_and_sine(double degrees) {
  int quarters = 0;
  const double radians = std::remquo(degrees, 90.0, &quarters) * (std::numbers::pi / 180);
  std::pair found{std::cos(radians), std::sin(radians)};
  for (int i = 0; i < (quarters & 3); ++i) found = {-found.second, found.first};
  return found;
}

DEVARRAY_COLD geometry plan_rotation(const dims& of, double degrees,
                                     const ndimage::rotate_options& options) {
  geometry plan("rotate", of, {options.order, options.mode, options.cval, options.prefilter});
  if (of.rank() < 2) fail<shape_error>("rotate: shape ", of, " has fewer than two axes");
  if (options.axes.rank() != 2)
    fail<value_error>("rotate: the axes ", options.axes, " are not two");
  const dims plane = axis_list(options.axes).resolve(plan.name, of.rank());
  const auto [cosine, sine] = cosine_and_sine(finite_value(plan.name, "the angle", degrees));
  const double matrix[2][2] = {{cosine, sine}, {-sine, cosine}};
  const auto extent = [&](const dims& shape, int i) {
    return static_cast<double>(shape[plane[i]]);
  };

  for (int i = 0; options.reshape && i < 2; ++i) {
    const double reach =
        (std::abs(matrix[i][0]) * extent(of, 0)) + (std::abs(matrix[i][1]) * extent(of, 1));
    plan.output_shape[plane[i]] = static_cast<int64_t>(std::floor(reach + 0.5));
  }
  for (input_axis& axis : plan.axes) axis.is_fixed = true;
  for (int i = 0; i < 2; ++i) {
    input_axis& axis = plan.axes[plane[i]];
    double turned_centre = 0;
    for (int j = 0; j < 2; ++j) {
      axis.matrix[plane[j]] = matrix[i][j];
      turned_centre += matrix[i][j] * ((extent(plan.output_shape, j) - 1) / 2);
    }
    axis.offset = ((extent(of, i) - 1) / 2) - turned_centre;
    axis.is_fixed = false;
  }
  return plan;
}

DEVARRAY_COLD geometry plan_margins(const geometry& of, int64_t margin) {
  geometry plan(of.name, of.input_shape, {0, of.options.mode, of.options.cval});
  for (int i = 0; i < of.input_shape.rank(); ++i) {
    if (of.axes[i].is_fixed) continue;
    plan.output_shape[i] += 2 * margin;
    plan.axes[i].offset = -static_cast<double>(margin);
  }
  plan.fix_unmoved_axes();
  return plan;
}

DEVARRAY_COLD sampling_plan plan_sampling(const geometry& of, const dims& stored, bool is_mapped) {
  sampling_plan plan;
  plan.beyond = of.options.mode;
  const dims strides = contiguous_layout(stored).strides;
  const dims outputs = is_mapped ? dims{product(of.output_shape)} : of.output_shape;
  const int added = max_rank - outputs.rank();
  for (const bool fixed : {true, false}) {
    for (int i = 0; i < stored.rank(); ++i) {
      if (of.axes[i].is_fixed != fixed) continue;
      sampled_axis& axis = plan.axes[plan.rank++];
      axis = {of.axes[i], stored[i], strides[i], i * outputs[0],
              static_cast<double>(stored[i] - of.input_shape[i]) / 2};
      std::rotate(axis.matrix, axis.matrix + outputs.rank(), axis.matrix + max_rank);
      plan.fixed_axes += fixed ? 1 : 0;
    }
  }
  plan.fixed_axes = std::min(plan.fixed_axes, plan.rank - 1);

  std::fill_n(plan.outputs, added, 1);
  std::copy(outputs.begin(), outputs.end(), plan.outputs + added);
  // A squarish patch of outputs reads a compact patch of the input, however it is turned.
  constexpr int64_t patch = sampling_plan::patch_size;
  const int64_t rows = plan.outputs[max_rank - 2];
  const int64_t columns = plan.outputs[max_rank - 1];
  plan.columns = static_cast<int>(std::min(columns, std::max<int64_t>(64, patch / rows)));
  plan.rows = static_cast<int>(std::min(rows, patch / plan.columns));
  plan.patches = product(outputs) / rows / columns * ceil_div(rows, plan.rows) *
                 ceil_div(columns, plan.columns);
  return plan;
}

}  // namespace devarray::detail::image
