// The bodies of dtype.hpp.
#pragma once

#include <devarray/scalar/dtype.hpp>

namespace devarray::detail {

DEVARRAY_INLINE std::string dtype_name(dtype type) {
  const std::string bits = std::to_string(type.size * (type.kind == kind::complex ? 16 : 8));
  switch (type.kind) {
    case kind::boolean:
      return "bool";
    case kind::unsigned_integer:
      return "uint" + bits;
    case kind::signed_integer:
      return "int" + bits;
    case kind::real:
      return (type.is_bfloat ? "bfloat" : "float") + bits;
    default:
      return "complex" + bits;
  }
}

}  // namespace devarray::detail
