// Interpolating an image at the points of a geometric transform. Coordinates are `double`, since a
// `float` would be a ten-thousandth of an element out at 2,000.
//
// A patch of outputs goes through three stages: finding the points, which vectorises; gathering;
// and rounding, which vectorises again. Only the points near an edge look at the mode.
#pragma once

#include <devarray/ndimage/geometry.hpp>
#include <devarray/ndimage/numbers.hpp>
#include <devarray/ndimage/spline_taps.hpp>
#include <devarray/ndimage/tiles.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>

namespace devarray::detail::image {

/// The coordinates of a patch's points along one axis of the input, for an affine transform.
struct affine_coordinates {
  double start;  ///< The offset, and the matrix's terms for the output's leading axes.
  double per_row;
  double per_column;
  double scale;
  double shift;
  double limit;
  double top;
  double left;
  int columns;
  float rows_per_point;

  DEVARRAY_FN double operator()(int point) const {
    const auto row = static_cast<int>((static_cast<float>(point) + 0.5F) * rows_per_point);
    double sum = rounded_add(start, rounded_multiply(top + row, per_row));
    sum = rounded_add(sum, rounded_multiply(left + (point - (row * columns)), per_column));
    sum = rounded_add(rounded_multiply(sum, scale), shift);
    return blend(sum > limit, limit, sum);
  }
};

template <class Real>
struct listed_coordinates {
  const Real* first;

  DEVARRAY_FN double operator()(int point) const { return first[point]; }
};

template <int Order, class In, class Out>
struct sample_patches {
  using value = work_t<In, Out>;
  using taps = spline_taps<Order, value>;
  using result = std::conditional_t<Order == 0, Out, value>;
  static constexpr int size = sampling_plan::patch_size;

  // In place of an offset: the point is near an edge, or its value is `cval`.
  static constexpr double near_edge = std::numeric_limits<double>::quiet_NaN();
  static constexpr double nowhere = -std::numeric_limits<double>::infinity();

  sampling_plan plan;
  real_reader coordinates;  ///< Holds nothing for an affine transform.
  const In* input;
  Out* output;
  value cval;

  /// A patch's memory. For each interpolated axis, the fractions of its coordinates follow.
  struct patch {
    double offsets[size];  ///< Of each point's first tap.
    result results[size];
    affine_coordinates affine[max_rank];
    int64_t corner;  ///< The index of the first output.
    int rows;
    int columns;
  };

  static int64_t bytes_for(const sampling_plan& plan) {
    const int64_t fractions = Order == 0 ? 0 : int64_t{plan.rank - plan.fixed_axes} * size;
    return int64_t{sizeof(patch)} + (fractions * int64_t{sizeof(value)});
  }

  DEVARRAY_FN value* fractions_of(patch* here, int axis) const {
    return reinterpret_cast<value*>(here + 1) + ((axis - plan.fixed_axes) * size);
  }

  DEVARRAY_FN void find_patch(int64_t index, patch& found) const {
    const int64_t height = plan.outputs[max_rank - 2];
    const int64_t width = plan.outputs[max_rank - 1];
    const int64_t across = ceil_div(width, plan.columns);
    const int64_t down = ceil_div(height, plan.rows);
    const int64_t left = index % across * plan.columns;
    const int64_t top = index / across % down * plan.rows;
    const int64_t plane = index / across / down;
    found.corner = (((plane * height) + top) * width) + left;
    found.rows = height - top < plan.rows ? static_cast<int>(height - top) : plan.rows;
    found.columns = width - left < plan.columns ? static_cast<int>(width - left) : plan.columns;
    for (int i = 0; i < plan.rank; ++i) {
      const sampled_axis& axis = plan.axes[i];
      found.affine[i] = {axis.offset,
                         axis.matrix[max_rank - 2],
                         axis.matrix[max_rank - 1],
                         axis.scale,
                         axis.shift,
                         axis.limit,
                         static_cast<double>(top),
                         static_cast<double>(left),
                         found.columns,
                         1 / static_cast<float>(found.columns)};
    }
    int64_t planes = plan.patches / across / down;
    for (int j = 0; j < max_rank - 2; ++j) {
      if (plan.outputs[j] == 1) continue;
      planes /= plan.outputs[j];
      const int64_t along = plane / planes % plan.outputs[j];
      for (int i = 0; i < plan.rank; ++i) {
        const double term = rounded_multiply(static_cast<double>(along), plan.axes[i].matrix[j]);
        found.affine[i].start = rounded_add(found.affine[i].start, term);
      }
    }
  }

