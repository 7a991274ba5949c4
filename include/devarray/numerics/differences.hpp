// Differences between neighbours, and unwrapping those that jump by a period.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/math.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/numerics/neighbours.hpp>
#include <devarray/reduce/narrowing.hpp>
#include <devarray/scalar/option_value.hpp>
#include <devarray/scan.hpp>
#include <devarray/shape/join.hpp>

#include <numbers>
#include <optional>
#include <vector>

namespace devarray::detail {

struct to_exact_op {
  template <class T>
  DEVARRAY_FN exact_real operator()(T value) const {
    return to_exact(value);
  }
};

/// `view_as`, for `exact_real` too.
template <class Held, array_like X>
device_view<const Held> held_as(const X& x) {
  if constexpr (std::same_as<Held, exact_real>) {
    return fuse(to_exact_op{}, x);
  } else {
    return view_as<Held>(x);
  }
}

/// What `diff` puts at one end: nothing, or a scalar or any array whose values `T` holds.
template <class T>
class extension {
 public:
  extension() = default;

  template <class Given>
    requires array_like<Given> || scalar<Given>
  extension(const Given& given) {
    static_assert(!std::same_as<T, bool> || one_of<operand_element_t<Given>, bool, weak<bool>>,
                  "the differences of bools are bools: extend with false, or use diff<int>");
    if constexpr (array_like<Given>) {
      using U = value_type_t<Given>;
      if (!all_convert_exactly<T>("diff", given)) {
        refuse_narrowing("diff", "a value to prepend or append", dtype_of<T>(),
                         dtype_of<promote_t<T, U>>());
      }
      values_ = view_of<const T>(evaluate(converted<T>(to_lazy(given))));
    } else {
      values_ = view_of<const T>(evaluate(to_lazy(option_value<T>("diff", given))));
    }
  }

  explicit operator bool() const { return values_.has_value(); }

  /// Adds the values, if any, to the parts of a join. A single one fills a slice across the axis.
  template <class Held>
  void add_to(std::vector<device_view<const Held>>& parts, dims shape, int axis) const {
    if (!values_) return;
    shape[axis] = 1;
    parts.push_back(held_as<Held>(values_->ndim() == 0 ? broadcast_to(*values_, shape) : *values_));
  }

 private:
  std::optional<device_view<const T>> values_;
};

/// The differences of order `n`, as `T`. 16-bit floats round only at the end, and integers that
/// `T` would round are subtracted first.
template <class T, array_like X>
device_array<T> differences_of(const X& x, int64_t n, int64_t axis, const extension<T>& prepend,
                               const extension<T>& append) {
  using U = value_type_t<X>;
  using computed = compute_t<T>;
  constexpr bool would_round = floating<T> && !complex_number<U> && !holds_every<computed, U>;
  using held = std::conditional_t<would_round, exact_real, computed>;
  using subtract = std::conditional_t<std::same_as<T, bool>, ops::not_equal, ops::subtract>;
  using first_step = std::conditional_t<would_round, difference_op, subtract>;
  if (n < 0) fail<value_error>("diff: the order, ", n, ", is negative");
  if (n == 0) return cast_to<T>(x);
  require_axes("diff", x.shape(), 1);
  const int along = normalize_axis("diff", axis, x.ndim());

  device_view<const held> values = held_as<held>(x);
  if (prepend || append) {
    std::vector<device_view<const held>> parts;
    prepend.add_to(parts, x.shape(), along);
    parts.push_back(values);
    append.add_to(parts, x.shape(), along);
    values = readable(join_arrays("diff", parts, rank_at_least(0), along));
  }
  device_array<computed> result = cast_to<computed>(of_neighbours(first_step{}, values, along));
  for (int64_t done = 1; done < n && result.shape(along) > 0; ++done) {
    result = of_neighbours(subtract{}, readable(result), along).eval();
  }
  return rounded_to<T>(std::move(result));
}

/// The multiple of the period that takes a step back to within half a period.
template <class Real>
struct unwrap_op {
  Real period;
  Real largest_step;

