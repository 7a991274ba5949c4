// Options whose values go into a result. A value that the result's type cannot hold is refused.
#pragma once

#include <devarray/scalar/exact.hpp>

#include <string>
#include <string_view>

namespace devarray::detail {

/// An element type as a program spells it.
inline std::string cpp_name(dtype type) {
  if (type.kind == kind::boolean) return "bool";
  if (type.kind < kind::real) return dtype_name(type) + "_t";
  if (type.size == 2) return "da::" + dtype_name(type);
  const std::string real = type.size == 4 ? "float" : "double";
  return type.kind == kind::real ? real : "da::complex<" + real + ">";
}

/// The error for an option that does not fit the type `result`, but would fit `wider`.
template <class What>
[[noreturn]] void refuse_option(std::string_view operation, const What& what, dtype result,
                                dtype wider) {
  fail<value_error>(operation, ": ", what, " does not fit ", dtype_name(result),
                    ": name a wider result, as in ", operation, "<", cpp_name(wider), ">(...)");
}

/// Whether a scalar may stand for a `T`. An integer type must hold it exactly. A floating type may
/// round it, as in arithmetic, but not to infinity.
template <class T, class S>
bool suits(S value) {
  using given = std::conditional_t<std::integral<S>, S, default_type_t<S>>;
  const auto number = convert<given>(value);
  if constexpr (std::integral<T>) {
    return converts_exactly<T>(number);
  } else {
    return is_finite(to_wide(convert<T>(number))) || !is_finite(to_wide(number));
  }
}

/// A scalar option as the `T` of the result of `operation<T>`.
template <class T, class S>
T option_value(std::string_view operation, S value) {
  static_assert(kind_of<S> != kind::complex || complex_number<T>,
                "a complex scalar does not fit a real array: make the array's type "
                "da::complex<T>, or take the scalar's .real()");
  if (!suits<T>(value)) {
    constexpr dtype common = promote({dtype_of<T>(), dtype_of<S>()});
    const bool only_uint64 = std::unsigned_integral<S> && long_integer<S> && std::integral<T>;
    refuse_option(operation, +value, dtype_of<T>(), only_uint64 ? dtype_of<S>() : common);
  }
  return convert<T>(value);
}

}  // namespace devarray::detail
