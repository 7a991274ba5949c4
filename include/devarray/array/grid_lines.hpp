// The lines of coordinates that grids are made of.
#pragma once

#include <devarray/array/creation.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <tuple>
#include <utility>

namespace devarray::detail {

/// A start, a stop or a step of a grid. An imaginary step is a number of points.
struct grid_number {
  double value;
  bool is_count;

  template <scalar S>
  grid_number(S number)
      : value(kind_of<S> == kind::complex ? std::abs(convert<std::complex<double>>(number))
                                          : convert<double>(number)),
        is_count(kind_of<S> == kind::complex) {}
};

template <class T>
auto grid_line(const slice& range) {
  if (!range.stop) fail<value_error>("a slice of a grid needs a stop");
  return arange<T>(range.start.value_or(0), *range.stop, range.step.value_or(1));
}

template <class T, std::size_t Size>
auto grid_line(const grid_number (&range)[Size]) {
  static_assert(Size == 2 || Size == 3,
                "an axis of a grid is {start, stop} or {start, stop, step}");
  const double start = range[0].value;
  const double stop = range[1].value;
  const grid_number step = Size > 2 ? range[Size - 1] : grid_number(1);
  const int64_t count =
      step.is_count ? convert<int64_t>(step.value) : arange_length(start, stop, step.value);
  const double spacing = step.is_count
                             ? (stop - start) / static_cast<double>(std::max<int64_t>(count - 1, 1))
                             : step.value;
  const linspace_op<chosen_t<T, double>, double> op{start, stop, spacing, 1, -1};
  return fuse(op, flat_indices({count})).eval();
}

template <std::size_t... Index, class... Xs>
auto coordinate_grids(bool swaps_first_two, bool sparse, std::index_sequence<Index...> /*indices*/,
                      const Xs&... axes) {
  dims places = all_axes(sizeof...(Xs));
  if (swaps_first_two && places.rank() > 1) std::swap(places[0], places[1]);
  const dims shape = at_axes({axes.size()...}, places);
  const auto grid = [&](const auto& values, int64_t place) {
    dims line = dims::filled(shape.rank(), 1);
    line[place] = values.size();
    return broadcast_to(values.reshape(line), sparse ? line : shape).copy();
  };
  return std::tuple{grid(axes, places[Index])...};
}

/// One array for one line, and otherwise a tuple.
template <class First, class... Rest>
auto grid_of(bool sparse, First first, const Rest&... rest) {  // NOLINT(*-value-param)
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return coordinate_grids(false, sparse, std::index_sequence_for<First, Rest...>{}, first,
                            rest...);
  }
}

}  // namespace devarray::detail
