// Arrays to and from .npy files.
#pragma once

#include <devarray/io/loading.hpp>

#include <string>

namespace devarray::detail {

void save_npy(const std::string& path, const chunked_array& array);
region load_npy(const std::string& path, const load_target& target);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/npy.ipp>
#endif
