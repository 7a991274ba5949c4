// Arrays to and from tables of text.
#pragma once

#include <devarray/io/chunks.hpp>
#include <devarray/io/options.hpp>

#include <string>

namespace devarray::detail {

/// The values of a table, in the shape that NumPy gives them.
region load_table(const std::string& path, const loadtxt_options& options, dtype type);

void save_table(const std::string& path, const chunked_array& array,
                const savetxt_options& options);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/text.ipp>
#endif
