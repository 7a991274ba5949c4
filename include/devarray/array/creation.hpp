// NumPy's creation functions. They fill arrays on the device, with no transfer.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/rounding.hpp>

#include <algorithm>
#include <cmath>

namespace devarray::detail {

/// `Given`, or `Default` where the caller named no type.
template <class Given, class Default>
using chosen_t = device_type_t<std::conditional_t<std::is_void_v<Given>, Default, Given>>;

/// `first + index * step`: in wrapping 64-bit integers or in `double`, and then stored as `T`.
template <class T>
struct arange_op {
  using wide = std::conditional_t<std::integral<T>, std::uint64_t, double>;

  wide first;
  wide step;
  wide second;

  DEVARRAY_FN T operator()(int64_t index) const {
    if constexpr (std::integral<T>) {
      return static_cast<T>(first + (static_cast<wide>(index) * step));
    } else {
      const double later = rounded_add(first, rounded_multiply(static_cast<double>(index), step));
      return convert<T>(index > 1 ? later : (index == 0 ? first : second));
    }
  }
};

template <class Start, class Stop, class Step>
int64_t arange_length(Start start, Stop stop, Step step) {
  if (step == 0) fail<value_error>("arange: the step cannot be zero");
  constexpr auto longest = std::numeric_limits<int64_t>::max();
  if constexpr (std::integral<Start> && std::integral<Stop> && std::integral<Step>) {
    __extension__ using wide = __int128;
    const wide distance = step > 0 ? wide{stop} - start : wide{start} - stop;
    const wide stride = step > 0 ? wide{step} : -wide{step};
    const wide length = distance > 0 ? (distance + stride - 1) / stride : 0;
    if (length < longest) return static_cast<int64_t>(length);
  } else {
    const double distance = difference(to_exact(stop), to_exact(start));
    const double steps = distance / convert<double>(step);
    if (steps == 0 && distance != 0) return std::signbit(steps) ? 0 : 1;
    if (std::isfinite(steps) && steps < static_cast<double>(longest)) {
      return steps > 0 ? static_cast<int64_t>(std::ceil(steps)) : 0;
    }
  }
  fail<value_error>("arange: no array can hold ", +start, " to ", +stop, " in steps of ", +step);
}

/// NumPy's `linspace`, computed in `Wide` and stored as `T`.
template <class T, class Wide>
struct linspace_op {
  Wide start;
  Wide stop;
  Wide step;
  double divisor;  // Not 1 where the step would underflow, so that the index is scaled instead.
  int64_t stop_index;
  double scale = 1;  // 2 where `start` and `step` are halved, as their span would overflow.

  DEVARRAY_FN double along(double from, double by, double steps) const {
    return rounded_multiply(rounded_add(rounded_multiply(steps, by), from), scale);
  }

  DEVARRAY_FN T operator()(int64_t index) const {
    const double steps = static_cast<double>(index) / divisor;
    if constexpr (complex_number<Wide>) {
      const Wide value(along(start.real(), step.real(), steps),
                       along(start.imag(), step.imag(), steps));
      return convert<T>(index == stop_index ? stop : value);
    } else {
      const double value = index == stop_index ? stop : along(start, step, steps);
      return convert<T>(std::integral<T> ? std::floor(value) : value);
    }
  }
};

/// `linspace` from one integer to another, rounded down exactly. Each step is `whole` and
/// `remainder / parts`, and the additions wrap.
template <class T>
struct integer_linspace_op {
  std::uint64_t start;
  std::uint64_t whole;
  std::uint64_t remainder;
  std::uint64_t parts;

