// The coefficients of the cubic spline through an image, and transforms that use them.
#pragma once

#include <devarray/ndimage/sampler.hpp>
#include <devarray/ndimage/tiles.hpp>

#include <algorithm>
#include <numbers>

namespace devarray::detail::image {

/// The usual recursion, 1 / (1 − z q) forwards and backwards for a step q, is serial along a line.
/// But it equals (1 + z q)(1 + z² q²)(1 + z⁴ q⁴)…, and the pole z is so small that after a few
/// factors the rest is below rounding. Each factor and its mirror image are three taps.
template <class Value>
struct spline_prefilter {
  static constexpr int buffers = 2;
  static constexpr int factors = std::same_as<Value, float> ? 4 : 5;
  static constexpr int reach = (1 << factors) - 1;

  int step;

  DEVARRAY_FN const Value* operator()(team members, const tile<Value>& in) const {
    auto pole = static_cast<Value>(std::numbers::sqrt3 - 2);
    int count = in.elements;
    for (int i = 0; i < factors; ++i, pole *= pole) {
      const Value* const first = in.buffer(i % 2);
      const Value* const middle = first + (step << i);
      const Value* const last = middle + (step << i);
      Value* const to = in.buffer((i + 1) % 2);
      const Value side = pole / ((1 + pole) * (1 + pole));
      count -= 2 * (step << i);
      // By differences, so that a flat region keeps its value exactly.
      members.each_simd(count, [=](int p) {
        to[p] = middle[p] + (side * ((first[p] - middle[p]) + (last[p] - middle[p])));
      });
    }
    return in.buffer(factors % 2);
  }
};

/// How SciPy continues the coefficients for each mode.
inline mode coefficient_mode(mode how) {
  if (how == mode::reflect || how == mode::grid_mirror || how == mode::nearest)
    return mode::reflect;
  return how == mode::grid_wrap ? how : mode::mirror;
}

template <class In, class Value>
region prefiltered_along(const region& input, const window& along) {
  using filter = spline_prefilter<Value>;
  const tile_plan plan = plan_tiles(along, {filter::buffers * int64_t{sizeof(Value)}});
  return filtered(input, plan, number_reader<In, Value>(0), filter{plan.taps.row_step()},
                  wrapping_writer<Value>{});
}

/// For an input that is not empty, and at least one axis.
template <class In, class Value>
region spline_coefficients(std::string_view name, const region& input, const dims& axes, mode how) {
  const window whole(name, input.shape(), {coefficient_mode(how), 0, 0, axes},
                     (2 * spline_prefilter<Value>::reach) + 1);
  region result = prefiltered_along<In, Value>(input, whole.along(axes[0]));
  for (int i = 1; i < axes.rank(); ++i) {
    result = prefiltered_along<Value, Value>(result, whole.along(axes[i]));
  }
  return result;
}

template <class Out, array_like X>
device_array<Out> spline_filtered(const X& x, const ndimage::spline_options& options) {
  static_assert(one_of<Out, float, double>, "spline coefficients are float or double");
  using In = value_type_t<X>;
  if (options.order != 3) {
    fail<value_error>("spline_filter: the order, ", options.order.value, ", is not 3");
  }
  if (x.size() == 0) return empty<Out>(x.shape());
  const region input = packed<In>(x);
  const region line = x.ndim() > 0 ? input : input.with({{1}, {1}, input.elements.offset});
  const dims axes = all_axes(line.shape().rank());
  return adopt<Out>(spline_coefficients<In, Out>("spline_filter", line, axes, options.mode))
      .reshape(x.shape());
}

template <class Out, array_like X>
device_array<Out> transformed(const X& x, const geometry& of, const real_array& coordinates = {}) {
  using In = value_type_t<X>;
  using value = work_t<In, Out>;
  require_real<Out>();
  const operation_scope named(of.name);
  dims moved;
  for (int i = 0; i < x.ndim(); ++i) {
    if (!of.axes[i].is_fixed) moved.push_back(i);
  }
  region input = packed<In>(x);
  if (of.options.order == 0 || moved.empty() || x.size() == 0) {
    return adopt<Out>(sampled<0, In, Out>(input, of, coordinates));
  }
  if (of.options.order == 1) return adopt<Out>(sampled<1, In, Out>(input, of, coordinates));

  const mode how = of.options.mode;
  if (!of.options.prefilter) {
    input = packed<value>(view_of<const In>(input));
  } else if (how == mode::nearest || how == mode::grid_constant) {
    // No symmetry continues these coefficients, so SciPy adds a margin in which they settle.
    constexpr int64_t margin = 12;
    input = sampled<0, In, value>(input, plan_margins(of, margin), {});
    input = spline_coefficients<value, value>(of.name, input, moved, how);
  } else {
    input = spline_coefficients<In, value>(of.name, input, moved, how);
  }
  return adopt<Out>(sampled<3, value, Out>(input, of, coordinates));
}

}  // namespace devarray::detail::image