  /// Adds one axis's part to the points' offsets.
  template <class Coordinates>
  DEVARRAY_FN void place_along(team members, int count, patch* here, int i,
                               Coordinates coordinate) const {
    const sampled_axis& axis = plan.axes[i];
    const bool is_fixed = i < plan.fixed_axes;
    const double margin = axis.margin;
    const auto last = static_cast<double>(axis.extent - 1);
    const auto stride = static_cast<double>(axis.stride);
    const double before = is_fixed || Order < 3 ? 0 : 1;
    const double end = is_fixed ? last + 1 : std::fmax(last - before, before);
    const double beyond = plan.beyond == mode::constant ? double{nowhere} : double{near_edge};
    double* const offsets = here->offsets;
    // The fixed axes come first, so the next interpolated one overwrites their fractions.
    [[maybe_unused]] value* const fractions = fractions_of(here, is_fixed ? plan.fixed_axes : i);
    members.each_simd(count, [=](int p) {
      const double at = coordinate(p) + margin;
      const double whole = taps::whole_part(at);
      const double otherwise = blend((at < 0) != (at > last), beyond, double{near_edge});
      offsets[p] += blend((at >= before) != (at >= end), (whole - before) * stride, otherwise);
      if (Order > 0) fractions[p] = static_cast<value>(at - whole);
    });
  }

  /// At order 1 the terms round as SciPy's do, since an integer result may lie on a tie.
  template <class Read>
  DEVARRAY_FN static value add_row(value total, const Read& read, int64_t start, value outer_weight,
                                   value row_weight, const taps& across) {
    if constexpr (Order == 1) {
      unrolled<taps::count>([&](int k) {
        const value term = read(start + across.offsets[k]) * outer_weight * row_weight;
        total = rounded_add(total, rounded_multiply(term, across.weights[k]));
      });
      return total;
    } else {
      const auto term = [&](int k) { return read(start + across.offsets[k]) * across.weights[k]; };
      return total + (((term(0) + term(1)) + (term(2) + term(3))) * (outer_weight * row_weight));
    }
  }

  /// The last two axes are unrolled, and one loop goes through the taps of any others.
  /// `locate(axis, taps)` is false if the result is `cval`.
  template <class Read, class Locate>
  DEVARRAY_FN value interpolated(int64_t offset, const Read& read, const Locate& locate) const {
    const int outer_axes = plan.rank - plan.fixed_axes - 2;
    taps across;
    taps down;
    if (!locate(plan.rank - 1, across)) return cval;
    if (outer_axes < 0) return add_row(0, read, offset, 1, 1, across);
    if (!locate(plan.rank - 2, down)) return cval;

    value total = 0;
    const auto add_plane = [&](int64_t start, value weight) {
      unrolled<taps::count>([&](int k) {
        total = add_row(total, read, start + down.offsets[k], weight, down.weights[k], across);
      });
    };
    if (outer_axes == 0) {
      add_plane(offset, 1);
      return total;
    }
    constexpr int bits_per_axis = Order == 1 ? 1 : 2;
    for (int choice = 0; choice < 1 << (bits_per_axis * outer_axes); ++choice) {
      int64_t start = offset;
      value weight = 1;
      for (int i = 0; i < outer_axes; ++i) {
        taps outer;
        if (!locate(plan.fixed_axes + i, outer)) return cval;
        const int chosen = (choice >> (bits_per_axis * (outer_axes - 1 - i))) & Order;
        unrolled<taps::count>([&](int k) {
          start += k == chosen ? outer.offsets[k] : 0;
          weight *= k == chosen ? outer.weights[k] : value{1};
        });
      }
      add_plane(start, weight);
    }
    return total;
  }

