// Atomic addition on the GPU, also for the sizes that have no instruction.
#pragma once

#include <devarray/core/config.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__

namespace devarray::detail::backend {

/// An 8- or 16-bit value is replaced by swapping the aligned 32-bit word that holds it.
template <class T>
__device__ T add_within_word(T* address, T value) {
  using bits = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
  const auto offset = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address) % 4);
  auto* const word = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(address) - offset);
  const unsigned shift = 8 * offset;
  unsigned seen = *static_cast<volatile unsigned*>(word);
  while (true) {
    const auto old_bits = static_cast<bits>(seen >> shift);
    const auto old = __builtin_bit_cast(T, old_bits);
    const unsigned changed = old_bits ^ __builtin_bit_cast(bits, static_cast<T>(old + value));
    const unsigned expected = seen;
    seen = atomicCAS(word, expected, expected ^ (changed << shift));
    if (seen == expected) return old;
  }
}

template <class T>
__device__ T add_on_device(T* address, T value) {
  if constexpr (sizeof(T) < 4) {
    return add_within_word(address, value);
  } else if constexpr (std::integral<T>) {
    using word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    return static_cast<T>(atomicAdd(reinterpret_cast<word*>(address), static_cast<word>(value)));
  } else {
    return atomicAdd(address, value);
  }
}

}  // namespace devarray::detail::backend

#endif
