// How floating-point arrays print.
#pragma once

#include <devarray/core/error.hpp>

#include <atomic>
#include <optional>

namespace devarray::detail {

DEVARRAY_PER_PROCESS inline constinit std::atomic<int> print_precision = 8;
DEVARRAY_PER_PROCESS inline constinit std::atomic<bool> print_suppresses = false;

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The options of `set_printoptions`. One that is left out stays as it is.
struct print_options {
  std::optional<int> precision{};  ///< The most digits after the point. At first 8.
  std::optional<bool> suppress{};  ///< Whether small numbers show without an exponent.
};

/// Sets how arrays print, for all threads: `set_printoptions({.precision = 3})`.
inline void set_printoptions(const print_options& options) {
  if (options.precision && *options.precision < 0) {
    detail::fail<value_error>("set_printoptions: the precision, ", *options.precision,
                              ", is negative");
  }
  if (options.precision) detail::print_precision = *options.precision;
  if (options.suppress) detail::print_suppresses = *options.suppress;
}

/// The options as they are now, which `set_printoptions` can bring back.
inline print_options get_printoptions() {
  return {detail::print_precision.load(), detail::print_suppresses.load()};
}

}  // namespace devarray::inline DEVARRAY_ABI
