// for_each on the host: a plain loop along the last axis, with the rows shared among the cores.
#pragma once

#include <devarray/backend/host/user_loop.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/core/error.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace devarray::detail::backend {

/// Calls `function` at the positions from `begin` to `end` of a shape, in C order.
template <class Function, class... Index>
struct index_loop {
  static constexpr std::size_t rank = sizeof...(Index);
  static constexpr std::size_t last = rank - 1;
  using position = std::array<int64_t, rank>;

  Function function;
  position shape;
  int64_t begin;
  int64_t end;

  template <class... Parameters>
  void operator()(Parameters... parameters) const {
    position at{};
    int64_t rest = begin;
    for (std::size_t axis = rank; axis-- > 0; rest /= shape[axis]) at[axis] = rest % shape[axis];
    for (int64_t left = end - begin; left > 0;) {
      const int64_t count = std::min(left, shape[last] - at[last]);
      run_row(std::make_index_sequence<rank>{}, at, at[last] + count, parameters...);
      left -= count;
      at[last] = 0;
      for (std::size_t axis = last; axis-- > 0; at[axis] = 0) {
        if (++at[axis] < shape[axis]) break;
      }
    }
  }

  template <std::size_t... Axis, class... Parameters>
  void run_row(std::index_sequence<Axis...> /*axes*/, position at, int64_t stop,
               const Parameters&... parameters) const {
    int64_t i = at[last];
    try {
      // The calls are independent, as on a GPU. `omp simd` would turn an exception into an abort.
#ifndef __clang__
#pragma GCC ivdep
#endif
      for (; i < stop; ++i) {
        function(static_cast<Index>(Axis == last ? i : at[Axis])..., parameters...);
      }
    } catch (const index_error& error) {
      fail<index_error>("for_each: at ", dims{(Axis == last ? i : at[Axis])...}, ": ",
                        error.what());
    }
  }
};

/// Calls `function(index..., parameters...)` all over a shape that is not empty.
template <class... Index, class Function, class... Parameters>
void for_each(const dims& shape, const Function& function, const Parameters&... parameters) {
  if (is_recording()) {
    return defer_uncounted([=] { backend::for_each<Index...>(shape, function, parameters...); });
  }
  if constexpr (sizeof...(Index) == 0) {
    function(parameters...);
  } else {
    std::array<int64_t, sizeof...(Index)> extents{};
    for (std::size_t axis = 0; axis < extents.size(); ++axis) extents[axis] = shape[axis];
    const auto run = [&](int64_t begin, int64_t end) {
      const index_loop<Function, Index...> loop{function, extents, begin, end};
      suits_vector_loop(parameters...) ? run_vector_loop(loop, parameters...) : loop(parameters...);
    };
    share_items_if_slow(product(shape), run);
  }
}

}  // namespace devarray::detail::backend