  template <class T>
  DEVARRAY_FN Real operator()(T to, T from) const {
    Real step = 0;
    if constexpr (long_integer<T>) {
      step = difference(to, from);
    } else {
      step = convert<Real>(to) - convert<Real>(from);
    }
    if (std::fabs(step) < largest_step) return 0;
    const Real half = period / 2;
    const Real wrapped = ops::remainder{}(step + half, period) - half;
    return (wrapped == -half && step > 0 ? half : wrapped) - step;
  }
};

/// The same in integers, which wrap.
struct integer_unwrap_op {
  std::uint64_t period;
  double largest_step;

  template <class T>
  DEVARRAY_FN std::uint64_t operator()(T to, T from) const {
    const auto rise = static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
    const std::uint64_t size = to < from ? -rise : rise;
    if (less_by_value(size, largest_step)) return 0;
    const std::uint64_t rest = size % period;
    const std::uint64_t change = (rest > period / 2 ? rest - period : rest) - size;
    return to < from ? -change : change;
  }
};

/// A value plus its correction, as `Result`.
template <class Result>
struct corrected_op {
  template <class T, class Correction>
  DEVARRAY_FN Result operator()(T value, Correction correction) const {
    if constexpr (std::integral<Result>) {
      return static_cast<Result>(static_cast<std::uint64_t>(value) + correction);
    } else if constexpr (long_integer<T>) {
      return difference(value, -correction);
    } else {
      return convert<Result>(convert<Correction>(value) + correction);
    }
  }
};

template <class Result, class T, class Op>
device_array<Result> unwrapped(const device_view<const T>& x, const Op& correction, int64_t axis) {
  require_axes("unwrap", x.shape(), 1);
  const int along = normalize_axis("unwrap", axis, x.ndim());
  device_array<Result> result = cast_to<Result>(x);
  trimmed(writable(result), along, 1, 0) = fuse(corrected_op<Result>{}, trimmed(x, along, 1, 0),
                                                cumsum(of_neighbours(correction, x, along), along));
  return result;
}

/// A period that is an integer. It has no default, so options without one do not match.
struct whole_period {
  std::uint64_t size;

  template <std::integral I>
  whole_period(I period)
      : size(integer_less(period, 0) ? -static_cast<std::uint64_t>(period)
                                     : static_cast<std::uint64_t>(period)) {}
};

/// A `discont` that is a number, or `_` for the one in the options.
template <class Discont>
concept discont_argument = scalar<Discont> || std::same_as<Discont, all_t>;

template <class Options, class Discont>
Options with_positional(Options options, [[maybe_unused]] Discont discont, integer axis) {
  if constexpr (scalar<Discont>) options.discont = convert<double>(discont);
  options.axis = axis;
  return options;
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The options of `diff` for results of type `T`. Each is a scalar or any array.
/// Checking an array whose type has values that `T` lacks waits for the device.
template <class T>
struct diff_options {
  detail::named_only tag{};
  detail::extension<T> prepend{};  ///< What to put before the values along the axis.
  detail::extension<T> append{};   ///< What to put after them.
};

/// Each value less the one before it along an axis, `order` times over.
/// Of bools, whether they differ. A value to prepend or append that x's type cannot hold is a
/// `value_error`: name a type, as in `diff<int64_t>`.
template <class T = void, detail::array_like X, std::integral Order>
auto diff(const X& x, Order order, integer axis = -1,
          const diff_options<detail::chosen_t<T, value_type_t<X>>>& options = {}) {
  return detail::differences_of(x, integer(order), axis, options.prepend, options.append);
}

template <class T = void, detail::array_like X>
auto diff(const X& x, const diff_options<detail::chosen_t<T, value_type_t<X>>>& options = {}) {
  return diff<T>(x, 1, -1, options);
}

/// The options of `unwrap`.
struct unwrap_options {
  /// Steps smaller than this stay as they are. It is half the period if left out.
  std::optional<double> discont{};
  integer axis = -1;                               ///< The axis along which the values follow.
  detail::any_real period = 2 * std::numbers::pi;  ///< The range over which the values wrap.
};

/// The options with which `unwrap` keeps integers as integers: those whose period is one.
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
template <detail::array_like X>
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

template <detail::array_like X, detail::discont_argument Discont>
  requires std::integral<value_type_t<X>>
auto unwrap(const X& x, Discont discont, integer axis, const integer_unwrap_options& options) {
  return unwrap(x, detail::with_positional(options, discont, axis));
}

}  // namespace devarray::inline DEVARRAY_ABI
