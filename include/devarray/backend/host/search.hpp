// Searching for a tile of values. One search waits for each load in turn, so all the searches of a
// tile take each step together, and their loads overlap.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/vector_math.hpp>
#include <devarray/scalar/search.hpp>

#include <algorithm>

namespace devarray::detail::backend {

/// Whether the two types have a common one in which the processor compares them exactly.
template <class A, class B, class Common = compute_t<promote_t<A, B>>>
concept plainly_ordered =
    !complex_number<Common> && holds_every<Common, A> && holds_every<Common, B>;

template <class Element, class Value>
struct search_loop {
  using common = compute_t<promote_t<Element, Value>>;

  static void run(const search_op<Element> op, int count, int64_t* places, const Value* values) {
    if (op.sorter != nullptr || count < 4) {
      for (int i = 0; i < count; ++i) places[i] = op(values[i]);
    } else if constexpr (plainly_ordered<Element, Value>) {
      const int64_t left = take_common_steps(op, count, places, values);
      if (op.is_right) {
        take_steps(op, left, count, places, values, [](Value x, Element found) {
          return convert<common>(found) <= convert<common>(x);
        });
      } else {
        take_steps(op, left, count, places, values, [](Value x, Element found) {
          return convert<common>(found) < convert<common>(x);
        });
      }
      int nans = 0;
      for (int i = 0; i < count; ++i) nans |= int{is_nan(values[i])};
      for (int i = 0; nans != 0 && i < count; ++i) {
        if (is_nan(values[i])) places[i] = op(values[i]);
      }
    } else {
      std::fill_n(places, count, 0);
      take_steps(op, op.size, count, places, values,
                 [op](Value x, Element found) { return op.passes(x, found); });
    }
  }

  /// Values in order lie between the tile's first and last, and go the same way as long as those
  /// two do. Gives the number of elements that are left to search.
  [[gnu::always_inline]] static int64_t take_common_steps(const search_op<Element>& op, int count,
                                                          int64_t* places, const Value* values) {
    const auto [low, high] =
        std::minmax({convert<common>(values[0]), convert<common>(values[count - 1])});
    int outside = 0;
    for (int i = 0; i < count; ++i) {
      outside |=
          int{!(convert<common>(values[i]) >= low)} | int{!(convert<common>(values[i]) <= high)};
    }
    int64_t first = 0;
    int64_t left = op.size;
    for (; outside == 0 && left > 0; left /= 2) {
      const Element found = op.sorted[first + (left / 2)];
      const bool goes_on = op.passes(values[0], found);
      if (goes_on != op.passes(values[count - 1], found)) break;
      if (goes_on) first += left - (left / 2);
    }
    std::fill_n(places, count, first);
    return left;
  }

  template <class Passes>
  [[gnu::always_inline]] static void take_steps(const search_op<Element>& op, int64_t left,
                                                int count, int64_t* places, const Value* values,
                                                const Passes passes) {
    Element found[math_tile];
    for (; left > 0; left /= 2) {
      const Element* const middles = op.sorted + (left / 2);
      const int64_t step = left - (left / 2);
      // Apart from the loads, the comparisons vectorise.
#pragma GCC unroll 4
      for (int i = 0; i < count; ++i) found[i] = middles[places[i]];
      DEVARRAY_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        places[i] += step & -static_cast<int64_t>(passes(values[i], found[i]));
      }
    }
  }
};

template <class Element, class Value>
void search_tile(const search_op<Element>& op, int count, int64_t* places, const Value* values) {
  run_vectorised<search_loop<Element, Value>>(op, count, places, values);
}

template <class Element, class Value>
struct tile_routine<search_op<Element>, Value> {
  static void run(const search_op<Element>& op, int count, int64_t* places, const Value* values) {
    search_tile(op, count, places, values);
  }
};

struct finish_search_loop {
  template <class Finish, class Result, class Value>
  static void run(const Finish finish, int count, Result* out, const Value* values,
                  const int64_t* places) {
    for (int i = 0; i < count; ++i) out[i] = finish(values[i], places[i]);
  }
};

template <class Element, class Finish, class Value>
struct tile_routine<after_search_op<Element, Finish>, Value> {
  using result = std::invoke_result_t<Finish, Value, int64_t>;

  static void run(const after_search_op<Element, Finish>& op, int count, result* out,
                  const Value* values) {
    int64_t places[math_tile];
    search_tile(op.search, count, places, values);
    run_as_built<finish_search_loop>(op.finish, count, out, values, +places);
  }
};

struct membership_loop {
  /// Up to so many elements, comparing with each of them beats a search.
  static constexpr int64_t few = 24;

  template <class Element, class Value>
  static void run(const is_member_op<Element> op, int count, bool* out, const Value* values) {
    if constexpr (tabulable<Element, Value>) {
      if (op.is_tabulated()) {
        const Element least = op.search.sorted[0];
        const std::uint64_t span = distance_above(op.search.sorted[op.search.size - 1], least);
#pragma GCC unroll 4
        for (int i = 0; i < count; ++i) {
          // The entry after the greatest element stands for all that are out of range.
          out[i] = op.table[std::min(distance_above(values[i], least), span + 1)];
        }
        for (int i = 0; op.invert && i < count; ++i) out[i] = !out[i];
        return;
      }
    }
    if constexpr (plainly_ordered<Element, Value>) {
      using common = compute_t<promote_t<Element, Value>>;
      if (op.search.size <= few) {
        type_of<kind::unsigned_integer, sizeof(common)> found[math_tile] = {};
        for (int64_t k = 0; k < op.search.size; ++k) {
          const auto member = convert<common>(op.search.sorted[k]);
          for (int i = 0; i < count; ++i)
            found[i] |= convert<common>(values[i]) == member ? 1U : 0U;
        }
        for (int i = 0; i < count; ++i) out[i] = (found[i] != 0) != op.invert;
        return;
      }
    }
    int64_t places[math_tile];
    search_tile(op.search, count, places, values);
    for (int i = 0; i < count; ++i) out[i] = op.at_place(values[i], places[i]);
  }
};

template <class Element, class Value>
struct tile_routine<is_member_op<Element>, Value> {
  static void run(const is_member_op<Element>& op, int count, bool* out, const Value* values) {
    run_vectorised<membership_loop>(op, count, out, values);
  }
};

}  // namespace devarray::detail::backend
