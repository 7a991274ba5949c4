// Looking for one value in a sorted table.
#pragma once

#include <devarray/scalar/exact.hpp>

#include <concepts>
#include <cstdint>

namespace devarray::detail {

/// The number of elements that sort before a value, or with `is_right` not after it.
template <class Element>
struct search_op {
  static constexpr int cost = 64;
  const Element* sorted;
  int64_t size;
  bool is_right = false;
  const int64_t* sorter = nullptr;  // If not null, the indices that sort the elements.

  template <class Value>
  DEVARRAY_FN bool passes(Value value, Element found) const {
    return is_right ? !precedes(value, found) : precedes(found, value);
  }

  template <class Value>
  DEVARRAY_FN int64_t operator()(Value value) const {
    int64_t first = 0;
    // The steps do not depend on the values, so there is no branch to mispredict or diverge on.
    for (int64_t left = size; left > 0; left /= 2) {
      const int64_t middle = first + (left / 2);
      const bool goes_on = passes(value, sorted[sorter != nullptr ? sorter[middle] : middle]);
      first += (left - (left / 2)) & -static_cast<int64_t>(goes_on);
    }
    return first;
  }
};

/// `finish(value, its place)`. With the search apart, a back end can search for many values at
/// once.
template <class Element, class Finish>
struct after_search_op {
  static constexpr int cost = search_op<Element>::cost;
  search_op<Element> search;
  Finish finish;

  template <class Value>
  DEVARRAY_FN auto operator()(Value value) const {
    return finish(value, search(value));
  }
};

/// How far an integer is above `least`. One that is below it wraps round to a huge distance.
template <class A, class B>
DEVARRAY_FN std::uint64_t distance_above(A value, B least) {
  return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(least);
}

/// Whether integers of these types can be compared by `distance_above`.
template <class A, class B>
concept tabulable = std::integral<A> && std::integral<B> && std::integral<promote_t<A, B>>;

/// Whether a value is among sorted elements, or with `invert` is not. NaN never is among them.
template <class Element>
struct is_member_op {
  static constexpr int cost = search_op<Element>::cost;
  search_op<Element> search;
  bool invert;
  const bool* table = nullptr;  // For integers from the least element up, whether each is one.
  std::uint64_t table_size = 0;

  /// Whether the table reaches past the greatest element. Only the device knows that without a
  /// wait.
  DEVARRAY_FN bool is_tabulated() const {
    return table_size > 0 &&
           distance_above(search.sorted[search.size - 1], search.sorted[0]) < table_size - 1;
  }

  template <class Value>
  DEVARRAY_FN bool at_place(Value value, int64_t place) const {
    if (search.size == 0) return invert;
    const Element found = search.sorted[place < search.size ? place : 0];
    return all_hold(place < search.size, !is_nan(value), !precedes(value, found)) != invert;
  }

  template <class Value>
  DEVARRAY_FN bool operator()(Value value) const {
    if constexpr (tabulable<Element, Value>) {
      if (is_tabulated()) {
        const std::uint64_t index = distance_above(value, search.sorted[0]);
        return (index < table_size && table[index]) != invert;
      }
    }
    return at_place(value, search(value));
  }
};

}  // namespace devarray::detail
