// Changing the shape, the order of axes and the number of them: views of arrays, and lazy for
// expressions.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/views.hpp>
#include <devarray/shape/layouts.hpp>
#include <devarray/shape/views.hpp>

#include <concepts>
#include <tuple>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// The elements in C order, on one axis. It copies if strides cannot do it.
template <array_like X>
auto ravel(X&& x) {
  return std::forward<X>(x).reshape({-1});
}

/// An independent array of the elements in C order, on one axis.
template <array_like X>
auto flatten(const X& x) {
  return x.copy().reshape({-1});
}

/// Some axes in new places, and the others in their old order.
template <array_like X>
auto moveaxis(X&& x, const dims& source, const dims& destination) {
  return detail::rearranged(std::forward<X>(x), [&](const detail::layout& of) {
    return with_axes_moved(of, source, destination);
  });
}

/// Two axes exchanged.
template <array_like X>
auto swapaxes(X&& x, integer axis1, integer axis2) {
  return detail::rearranged(std::forward<X>(x),
                            [&](const detail::layout& of) { return swapped(of, axis1, axis2); });
}

/// The array API standard's name for `transpose`.
template <array_like X>
auto permute_dims(X&& x, const dims& axes) {
  return std::forward<X>(x).transpose(axes);
}

/// The last two axes exchanged.
template <array_like X>
auto matrix_transpose(X&& x) {
  detail::require_axes("matrix_transpose", x.shape(), 2);
  return swapaxes(std::forward<X>(x), -1, -2);
}

/// With one axis or more.
template <array_like X>
auto atleast_1d(X&& x) {
  return detail::rearranged(std::forward<X>(x),
                            [](const detail::layout& of) { return with_rank_at_least(of, 1); });
}

/// With two axes or more: (n,) becomes (1, n).
template <array_like X>
auto atleast_2d(X&& x) {
  return detail::rearranged(std::forward<X>(x),
                            [](const detail::layout& of) { return with_rank_at_least(of, 2); });
}

/// With three axes or more: (n,) becomes (1, n, 1), and (m, n) becomes (m, n, 1).
template <array_like X>
auto atleast_3d(X&& x) {
  return detail::rearranged(std::forward<X>(x),
                            [](const detail::layout& of) { return with_rank_at_least(of, 3); });
}

/// The shape that all of these broadcast to: `broadcast_shapes({3, 1}, {4})`.
template <std::convertible_to<dims>... More>
dims broadcast_shapes(const dims& a = {}, const dims& b = {}, const dims& c = {},
                      const More&... more) {
  dims result;
  for (const dims& shape : {a, b, c, dims(more)...}) {
    detail::checked_size(shape);
    result = detail::broadcast(result, shape);
  }
  return result;
}

/// A tuple of the arguments, each broadcast to their common shape, and read-only.
template <array_like... Xs>
auto broadcast_arrays(Xs&&... xs) {
  [[maybe_unused]] const dims shape = broadcast_shapes(xs.shape()...);
  return std::make_tuple(broadcast_to(std::forward<Xs>(xs), shape)...);
}

/// New axes of size 1, at these places in the result.
template <array_like X>
auto expand_dims(X&& x, const dims& axes) {
  return detail::rearranged(std::forward<X>(x),
                            [&](const detail::layout& of) { return expanded(of, axes); });
}

/// Without the given axes, which must be of size 1.
template <array_like X>
auto squeeze(X&& x, const dims& axes) {
  return detail::rearranged(std::forward<X>(x),
                            [&](const detail::layout& of) { return squeezed(of, axes); });
}

/// Without any axis of size 1.
template <array_like X>
auto squeeze(X&& x) {
  dims axes;
  for (const int64_t axis : detail::all_axes(x.ndim())) {
    if (x.shape(axis) == 1) axes.push_back(axis);
  }
  return squeeze(std::forward<X>(x), axes);
}

/// The diagonal `offset` places above the main one, as the last axis.
/// Unlike NumPy's, the view can be written: `diagonal(m) += 1`.
template <array_like X>
auto diagonal(X&& x, integer offset = 0, integer axis1 = 0, integer axis2 = 1) {
  return detail::rearranged(std::forward<X>(x), [&](const detail::layout& of) {
    return diagonal_layout(of, offset, {axis1, axis2});
  });
}

/// Every window of a shape along `axes`, read-only. The axes within a window come last.
template <array_like X>
auto sliding_window_view(X&& x, const dims& window_shape, const dims& axes) {
  return detail::rearranged_to_read(std::forward<X>(x), [&](const detail::layout& of) {
    return sliding_windows(of, window_shape, axes);
  });
}

/// The same along all axes.
template <array_like X>
auto sliding_window_view(X&& x, const dims& window_shape) {
  const dims axes = detail::all_axes(x.ndim());
  return sliding_window_view(std::forward<X>(x), window_shape, axes);
}

/// A view of an array or a view. An expression, a scalar or another type `T` makes a new array.
template <class T = void, class X>
auto asarray(X&& x) {
  if constexpr (detail::scalar<X>) {
    return full<T>({}, x);
  } else if constexpr (!array_like<X>) {
    static_assert(detail::never<X>, "host data must be moved first: use da::to_device(x)");
  } else {
    using U = detail::chosen_t<T, value_type_t<X>>;
    if constexpr (detail::stored<X> && std::is_same_v<U, value_type_t<X>>) {
      return x(ellipsis);
    } else {
      return detail::cast_to<U>(std::forward<X>(x)).eval();
    }
  }
}

/// `asarray`, but contiguous and with one axis or more. A view that is not contiguous is copied.
template <class T = void, array_like X>
auto ascontiguousarray(X&& x) {
  auto values = asarray<T>(atleast_1d(std::forward<X>(x)));
  return values.is_contiguous() ? std::move(values) : decltype(values)(values.copy());
}

}  // namespace devarray::inline DEVARRAY_ABI
