// Small tools for templates.
#pragma once

#include <devarray/core/config.hpp>

#include <type_traits>

namespace devarray::detail {

/// False, but only once a template is instantiated: for a `static_assert` that names the cure.
template <class...>
inline constexpr bool never = false;

/// `T`, but unknown until the template that has `Parameters` is used. Code that names it is
/// compiled only in programs that call it, and so are the kernels and libraries that it needs.
template <class T, class... Parameters>
using dependent_t = std::conditional_t<never<Parameters...>, void, T>;

/// `&&` with no branch, so that a loop can vectorise.
template <class... Bool>
DEVARRAY_FN constexpr bool all_hold(Bool... conditions) {
  return (... & conditions);
}

}  // namespace devarray::detail
