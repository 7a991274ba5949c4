// Arguments that keep their own types, where converting them to a common one would lose digits.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/exact.hpp>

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

}  // namespace devarray::detail
