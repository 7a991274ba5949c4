// Atomic addition for every arithmetic element type.
#pragma once

#include <devarray/backend/atomic.hpp>
#include <devarray/scalar/dtype.hpp>

#include <type_traits>

namespace devarray::inline DEVARRAY_ABI {

/// Adds `value` to `*address` atomically and returns the old value. Integers wrap, `bool` is
/// or-ed, and the two parts of a complex number are added one after the other.
template <class T>
DEVARRAY_FN T atomic_add(T* address, std::type_identity_t<T> value) {
  if constexpr (!detail::numeric<T> || std::is_const_v<T>) {
    static_assert(detail::never<T>, "atomic_add needs a pointer to a number that is not const");
  } else if constexpr (detail::complex_number<T>) {
    auto* const parts = reinterpret_cast<detail::real_t<T>*>(address);
    return T{detail::backend::atomic_add(parts, value.real()),
             detail::backend::atomic_add(parts + 1, value.imag())};
  } else {
    return detail::backend::atomic_add(address, value);
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
