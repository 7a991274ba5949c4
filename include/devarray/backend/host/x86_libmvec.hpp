// Tile routines from libmvec, glibc's vector maths library, which `-lm` links.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/backend/host/vector_math.hpp>
#include <devarray/backend/host/x86_exact.hpp>
#include <devarray/backend/host/x86_vectors.hpp>
#include <devarray/scalar/complex_math.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/transcendental.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>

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

// cbrt is left out: libmvec's misses the roots of most perfect cubes.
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

template <class Op>
struct plain_loop {
  template <class T>
  static void run(int count, T* out, const T* in) {
    for (int i = 0; i < count; ++i) out[i] = Op{}(in[i]);
  }
};

}  // namespace devarray::detail::backend::x86

namespace devarray::detail::backend {

template <x86::in_libmvec Op, std::floating_point T, class... More>
struct tile_routine<Op, T, More...> {
  static void run(const Op& /*op*/, int count, T* out, const T* first, const More*... more) {
    x86::call_libmvec<Op>(count, out, first, more...);
  }
};

/// libmvec misses some powers of ten by a bit, which floor(log10(x)) would turn into a whole one.
template <>
struct tile_routine<ops::log10, double> {
  static void run(const ops::log10& /*op*/, int count, double* out, const double* in) {
    x86::call_libmvec<ops::log10>(count, out, in);
    run_vectorised<mend>(count, out, in);
  }

  struct mend {
    static bool nearly_whole(double x) {
      constexpr double rounder = 0x1.8p52;  // Adding it drops the fraction.
      return std::fabs(x - ((x + rounder) - rounder)) < 1e-14 * std::fabs(x);
    }

    static void run(int count, double* out, const double* in) {
      int any = 0;
      for (int i = 0; i < count; ++i) any |= int{nearly_whole(out[i])};
      for (int i = 0; any != 0 && i < count; ++i) {
        if (nearly_whole(out[i])) out[i] = std::log10(in[i]);
      }
    }
  };
};

template <std::floating_point T>
struct tile_routine<ops::pow_by_scalar, T, T> {
  static void run(const ops::pow_by_scalar& /*op*/, int count, T* out, const T* base,
                  const T* exponent) {
    if (*exponent == 2) {
      run_vectorised<x86::plain_loop<ops::square>>(count, out, base);
    } else if (*exponent == -1) {
      run_vectorised<x86::plain_loop<ops::reciprocal>>(count, out, base);
    } else if (*exponent == 1) {
      std::copy_n(base, count, out);
    } else if (*exponent == T{0.5}) {
      tile_routine<ops::sqrt, T>::run({}, count, out, base);
    } else {
      tile_routine<ops::pow, T, T>::run({}, count, out, base, exponent);
    }
  }
};

template <class T>
struct tile_routine<ops::exp, complex<T>> {
  static void run(const ops::exp& op, int count, complex<T>* out, const complex<T>* in) {
    for (int start = 0; start < count; start += x86::complex_batch) {
      run_batch(op, std::min(count - start, x86::complex_batch), out + start, in + start);
    }
  }

  static void run_batch(const ops::exp& op, int count, complex<T>* out, const complex<T>* in) {
    std::array<std::array<T, x86::complex_batch>, 5> parts;
    T* x = parts[0].data();
    T* y = parts[1].data();
    T* size = parts[2].data();
    T* cosine = parts[3].data();
    T* sine = parts[4].data();
    for (int i = 0; i < count; ++i) {
      x[i] = in[i].real();
      y[i] = in[i].imag();
    }
    tile_routine<ops::exp, T>::run({}, count, size, x);
    tile_routine<ops::cos, T>::run({}, count, cosine, y);
    tile_routine<ops::sin, T>::run({}, count, sine, y);
    for (int i = 0; i < count; ++i) {
      const bool ordinary = x[i] < complex_math::constants<T>::exp_limit && std::isfinite(y[i]);
      out[i] = ordinary ? complex<T>(cosine[i], sine[i]) * size[i] : op(in[i]);
    }
  }
};

}  // namespace devarray::detail::backend
