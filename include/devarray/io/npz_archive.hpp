// What an open .npz archive can do, with none of libzip's own names.
#pragma once

#include <devarray/io/loading.hpp>

#include <string>
#include <vector>

namespace devarray::detail {

class npz_archive {
 public:
  virtual ~npz_archive() = default;

  /// The members' names without ".npy".
  virtual const std::vector<std::string>& names() const = 0;
  virtual region load(const std::string& name, const load_target& target) const = 0;
};

}  // namespace devarray::detail
