// The ways of padding an array.
#pragma once

#include <cstdint>

namespace devarray {

/// What `pad` puts round 1 2 3. For a mean and the like, see `pad_statistic`.
enum class pad_mode : std::uint8_t {
  constant,     ///< 0 0 | 1 2 3 | 0 0
  edge,         ///< 1 1 | 1 2 3 | 3 3
  reflect,      ///< 3 2 | 1 2 3 | 2 1
  symmetric,    ///< 2 1 | 1 2 3 | 3 2
  wrap,         ///< 2 3 | 1 2 3 | 1 2
  linear_ramp,  ///< 0 ½ | 1 2 3 | 1½ 0
  empty         ///< The margins are left uninitialised.
};

/// How `pad_mode::reflect` and `pad_mode::symmetric` mirror the values.
enum class reflect_type : std::uint8_t {
  even,  ///< As they are.
  odd    ///< Upside down about the edge value, so that a straight line carries on.
};

}  // namespace devarray
