// Picking each element from one of several arrays or scalars.
#pragma once

#include <devarray/indexing/take.hpp>
#include <devarray/math/fusing.hpp>
#include <devarray/math/sequences.hpp>
#include <devarray/scalar/ops/gather.hpp>
#include <devarray/shape/joining.hpp>

#include <cstddef>
#include <initializer_list>
#include <tuple>
#include <vector>

namespace devarray::detail {

template <class List>
concept fixed_list = !range_of_arrays<List> && requires { sizeof(std::tuple_size<List>); };

using braced_conditions = std::initializer_list<device_view<const bool>>;

/// What choices in braces are taken for unless they are scalars of one type. Nothing can be deduced
/// from them, so they serve only where they give `double`.
struct braced_choices : std::vector<device_view<const double>> {
  template <class... Xs>
  braced_choices(const Xs&... choices);
};

/// The common type of a range of arrays, or of a tuple of arrays and weak scalars, and some more.
template <class List, class... More>
struct choice_type {
  static_assert(range_of_arrays<List>,
                "this takes a tuple or a range of device arrays: write std::tie(a, b) or "
                "std::forward_as_tuple(a, b + 1, 0)");
  using type = common_t<promotion::none, decltype(*std::begin(std::declval<List&>())), More...>;
};
template <template <class...> class Tuple, class... Xs, class... More>
  requires fixed_list<Tuple<Xs...>>
struct choice_type<Tuple<Xs...>, More...> {
  using type = common_t<promotion::none, Xs..., More...>;
};

template <class T, class X>
device_view<const T> as_view(const X& x) {
  if constexpr (array_like<X>) {
    return readable_as<T>(x);
  } else {
    return full<T>({}, x);
  }
}

template <class... Xs>
braced_choices::braced_choices(const Xs&... choices) {
  static_assert(std::same_as<common_t<promotion::none, Xs...>, double>,
                "choices in braces must give double: write std::forward_as_tuple(a, b + 1, 0)");
  (push_back(as_view<dependent_t<double, Xs>>(choices)), ...);
}

template <class T, class List>
std::vector<device_view<const T>> as_views(const List& list) {
  std::vector<device_view<const T>> views;
  for_each_array(list, [&](const auto& each) { views.push_back(as_view<T>(each)); });
  return views;
}

/// One expression for two tuples, from their members at `Index` on.
template <class T, std::size_t Index, class Conditions, class Choices, class Default>
auto first_that_holds(const Conditions& conditions, const Choices& choices,
                      const Default& otherwise) {
  const auto rest = [&]() -> decltype(auto) {
    if constexpr (Index + 1 == std::tuple_size_v<Conditions>) {
      return operand_as<T>(otherwise);
    } else {
      return first_that_holds<T, Index + 1>(conditions, choices, otherwise);
    }
  };
  return fuse(ops::where{}, operand_as<bool>(std::get<Index>(conditions)),
              operand_as<T>(std::get<Index>(choices)), rest());
}

template <class T, class Conditions, class Choices, class Default>
device_array<T> selected(const Conditions& conditions, const Choices& choices,
                         const Default& otherwise) {
  if constexpr (fixed_list<Conditions> && fixed_list<Choices>) {
    static_assert(std::tuple_size_v<Conditions> == std::tuple_size_v<Choices>,
                  "select needs one choice for each condition");
    return first_that_holds<T, 0>(conditions, choices, otherwise);
  } else {
    const auto flags = as_views<dependent_t<bool, T>>(conditions);
    const auto values = as_views<T>(choices);
    if (flags.empty() || flags.size() != values.size()) {
      fail<value_error>("select: needs one choice for each of one or more conditions, not ",
                        values.size(), " for ", flags.size());
    }
    device_array<T> result = as_view<T>(otherwise);
    for (std::size_t k = flags.size(); k-- > 0;) {
      result = fuse(ops::where{}, flags[k], values[k], result);
    }
    return result;
  }
}

/// The choices along the first axis of one array.
template <class Choices>
auto stacked_choices(const Choices& choices) {
  if constexpr (array_like<Choices>) {
    return readable(choices);
  } else {
    auto views = as_views<typename choice_type<Choices>::type>(choices);
    dims common;
    for (const auto& each : views) common = broadcast(common, each.shape());
    for (auto& each : views) each = broadcast_to(each, common);
    if (views.empty()) return typename decltype(views)::value_type();
    return readable(stack(views));
  }
}

template <class Indices, class T>
device_array<T> chosen(const Indices& indices, const device_view<const T>& choices,
                       index_mode mode) {
  if (choices.ndim() == 0 || choices.shape(0) == 0) {
    fail<value_error>("choose: there is no choice in shape ", choices.shape());
  }
  const indexed_axis among{"choose", choices.shape(0), std::nullopt, mode, false};
  const auto picks = [&] {
    if constexpr (mask_like<Indices>) {
      return given_indices(cast_to<std::uint8_t>(indices), among);
    } else {
      return given_indices(indices, among);
    }
  }();
  const layout each = without_axes({choices.shape(), choices.strides()}, 0);
  return adopt<T>(evaluate(apply_lazily(gather_op<T>{read_pointer(choices), choices.strides()[0]},
                                        to_lazy(positions(each)), lazy_record<index_t<T>>(picks))));
}

}  // namespace devarray::detail
