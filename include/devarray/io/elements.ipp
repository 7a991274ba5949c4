// The bodies of elements.hpp.
#pragma once

#include <devarray/io/elements.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace devarray::detail {

DEVARRAY_INLINE void swap_bytes(dtype type, char* bytes, std::size_t size) {
  for (char* part = bytes; part != bytes + size; part += type.size)
    std::reverse(part, part + type.size);
}

DEVARRAY_INLINE void make_valid_bools(char* bytes, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) bytes[i] = bytes[i] != 0 ? 1 : 0;
}

DEVARRAY_INLINE long double real_value_at(dtype type, const char* bytes) {
  long double result = 0;
  with_real_type(type, [&]<class T>(T value) {
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    result = static_cast<compute_t<T>>(value);
  });
  return result;
}

DEVARRAY_INLINE bool set_real_value(dtype type, char* bytes, long double value) {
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
