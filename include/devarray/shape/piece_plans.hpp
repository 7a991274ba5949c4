// Where the pieces of an array lie when arrays are joined, split or rolled.
#pragma once

#include <devarray/shape/layouts.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace devarray::detail {

/// The ways of joining, which differ in the axes that they first add to each array.
enum class join_kind : std::uint8_t {
  as_given,
  flattened,
  new_axis,
  horizontal,
  vertical,
  deep,
  columns
};

/// Where each array goes in the result, under its own shape.
struct join_plan {
  dims shape;
  std::vector<layout> windows;
};

/// A horizontal join of vectors is along their only axis, whatever `axis` is.
join_plan plan_join(std::string_view operation, const std::vector<dims>& shapes, join_kind kind,
                    int64_t axis);

/// Where to cut: a number of sections, or positions, in braces or in any range on the host.
class cuts {
 public:
  template <std::integral I>
  cuts(I sections) : sections_(integer(sections).value) {}
  cuts(std::initializer_list<integer> positions) : positions_(positions.begin(), positions.end()) {}
  template <class Range>
    requires std::integral<typename Range::value_type> && requires(const Range& r) { r.begin(); }
  cuts(const Range& positions) : positions_(positions.begin(), positions.end()) {}

  std::vector<slice_range> ranges(std::string_view operation, int64_t extent, bool equal) const;

 private:
  std::optional<int64_t> sections_;
  std::vector<integer> positions_;
};

/// The pieces that `roll` moves: from where in `source`, and to where in a contiguous result.
std::vector<std::pair<layout, layout>> rolled_pieces(const layout& source, const dims& shift,
                                                     const dims& axes);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/shape/piece_plans.ipp>
#endif
