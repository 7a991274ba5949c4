// Filling a new array piece by piece: by joining, padding and rolling.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/math/sequences.hpp>
#include <devarray/scalar/option_value.hpp>
#include <devarray/shape/pad_plan.hpp>
#include <devarray/shape/piece_plans.hpp>

#include <string_view>
#include <vector>

namespace devarray::detail {

template <class Arrays>
auto join_arrays(std::string_view operation, const Arrays& arrays, join_kind kind, int64_t axis) {
  if constexpr (range_of_arrays<Arrays> || is_tuple_of_arrays<Arrays>) {
    using T = typename common_element<Arrays>::type;
    std::vector<dims> shapes;
    for_each_array(arrays, [&](const auto& each) { shapes.push_back(each.shape()); });
    const join_plan plan = plan_join(operation, shapes, kind, axis);
    const region whole = allocate_region(plan.shape, sizeof(T));
    auto window = plan.windows.begin();
    for_each_array(arrays, [&](const auto& each) {
      store(whole.with(*window++), converted<T>(to_lazy(each)));
    });
    return adopt<T>(whole);
  } else {
    static_assert(never<Arrays>,
                  "joining takes a tuple or a range of device arrays: write std::tie(a, b) or "
                  "std::forward_as_tuple(a, b + 1)");
    return device_array<double>();
  }
}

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

template <array_like X, class T>
device_array<T> padded(const X& x, const pad_plan& plan, const T& constant) {
  const region result = allocate_region(plan.shape, sizeof(T));
  store(result.with(plan.middle), converted<T>(to_lazy(x)));
  for (const auto& [to, from] : plan.steps) {
    if (plan.is_constant) {
      store(result.with(to), to_lazy(constant));
    } else {
      store(result.with(to), lazy_input<T>(result.with(from)));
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
