// Derivatives by finite differences: central inside, and one-sided at the ends.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/numerics/neighbours.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/shape/views.hpp>

#include <array>
#include <concepts>

namespace devarray::detail {

template <class X>
concept spacing_argument = array_like<X> || real_scalar<X>;

inline void check_edge_order(const dims& shape, int axis, int64_t edge_order) {
  if (edge_order != 1 && edge_order != 2) {
    fail<value_error>("gradient: edge_order must be 1 or 2, not ", edge_order);
  }
  if (shape[axis] <= edge_order) {
    fail<value_error>("gradient: axis ", axis, " of shape ", shape, " is too short for edge_order ",
                      edge_order);
  }
}

/// The axes of `count` derivatives: those given, or all.
inline dims gradient_axes(const dims& shape, const dims& given, std::size_t count) {
  const dims axes =
      given.empty() ? all_axes(shape.rank()) : normalize_axes("gradient", given, shape.rank());
  if (axes.size() != count) {
    fail<shape_error>("gradient: asked for ", count, " of the ", axes.size(),
                      " derivatives of shape ", shape, ": name the .axis, or call gradient<",
                      axes.size(), ">");
  }
  return axes;
}

/// The slope of the line through two values that are `steps` gaps apart, in double precision.
template <class T>
DEVARRAY_FN wide_t<T> slope_between(T from, T to, double gap, double steps = 1) {
  if constexpr (complex_number<T>) {
    return {slope_between(from.real(), to.real(), gap, steps),
            slope_between(from.imag(), to.imag(), gap, steps)};
  } else if constexpr (floating<T> && !std::same_as<T, double>) {
    return difference(to, from) *
           (1 / gap / steps);  // With digits to spare, one division serves all.
  } else {
    const double rise = difference(to, from);
    const double run = gap * steps;
    const bool fits = is_finite(std::fabs(rise) + std::fabs(run));
    const double half_rise = (to_wide(to) / 2) - (to_wide(from) / 2);
    return blend(fits, rise, half_rise) / blend(fits, run, gap * (steps / 2));
  }
}

struct secant_op {
  double steps;

  template <class T>
  DEVARRAY_FN mean_t<T> operator()(T from, T to, double gap) const {
    return convert<mean_t<T>>(slope_between(from, to, gap, steps));
  }
};

/// The slope of the parabola through three values, at the one numbered `at`.
struct parabola_op {
  int at;

  template <class T>
  DEVARRAY_FN mean_t<T> operator()(T f0, T f1, T f2, double h0, double h1) const {
    if (at == 1 && h0 == h1) return secant_op{2}(f0, f2, h0);
    // Divided differences, which lose nothing to a large constant in the values.
    const wide_t<T> first = slope_between(f0, f1, h0);
    const wide_t<T> second = slope_between(f1, f2, h1);
    const double mean_gap = halfway(h0, h1);
    const double share = at == 2 ? 1 + (h1 / mean_gap / 2) : (at == 0 ? -h0 : h0) / mean_gap / 2;
    return convert<mean_t<T>>(
        ops::add{}(first, ops::multiply{}(second - first, convert<wide_t<T>>(share))));
  }
};

/// The distances between neighbours along an axis of `shape`, laid along it.
template <array_like Spacing>
auto gaps_along(const Spacing& spacing, const dims& shape, int axis) {
  if (spacing.ndim() == 0) {
    return laid_along(broadcast_to(readable_as<double>(spacing), {shape[axis] - 1}), axis,
                      shape.rank());
  }
  const auto given = readable_as<coordinate_t<value_type_t<Spacing>>>(spacing);
  if (given.shape() != dims{shape[axis]}) {
    fail<shape_error>("gradient: coordinates of shape ", given.shape(), " do not match axis ", axis,
                      " of shape ", shape);
  }
  return laid_along(readable(of_neighbours(difference_op{}, given, 0)), axis, shape.rank());
}

template <class T, class Spacing>
device_array<mean_t<T>> gradient_along(const device_view<const T>& f, const Spacing& spacing,
                                       int64_t given_axis, int64_t edge_order) {
  const auto axis = static_cast<int>(given_axis);
  const int64_t n = f.shape(axis);
  check_edge_order(f.shape(), axis, edge_order);
  const auto part = [&](const auto& of, int64_t first, int64_t count) {
    if constexpr (array_like<decltype(of)>) {
      return trimmed(of, axis, first, of.shape(axis) - first - count);
    } else {
      return of;
    }
  };
  const auto gaps = [&] {
    if constexpr (array_like<Spacing>) {
      return gaps_along(spacing, f.shape(), axis);
    } else {
      return convert<double>(spacing);
    }
  }();
  auto result = empty<mean_t<T>>(f.shape());
  const auto secants = [&](int64_t to, int64_t first, int64_t count, int64_t reach,
                           const auto& distance) {
    part(writable(result), to, count) =
        fuse(secant_op{static_cast<double>(reach)}, part(f, first, count),
             part(f, first + reach, count), distance);
  };
  const auto parabolas = [&](int at, int64_t first, int64_t count) {
    part(writable(result), first + at, count) =
        fuse(parabola_op{at}, part(f, first, count), part(f, first + 1, count),
             part(f, first + 2, count), part(gaps, first, count), part(gaps, first + 1, count));
  };

  if constexpr (array_like<Spacing>) {
    parabolas(1, 0, n - 2);
  } else {
    secants(1, 0, n - 2, 2, gaps);
  }
  if (edge_order == 1) {
    secants(0, 0, 1, 1, part(gaps, 0, 1));
    secants(n - 1, n - 2, 1, 1, part(gaps, n - 2, 1));
  } else {
    parabolas(0, 0, 1);
    parabolas(2, n - 3, 1);
  }
  return result;
}

/// One derivative for each spacing.
template <array_like X, class... Spacings>
auto gradients_of(const X& x, const dims& given_axes, int64_t edge_order,
                  const Spacings&... spacings) {
  const dims axes = gradient_axes(x.shape(), given_axes, sizeof...(Spacings));
  const auto f = readable(x);
  const int64_t* axis = axes.begin();
  return std::array{gradient_along(f, spacings, *axis++, edge_order)...};
}

}  // namespace devarray::detail
