// Atomic updates on the host. As in CUDA, they order nothing but themselves.
#pragma once

#include <devarray/core/config.hpp>

#include <concepts>

namespace devarray::detail::backend {

/// Replaces the value at `address` with `update` of it, and returns the old one.
template <class T, class Update>
T atomic_update(T* address, Update update) {
  T old{};
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  T next = update(old);
  while (
      !__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    next = update(old);
  }
  return old;
}

template <class T>
T add_on_host(T* address, T value) {
  if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
  } else {
    return atomic_update(address, [value](T old) { return static_cast<T>(old + value); });
  }
}

}  // namespace devarray::detail::backend
