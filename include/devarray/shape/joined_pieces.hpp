// Joining arrays of any kinds, each computed straight into its place in the result.
#pragma once

#include <devarray/array/braces.hpp>
#include <devarray/math/sequences.hpp>
#include <devarray/shape/piece_plans.hpp>

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace devarray::detail {

template <class T>
using pieces_of = std::initializer_list<joined_piece<T>>;

/// The list as a range. The other arguments only put the call off until a template is instantiated.
template <class T, class... Later>
std::span<const joined_piece<T>> as_range(const pieces_of<T>& pieces, const Later&... /*later*/) {
  return pieces;
}

/// What a list in braces is taken for when its arrays differ in type. Nothing can be deduced from
/// it, so it serves only where they promote to `double`.
struct mixed_list : std::vector<joined_piece<double>> {
  template <class... Xs>
  mixed_list(const Xs&... arrays) {
    add(arrays...);
  }
  /// With numbers in braces among the first three.
  template <class A = braced<double>, class B = braced<double>>
  mixed_list(const A& a, const B& b) {
    add(a, b);
  }
  template <class A = braced<double>, class B = braced<double>, class C = braced<double>>
  mixed_list(const A& a, const B& b, const C& c) {
    add(a, b, c);
  }

 private:
  template <class... Xs>
  void add(const Xs&... arrays) {
    if constexpr (!(array_like<Xs> && ...)) {
      static_assert(never<Xs...>, "a number is joined in braces of its own: write {{0}, a}");
    } else if constexpr (one_of<braced<double>, Xs...>) {
      static_assert(((floating<value_type_t<Xs>> && !std::same_as<Xs, braced<double>>) || ...) &&
                        std::same_as<promote_t<value_type_t<Xs>...>, double>,
                    "numbers in braces do not join these arrays: write da::array<T>({0})");
      (emplace_back(&arrays), ...);
    } else {
      static_assert(std::same_as<promote_t<value_type_t<Xs>...>, double>,
                    "arrays in braces must have one element type, or promote to double: use "
                    ".astype<T>(), or write std::forward_as_tuple(a, b + 1)");
      (emplace_back(&arrays), ...);
    }
  }
};

template <class Arrays>
auto join_arrays(std::string_view operation, const Arrays& arrays, join_kind kind, int64_t axis) {
  if constexpr (range_of_arrays<Arrays> || is_tuple_of_arrays<Arrays>) {
    using T = typename common_element<Arrays>::type;
    std::vector<dims> shapes;
    for_each_array(arrays, [&](const auto& each) { shapes.push_back(each.shape()); });
    const join_plan plan = plan_join(operation, shapes, kind, axis);
    const region whole = allocate_region(plan.shape, sizeof(T));
    auto window = plan.windows.begin();
    for_each_array(
        arrays, [&](const auto& each) { joined_piece<T>::store_in(whole.with(*window++), each); });
    return adopt<T>(whole);
  } else {
    static_assert(never<Arrays>,
                  "joining takes device arrays in braces, a tuple or a range: write {a, b + 1}, "
                  "with da::array({x}) for a number");
    return device_array<double>();
  }
}

}  // namespace devarray::detail
