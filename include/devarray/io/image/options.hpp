// The options of the functions in io/image/functions.hpp.
#pragma once

#include <devarray/core/dims.hpp>

#include <optional>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `imread`.
struct imread_options {
  /// One image of a stack, counted from either end. By default all of them.
  std::optional<integer> page = {};
  /// Gives the stored numbers: a palette's indices, and nothing inverted or turned.
  bool raw = false;
};

/// The options of `imwrite`.
struct imwrite_options {
  /// Deflates a TIFF file. A PNG file always is.
  bool compress = false;
};

}  // namespace devarray::inline DEVARRAY_ABI
