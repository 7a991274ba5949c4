// Arrays to and from files that hold nothing but their elements.
#pragma once

#include <devarray/io/chunks.hpp>
#include <devarray/io/options.hpp>

#include <string>

namespace devarray::detail {

region load_raw(const std::string& path, const fromfile_options& options, dtype type);
void save_raw(const std::string& path, const chunked_array& array, const tofile_options& options);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/raw.ipp>
#endif
