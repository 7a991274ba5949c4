// Converting arguments and results: to a common type, or as little as keeps their digits.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/exact.hpp>

#include <concepts>
#include <cstdint>
#include <utility>

namespace devarray::detail {

/// An array as it is, and a scalar in the type of `np.asarray(scalar)`.
template <class X>
decltype(auto) array_or_scalar(X&& x) {
  using given = std::remove_cvref_t<X>;
  static_assert(array_like<X> || scalar<X>, "host data must be moved first: use da::to_device(x)");
  if constexpr (array_like<X>) {
    return std::forward<X>(x);
  } else if constexpr (std::unsigned_integral<given> && long_integer<given>) {
    return std::uint64_t{x};
  } else {
    return convert<default_type_t<X>>(x);
  }
}

/// A result that was computed in a wider type, as `T`.
template <class T, class Wide>
device_array<T> rounded_to(device_array<Wide>&& result) {
  if constexpr (std::same_as<T, Wide>) {
    return std::move(result);
  } else {
    return cast_to<T>(result);
  }
}

/// The type that coordinates are held in: `double`, unless that would merge neighbours.
template <class T>
using coordinate_t = std::conditional_t<long_integer<T>, T, double>;

template <stored X>
const layout& layout_of(const X& x) {
  return access::region_of(x).elements;
}

/// Other elements of the buffer that `x` is in.
template <class T>
device_view<const T> with_layout(const device_view<const T>& x, const layout& other) {
  return view_of<const T>(access::region_of(x).with(other));
}

/// A contiguous copy as `T`, in which what repeats is still stored once.
template <class T, class U>
device_view<const T> packed_once(const device_view<const U>& x, const layout& distinct) {
  const device_view<const T> copy = contiguous<T>(with_layout(x, distinct));
  return with_layout(copy, broadcast_layout(layout_of(copy), x.shape()));
}

/// `x` as a view of `T`: itself if it can be.
template <class T, array_like X>
device_view<const T> readable_as(const X& x) {
  if constexpr (std::same_as<T, value_type_t<X>>) {
    return readable(x);
  } else if constexpr (stored<X>) {
    return packed_once<T>(readable(x), without_repeats(layout_of(x)));
  } else {
    return contiguous<T>(x);
  }
}

}  // namespace devarray::detail
