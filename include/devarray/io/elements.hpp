// Single elements in host memory, whose type is known only at run time.
#pragma once

#include <devarray/scalar/dtype.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>

namespace devarray::detail {

inline std::size_t itemsize(dtype type) {
  return static_cast<std::size_t>(type.size) * (type.kind == kind::complex ? 2 : 1);
}

/// Calls `visit` with a zero of the type, or of its parts if it is complex.
template <class Visitor>
void with_real_type(dtype type, const Visitor& visit) {
  if (type.kind == kind::complex) type.kind = kind::real;
  [&]<class... Ts>(Ts... zeros) {
    static_cast<void>(((type == dtype_of<Ts>() && (visit(zeros), true)) || ...));
  }(double{}, float{}, std::int64_t{}, std::int32_t{}, std::int16_t{}, std::int8_t{},
    std::uint64_t{}, std::uint32_t{}, std::uint16_t{}, std::uint8_t{}, bool{}, float16{},
    bfloat16{});
}

/// A real element, or one part of a complex one. A `long double` holds every such value exactly.
inline long double real_value_at(dtype type, const char* bytes) {
  long double result = 0;
  with_real_type(type, [&]<class T>(T value) {
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    result = static_cast<compute_t<T>>(value);
  });
  return result;
}

/// The reverse. False if the value is out of the type's range, or has a fraction that it cannot
/// hold.
inline bool set_real_value(dtype type, char* bytes, long double value) {
  if (type.kind >= kind::real) {
    const auto real = static_cast<double>(value);
    bool is_valid = false;
    with_real_type(type, [&]<class T>(T element) {
      element = convert<T>(real);
      std::memcpy(bytes, &element, sizeof element);
      is_valid = std::isinf(convert<double>(element)) == std::isinf(real);
    });
    return is_valid;
  }
  if (type.kind == kind::boolean) {
    *bytes = value != 0 ? 1 : 0;
    return value == std::trunc(value);
  }
  const bool is_signed = type.kind == kind::signed_integer;
  const long double end = std::ldexp(1.0, (8 * type.size) - (is_signed ? 1 : 0));
  if (value != std::trunc(value) || value >= end || value < (is_signed ? -end : 0)) return false;
  const auto bits = is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                              : static_cast<std::uint64_t>(value);
  std::memcpy(bytes, &bits, itemsize(type));  // The low bytes come first.
  return true;
}

}  // namespace devarray::detail
