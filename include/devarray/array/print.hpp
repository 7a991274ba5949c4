// Fetching what printing shows: all of a small array, and the edges of a large one.
#pragma once

#include <devarray/array/lazy.hpp>
#include <devarray/array/print_options.hpp>

#include <string>

namespace devarray::detail {

template <class T>
constexpr dtype printed_type() {
  static_assert(numeric<device_type_t<T>>, "only numbers print: extract them with da::vectorize");
  return dtype_of<T>();
}

std::string printed(const erased_lazy& value, dtype type);

/// The same for contiguous values on the host.
std::string printed(const void* values, std::size_t itemsize, dtype type, const dims& shape);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/print.ipp>
#endif
