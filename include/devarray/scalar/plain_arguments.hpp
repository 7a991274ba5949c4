// Types for arguments and options that take more than one kind of plain value.
#pragma once

#include <devarray/core/subscript.hpp>
#include <devarray/scalar/dtype.hpp>

#include <concepts>
#include <initializer_list>
#include <optional>

namespace devarray::detail {

/// The first member of an options struct, so that `{0, 2}` can only mean axes.
struct named_only {
  constexpr named_only() = default;
  constexpr named_only(const named_only& /*other*/) = default;
};

/// One axis, or `_` for the flattened array (NumPy's `None`).
struct optional_axis {
  std::optional<int64_t> axis;

  optional_axis(all_t /*tag*/) {}
  template <std::integral I>
  optional_axis(I given) : axis(integer(given).value) {}
  optional_axis(integer given) : axis(given.value) {}
};

/// Any real number as a `double`, so that an integer variable does not narrow inside braces.
struct any_real {
  double value = 0;

  constexpr any_real() = default;
  template <real_scalar S>
  constexpr any_real(S number) : value(static_cast<double>(number)) {}
  template <class X>
    requires requires(const X& array) { array.copy_to_host(); }
  any_real(const X& /*array*/) {
    static_assert(never<X>, "this option is a number on the host: write .item()");
  }
  constexpr operator double() const { return value; }
};

/// What a list of axes or extents is when it is given in braces.
using braced_axes = std::initializer_list<integer>;

}  // namespace devarray::detail
