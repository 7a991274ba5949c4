// Linear interpolation in a table.
#pragma once

#include <devarray/backend/search.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/numerics/table_order.hpp>
#include <devarray/scalar/exact.hpp>

#include <cmath>
#include <limits>
#include <optional>

namespace devarray::detail {

template <class Values>
using interp_t = promote_t<double, value_type_t<Values>>;

/// The line through two points, at `x` between them. An infinite end must not make it NaN.
template <class X, class Coordinate>
DEVARRAY_FN double on_line(X x, Coordinate x0, Coordinate x1, double y0, double y1) {
  const double run = difference(x1, x0);
  const double slope = (y1 - y0) / run;
  const bool is_in_range =
      is_finite(slope) && std::fabs(slope) >= std::numeric_limits<double>::min();
  if (!is_in_range && is_finite(y0) && is_finite(y1) && is_finite(halfway(x0, x1))) {
    const double half_x0 = to_wide(x0) / 2;
    const double fraction = is_finite(run)
                                ? difference(x, x0) / run
                                : ((to_wide(x) / 2) - half_x0) / ((to_wide(x1) / 2) - half_x0);
    return part_way<double>(y0, y1, fraction);
  }
  const double from_left = ops::add{}(ops::multiply{}(slope, difference(x, x0)), y0);
  if (!is_nan(from_left) || is_nan(x0) || is_nan(x1)) return from_left;
  const double from_right = ops::add{}(ops::multiply{}(slope, difference(x, x1)), y1);
  return is_nan(from_right) && y0 == y1 ? y0 : from_right;
}

/// The value at a coordinate, given how many of the points are not after it.
template <class T, class Coordinate>
struct interp_op {
  const Coordinate* xs;
  const T* ys;
  int64_t count;
  std::optional<T> left;  // The result before the first point, in place of its value.
  std::optional<T> right;

  template <class Value>
  DEVARRAY_FN T operator()(Value value, int64_t place) const {
    static_assert(!complex_number<Value>, "interp takes real coordinates: use da::real");
    const auto x = convert<coordinate_t<Value>>(value);
    if (is_nan(x)) return convert<T>(x);
    const int64_t i = place - 1;
    if (i < 0 && is_nan(xs[0])) return convert<T>(xs[0]);
    if (i < 0) return left ? *left : ys[0];
    if (!less_by_value(xs[i], x)) return ys[i];
    if (i == count - 1) return right ? *right : ys[i];
    if constexpr (complex_number<T>) {
      return {on_line(x, xs[i], xs[i + 1], ys[i].real(), ys[i + 1].real()),
              on_line(x, xs[i], xs[i + 1], ys[i].imag(), ys[i + 1].imag())};
    } else {
      return on_line(x, xs[i], xs[i + 1], ys[i], ys[i + 1]);
    }
  }
};

/// A coordinate's place within the period.
struct phase_op {
  double period;

  template <class T>
  DEVARRAY_FN double operator()(T coordinate) const {
    const exact_real x = to_exact(coordinate);
    const double phase = ops::remainder{}(x.nearest, period);
    return x.rest == 0 ? phase : ops::remainder{}(phase + x.rest, period);
  }
};

/// A column of a table in sorted order, with the last row again in front and the first behind.
template <class T>
struct wrapped_column_op {
  const T* column;
  const int64_t* order;
  int64_t count;
  double period;

  DEVARRAY_FN T operator()(int64_t row) const {
    if (row == 0) return column[order[count - 1]] - period;
    return row > count ? column[order[0]] + period : column[order[row - 1]];
  }
};

inline void check_table(const dims& xs, const dims& ys) {
  if (xs.rank() != 1 || xs != ys) {
    fail<shape_error>("interp: xp and fp must have one axis of one size, not shapes ", xs, " and ",
                      ys);
  }
  if (xs[0] == 0) fail<value_error>("interp: there are no points to interpolate between");
}

template <class X, array_like Xp, array_like Fp>
auto interpolated(const X& x, const Xp& xp, const Fp& fp, std::optional<interp_t<Fp>> left = {},
                  std::optional<interp_t<Fp>> right = {}) {
  using T = interp_t<Fp>;
  check_table(xp.shape(), fp.shape());
  using coordinate = coordinate_t<value_type_t<Xp>>;
  const auto xs = contiguous<coordinate>(xp);
  const auto ys = contiguous<T>(fp);
  const after_search_op<coordinate, interp_op<T, coordinate>> op{
      {read_pointer(xs), xs.size(), true},
      {read_pointer(xs), read_pointer(ys), xs.size(), left, right}};
  return fuse(op, array_or_scalar(x)).eval();
}

template <class X, array_like Xp, array_like Fp>
auto interpolated_periodically(const X& x, const Xp& xp, const Fp& fp, double period) {
  using T = interp_t<Fp>;
  check_table(xp.shape(), fp.shape());

  if (period == 0) fail<value_error>("interp: the period cannot be zero");
  const auto xs = fuse(phase_op{period}, xp).eval();
  const auto ys = contiguous<T>(fp);
  const auto order = table_order(xs);
  const auto rows = flat_indices({xs.size() + 2});
  return interpolated(
      fuse(phase_op{period}, array_or_scalar(x)),
      fuse(wrapped_column_op<double>{xs.data(), order.data(), xs.size(), period}, rows),
      fuse(wrapped_column_op<T>{read_pointer(ys), order.data(), xs.size(), 0}, rows));
}

}  // namespace devarray::detail
