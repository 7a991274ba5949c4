// The options of the functions in io/hdf5/functions.hpp.
#pragma once

#include <devarray/core/dims.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `save_hdf5`.
struct hdf5_options {
  /// Keeps all that the file has. By default the file is replaced.
  bool append = false;
  /// gzip's level for new datasets, from 1 to 9, or 0 for none.
  integer compression = 0;
};

}  // namespace devarray::inline DEVARRAY_ABI
