// Tile routines that give the same bits as the scalar operations: roots, rounding and remainders.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/vector_math.hpp>
#include <devarray/backend/host/x86_vectors.hpp>
#include <devarray/scalar/complex_math.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/floating.hpp>

#include <algorithm>
#include <array>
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

template <int Rounding>
struct exact_rounding {
  template <class V>
  DEVARRAY_AVX2 static V of(V x) {
    return rounded<Rounding>(x);
  }
};

template <>
struct exact<ops::floor> : exact_rounding<downward> {};
template <>
struct exact<ops::ceil> : exact_rounding<upward> {};
template <>
struct exact<ops::trunc> : exact_rounding<toward_zero> {};
template <>
struct exact<ops::rint> : exact_rounding<to_nearest> {};
template <>
struct exact<ops::round> : exact_rounding<to_nearest> {};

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
    const V estimate = rounded<downward>(dividend / divisor);
    const V near = multiply_subtract(dividend, estimate, divisor);
    const V limit = zero + (holds_floats<V> ? 0x1p23F : 0x1p52F);
    if (!all_lanes((magnitude(estimate) < limit) & (near <= divisor))) [[unlikely]]
      return one_by_one(a, b);

    const V rest = times_sign(near + (near < zero ? divisor : zero), sign);
    if constexpr (std::same_as<Op, ops::floor_divide>) {
      const auto signs_differ = (rest != zero) & ((rest < zero) ^ (b < zero));
      const V quotient = ((a - rest) / b) - (signs_differ ? zero + 1 : zero);
      const V whole = rounded<downward>(quotient);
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
concept has_exact = one_of<Op, ops::sqrt, ops::fma, ops::floor, ops::ceil, ops::trunc, ops::rint,
                           ops::round, ops::fmod, ops::remainder, ops::floor_divide>;

/// How many complex numbers are split into parts at a time.
inline constexpr int complex_batch = 256;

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

template <class T>
struct tile_routine<ops::abs, complex<T>> {
  static void run(const ops::abs& /*op*/, int count, T* out, const complex<T>* in) {
    for (int start = 0; start < count; start += x86::complex_batch) {
      run_vectorised<batch_loop>(std::min(count - start, x86::complex_batch), out + start,
                                 in + start);
    }
  }

  struct batch_loop {
    static void run(int count, T* out, const complex<T>* in) {
      if (count <= 0) __builtin_unreachable();  // Or g++ warns that the batch may be uninitialised.
      std::array<T, x86::complex_batch> batch;
      T* squares = batch.data();
      int unsafe = 0;
      for (int i = 0; i < count; ++i) {
        squares[i] = complex_math::norm(in[i]);
        unsafe |= int{!complex_math::is_safe_square(squares[i])};
      }
      tile_routine<ops::sqrt, T>::run({}, count, out, squares);
      for (int i = 0; unsafe != 0 && i < count; ++i) {
        if (!complex_math::is_safe_square(squares[i])) out[i] = complex_math::abs(in[i]);
      }
    }
  };
};

}  // namespace devarray::detail::backend
