// WAV files as the public functions see them, with none of libsndfile's own names.
#pragma once

#include <devarray/io/loading.hpp>

#include <string>
#include <utility>

namespace devarray::detail {

/// The rate and the samples.
std::pair<int, region> load_wav(const std::string& path, bool normalize, const load_target& target);

void save_wav(const std::string& path, int64_t rate, const chunked_array& data);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/wav/files.ipp>
#endif
