// The bodies of chunks.hpp.
#pragma once

#include <devarray/io/chunks.hpp>

#include <algorithm>

namespace devarray::detail {

DEVARRAY_INLINE std::vector<subscript> chunk_at(const dims& shape, int64_t start,
                                                int64_t itemsize) {
  const int64_t most = file_chunk_bytes / itemsize;
  std::vector<subscript> chunk;
  int64_t inner = product(shape);
  for (const int64_t extent : shape) {
    inner /= extent;
    const int64_t index = start / inner % extent;
    if (inner <= most) {
      chunk.emplace_back(slice(index, index + (most / inner)));
      break;
    }
    chunk.emplace_back(index);
  }
  return chunk;
}

DEVARRAY_INLINE void chunked_array::download_part(const std::vector<subscript>& part,
                                                  std::string& bytes) const {
  const region chunk = evaluate_chunk(value.get(), part);
  bytes.resize(chunk.bytes());
  download(bytes.data(), chunk);
}

DEVARRAY_INLINE void chunked_array::download_chunk(int64_t start, std::string& bytes) const {
  download_part(chunk_at(shape, start, static_cast<int64_t>(itemsize(type))), bytes);
}

DEVARRAY_INLINE void chunked_array::for_each_chunk(
    function_ref<void(std::string& bytes)> take) const {
  std::string bytes;
  for (int64_t done = 0; done < product(shape);) {
    download_chunk(done, bytes);
    done += static_cast<int64_t>(bytes.size() / itemsize(type));
    take(bytes);
  }
}

}  // namespace devarray::detail
