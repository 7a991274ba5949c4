// Runs loops around users' code: split over the cores, and compiled so that they can vectorise.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/device/threads.hpp>

#include <array>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {
template <class T, int Rank>
class span;
}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail::backend {

template <class Parameter>
inline constexpr bool is_span = false;
template <class T, int Rank>
inline constexpr bool is_span<span<T, Rank>> = true;

template <class Parameter>
bool has_unit_stride(const Parameter& /*parameter*/) {
  return true;
}
template <class T, int Rank>
  requires(Rank > 0)
bool has_unit_stride(const span<T, Rank>& s) {
  return s.stride(Rank - 1) == 1 || s.extent(Rank - 1) == 1;
}

/// A copy in which the compiler can see that the last stride is 1.
template <class Parameter>
Parameter with_unit_stride(const Parameter& parameter) {
  return parameter;
}
template <class T, int Rank>
  requires(Rank > 0)
span<T, Rank> with_unit_stride(const span<T, Rank>& s) {
  return [&]<int... Axis>(std::integer_sequence<int, Axis...>) {
    const std::array extents{s.extent(Axis)...};
    const std::array strides{(Axis == Rank - 1 ? 1 : s.stride(Axis))...};
    return span<T, Rank>(s.data(), extents.data(), strides.data());
  }(std::make_integer_sequence<int, Rank>{});
}

struct unit_stride_loop {
  template <class Loop, class... Parameters>
  static void run(Loop loop, const Parameters*... parameters) {
    loop(with_unit_stride(*parameters)...);
  }
};

// AVX2 without FMA, so that both forms of a loop give the same bits. At -O2, g++ would leave any
// loop of unknown length scalar.
template <class Loop, class... Parameters>
#ifdef __x86_64__
[[gnu::target("avx2")]]
#endif
#if defined(__OPTIMIZE__) && !defined(__clang__)
[[gnu::noclone, gnu::optimize("O3", "no-trapping-math", "unroll-loops")]]
#endif
[[gnu::flatten]] void run_vector_loop(Loop loop, const Parameters&... parameters) {
  DEVARRAY_KEEP_OWN_FLAGS;
  run_flattened<unit_stride_loop>(loop, &parameters...);
}

/// Whether the processor and the strides allow `run_vector_loop`.
template <class... Parameters>
bool suits_vector_loop(const Parameters&... parameters) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2")) return false;
#endif
  return (has_unit_stride(parameters) && ...);
}

}  // namespace devarray::detail::backend
