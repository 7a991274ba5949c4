// The element types: NumPy's rules for promoting, converting and ordering them.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/core/error.hpp>
#include <devarray/scalar/complex.hpp>
#include <devarray/scalar/float16.hpp>

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <type_traits>

namespace devarray::detail {

template <class T, class... Choices>
concept one_of = (std::same_as<std::remove_cv_t<T>, Choices> || ...);

/// A real floating element type, the 16-bit ones included.
template <class T>
concept floating = one_of<T, float, double, float16, bfloat16>;

template <class T>
concept complex_number = one_of<T, complex<float>, complex<double>>;

/// An element type with arithmetic. Character types count as the integers of their size and sign.
template <class T>
concept numeric = (std::integral<T> && sizeof(T) <= 8) || floating<T> || complex_number<T>;

/// A C++ value that can be an operand beside arrays.
template <class T>
concept scalar = numeric<std::remove_cvref_t<T>> || one_of<std::remove_cvref_t<T>, long double> ||
                 is_std_complex<std::remove_cvref_t<T>>;

template <class T>
struct type_forms {
  using device = T;
  using host = T;
  using real = T;
};
template <class T>
struct type_forms<complex<T>> {
  using device = complex<T>;
  using host = std::complex<T>;
  using real = T;
};
template <class T>
struct type_forms<std::complex<T>> : type_forms<complex<T>> {};
template <class T>
struct type_forms<const T> {
  using device = const typename type_forms<T>::device;
  using host = const typename type_forms<T>::host;
  using real = typename type_forms<T>::real;
};

/// The type that device memory holds for a host type, and the reverse.
template <class T>
using device_type_t = typename type_forms<T>::device;
template <class T>
using host_type_t = typename type_forms<T>::host;

/// The type of a complex number's parts; a real type itself.
template <class T>
using real_t = typename type_forms<T>::real;

/// The type that arithmetic on T is done in: `float` for the 16-bit floats, otherwise T.
template <class T>
using compute_t = std::conditional_t<is_16_bit_float<T>, float, T>;

/// NumPy's kinds, in the order in which they convert "within a kind".
enum class kind : std::uint8_t { boolean, unsigned_integer, signed_integer, real, complex };

/// An element type as a value, so that the rules on types are plain functions.
struct dtype {
  detail::kind kind = kind::boolean;
  int size = 1;  ///< In bytes; of one part, for a complex type.
  bool is_bfloat = false;

