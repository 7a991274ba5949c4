// The text of an array, laid out as NumPy's print() does it, in any locale.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/scalar/dtype.hpp>

#include <string>

namespace devarray::detail {

/// An array with more elements than the threshold shows only the edges of its long axes.
inline constexpr int64_t print_threshold = 1000, print_edge_items = 3;

/// NumPy's `str` of an array of the full `shape`. When `summarised`, `values` holds, in C order,
/// only the first and last `print_edge_items` entries of each axis longer than twice that.
std::string format_array(const void* values, dtype type, const dims& shape, bool summarised);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/array_text.ipp>
#endif
