// x86-64 vectors, and running a function of vectors over a tile. Needs no -march flag.
// Compilers' own vector types and built-in functions stand in for <immintrin.h>, which is slow to
// compile.
#pragma once

#include <devarray/core/config.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

#define DEVARRAY_AVX2 [[gnu::target("avx2,fma")]]
#define DEVARRAY_AVX512 [[gnu::target("avx512f")]]

namespace devarray::detail::backend::x86 {

template <class T, int Bytes>
struct vector_types {
  typedef T type __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using): g++ needs it.
  struct [[gnu::packed, gnu::may_alias]] unaligned {
    type value;
  };
};

template <class T, int Bytes>
using vector = typename vector_types<T, Bytes>::type;

inline bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
inline bool has_avx512() { return __builtin_cpu_supports("avx512dq"); }

/// `run` applies `F::of` to whole vectors. Only a macro can vary a function's target.
#define DEVARRAY_VECTOR_LOOP(name, target, bytes)                     \
  struct name {                                                       \
    template <class F, class T, class... In>                          \
    target static void run(int count, T* out, const In*... in) {      \
      using memory = typename vector_types<T, bytes>::unaligned;      \
      for (int i = 0; i < count; i += int{(bytes) / sizeof(T)}) {     \
        reinterpret_cast<memory*>(out + i)->value =                   \
            F::of(reinterpret_cast<const memory*>(in + i)->value...); \
      }                                                               \
    }                                                                 \
    static constexpr std::size_t width = bytes;                       \
  }

DEVARRAY_VECTOR_LOOP(sse2, , 16);
DEVARRAY_VECTOR_LOOP(avx2, DEVARRAY_AVX2, 32);
DEVARRAY_VECTOR_LOOP(avx512, DEVARRAY_AVX512, 64);

#undef DEVARRAY_VECTOR_LOOP

/// Applies `F::of` to a tile. The last values are padded to a vector and take the same route as the
/// others, so that a result never depends on its position.
template <class Loop, class F, class T, class... In>
void for_vectors(int count, T* out, const In*... in) {
  using last_vector = std::array<T, Loop::width / sizeof(T)>;
  const int rest = count % int{Loop::width / sizeof(T)};
  const int whole = count - rest;
  Loop::template run<F>(whole, out, in...);
  if (rest <= 0) return;
  const auto padded = [rest](const T* values) {
    last_vector result;
    result.fill(values[0]);
    std::copy_n(values, rest, result.begin());
    return result;
  };
  last_vector last;
  Loop::template run<F>(rest, last.data(), static_cast<const T*>(padded(in + whole).data())...);
  std::copy_n(last.begin(), rest, out + whole);
}

template <class V>
inline constexpr bool holds_floats = sizeof(V{}[0]) == 4;

// Newer versions of clang have replaced some of x86's built-in functions with portable ones.
template <class V>
DEVARRAY_AVX2 V square_root(V x) {
#if __has_builtin(__builtin_elementwise_sqrt)
  return __builtin_elementwise_sqrt(x);
#else
  if constexpr (holds_floats<V>) {
    return __builtin_ia32_sqrtps256(x);
  } else {
    return __builtin_ia32_sqrtpd256(x);
  }
#endif
}

template <class V>
DEVARRAY_AVX2 V rounded_down(V x) {
  constexpr int downward_and_quiet = 9;
  if constexpr (holds_floats<V>) {
    return __builtin_ia32_roundps256(x, downward_and_quiet);
  } else {
    return __builtin_ia32_roundpd256(x, downward_and_quiet);
  }
}

/// `run` converts whole vectors between `float` and half precision, and says how many values that
/// was. Every processor with AVX2 has these instructions, but compilers disagree on their names.
#define DEVARRAY_HALVES_LOOP(name, target, lanes)                                   \
  struct name {                                                                     \
    template <class To, class From>                                                 \
    target static int run(int count, To* out, const From* in) {                     \
      using source = typename vector_types<int, (lanes) * sizeof(From)>::unaligned; \
      using result = vector_types<int, (lanes) * sizeof(To)>;                       \
      const int whole = count / (lanes) * (lanes);                                  \
      _Pragma("GCC unroll 4") for (int i = 0; i < whole; i += (lanes)) {            \
        const auto given = reinterpret_cast<const source*>(in + i)->value;          \
        typename result::type converted;                                            \
        if constexpr (sizeof(From) == 2) {                                          \
          asm("vcvtph2ps {%1, %0|%0, %1}" : "=x"(converted) : "x"(given));          \
        } else {                                                                    \
          asm("vcvtps2ph {$0, %1, %0|%0, %1, 0}" : "=x"(converted) : "x"(given));   \
        }                                                                           \
        reinterpret_cast<typename result::unaligned*>(out + i)->value = converted;  \
      }                                                                             \
      return whole;                                                                 \
    }                                                                               \
  }

DEVARRAY_HALVES_LOOP(avx2_halves, DEVARRAY_AVX2, 8);
DEVARRAY_HALVES_LOOP(avx512_halves, DEVARRAY_AVX512, 16);

#undef DEVARRAY_HALVES_LOOP

template <class V>
DEVARRAY_AVX2 V multiply_add(V a, V b, V c) {
#if __has_builtin(__builtin_elementwise_fma)
  return __builtin_elementwise_fma(a, b, c);
#else
  if constexpr (holds_floats<V>) {
    return __builtin_ia32_vfmaddps256(a, b, c);
  } else {
    return __builtin_ia32_vfmaddpd256(a, b, c);
  }
#endif
}

// The next three are for AVX-512, and for `float`s.

/// sum + a × b, rounded once.
template <class V>
DEVARRAY_AVX512 V plus_product(V sum, V a, V b) {
  asm("vfmadd231ps {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
}

/// A NaN stays.
template <class V>
DEVARRAY_AVX512 V clamped(V x, V least, V most) {
  asm("vmaxps {%0, %1, %0|%0, %1, %0}" : "+v"(x) : "v"(least));
  asm("vminps {%0, %1, %0|%0, %1, %0}" : "+v"(x) : "v"(most));
  return x;
}

/// x × 2^power, which overflows and underflows as a product does.
template <class V>
DEVARRAY_AVX512 V times_two_to(V x, V power) {
  asm("vscalefps {%1, %0, %0|%0, %0, %1}" : "+v"(x) : "v"(power));
  return x;
}

/// c − a × b, rounded once.
template <class V>
DEVARRAY_AVX2 V multiply_subtract(V c, V a, V b) {
  return multiply_add(-a, b, c);
}

/// Whether a comparison of vectors holds in every lane.
template <class Mask>
DEVARRAY_AVX2 bool all_lanes(Mask mask) {
  return __builtin_ia32_movmskps256(reinterpret_cast<vector<float, 32>>(mask)) == 0xff;
}

/// x, negated where `sign` has its sign bit set.
template <class V>
DEVARRAY_AVX2 V times_sign(V x, V sign) {
  using bits = decltype(x < sign);
  return reinterpret_cast<V>(reinterpret_cast<bits>(x) ^
                             (reinterpret_cast<bits>(sign) & reinterpret_cast<bits>(-V{})));
}

template <class V>
DEVARRAY_AVX2 V magnitude(V x) {
  return times_sign(x, x);
}

}  // namespace devarray::detail::backend::x86
