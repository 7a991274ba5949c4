// A launch of teams, described the same way for both back ends.
#pragma once

#include <devarray/core/dims.hpp>

namespace devarray::detail {

struct team_work {
  int64_t count;  ///< Of teams.
  int64_t bytes;  ///< Of each team's own memory.
  int64_t cost;   ///< Roughly, the simple operations of one team.

  /// Indices have 32 bits, since a GPU is slow to divide wider ones.
  unsigned checked_count() const {
    if (count > std::numeric_limits<int>::max())
      fail<shape_error>("the array needs ", count, " tiles, which is too many for one launch");
    return static_cast<unsigned>(count);
  }
};

}  // namespace devarray::detail
