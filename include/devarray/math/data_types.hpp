// Converting between element types, and questions about them that are answered at compile time.
#pragma once

#include <devarray/array/elementwise.hpp>

#include <concepts>
#include <limits>
#include <string_view>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// x converted to U. Floating values saturate in an integer type, and NaN gives 0.
template <class U, detail::lazy_operands X>
auto astype(X&& x) {
  if constexpr (detail::check_operands<X>()) {
    return std::forward<X>(x).template astype<U>();
  } else {
    return detail::refused_call();
  }
}

template <class U, detail::scalar X>
DEVARRAY_FN auto astype(X x) {
  return detail::convert<detail::device_type_t<U>>(x);
}

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray {

/// The element type that arrays of these types promote to.
template <class... Ts>
using result_type = detail::promote_t<detail::device_type_t<Ts>...>;

/// Whether NumPy counts the conversion as safe.
template <class From, class To>
inline constexpr bool can_cast = detail::can_cast_safely<From, To>;

/// The limits of a floating type, or of a complex type's parts: `finfo<float>::eps`.
template <class T>
  requires detail::floating<detail::real_t<T>>
struct finfo {
  using dtype = detail::real_t<T>;
  static constexpr int bits = 8 * sizeof(dtype);
  static constexpr dtype eps = std::numeric_limits<dtype>::epsilon();
  static constexpr dtype max = std::numeric_limits<dtype>::max();
  static constexpr dtype min = std::numeric_limits<dtype>::lowest();
  static constexpr dtype smallest_normal = std::numeric_limits<dtype>::min();
  static constexpr dtype smallest_subnormal = std::numeric_limits<dtype>::denorm_min();
};

/// The limits of an integer type: `iinfo<int>::max`.
template <std::integral T>
struct iinfo {
  using dtype = T;
  static constexpr int bits = 8 * sizeof(T);
  static constexpr T max = std::numeric_limits<T>::max();
  static constexpr T min = std::numeric_limits<T>::min();
};

/// Whether T is of a kind.
/// The kinds are "bool", "signed integer", "unsigned integer", "integral", "real floating",
/// "complex floating" or "numeric".
template <detail::scalar T>
constexpr bool isdtype(std::string_view kind) {
  constexpr auto actual = detail::kind_of<T>;
  if (kind == "bool") return actual == detail::kind::boolean;
  if (kind == "signed integer") return actual == detail::kind::signed_integer;
  if (kind == "unsigned integer") return actual == detail::kind::unsigned_integer;
  if (kind == "integral") return std::integral<T> && actual != detail::kind::boolean;
  if (kind == "real floating") return actual == detail::kind::real;
  if (kind == "complex floating") return actual == detail::kind::complex;
  if (kind != "numeric") detail::fail<value_error>("isdtype: unknown kind \"", kind, '"');
  return actual != detail::kind::boolean;
}

}  // namespace devarray
