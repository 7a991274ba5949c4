// The ways of padding an array.
#pragma once

#include <cstdint>

namespace devarray {

/// What `pad` puts round 1 2 3.
enum class pad_mode : std::uint8_t {
  constant,   ///< 0 0 | 1 2 3 | 0 0
  edge,       ///< 1 1 | 1 2 3 | 3 3
  reflect,    ///< 3 2 | 1 2 3 | 2 1
  symmetric,  ///< 2 1 | 1 2 3 | 3 2
  wrap        ///< 2 3 | 1 2 3 | 1 2
};

}  // namespace devarray