  DEVARRAY_FN T operator()(int64_t index) const {
    __extension__ using wide = unsigned __int128;
    const auto steps = static_cast<std::uint64_t>(index);
    const auto carried = static_cast<std::uint64_t>(wide{steps} * remainder / parts);
    return static_cast<T>(start + (steps * whole) + carried);
  }
};

template <class T, class Start, class Stop, class Step>
auto lazy_arange(Start start, Stop stop, Step step) {
  constexpr bool is_whole = std::integral<Start> && std::integral<Stop> && std::integral<Step>;
  using U = chosen_t<T, std::conditional_t<is_whole, int64_t, double>>;
  if constexpr (complex_number<U>) {
    return cast_to<U>(lazy_arange<real_t<U>>(start, stop, step));
  } else if constexpr (std::integral<U>) {
    const int64_t length = arange_length(start, stop, step);
    if (length > 1 && std::floor(convert<double>(step)) != convert<double>(step)) {
      fail<value_error>("arange: ", dtype_name<U>(), " cannot step by ", +step);
    }
    const auto first = static_cast<std::uint64_t>(length > 0 ? checked_scalar<U>(start) : U{});
    const auto by = step > 0 ? convert<std::uint64_t>(step)
                             : static_cast<std::uint64_t>(convert<int64_t>(step));
    const arange_op<U> op{first, by, 0};
    if constexpr (std::is_void_v<T>) {
      if (length > 0 && step > 0 && op(length - 1) < op(0)) {
        fail<value_error>("arange: values up to ", +stop,
                          " do not fit int64: use arange<uint64_t>");
      }
    }
    return fuse(op, flat_indices({length}));
  } else {
    const int64_t length = arange_length(start, stop, step);
    const auto first = convert<double>(start);
    const auto given = convert<double>(step);
    // NumPy steps by the gap between the first two values. We keep its bits, unless that gap has
    // lost many of the step's digits to a large start.
    const double gap = (first + given) - first;
    const bool is_faithful = std::abs(gap - given) <= 0x1p-40 * std::abs(given);
    const arange_op<U> op{first, is_faithful ? gap : given, first + given};
    return fuse(op, flat_indices({length}));
  }
}

template <class T, class Start, class Stop>
auto lazy_linspace(Start start, Stop stop, int64_t count, bool endpoint) {
  if (count < 0) fail<value_error>("linspace: the count, ", count, ", is negative");
  const int64_t intervals = endpoint ? count - 1 : count;
  const int64_t parts = std::max<int64_t>(intervals, 1);
  if constexpr (std::integral<T> && std::integral<Start> && std::integral<Stop>) {
    __extension__ using wide = __int128;
    const wide distance = wide{stop} - start;
    const wide remainder = ((distance % parts) + parts) % parts;
    const integer_linspace_op<T> op{static_cast<std::uint64_t>(start),
                                    static_cast<std::uint64_t>((distance - remainder) / parts),
                                    static_cast<std::uint64_t>(remainder),
                                    static_cast<std::uint64_t>(parts)};
    const wide last =
        start + (distance - remainder) / parts * (count - 1) + remainder * (count - 1) / parts;
    if (count > 0 && (op(0) != wide{start} || op(count - 1) != last)) {
      fail<value_error>("linspace: ", +start, " to ", +stop, " does not fit ", dtype_name<T>());
    }
    return fuse(op, flat_indices({count}));
  } else {
    using wide = wide_t<default_type_t<Start>, default_type_t<Stop>>;
    const auto from = convert<wide>(start);
    const auto to = convert<wide>(stop);
    const double scale = is_finite(to - from) ? 1 : 2;
    const wide span = (to / scale) - (from / scale);
    const wide step = span / static_cast<double>(parts);
    const bool underflows = step == wide{};
    const linspace_op<chosen_t<T, wide>, wide> op{from / scale,
                                                  to,
                                                  underflows ? span : step,
                                                  underflows ? static_cast<double>(parts) : 1,
                                                  intervals > 0 ? intervals : -1,
                                                  scale};
    return fuse(op, flat_indices({count}));
  }
}

template <class T>
struct diagonal_op {
  int64_t diagonal;