  DEVARRAY_FN result sample_inside(patch* here, int p, int64_t offset) const {
    if constexpr (Order == 0) {
      return nearest_value<Out>(input[offset]);
    } else {
      const auto read = [this](int64_t at) { return convert<value>(input[at]); };
      return interpolated(offset, read, [&](int i, taps& found) {
        unrolled<taps::count>([&](int k) { found.offsets[k] = k * plan.axes[i].stride; });
        found.weigh(fractions_of(here, i)[p]);
        return true;
      });
    }
  }

  DEVARRAY_FN result sample_near_edge(const patch* here, int p) const {
    const auto coordinate = [&](int i) {
      const sampled_axis& axis = plan.axes[i];
      const bool is_affine = coordinates.floats == nullptr && coordinates.doubles == nullptr;
      return axis.margin + (is_affine ? here->affine[i](p)
                                      : coordinates(axis.first_coordinate + here->corner + p));
    };
    const auto locate = [&](int i, taps& found) {
      return found.locate(coordinate(i), plan.axes[i], plan.beyond);
    };
    int64_t offset = 0;
    for (int i = 0; i < plan.fixed_axes; ++i) {
      offset += static_cast<int64_t>(coordinate(i)) * plan.axes[i].stride;
    }
    if constexpr (Order == 0) {
      for (int i = plan.fixed_axes; i < plan.rank; ++i) {
        taps found;
        if (!locate(i, found) || found.offsets[0] < 0) return nearest_value<Out>(cval);
        offset += found.offsets[0];
      }
      return nearest_value<Out>(input[offset]);
    } else {
      const auto read = [this](int64_t at) { return at < 0 ? cval : convert<value>(input[at]); };
      return interpolated(offset, read, locate);
    }
  }

  DEVARRAY_FN void operator()(team members, int64_t index, std::byte* memory) const {
    auto* const here = reinterpret_cast<patch*>(memory);
    members.each(1, [&](int /*only*/) { find_patch(index, *here); });
    const int count = here->rows * here->columns;
    fill_buffer(members, count, here->offsets, 0.0);
    for (int i = 0; i < plan.rank; ++i) {
      const int64_t first = plan.axes[i].first_coordinate + here->corner;
      if (coordinates.floats != nullptr) {
        place_along(members, count, here, i, listed_coordinates<float>{coordinates.floats + first});
      } else if (coordinates.doubles != nullptr) {
        place_along(members, count, here, i,
                    listed_coordinates<double>{coordinates.doubles + first});
      } else {
        place_along(members, count, here, i, here->affine[i]);
      }
    }

    const auto outside = nearest_value<result>(cval);
    members.each(count, [=, this](int p) {
      const double offset = here->offsets[p];
      here->results[p] = offset >= 0  ? sample_inside(here, p, static_cast<int64_t>(offset))
                         : offset < 0 ? outside
                                      : sample_near_edge(here, p);
    });

    // A patch as wide as the output is one row.
    const int64_t width = plan.outputs[max_rank - 1];
    const int columns = here->columns == width ? count : here->columns;
    Out* const corner = output + here->corner;
    members.each_row(count / columns, columns, [=](int row, auto each_column) {
      const result* const from = here->results + (row * columns);
      Out* const to = corner + (row * width);
      each_column([=](int column) { to[column] = nearest_value<Out>(from[column]); });
    });
  }
};

/// `input` may have margins. `coordinates` holds nothing for an affine transform.
template <int Order, class In, class Out>
region sampled(const region& input, const geometry& of, const real_array& coordinates) {
  using kernel = sample_patches<Order, In, Out>;
  region output = allocate_region(of.output_shape, sizeof(Out));
  if (!output.buffer) return output;
  const sampling_plan plan = plan_sampling(of, input.shape(), static_cast<bool>(coordinates));
  backend::for_each_tile(
      plan.patches, kernel::bytes_for(plan),
      kernel{plan, coordinates.reader(), to_read<In>(input), to_write<Out>(output),
             static_cast<typename kernel::value>(of.options.cval.value)});
  return output;
}

}  // namespace devarray::detail::image