  friend constexpr bool operator==(dtype a, dtype b) {
    return a.kind == b.kind && a.size == b.size && a.is_bfloat == b.is_bfloat;
  }
};

template <class T>
constexpr kind find_kind() {
  using U = std::remove_cvref_t<T>;
  if (std::same_as<U, bool>) return kind::boolean;
  if (std::integral<U>) return std::is_signed_v<U> ? kind::signed_integer : kind::unsigned_integer;
  return complex_number<U> || is_std_complex<U> ? kind::complex : kind::real;
}

template <class T>
inline constexpr kind kind_of = find_kind<T>();

/// A function: nvcc cannot copy a variable template of class type at compile time.
template <class T>
constexpr dtype dtype_of() {
  return {kind_of<T>, sizeof(real_t<T>) < 8 ? int{sizeof(real_t<T>)} : 8, one_of<T, bfloat16>};
}

/// NumPy's `result_type`. It looks at all types at once, because promotion is not associative.
constexpr dtype promote(std::initializer_list<dtype> types) {
  kind highest = kind::boolean;
  int integer_size = 1;  // Of the signed type that holds every integer.
  int real_size = 2;
  int largest = 1;
  bool half = false;
  bool bfloat = false;
  for (const dtype type : types) {
    highest = std::max(highest, type.kind);
    largest = std::max(largest, type.size);
    integer_size =
        std::max(integer_size, type.size * (type.kind == kind::unsigned_integer ? 2 : 1));
    real_size =
        std::max(real_size, type.kind < kind::real ? std::min(2 * type.size, 8) : type.size);
    half |= type == dtype{kind::real, 2};
    bfloat |= type.is_bfloat;
  }
  if (highest <= kind::unsigned_integer) return {highest, largest};
  if (highest == kind::signed_integer && integer_size <= 8) return {highest, integer_size};
  if (half && bfloat) real_size = std::max(real_size, 4);
  return {std::max(highest, kind::real), real_size, bfloat && real_size == 2};
}

template <kind Kind, int Size, bool IsBfloat, class First, class... Rest>
constexpr auto find_type() {
  if constexpr (dtype_of<First>() == dtype{Kind, Size, IsBfloat}) {
    return std::type_identity<First>{};
  } else {
    return find_type<Kind, Size, IsBfloat, Rest...>();
  }
}

/// The element type that a `dtype` describes.
template <kind Kind, int Size, bool IsBfloat = false>
using type_of =
    typename decltype(find_type<Kind, Size, IsBfloat, double, float, std::int64_t, std::int32_t,
                                complex<double>, complex<float>, bool, std::uint64_t, std::uint32_t,
                                std::int16_t, std::uint16_t, std::int8_t, std::uint8_t, float16,
                                bfloat16>())::type;

template <class First, class... Rest>
constexpr auto promoted_type() {
  if constexpr ((std::same_as<First, Rest> && ...)) {
    return std::type_identity<First>{};
  } else {
    static_assert(numeric<First> && (numeric<Rest> && ...),
                  "these element types have no common type: convert them with da::vectorize");
    constexpr dtype result = promote({dtype_of<First>(), dtype_of<Rest>()...});
    return std::type_identity<type_of<result.kind, result.size, result.is_bfloat>>{};
  }
}

/// The common type of arrays of these types. Identical types, numeric or not, stay as they are.
template <class... Ts>
using promote_t = typename decltype(promoted_type<std::remove_cv_t<Ts>...>())::type;

template <class S>
constexpr auto default_type() {
  if constexpr (std::integral<S> && !std::same_as<S, bool>) {
    return std::type_identity<std::int64_t>{};
  } else if constexpr (std::same_as<S, long double>) {
    return std::type_identity<double>{};
  } else if constexpr (std::same_as<S, std::complex<long double>>) {
    return std::type_identity<complex<double>>{};
  } else {
    return std::type_identity<device_type_t<S>>{};
  }
}

/// The element type of an array made from a C++ scalar alone, as by `full`.
template <class S>
using default_type_t = typename decltype(default_type<std::remove_cvref_t<S>>())::type;

/// NumPy's `can_cast(From, To, "safe")`.
template <class From, class To>
inline constexpr bool can_cast_safely = std::same_as<std::remove_cv_t<From>, std::remove_cv_t<To>>;
template <scalar From, scalar To>
inline constexpr bool can_cast_safely<From, To> =
    promote({dtype_of<From>(), dtype_of<To>()}) == dtype_of<To>();

/// NumPy's `can_cast(From, To, "same_kind")`.
template <class From, class To>
inline constexpr bool can_cast_same_kind =
    can_cast_safely<From, To> || (scalar<From> && scalar<To> && kind_of<From> <= kind_of<To>);

std::string dtype_name(dtype type);

/// NumPy's name, such as "float32"; for a type without arithmetic, "void" and its bits.
template <class T>
std::string dtype_name() {
  if constexpr (scalar<T>) {
    return dtype_name(dtype_of<T>());
  } else {
    return "void" + std::to_string(8 * sizeof(T));
  }
}

/// The first power of two above an integer type's range, which any floating type holds exactly.
template <class Integer, class Real>
inline constexpr Real past_max =
    static_cast<Real>((std::numeric_limits<Integer>::max() >> 1) + 1) * 2;

template <class Integer, class Real>
DEVARRAY_FN Integer saturate(Real value) {
  constexpr Integer lowest = std::numeric_limits<Integer>::min();
  constexpr Integer highest = std::numeric_limits<Integer>::max();
  const bool low = value <= static_cast<Real>(lowest);
  const bool high = value >= past_max<Integer, Real>;
  const bool inside = (value > static_cast<Real>(lowest)) != high;
  const auto truncated = static_cast<Integer>(blend(inside, value, Real{0}));
  return static_cast<Integer>(truncated | (low ? lowest : 0) | (high ? highest : 0));
}

/// `astype` of one value. Floating values saturate in an integer type, and NaN gives 0.
/// A complex number loses its imaginary part in a real type.
template <class To, class From>
DEVARRAY_FN To convert(From value) {
  if constexpr (std::same_as<std::remove_cv_t<To>, From>) {
    return value;
  } else if constexpr (!scalar<From> || !scalar<To>) {
    static_assert(never<To, From>, "only numbers convert: for other types use da::vectorize");
  } else if constexpr (kind_of<From> == kind::complex) {
    if constexpr (kind_of<To> == kind::complex) {
      return To(static_cast<real_t<To>>(value.real()), static_cast<real_t<To>>(value.imag()));
    } else if constexpr (kind_of<To> == kind::boolean) {
      return value.real() != 0 || value.imag() != 0;
    } else {
      return convert<To>(value.real());
    }
  } else if constexpr (kind_of<To> == kind::complex) {
    return To(static_cast<real_t<To>>(value), 0);
  } else if constexpr (kind_of<To> == kind::boolean && is_16_bit_float<From>) {
    return (value.bits() & 0x7fffU) != 0;
  } else if constexpr (kind_of<To> == kind::boolean) {
    return static_cast<compute_t<From>>(value) != 0;
  } else if constexpr (std::same_as<From, bool> && one_of<To, float, double>) {
    return blend(value, To{1}, To{0});  // g++ does not vectorise the cast.
  } else if constexpr (std::integral<To> && kind_of<From> == kind::real) {
    return saturate<To>(static_cast<compute_t<default_type_t<From>>>(value));
  } else {
    return static_cast<To>(value);
  }
}

template <class To>
struct convert_op {
  template <class From>
  DEVARRAY_FN To operator()(From value) const {
    return convert<To>(value);
  }
};

/// `a < b` for any two integer types, by value.
template <std::integral A, std::integral B>
DEVARRAY_FN constexpr bool integer_less(A a, B b) {
  if constexpr (std::is_signed_v<A> && std::is_signed_v<B>) {
    return a < b;
  } else {
    const bool less = static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b);
    if constexpr (std::is_signed_v<A>)
      return a < 0 || less;
    else if constexpr (std::is_signed_v<B>)
      return b > 0 && less;
    else
      return less;
  }
}

