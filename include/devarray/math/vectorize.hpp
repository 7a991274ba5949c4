// Makes an elementwise function out of a user's scalar code.
#pragma once

#include <devarray/math/user_function.hpp>

#include <type_traits>

namespace devarray::inline DEVARRAY_ABI {

/// An elementwise function from a `DEVARRAY_FN` lambda or function object.
/// It broadcasts and fuses like a built-in one. Elements and scalars convert to its parameters as
/// in a C++ call.
template <class F>
auto vectorize(F function) {
  static_assert(!std::is_pointer_v<F>,
                "a function pointer is not valid on the device: write da::vectorize<f>()");
  return detail::vectorized<detail::user_function<F>>{{function}};
}

/// The same for a named `DEVARRAY_FN` function: `vectorize<f>()`.
template <auto Function>
auto vectorize() {
  return detail::vectorized<detail::named_function<Function>>{};
}

}  // namespace devarray::inline DEVARRAY_ABI
