// Atomic operations on one real number. DEVARRAY_FN code may run on the host with either back end.
#pragma once

#include <devarray/backend/cuda/atomic.hpp>
#include <devarray/backend/host/atomic.hpp>
#include <devarray/core/config.hpp>

namespace devarray::detail::backend {

/// Whether threads that scatter should add atomically, rather than take turns over the output.
#ifdef DEVARRAY_CUDA
inline constexpr bool atomics_are_cheap = true;
#else
inline constexpr bool atomics_are_cheap = false;
#endif

template <class T>
DEVARRAY_FN T atomic_add(T* address, T value) {
#ifdef __CUDA_ARCH__
  return add_on_device(address, value);
#else
  return add_on_host(address, value);
#endif
}

// These three take unsigned words of 32 or 64 bits, and order nothing but themselves.

template <class Word>
DEVARRAY_FN Word atomic_read(const Word* address) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile Word*>(address);
#else
  return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

template <class Word>
DEVARRAY_FN void atomic_write(Word* address, Word value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile Word*>(address) = value;
#else
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

/// Stores `value` if the word is `expected`, and returns what it was.
template <class Word>
DEVARRAY_FN Word compare_and_swap(Word* address, Word expected, Word value) {
#ifdef __CUDA_ARCH__
  using native = std::conditional_t<sizeof(Word) == 4, unsigned, unsigned long long>;
  return atomicCAS(reinterpret_cast<native*>(address), native{expected}, native{value});
#else
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

}  // namespace devarray::detail::backend
