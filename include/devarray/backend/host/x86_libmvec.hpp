// Tile routines from libmvec, glibc's vector maths library, which `-lm` links.
#pragma once

#include <devarray/backend/host/series.hpp>
#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/vector_math.hpp>
#include <devarray/backend/host/x86_vectors.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/transcendental.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>

namespace devarray::detail::backend::x86 {

/// Op on vectors of each width, as overloads of a static function `of`.
template <class Op>
struct libmvec {
  static constexpr bool exists = false;
};

// glibc declares these only under -ffast-math, so they are declared here by their vector ABI names.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define DEVARRAY_PARAMETERS_v(T, bytes) vector<T, bytes>
#define DEVARRAY_PARAMETERS_vv(T, bytes) vector<T, bytes>, vector<T, bytes>
#define DEVARRAY_OVERLOAD(T, bytes, prefix, arity, name)                                       \
  static vector<T, bytes> of(DEVARRAY_PARAMETERS_##arity(T, bytes)) noexcept asm(prefix #arity \
                                                                                 "_" name)
#define DEVARRAY_LIBMVEC(name, arity)                                           \
  template <>                                                                   \
  struct libmvec<ops::name> {                                                   \
    static constexpr bool exists = true;                                        \
    DEVARRAY_OVERLOAD(double, 16, "_ZGVbN2", arity, #name);                     \
    DEVARRAY_OVERLOAD(float, 16, "_ZGVbN4", arity, #name "f");                  \
    DEVARRAY_AVX2 DEVARRAY_OVERLOAD(double, 32, "_ZGVdN4", arity, #name);       \
    DEVARRAY_AVX2 DEVARRAY_OVERLOAD(float, 32, "_ZGVdN8", arity, #name "f");    \
    DEVARRAY_AVX512 DEVARRAY_OVERLOAD(double, 64, "_ZGVeN8", arity, #name);     \
    DEVARRAY_AVX512 DEVARRAY_OVERLOAD(float, 64, "_ZGVeN16", arity, #name "f"); \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEVARRAY_LIBMVEC(cbrt, v);
DEVARRAY_LIBMVEC(exp, v);
DEVARRAY_LIBMVEC(exp2, v);
DEVARRAY_LIBMVEC(expm1, v);
DEVARRAY_LIBMVEC(log, v);
DEVARRAY_LIBMVEC(log2, v);
DEVARRAY_LIBMVEC(log10, v);
DEVARRAY_LIBMVEC(log1p, v);
DEVARRAY_LIBMVEC(sin, v);
DEVARRAY_LIBMVEC(cos, v);
DEVARRAY_LIBMVEC(tan, v);
DEVARRAY_LIBMVEC(asin, v);
DEVARRAY_LIBMVEC(acos, v);
DEVARRAY_LIBMVEC(atan, v);
DEVARRAY_LIBMVEC(sinh, v);
DEVARRAY_LIBMVEC(cosh, v);
DEVARRAY_LIBMVEC(tanh, v);
DEVARRAY_LIBMVEC(asinh, v);
DEVARRAY_LIBMVEC(acosh, v);
DEVARRAY_LIBMVEC(atanh, v);
DEVARRAY_LIBMVEC(erf, v);
DEVARRAY_LIBMVEC(erfc, v);
DEVARRAY_LIBMVEC(atan2, vv);
DEVARRAY_LIBMVEC(hypot, vv);
DEVARRAY_LIBMVEC(pow, vv);

#undef DEVARRAY_LIBMVEC
#undef DEVARRAY_OVERLOAD
#undef DEVARRAY_PARAMETERS_v
#undef DEVARRAY_PARAMETERS_vv

template <class Op>
concept in_libmvec = libmvec<Op>::exists;

template <class Op, class T, class... In>
void call_libmvec(int count, T* out, const In*... in) {
  if (has_avx512()) {
    for_vectors<avx512, libmvec<Op>>(count, out, in...);
  } else if (has_avx2()) {
    for_vectors<avx2, libmvec<Op>>(count, out, in...);
  } else {
    for_vectors<sse2, libmvec<Op>>(count, out, in...);
  }
}

/// libmvec misses the roots of most perfect cubes. A step of Newton's method finds them.
struct cube_root {
  template <class V>
  DEVARRAY_AVX2 static V of(V x) {
    const V root = libmvec<ops::cbrt>::of(x);
    const V square = root * root;
    const V lost = multiply_add(root, root, -square);
    const V better =
        root - (multiply_add(lost, root, multiply_add(square, root, -x)) / (3 * square));
    return better != better ? root : better;  // NOLINT(misc-redundant-expression): 0, ∞ or NaN.
  }

  /// The same step on a tile of roots.
  template <class T>
  static void run(int count, T* roots, const T* x) {
    DEVARRAY_INDEPENDENT_ITERATIONS
    for (int i = 0; i < count; ++i) {
      const T root = roots[i];
      const T square = root * root;
      const T lost = std::fma(root, root, -square);
      const T better = root - (std::fma(lost, root, std::fma(square, root, -x[i])) / (3 * square));
      roots[i] = is_nan(better) ? root : better;
    }
  }
};

}  // namespace devarray::detail::backend::x86

namespace devarray::detail::backend {

template <x86::in_libmvec Op, std::floating_point T, class... More>
struct tile_routine<Op, T, More...> {
  static void run(const Op& op, int count, T* out, const T* first, const More*... more) {
    if constexpr (std::same_as<Op, ops::cbrt>) {
      if (x86::has_avx512()) {
        x86::call_libmvec<Op>(count, out, first);
        return run_widest<x86::cube_root>(count, out, first);
      }
      if (x86::has_avx2()) return x86::for_vectors<x86::avx2, x86::cube_root>(count, out, first);
      std::transform(first, first + count, out, op);
    } else {
      x86::call_libmvec<Op>(count, out, first, more...);
    }
    // libmvec misses some powers of ten by a bit, which floor(log10(x)) would turn into a whole
    // one.
    if constexpr (std::same_as<Op, ops::log10> && std::same_as<T, double>) {
      const auto is_plain = [](T x) {
        constexpr T rounder = 0x1.8p52;  // Adding it drops the fraction.
        return !(std::fabs(x - ((x + rounder) - rounder)) < 1e-14 * std::fabs(x));
      };
      if (holds_for_tile(is_plain, count, out)) return;
      for (int i = 0; i < count; ++i) {
        if (!is_plain(out[i])) out[i] = op(first[i]);
      }
    }
  }
};

/// With AVX-512, a short series is faster than libmvec's call for each vector, and more accurate.
template <>
struct tile_routine<ops::exp, float> {
  static void run(const ops::exp& /*op*/, int count, float* out, const float* in) {
    if (!x86::has_avx512()) return x86::call_libmvec<ops::exp>(count, out, in);
    x86::for_vectors<x86::avx512, tile_routine>(count, out, in);
  }

  template <class V>
  DEVARRAY_AVX512 static V of(V x) {
    constexpr V zero{};
    constexpr float rounder = 0x1.8p23F;  // Adding it drops the fraction.
    constexpr float ln2 = std::numbers::ln2_v<float>;
    constexpr auto ln2_rest = static_cast<float>(std::numbers::ln2 - ln2);
    const V bounded = x86::clamped(x, zero - 110, zero + 110);
    const V power =
        x86::plus_product(zero + rounder, bounded, zero + std::numbers::log2e_v<float>) - rounder;
    const V rest =
        x86::plus_product(x86::plus_product(bounded, power, zero - ln2), power, zero - ln2_rest);
    V sum = zero + series::exp[0];
#pragma GCC unroll 6
    for (const float term :
         {series::exp[1], series::exp[2], series::exp[3], series::exp[4], 1.F, 1.F}) {
      sum = x86::plus_product(zero + term, sum, rest);
    }
    return x86::times_two_to(sum, power);
  }
};

/// libmvec's `powf` looks values up in tables, which is slow. With AVX-512 and a positive base,
/// two series in double precision are faster, and good to 2^-32.
template <>
struct tile_routine<ops::pow, float, float> {
  static void run(const ops::pow& /*op*/, int count, float* out, const float* base,
                  const float* exponent) {
    if (!__builtin_cpu_supports("avx512dq")) {
      return x86::call_libmvec<ops::pow>(count, out, base, exponent);
    }
    bool are_plain = true;
    run_widest<loop>(count, out, base, exponent, &are_plain);
    if (are_plain) return;
    float general[math_tile];
    x86::call_libmvec<ops::pow>(count, general, base, exponent);
    for (int i = 0; i < count; ++i) out[i] = is_plain(base[i], exponent[i]) ? out[i] : general[i];
  }

 private:
  static bool is_plain(float x, float y) {
    return all_hold(x >= 0x1p-126F, is_finite(x), is_finite(y));
  }

  struct loop {
    static void run(int count, float* out, const float* x, const float* y, bool* are_plain) {
      int others = 0;
      // In one loop, the chain of operations would be too long for the processor to overlap.
      alignas(64) double powers[math_tile];
      for (int i = 0; i < count; ++i) powers[i] = ratio_of(x[i]);
      for (int i = 0; i < count; ++i) {
        others |= int{!is_plain(x[i], y[i])};
        powers[i] = y[i] * log2_of(x[i], powers[i]);
      }
      for (int i = 0; i < count; ++i) out[i] = two_to(powers[i]);
      *are_plain = others == 0;
    }
  };

  /// Terms go in pairs, which halves the chain of operations that wait for each other.
  template <class... Rest>
  static double horner(double x, double first, double second, Rest... rest) {
    const double pair = __builtin_fma(second, x, first);
    if constexpr (sizeof...(Rest) == 1) {
      return __builtin_fma(rest..., x * x, pair);
    } else {
      return __builtin_fma(horner(x, rest...), x * x, pair);
    }
  }

  /// With x = m × 2^whole and m near 1, ln m = 2 atanh(s), for the ratio s = (m − 1) / (m + 1).
  static int whole_of(float x) {
    return static_cast<int>(to_bits(x) - to_bits(std::numbers::sqrt2_v<float> / 2)) >> 23;
  }

  static double ratio_of(float x) {
    const double m =
        from_bits<float>(to_bits(x) - (static_cast<std::uint32_t>(whole_of(x)) << 23U));
    return (m - 1) / (m + 1);
  }

  static double log2_of(float x, double s) {
    const double atanh = s * horner(s * s, 1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13);
    return __builtin_fma(atanh, 2 * std::numbers::log2e, whole_of(x));
  }

  static float two_to(double power) {
    constexpr double rounder = 0x1.8p52;  // Adding it leaves a whole number in the last bits.
    const double bounded = power < -200 ? -200 : (power > 200 ? 200 : power);
    const double shifted = bounded + rounder;
    const double rest = (bounded - (shifted - rounder)) * std::numbers::ln2;
    const double near_one =
        horner(rest, 1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320);
    return static_cast<float>(from_bits<double>(to_bits(near_one) + (to_bits(shifted) << 52U)));
  }
};

}  // namespace devarray::detail::backend
