// Atomic updates on the GPU, also for the sizes and operations that have no instruction.
#pragma once

#include <devarray/core/config.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__

namespace devarray::detail::backend {

/// Replaces the value at `address` with `update` of it, and returns the old one. An 8- or 16-bit
/// value is replaced by swapping the aligned 32-bit word that holds it.
template <class T, class Update>
__device__ T update_on_device(T* address, const Update& update) {
  using word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  using narrow = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
  using bits = std::conditional_t<(sizeof(T) < 4), narrow, word>;
  const auto offset =
      static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address) % sizeof(word));
  auto* const whole = reinterpret_cast<word*>(reinterpret_cast<char*>(address) - offset);
  const unsigned shift = 8 * offset;
  word seen = *static_cast<volatile word*>(whole);
  while (true) {
    const auto old_bits = static_cast<bits>(seen >> shift);
    const auto old = __builtin_bit_cast(T, old_bits);
    const word changed = old_bits ^ __builtin_bit_cast(bits, update(old));
    if (changed == 0) return old;
    const word expected = seen;
    seen = atomicCAS(whole, expected, expected ^ (changed << shift));
    if (seen == expected) return old;
  }
}

template <class T>
__device__ T add_on_device(T* address, T value) {
  if constexpr (sizeof(T) < 4) {
    return update_on_device(address, [value](T old) { return static_cast<T>(old + value); });
  } else if constexpr (std::integral<T>) {
    using word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
    return static_cast<T>(atomicAdd(reinterpret_cast<word*>(address), static_cast<word>(value)));
  } else {
    return atomicAdd(address, value);
  }
}

}  // namespace devarray::detail::backend

#endif
