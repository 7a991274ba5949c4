// CUDA's atomic functions and memory fences for the host back end.
#pragma once

#include <devarray/backend/host/atomic.hpp>

#include <concepts>
#include <type_traits>

namespace devarray::detail::backend {

// Only the types that CUDA takes, so that a kernel written here also compiles there.
template <class T>
concept atomic_word = std::same_as<T, int> || std::same_as<T, unsigned>;
template <class T>
concept atomic_bits = atomic_word<T> || std::same_as<T, unsigned long long>;
template <class T>
concept atomic_integer = atomic_bits<T> || std::same_as<T, long long>;
template <class T>
concept atomic_summand = atomic_bits<T> || std::same_as<T, float> || std::same_as<T, double>;

}  // namespace devarray::detail::backend

inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

template <devarray::detail::backend::atomic_summand T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  return devarray::detail::backend::add_on_host(address, value);
}

template <devarray::detail::backend::atomic_word T>
T atomicSub(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_sub(address, value, __ATOMIC_RELAXED);
}

template <devarray::detail::backend::atomic_bits T>
T atomicAnd(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_and(address, value, __ATOMIC_RELAXED);
}

template <devarray::detail::backend::atomic_bits T>
T atomicOr(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
}

template <devarray::detail::backend::atomic_bits T>
T atomicXor(T* address, std::type_identity_t<T> value) {
  return __atomic_fetch_xor(address, value, __ATOMIC_RELAXED);
}

template <devarray::detail::backend::atomic_integer T>
T atomicMin(T* address, std::type_identity_t<T> value) {
  return devarray::detail::backend::atomic_update(
      address, [value](T old) { return value < old ? value : old; });
}

template <devarray::detail::backend::atomic_integer T>
T atomicMax(T* address, std::type_identity_t<T> value) {
  return devarray::detail::backend::atomic_update(
      address, [value](T old) { return value > old ? value : old; });
}

inline unsigned atomicInc(unsigned* address, unsigned limit) {
  return devarray::detail::backend::atomic_update(
      address, [limit](unsigned old) { return old >= limit ? 0 : old + 1; });
}

inline unsigned atomicDec(unsigned* address, unsigned limit) {
  return devarray::detail::backend::atomic_update(
      address, [limit](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

// Locks are built from these two, so they also order the accesses around them.
template <class T>
  requires devarray::detail::backend::atomic_bits<T> || std::same_as<T, float>
T atomicExch(T* address, std::type_identity_t<T> value) {
  T old{};
  __atomic_exchange(address, &value, &old, __ATOMIC_ACQ_REL);
  return old;
}

template <class T>
  requires devarray::detail::backend::atomic_bits<T> || std::same_as<T, unsigned short>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return expected;
}

#define DEVARRAY_SCOPED_ATOMIC(name)                 \
  template <class T, class... Values>                \
  T name##_block(T* address, Values... values) {     \
    return name(address, static_cast<T>(values)...); \
  }                                                  \
  template <class T, class... Values>                \
  T name##_system(T* address, Values... values) {    \
    return name(address, static_cast<T>(values)...); \
  }
DEVARRAY_SCOPED_ATOMIC(atomicAdd)
DEVARRAY_SCOPED_ATOMIC(atomicSub)
DEVARRAY_SCOPED_ATOMIC(atomicAnd)
DEVARRAY_SCOPED_ATOMIC(atomicOr)
DEVARRAY_SCOPED_ATOMIC(atomicXor)
DEVARRAY_SCOPED_ATOMIC(atomicMin)
DEVARRAY_SCOPED_ATOMIC(atomicMax)
DEVARRAY_SCOPED_ATOMIC(atomicInc)
DEVARRAY_SCOPED_ATOMIC(atomicDec)
DEVARRAY_SCOPED_ATOMIC(atomicExch)
DEVARRAY_SCOPED_ATOMIC(atomicCAS)
#undef DEVARRAY_SCOPED_ATOMIC
