// Reading h5py's LZF compression, which is no part of HDF5. Debian 12's plugin for it lacks a
// symbol, and ends the program that calls it.
#pragma once

#include <devarray/io/hdf5/library.hpp>

#include <cstddef>
#include <cstring>
#include <span>

namespace devarray::detail {

/// Gives the size of the result, or 0 for damaged data. With a null `out` it only measures.
inline std::size_t expand_lzf(std::span<const unsigned char> in, unsigned char* out) {
  std::size_t size = 0;
  for (std::size_t at = 0; at < in.size();) {
    // The top three bits are 0 before plain bytes, and else tell how many earlier ones to repeat.
    const std::size_t low = in[at] % 32;
    std::size_t length = in[at++] / 32;
    if (in.size() - at < (length == 0 ? low + 1 : length == 7 ? 2 : 1)) return 0;
    if (length == 0) {
      if (out != nullptr) std::memcpy(out + size, &in[at], low + 1);
      at += low + 1;
      size += low + 1;
      continue;
    }
    length += length == 7 ? in[at++] + 2U : 2U;
    const std::size_t distance = (low * 256) + in[at++] + 1;
    if (distance > size) return 0;
    for (std::size_t i = size; out != nullptr && i < size + length; ++i) out[i] = out[i - distance];
    size += length;
  }
  return size;
}

inline constexpr H5Z_filter_t lzf_filter = 32000;

/// A filter that the program has registered itself stays.
inline void register_lzf() {
  if (unsigned abilities = 0; H5Zget_filter_info(lzf_filter, &abilities) >= 0) return;
  const auto filter = [](unsigned flags, std::size_t, const unsigned*, std::size_t count,
                         std::size_t* room, void** buffer) -> std::size_t {
    if ((flags & H5Z_FLAG_REVERSE) == 0) return 0;  // HDF5 then stores the chunk as it is.
    const std::span in(static_cast<const unsigned char*>(*buffer), count);
    const std::size_t size = expand_lzf(in, nullptr);
    void* const out = size > 0 ? H5allocate_memory(size, false) : nullptr;
    if (out == nullptr) return 0;
    *room = expand_lzf(in, static_cast<unsigned char*>(out));
    H5free_memory(std::exchange(*buffer, out));
    return size;
  };
  const H5Z_class2_t calls{H5Z_CLASS_T_VERS, lzf_filter, 1, 1, "lzf", nullptr, nullptr, filter};
  H5Zregister(&calls);
}

}  // namespace devarray::detail
