// Tuples and ranges of arrays, as one argument.
#pragma once

#include <devarray/array/views.hpp>

#include <iterator>
#include <tuple>

namespace devarray::detail {

template <class Arrays>
concept range_of_arrays = requires(const Arrays& arrays) {
  { *std::begin(arrays) } -> array_like;
};

template <class Arrays>
inline constexpr bool is_tuple_of_arrays = false;
template <template <class...> class Tuple, array_like... Xs>
inline constexpr bool is_tuple_of_arrays<Tuple<Xs...>> =
    requires(Tuple<Xs...> arrays) { std::get<0>(arrays); };

template <class Arrays>
struct common_element {
  using type = value_type_t<decltype(*std::begin(std::declval<const Arrays&>()))>;
};
template <template <class...> class Tuple, array_like... Xs>
  requires is_tuple_of_arrays<Tuple<Xs...>>
struct common_element<Tuple<Xs...>> {
  using type = promote_t<value_type_t<Xs>...>;
};

template <class Arrays, class Visit>
void for_each_array(const Arrays& arrays, const Visit& visit) {
  if constexpr (range_of_arrays<Arrays>) {
    for (const auto& each : arrays) visit(each);
  } else {
    std::apply([&](const auto&... each) { (visit(each), ...); }, arrays);
  }
}

}  // namespace devarray::detail
