// NumPy's creation functions. They fill arrays on the device, with no transfer.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/rounding.hpp>

#include <cmath>
#include <tuple>

namespace devarray::detail {

/// `Given`, or `Default` where the caller named no type.
template <class Given, class Default>
using chosen_t = device_type_t<std::conditional_t<std::is_void_v<Given>, Default, Given>>;

/// `first + index * step`, in `T`'s own arithmetic as in NumPy.
template <class T>
struct arange_op {
  compute_t<T> first;
  compute_t<T> step;
  T second;

  DEVARRAY_FN T operator()(int64_t index) const {
    if constexpr (std::integral<T>) {
      using wrapping = std::uint64_t;
      return static_cast<T>(static_cast<wrapping>(first) +
                            (static_cast<wrapping>(index) * static_cast<wrapping>(step)));
    } else {
      const auto offset = rounded_multiply(static_cast<compute_t<T>>(index), step);
      if (index == 0) return static_cast<T>(first);
      return index == 1 ? second : static_cast<T>(rounded_add(first, offset));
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
    const double distance = convert<double>(stop) - convert<double>(start);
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

  DEVARRAY_FN static double along(double from, double by, double steps) {
    return rounded_add(rounded_multiply(steps, by), from);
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

template <class T, class Start, class Stop, class Step>
auto lazy_arange(Start start, Stop stop, Step step) {
  constexpr bool is_whole = std::integral<Start> && std::integral<Stop> && std::integral<Step>;
  using U = chosen_t<T, std::conditional_t<is_whole, int64_t, double>>;
  if constexpr (complex_number<U>) {
    return cast_to<U>(lazy_arange<real_t<U>>(start, stop, step));
  } else {
    using wide = std::conditional_t<is_whole, std::uint64_t, double>;
    using exact = std::conditional_t<is_whole && !std::integral<U>, int64_t, wide>;
    const int64_t length = arange_length(start, stop, step);
    const U first = length > 0 ? checked_scalar<U>(start) : U{};
    const auto second = convert<U>(static_cast<exact>(convert<wide>(start) + convert<wide>(step)));
    using computed = compute_t<U>;
    using difference = std::conditional_t<std::integral<U>, std::uint64_t, computed>;
    const auto delta = static_cast<difference>(second) - static_cast<difference>(first);
    const arange_op<U> op{static_cast<computed>(first), static_cast<computed>(delta), second};
    return fuse(op, flat_indices({length}));
  }
}

template <class T, class Start, class Stop>
auto lazy_linspace(Start start, Stop stop, int64_t count, bool endpoint) {
  using wide = promote_t<double, default_type_t<Start>, default_type_t<Stop>>;
  if (count < 0) fail<value_error>("linspace: the count, ", count, ", is negative");
  const int64_t intervals = endpoint ? count - 1 : count;
  const auto parts = static_cast<double>(std::max<int64_t>(intervals, 1));
  const auto from = convert<wide>(start);
  const auto to = convert<wide>(stop);
  const wide step = (to - from) / parts;
  const bool underflows = step == wide{};
  const linspace_op<chosen_t<T, wide>, wide> op{from, to, underflows ? to - from : step,
                                                underflows ? parts : 1,
                                                intervals > 0 ? intervals : -1};
  return fuse(op, flat_indices({count}));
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
    detail::device::zero_bytes(result.data(), static_cast<std::size_t>(result.nbytes()),
                               detail::current_native());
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

/// These four take the shape of `like`, and its type unless one is named.
template <class T = void, detail::array_like X>
auto empty_like(const X& like) {
  return empty<detail::chosen_t<T, detail::value_type_t<X>>>(like.shape());
}
template <class T = void, detail::array_like X>
auto zeros_like(const X& like) {
  return zeros<detail::chosen_t<T, detail::value_type_t<X>>>(like.shape());
}
template <class T = void, detail::array_like X>
auto ones_like(const X& like) {
  return ones<detail::chosen_t<T, detail::value_type_t<X>>>(like.shape());
}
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

/// Which axes the first two inputs of `meshgrid` run along: `xy` swaps them, as for a picture.
enum class indexing : std::uint8_t { xy, ij };

/// The options of `meshgrid`.
struct meshgrid_options {
  devarray::indexing indexing = devarray::indexing::xy;
  bool sparse = false;  ///< Whether to leave the other axes at size 1, for broadcasting.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

template <std::size_t... Index, class... Xs>
auto coordinate_grids(meshgrid_options options, std::index_sequence<Index...> /*indices*/,
                      const Xs&... axes) {
  dims places = all_axes(sizeof...(Xs));
  if (options.indexing == indexing::xy && places.rank() > 1) std::swap(places[0], places[1]);
  const dims shape = at_axes({axes.size()...}, places);
  const auto grid = [&](const auto& values, int64_t place) {
    dims line = dims::filled(shape.rank(), 1);
    line[place] = values.size();
    return broadcast_to(values.reshape(line), options.sparse ? line : shape).copy();
  };
  return std::tuple{grid(axes, places[Index])...};
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A tuple with one coordinate array for each input: `auto [x, y] = meshgrid(u, v)`.
template <detail::array_like... Xs>
auto meshgrid(const Xs&... axes) {
  return detail::coordinate_grids({}, std::index_sequence_for<Xs...>{}, axes...);
}
template <detail::array_like X, detail::array_like Y>
auto meshgrid(const X& x, const Y& y, meshgrid_options options) {
  return detail::coordinate_grids(options, std::make_index_sequence<2>{}, x, y);
}
template <detail::array_like X, detail::array_like Y, detail::array_like Z>
auto meshgrid(const X& x, const Y& y, const Z& z, meshgrid_options options) {
  return detail::coordinate_grids(options, std::make_index_sequence<3>{}, x, y, z);
}

}  // namespace devarray::inline DEVARRAY_ABI
