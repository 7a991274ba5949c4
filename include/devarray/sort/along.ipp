// The bodies of along.hpp.
#pragma once

#include <devarray/sort/along.hpp>

#include <algorithm>
#include <vector>

namespace devarray::detail {

DEVARRAY_INLINE std::vector<int64_t> partition_places::ranks(std::string_view operation,
                                                             const along_axis& along) const {
  if (product(along.shape) == 0) return {};
  std::vector<int64_t> ranks;
  for (const int64_t place : places_) {
    if (place < -along.length() || place >= along.length()) {
      fail<value_error>(operation, ": kth ", place, " is out of range for axis ", along.axis,
                        " with size ", along.length());
    }
    ranks.push_back(place < 0 ? place + along.length() : place);
  }
  std::sort(ranks.begin(), ranks.end());
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

}  // namespace devarray::detail
