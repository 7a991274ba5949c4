// Single elements in host memory, whose type is known only at run time.
#pragma once

#include <devarray/scalar/dtype.hpp>

#include <cstdint>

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

/// Calls `visit` with a value of each type that a file can hold, in its host form.
template <class Visitor>
void for_each_stored_type(const Visitor& visit) {
  [&](auto... values) { (visit(values), ...); }(
      bool{}, std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{}, std::uint8_t{},
      std::uint16_t{}, std::uint32_t{}, std::uint64_t{}, float16{}, float{}, double{},
      std::complex<float>{}, std::complex<double>{});
}

/// Reverses the byte order of elements, or of each part of complex ones.
void swap_bytes(dtype type, char* bytes, std::size_t size);

/// A file may store true as any byte but 0.
void make_valid_bools(char* bytes, std::size_t size);

/// A real element, or one part of a complex one. A `long double` holds every such value exactly.
long double real_value_at(dtype type, const char* bytes);

/// The reverse. False if the value is out of the type's range, or has a fraction that it cannot
/// hold.
bool set_real_value(dtype type, char* bytes, long double value);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/elements.ipp>
#endif
