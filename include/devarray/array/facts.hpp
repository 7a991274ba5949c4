// What a wait has found out about some elements. It holds until their buffer is written, so that
// an index array or a mask that is used again costs no further wait.
#pragma once

#include <devarray/core/layout.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace devarray::detail {

enum class question : std::uint8_t {
  set_flags,
  signed_bounds,
  unsigned_bounds,
  filter_denominator,
  filter_sections
};

using answer = std::array<int64_t, 2>;

class facts {
 public:
  std::optional<answer> find(question asked, int64_t itemsize, const layout& elements) const {
    for (const fact& each : known_) {
      if (each.asked == asked && each.itemsize == itemsize && each.elements == elements) {
        return each.found;
      }
    }
    return std::nullopt;
  }

  /// The oldest fact makes room.
  void add(question asked, int64_t itemsize, const layout& elements, answer found) {
    known_[added_++ % known_.size()] = {asked, itemsize, elements, found};
  }

 private:
  struct fact {
    question asked = question::set_flags;
    int64_t itemsize = 0;
    layout elements;
    answer found{};
  };

  std::array<fact, 4> known_;
  std::size_t added_ = 0;
};

}  // namespace devarray::detail