  DEVARRAY_FN T operator()(int64_t column_minus_row) const {
    return convert<T>(column_minus_row == diagonal);
  }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// An uninitialised array.
template <class T = double>
device_array<detail::device_type_t<T>> empty(const dims& shape) {
  return detail::adopt<detail::device_type_t<T>>(detail::allocate_region(shape, sizeof(T)));
}

/// An array of zeros.
template <class T = double>
device_array<detail::device_type_t<T>> zeros(const dims& shape) {
  auto result = empty<T>(shape);
  if (result.size() > 0) {
    detail::device::zero_bytes(detail::access::region_of(result).order_write(),
                               static_cast<std::size_t>(result.nbytes()), detail::current_native());
  }
  return result;
}

/// An array filled with a scalar, or with an array that broadcasts to `shape`.
template <class T = void, class Fill>
auto full(const dims& shape, const Fill& value) {
  if constexpr (detail::array_like<Fill>) {
    using U = detail::chosen_t<T, detail::value_type_t<Fill>>;
    return device_array<U>(broadcast_to(detail::cast_to<U>(value), shape));
  } else {
    using U = detail::chosen_t<T, detail::default_type_t<Fill>>;
    const auto constant = detail::to_lazy(detail::checked_scalar<U>(value));
    auto result = empty<U>(shape);
    detail::store(detail::access::region_of(result), constant);
    return result;
  }
}

/// An array of ones.
template <class T = double>
device_array<detail::device_type_t<T>> ones(const dims& shape) {
  return full<T>(shape, 1);
}

/// An uninitialised array with the shape of `like`, and its type unless one is named.
template <class T = void, detail::array_like X>
auto empty_like(const X& like) {
  return empty<detail::chosen_t<T, detail::value_type_t<X>>>(like.shape());
}

/// `empty_like`, filled with zeros.
template <class T = void, detail::array_like X>
auto zeros_like(const X& like) {
  return zeros<detail::chosen_t<T, detail::value_type_t<X>>>(like.shape());
}

/// `empty_like`, filled with ones.
template <class T = void, detail::array_like X>
auto ones_like(const X& like) {
  return ones<detail::chosen_t<T, detail::value_type_t<X>>>(like.shape());
}

/// `empty_like`, filled with one value.
template <class T = void, detail::array_like X, class Fill>
auto full_like(const X& like, const Fill& value) {
  return full<detail::chosen_t<T, detail::value_type_t<X>>>(like.shape(), value);
}

/// From `start` up to but not including `stop`: int64 if all arguments are integers, else double.
template <class T = void, detail::scalar Start, detail::scalar Stop, detail::scalar Step = int>
auto arange(Start start, Stop stop, Step step = 1) {
  return detail::lazy_arange<T>(start, stop, step).eval();
}

/// From 0 up to but not including `stop`.
template <class T = void, detail::scalar Stop>
auto arange(Stop stop) {
  return arange<T>(0, stop);
}

/// The options of `linspace`.
struct linspace_options {
  bool endpoint = true;  ///< Whether `stop` is the last value.
};

/// `count` evenly spaced values from `start` to `stop`, both exact.
template <class T = void, detail::scalar Start, detail::scalar Stop>
auto linspace(Start start, Stop stop, integer count = 50, linspace_options options = {}) {
  return detail::lazy_linspace<T>(start, stop, count, options.endpoint).eval();
}

/// Ones on a diagonal, `k` places above the main one, and zeros elsewhere.
template <class T = double>
auto eye(integer rows, integer columns, integer k = 0) {
  const dims shape{rows, columns};
  detail::checked_size(shape);
  return detail::fuse(detail::diagonal_op<detail::device_type_t<T>>{k},
                      detail::positions({shape, {-1, 1}}))
      .eval();
}
template <class T = double>
auto eye(integer rows) {
  return eye<T>(rows, rows);
}

/// The identity matrix.
template <class T = double>
auto identity(integer rows) {
  return eye<T>(rows);
}

}  // namespace devarray::inline DEVARRAY_ABI
