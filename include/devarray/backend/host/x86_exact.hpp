// Tile routines with the scalar operations' bits: roots, remainders and conversions.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/vector_math.hpp>
#include <devarray/backend/host/x86_vectors.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>

namespace devarray::detail::backend::x86 {

/// Op on AVX2 vectors, as a static function `of`.
template <class Op>
struct exact;

template <>
struct exact<ops::sqrt> {
  template <class V>
  DEVARRAY_AVX2 static V of(V x) {
    return square_root(x);
  }
};

template <>
struct exact<ops::fma> {
  template <class V>
  DEVARRAY_AVX2 static V of(V a, V b, V c) {
    return multiply_add(a, b, c);
  }
};

/// While the rounded quotient is small enough to be too high by at most one, a fused multiply-add
/// gives the remainder, or exactly that less the divisor. Other vectors go to the C library.
template <class Op>
  requires one_of<Op, ops::fmod, ops::remainder, ops::floor_divide>
struct exact<Op> {
  template <class V>
  DEVARRAY_AVX2 static V of(V a, V b) {
    constexpr bool floors = std::same_as<Op, ops::remainder>;
    const V zero{};
    const V sign = floors ? b : a;
    const V dividend = times_sign(a, sign);
    const V divisor = magnitude(b);
    const V estimate = rounded_down(dividend / divisor);
    const V near = multiply_subtract(dividend, estimate, divisor);
    const V limit = zero + (holds_floats<V> ? 0x1p23F : 0x1p52F);
    if (!all_lanes((magnitude(estimate) < limit) & (near <= divisor))) [[unlikely]]
      return one_by_one(a, b);

    const V rest = times_sign(near + (near < zero ? divisor : zero), sign);
    if constexpr (std::same_as<Op, ops::floor_divide>) {
      const auto signs_differ = (rest != zero) & ((rest < zero) ^ (b < zero));
      const V quotient = ((a - rest) / b) - (signs_differ ? zero + 1 : zero);
      const V whole = rounded_down(quotient);
      return times_sign(magnitude(quotient - whole > zero + 0.5F ? whole + 1 : whole), a * b);
    } else {
      return rest;
    }
  }

  template <class V>
  DEVARRAY_AVX2 [[gnu::noinline]] static V one_by_one(V a, V b) {
    for (std::size_t lane = 0; lane < sizeof(V) / sizeof(a[0]); ++lane)
      a[lane] = Op{}(a[lane], b[lane]);
    return a;
  }
};

template <class Op>
concept has_exact = one_of<Op, ops::fma, ops::fmod, ops::remainder, ops::floor_divide> ||
                    (std::same_as<Op, ops::sqrt> && !root_vectorises);

}  // namespace devarray::detail::backend::x86

namespace devarray::detail::backend {

template <x86::has_exact Op, std::floating_point T, class... More>
struct tile_routine<Op, T, More...> {
  static void run(const Op& op, int count, T* out, const T* first, const More*... more) {
    if (x86::has_avx2()) {
      x86::for_vectors<x86::avx2, x86::exact<Op>>(count, out, first, more...);
    } else {
      for (int i = 0; i < count; ++i) out[i] = op(first[i], more[i]...);
    }
  }
};

/// Only AVX-512 converts between floating values and 64-bit integers in vectors. Without it, this
/// at least lets the rest of the formula vectorise.
template <class To, class From>
  requires(long_integer<To> && std::floating_point<From>) ||
          (std::floating_point<To> && long_integer<From>)
struct tile_routine<convert_op<To>, From> {
  static void run(const convert_op<To>& op, int count, To* out, const From* in) {
    run_widest<each_value_loop>(op, count, out, in);
  }
};

template <class To, class From>
  requires(std::same_as<To, float> && std::same_as<From, float16>) ||
          (std::same_as<To, float16> && std::same_as<From, float>)
struct tile_routine<convert_op<To>, From> {
  static void run(const convert_op<To>& op, int count, To* out, const From* in) {
    const int done = x86::has_avx512() ? x86::avx512_halves::run(count, out, in)
                     : x86::has_avx2() ? x86::avx2_halves::run(count, out, in)
                                       : 0;
    std::transform(in + done, in + count, out + done, op);
  }
};

}  // namespace devarray::detail::backend
