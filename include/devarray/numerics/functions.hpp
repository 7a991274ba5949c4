// Differences, derivatives, integrals, interpolation and polynomials of sampled values.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/elementwise.hpp>
#include <devarray/array/options.hpp>
#include <devarray/numerics/differences.hpp>
#include <devarray/numerics/gradient.hpp>
#include <devarray/numerics/interp.hpp>
#include <devarray/numerics/polynomial.hpp>
#include <devarray/numerics/trapezoid.hpp>
#include <devarray/numerics/unwrapping.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>

#include <cmath>
#include <concepts>
#include <numbers>
#include <optional>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `diff` for results of type `T`.
/// The ends are scalars or any arrays. Checking an array whose type has values that `T` lacks waits
/// for the device.
template <class T>
struct diff_options {
  detail::named_only tag{};
  std::optional<integer> axis{};  ///< In place of the positional one.
  detail::diff_end<T> prepend{};  ///< What to put before the values along the axis.
  detail::diff_end<T> append{};   ///< What to put after them.
};

/// Each value less the one before it along an axis, `order` times over.
/// Of bools, whether they differ. A value to prepend or append that x's type cannot hold is a
/// `value_error`: name a type, as in `diff<int64_t>`.
template <class T = void, array_like X, std::integral Order>
auto diff(const X& x, Order order, integer axis,
          const diff_options<detail::chosen_t<T, value_type_t<X>>>& options) {
  using U = detail::chosen_t<T, value_type_t<X>>;
  return detail::differences_of<U>(x, integer(order), options.axis.value_or(axis), options.prepend,
                                   options.append);
}

template <class T = void, array_like X, std::integral Order = int>
auto diff(const X& x, Order order = 1, integer axis = -1) {
  return detail::differences_of<detail::chosen_t<T, value_type_t<X>>>(x, integer(order), axis);
}

template <class T = void, array_like X>
auto diff(const X& x, const diff_options<detail::chosen_t<T, value_type_t<X>>>& options) {
  return diff<T>(x, 1, -1, options);
}

/// The options of `unwrap`.
struct unwrap_options {
  /// Steps smaller than this stay as they are. It is half the period if left out.
  std::optional<double> discont{};
  integer axis = -1;                               ///< The axis along which the values follow.
  detail::any_real period = 2 * std::numbers::pi;  ///< The range over which the values wrap.
};

/// The options with which `unwrap` keeps integers as integers: those whose period is an integer.
struct integer_unwrap_options {
  std::optional<double> discont{};  ///< As in `unwrap_options`.
  integer axis = -1;                ///< The axis along which the values follow.
  detail::whole_period period;      ///< The range over which the values wrap. Not zero.
};

/// Adds multiples of the period so that no step is more than half of it.
/// Integers give `double`, unless the period is an integer too: `unwrap(degrees, {.period = 360})`.
template <class X, class T>
auto unwrap(const detail::second_choice<X, T>& x, const unwrap_options& options = {}) {
  using namespace detail;
  using real = compute_t<mean_t<T>>;
  static_assert(floating<real>, "unwrap takes real numbers: use da::angle");
  const unwrap_op<real> correction{static_cast<real>(options.period.value),
                                   static_cast<real>(options.discont.value_or(options.period / 2))};
  return unwrapped<mean_t<T>>(readable(static_cast<const X&>(x)), correction, options.axis);
}

/// Integers with an integer period give exact results: `uint64_t` for that type, else `int64_t`.
template <array_like X>
  requires std::integral<value_type_t<X>>
auto unwrap(const X& x, const integer_unwrap_options& options) {
  using namespace detail;
  using T = std::conditional_t<long_integer<value_type_t<X>>, value_type_t<X>, int64_t>;
  if (options.period.size == 0) fail<value_error>("unwrap: the period cannot be zero");
  const integer_unwrap_op correction{options.period.size, options.discont.value_or(0)};
  return unwrapped<T>(readable(x), correction, options.axis);
}

/// The same two with NumPy's positional arguments. `discont` is a number or `_`.
template <class X, class T, detail::discont_argument Discont>
auto unwrap(const detail::second_choice<X, T>& x, Discont discont, integer axis = -1,
            const unwrap_options& options = {}) {
  return unwrap(x, detail::with_positional(options, discont, axis));
}

template <array_like X, detail::discont_argument Discont>
  requires std::integral<value_type_t<X>>