/// Whether a real number, less its fraction, is in an integer type's range.
template <std::integral Integer, class S>
DEVARRAY_FN constexpr bool fits(S value) {
  using limits = std::numeric_limits<Integer>;
  if constexpr (std::integral<S>) {
    return !integer_less(value, limits::min()) && !integer_less(limits::max(), value);
  } else {
    const auto real = static_cast<double>(value);
    return real - static_cast<double>(limits::min()) > -1 && real < past_max<Integer, double>;
  }
}

/// A C++ scalar as an element of type To. Refuses what NumPy refuses, such as 300 for `uint8`.
template <class To, class S>
To checked_scalar(S value) {
  if constexpr (scalar<S> && kind_of<S> == kind::complex) {
    static_assert(kind_of<To> == kind::complex || kind_of<To> == kind::boolean,
                  "a complex scalar does not fit a real array: make the array's type "
                  "da::complex<T>, or take the scalar's .real()");
  } else if constexpr (scalar<S> && std::integral<To> && kind_of<To> != kind::boolean) {
    if (!fits<To>(value)) {
      fail<value_error>("the scalar ", +value, " is out of range for ", dtype_name<To>());
    }
  }
  return convert<To>(value);
}

template <class T>
DEVARRAY_FN bool is_nan([[maybe_unused]] T value) {
  if constexpr (complex_number<T>) {
    return is_nan(value.real()) || is_nan(value.imag());
  } else if constexpr (floating<T>) {
    return std::isnan(static_cast<compute_t<T>>(value));
  } else {
    return false;
  }
}

/// NumPy's sort order: NaN last, and the two zeros equal. Complex numbers go by real part and
/// then imaginary part, in the groups a + bi, a + NaN i, NaN + bi, NaN + NaN i.
template <class T>
DEVARRAY_FN bool sorts_before(T a, T b) {
  if constexpr (complex_number<T>) {
    const int group_a = (2 * is_nan(a.real())) + is_nan(a.imag());
    const int group_b = (2 * is_nan(b.real())) + is_nan(b.imag());
    if (group_a != group_b) return group_a < group_b;
    return a.real() < b.real() || (!(b.real() < a.real()) && a.imag() < b.imag());
  } else if constexpr (floating<T>) {
    return !is_nan(a) && !(a >= b);
  } else {
    return a < b;
  }
}

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/scalar/dtype.ipp>
#endif
