// Elementwise work and reductions over shapes and layouts, against plain loops.
#pragma once

#include "layouts.hpp"

#include <devarray/reduce.hpp>

/// Checks `out = a - b` with every operand in every layout in turn.
template <class A, class B>
void check_subtraction(const da::dims& shape, const da::dims& b_shape) {
  using result = decltype(da::device_array<A>() - da::device_array<B>())::value_type;
  const auto a = scrambled<A>(shape);
  const auto b = scrambled<B>(b_shape, 2);
  std::vector<result> expected(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    expected[i] = static_cast<result>(static_cast<result>(a[i]) -
                                      static_cast<result>(b[broadcast_index(i, shape, b_shape)]));
  }
  for (const arranged how : all_arrangements) {
    for (const int which : {1, 2, 4, 7}) {
      CAPTURE(shape, b_shape, how, which);
      const auto choose = [&](int bit) { return (which & bit) != 0 ? how : arranged::contiguous; };
      const auto out = empty_view<result>(shape, choose(4));
      out(da::ellipsis) = arrange(da::to_device(a, shape), choose(1)) -
                          arrange(da::to_device(b, b_shape), choose(2));
      CHECK((values(out) == expected));
      if (how == arranged::contiguous) break;
    }
  }
}

/// Checks `sum` and `argmax` over every set of axes, or the set whose bits are `only`, in every
/// layout.
template <class T>
void check_reductions(const da::dims& shape, unsigned only = 0) {
  const auto a = scrambled<T>(shape);
  for (unsigned chosen = 0; chosen < 1U << shape.size(); ++chosen) {
    if (only != 0 && chosen != only) continue;
    da::dims axes;
    da::dims kept = shape;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (((chosen >> axis) & 1U) == 0) continue;
      axes.push_back(axis);
      kept[axis] = 1;
    }
    const auto count = static_cast<std::size_t>(da::detail::product(kept));
    std::vector<typename decltype(da::sum(da::device_array<T>()))::value_type> sums(count);
    std::vector<T> greatest(count);
    longs places(count);
    longs seen(count);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const std::size_t to = broadcast_index(i, shape, kept);
      sums[to] += a[i];
      if (seen[to] == 0 || a[i] > greatest[to]) {
        greatest[to] = a[i];
        places[to] = seen[to];
      }
      ++seen[to];
    }
    for (const arranged how : all_arrangements) {
      CAPTURE(shape, axes, how);
      const auto x = arrange(da::to_device(a, shape), how);
      const auto total = da::sum(x, axes, da::keepdims);
      CHECK(total.shape() == kept);
      CHECK((values(total) == sums));
      CHECK((values(da::argmax(x, axes)) == places));
    }
  }
}
