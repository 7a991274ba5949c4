// Filling a new array piece by piece: by padding and rolling.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/option_value.hpp>
#include <devarray/shape/pad_plan.hpp>
#include <devarray/shape/piece_plans.hpp>

namespace devarray::detail {

/// The constant that pads an array of `T`: a `T`, or a number that `T` holds.
template <class T>
class pad_value {
 public:
  pad_value() = default;
  pad_value(const T& value)
    requires(!scalar<T>)
      : value_(value) {}
  template <scalar S>
    requires scalar<T>
  pad_value(S number) : value_(option_value<T>("pad", number)) {}
  /// The parts of a complex number or a struct.
  template <class First, class Second, class... Rest>
  pad_value(First first, Second second, Rest... rest) : value_{first, second, rest...} {}

  T get() const { return value_; }
  operator T() const { return value_; }

 private:
  T value_{};
};

/// A margin that is computed: a ramp from the edge to `end`, or an odd reflection. They are one
/// operation, since every call of `pad` compiles it.
template <class T>
struct margin_op {
  bool is_ramp;
  T end;
  int64_t width;

  DEVARRAY_FN T operator()(T edge, T mirrored, int64_t outwards) const {
    const auto steps = static_cast<double>(width - 1 - outwards);
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      // The sums wrap, so that large integers keep their digits.
      using word = std::uint64_t;
      if (!is_ramp)
        return static_cast<T>((2 * static_cast<word>(edge)) - static_cast<word>(mirrored));
      const double rise = std::floor(steps * difference(edge, end) / static_cast<double>(width));
      const auto size = convert<word>(std::fabs(rise));
      return static_cast<T>(static_cast<word>(end) + (rise < 0 ? 0 - size : size));
    } else {
      const auto at_edge = to_wide(edge);
      if (!is_ramp) return convert<T>(at_edge + at_edge - to_wide(mirrored));
      const auto slope = difference(edge, end) / static_cast<double>(width);
      return convert<T>(
          ops::add{}(ops::multiply{}(slope, convert<wide_t<T>>(steps)), to_wide(end)));
    }
  }
};

template <class T>
void compute_margin(const region& result, const pad_plan::step& step, bool is_ramp, const T& end) {
  if constexpr (numeric<T>) {
    const int axis = step.axis;
    const layout edge = narrowed(step.inside, axis, step.inside.shape[axis] - 1, 1);
    store(result.with(step.to),
          apply_lazily(margin_op<T>{is_ramp, end, step.to.shape[axis]},
                       lazy_input<T>(result.with(edge)), lazy_input<T>(result.with(step.from)),
                       to_lazy(indices_along(step.to.shape, axis))));
  } else {
    fail<value_error>("pad: only numbers have ramps and odd reflections");
  }
}

template <array_like X, class T>
device_array<T> padded(const X& x, const pad_plan& plan, const T& constant,
                       const pad_ends<pad_value<T>>& end_values) {
  const region result = allocate_region(plan.shape, sizeof(T));
  store(result.with(plan.middle), converted<T>(to_lazy(x)));
  for (const pad_plan::step& step : plan.steps) {
    if (plan.mode == pad_mode::constant) {
      store(result.with(step.to), to_lazy(constant));
    } else if (plan.mode == pad_mode::linear_ramp || step.is_odd) {
      const auto ends = end_values.of_axis(step.axis, x.shape(), "end values");
      compute_margin<T>(result, step, !step.is_odd, step.is_after ? ends.after : ends.before);
    } else {
      store(result.with(step.to), lazy_input<T>(result.with(step.from)));
    }
  }
  return adopt<T>(result);
}

template <class T>
device_array<T> rolled(const device_view<const T>& values, const dims& shift, const dims& axes) {
  const region& source = access::region_of(values);
  const auto pieces = rolled_pieces(source.elements, shift, axes);
  const region result = allocate_region(source.shape(), sizeof(T));
  for (const auto& [from, to] : pieces) {
    store(result.with(to), lazy_input<T>(source.with(from)));
  }
  return adopt<T>(result);
}

}  // namespace devarray::detail
