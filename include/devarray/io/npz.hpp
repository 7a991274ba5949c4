// Arrays to and from .npz archives. Only a program that calls these functions needs libzip.
#pragma once

#include <devarray/io/npz_archive.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

template <class... Xs>
std::vector<named_chunks> numbered(const Xs&... arrays) {
  [[maybe_unused]] int number = 0;
  return {named_chunks{"arr_" + std::to_string(number++), savable(arrays)}...};
}

std::unique_ptr<npz_archive> open_npz(const std::string& path);

void save_npz(std::string_view operation, const std::string& path,
              const std::vector<named_chunks>& members, bool compress);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/npz.ipp>
#endif