auto unwrap(const X& x, Discont discont, integer axis, const integer_unwrap_options& options) {
  return unwrap(x, detail::with_positional(options, discont, axis));
}

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray {

/// The options of `gradient`.
struct gradient_options {
  detail::named_only tag{};
  dims axis{};             ///< The axis, or one for each result. All of them if left out.
  integer edge_order = 1;  ///< The order of accuracy at the ends: 1 or 2.
};

}  // namespace devarray

namespace devarray::inline DEVARRAY_ABI {

/// The derivative along the only axis, or along `.axis`.
/// The spacing is a number, a 0-d array, or the coordinates along the axis. For `Count` axes it
/// gives so many arrays: `auto [gy, gx] = gradient<2>(image)`.
template <std::size_t Count = 1, array_like X, detail::spacing_argument Spacing>
auto gradient(const X& x, const Spacing& spacing, const gradient_options& options = {}) {
  auto results = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return detail::gradients_of(x, options.axis, options.edge_order,
                                (static_cast<void>(Index), spacing)...);
  }(std::make_index_sequence<Count>{});
  if constexpr (Count == 1) {
    return std::move(results[0]);
  } else {
    return results;
  }
}
template <std::size_t Count = 1, array_like X>
auto gradient(const X& x, const gradient_options& options = {}) {
  return gradient<Count>(x, 1.0, options);
}

/// With a spacing for each of two or three axes: `auto [gy, gx] = gradient(image, dy, dx)`.
template <array_like X, detail::spacing_argument A, detail::spacing_argument B>
auto gradient(const X& x, const A& first, const B& second, const gradient_options& options = {}) {
  return detail::gradients_of(x, options.axis, options.edge_order, first, second);
}
template <array_like X, detail::spacing_argument A, detail::spacing_argument B,
          detail::spacing_argument C>
auto gradient(const X& x, const A& first, const B& second, const C& third,
              const gradient_options& options = {}) {
  return detail::gradients_of(x, options.axis, options.edge_order, first, second, third);
}

/// The options of `trapezoid`.
struct trapezoid_options {
  detail::named_only tag{};
  detail::any_real dx = 1;  ///< The spacing, where there are no coordinates.
  integer axis = -1;        ///< The axis to integrate along.
};

/// The integral of `y` along an axis.
/// `x` holds the coordinates, along that axis alone or for every value; with `_` for it, they are
/// `dx` apart. Integers give `double`.
template <array_like Y, class X, detail::math_operand Step>
  requires array_like<X> || std::same_as<X, all_t>
auto trapezoid(const Y& y, const X& x, const Step& dx, integer axis = -1) {
  return detail::area_under(y, x, dx, axis);
}

/// The same with named options: `trapezoid(y, {.dx = 0.1})`, `trapezoid(y, x, {.axis = 0})`.
template <array_like Y>
auto trapezoid(const Y& y, const trapezoid_options& options = {}) {
  return trapezoid(y, _, options.dx.value, options.axis);
}
template <array_like Y, array_like X>
auto trapezoid(const Y& y, const X& x, const trapezoid_options& options = {}) {
  return trapezoid(y, x, options.dx.value, options.axis);
}

/// The options of `interp` for results of type `T`.
template <class T>
struct interp_options {
  std::optional<T> left{};   ///< The result before the first point, in place of its value.
  std::optional<T> right{};  ///< The result after the last point.
};

/// The options with which `interp` wraps round.
struct periodic_interp_options {
  detail::any_real period;  ///< The period of the coordinates. Not zero.
};

/// The values at `x` on straight lines through the points (`xp`, `fp`), in double precision.
/// `x` is an array or a scalar. As in NumPy, `xp` must increase and is not checked.
template <class X = detail::braced<double>, array_like Xp = detail::braced<double>,
          array_like Fp = detail::braced<double>>
auto interp(const X& x, const Xp& xp, const Fp& fp,
            const interp_options<detail::interp_t<Fp>>& options = {}) {
  return detail::interpolated(x, xp, fp, options.left, options.right);
}

/// With `.period`, coordinates are angles of that period, and `xp` may be in any order.
template <class X = detail::braced<double>, array_like Xp = detail::braced<double>,
          array_like Fp = detail::braced<double>>
auto interp(const X& x, const Xp& xp, const Fp& fp, const periodic_interp_options& options) {
  return detail::interpolated_periodically(x, xp, fp, std::fabs(options.period.value));
}

/// The polynomial with coefficients `p`, highest power first, at `x`, an array or a scalar.
template <class X, array_like P = detail::braced_beside<
                       typename decltype(detail::to_lazy(std::declval<X>()))::value_type>>
auto polyval(const P& p, const X& x) {
  return detail::polynomial_at(p, x);
}

}  // namespace devarray::inline DEVARRAY_ABI
