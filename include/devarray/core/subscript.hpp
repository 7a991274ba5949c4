// NumPy's basic subscripts: integers, slices, `_`, `ellipsis` and `newaxis`.
#pragma once

#include <devarray/core/layout.hpp>

#include <optional>
#include <ostream>
#include <span>
#include <type_traits>
#include <utility>

namespace devarray {

/// The type of `_`.
struct all_t {
  /// NumPy's `None`, for an option that may be left out.
  template <class T>
    requires(!std::is_constructible_v<T, const all_t&>)
  constexpr operator std::optional<T>() const {
    return std::nullopt;
  }
};
/// The type of `ellipsis`.
struct ellipsis_t {};
/// The type of `newaxis`.
struct newaxis_t {};

/// A whole axis, NumPy's `:`. Inside a `slice`, a bound that is left out.
inline constexpr all_t _{};
/// As many whole axes as the other subscripts leave, NumPy's `...`.
inline constexpr ellipsis_t ellipsis{};
/// A new axis of size 1.
inline constexpr newaxis_t newaxis{};

/// Python's `slice`: `slice(1, 5, 2)` is `1:5:2`, `slice(_, _, -1)` is `::-1`, `slice(5)` is `:5`.
struct slice {
  /// An integer, or `_`.
  struct bound : std::optional<int64_t> {
    constexpr bound(all_t /*omitted*/) {}
    template <std::integral I>
    constexpr bound(I value) : std::optional<int64_t>(integer(value).value) {}
  };

  bound start;
  bound stop;
  bound step;

  constexpr explicit slice(bound to) : slice(_, to) {}
  constexpr slice(bound from, bound to, bound by = _) : start(from), stop(to), step(by) {}

  /// As it is written in a call: `slice(1, _, 2)`.
  friend std::ostream& operator<<(std::ostream& out, const slice& range) {
    const char* before = "slice(";
    for (const bound& each : {range.start, range.stop, range.step}) {
      out << std::exchange(before, ", ");
      each ? out << *each : out << '_';
    }
    return out << ')';
  }
};

}  // namespace devarray

namespace devarray::detail {

/// The positions that a slice picks on an axis.
struct slice_range {
  int64_t first;
  int64_t count;
  int64_t step;
};

slice_range resolve_slice(const slice& range, int64_t extent);

/// One basic subscript of any kind.
struct subscript {
  enum class kind : std::uint8_t { index, range, rest, new_axis };

  kind is;
  int64_t index = 0;
  slice range{_, _};

  template <std::integral I>
    requires(!std::same_as<I, bool>)
  subscript(I at) : is(kind::index), index(integer(at)) {}
  subscript(const slice& of) : is(kind::range), range(of) {}
  subscript(all_t /*tag*/) : is(kind::range) {}
  subscript(ellipsis_t /*tag*/) : is(kind::rest) {}
  subscript(newaxis_t /*tag*/) : is(kind::new_axis) {}
};

template <class Index>
concept basic_subscript = std::is_convertible_v<Index, subscript>;

layout subscripted(const layout& of, std::span<const subscript> subscripts);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/subscript.ipp>
#endif
