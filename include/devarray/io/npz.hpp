// Arrays to and from .npz archives. Only a program that calls these functions needs libzip.
#pragma once

#include <devarray/io/loading.hpp>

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

class npz_archive {
 public:
  virtual ~npz_archive() = default;

  /// The members' names without ".npy".
  virtual const std::vector<std::string>& names() const = 0;
  virtual region load(const std::string& name, const load_target& target) const = 0;
};

std::unique_ptr<npz_archive> open_npz(const std::string& path);

void save_npz(std::string_view operation, const std::string& path,
              const std::vector<named_chunks>& members, bool compress);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/npz.ipp>
#endif
