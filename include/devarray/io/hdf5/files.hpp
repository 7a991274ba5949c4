// Opening and replacing HDF5 files, for the public functions.
#pragma once

#include <devarray/io/hdf5/interface.hpp>
#include <devarray/io/hdf5/options.hpp>

#include <memory>
#include <string>
#include <vector>

namespace devarray::detail {

template <class... Index>
std::vector<subscript> dataset_subscripts(const Index&... index) {
  constexpr bool are_basic = (basic_subscript<Index> && ...);
  static_assert(are_basic,
                "a dataset's subscript is an integer, da::slice, da::_, da::ellipsis or "
                "da::newaxis: load it first to pick with an array");
  if constexpr (are_basic) return {subscript(index)...};
  return {};
}

std::shared_ptr<const hdf5_input> open_hdf5(const std::string& path);

/// False, with nothing saved, if it was to append and another writer changed the file meanwhile.
bool write_hdf5(const std::string& path, const hdf5_options& options,
                function_ref<void(hdf5_output&)> fill);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/hdf5/files.ipp>
#endif
