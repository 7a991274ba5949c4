// The arguments that reductions share: their axes, and whether those stay.
#pragma once

#include <devarray/core/subscript.hpp>
#include <devarray/scalar/plain_arguments.hpp>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace devarray {

/// The axes to reduce: one, a list in braces, a `dims`, or `_` for all (NumPy's `None`).
class axis_list {
 public:
  axis_list(all_t /*tag*/) {}
  template <std::integral I>
  axis_list(I axis) : axes_(dims{axis}) {}
  axis_list(std::initializer_list<integer> axes) : axes_(dims(axes)) {}
  axis_list(const dims& axes) : axes_(axes) {}

  /// The axes of an array of `rank`, checked and counted from the front.
  dims in_given_order(std::string_view operation, int rank) const {
    return axes_ ? detail::normalize_axes(operation, *axes_, rank) : detail::all_axes(rank);
  }

  /// The same in increasing order.
  dims resolve(std::string_view operation, int rank) const {
    const dims given = in_given_order(operation, rank);
    dims sorted;
    for (const int64_t axis : detail::all_axes(rank)) {
      if (std::find(given.begin(), given.end(), axis) != given.end()) sorted.push_back(axis);
    }
    return sorted;
  }

 private:
  std::optional<dims> axes_;
};

/// The type of `keepdims`.
struct keepdims_t {
  template <class Options>
    requires requires(Options options) { options.keepdims = true; }
  constexpr operator Options() const {
    Options options{};
    options.keepdims = true;
    return options;
  }
};

/// Short for `{.keepdims = true}`: the reduced axes stay, with size 1.
inline constexpr keepdims_t keepdims{};

/// The options of most reductions.
struct reduce_options {
  detail::named_only tag{};
  bool keepdims = false;  ///< Whether the reduced axes stay, with size 1.
};

/// The options of `var`, `stddev`, `nanvar` and `nanstd`.
struct variance_options {
  detail::named_only tag{};
  detail::any_real ddof = 0;  ///< The divisor is the number of values less this.
  bool keepdims = false;      ///< Whether the reduced axes stay, with size 1.
};

}  // namespace devarray

namespace devarray::detail {

/// The axes argument of a function that also takes its options in that place. With a plain
/// `axis_list` there, g++ 12 would read `{.ddof = 1}` as axis 1 too, and find the call ambiguous.
template <class Axes>
concept axes_argument = std::convertible_to<Axes, axis_list>;

}  // namespace devarray::detail
