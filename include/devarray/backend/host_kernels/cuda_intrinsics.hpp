// CUDA's common arithmetic intrinsics for the host back end.
#pragma once

#include <devarray/backend/host_kernels/yielding_number.hpp>
#include <devarray/scalar/dtype.hpp>

// These two put every overload in the global namespace; otherwise abs(-1.5f) would be 1.
#include <math.h>
#include <stdlib.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <type_traits>

namespace devarray::detail::backend {

/// Hides where a value came from, so that it cannot become part of a fused multiply-add.
template <class T>
T opaque(T value) {
  const volatile T stored = value;
  return stored;
}

template <class T>
constexpr T reverse_bits(T value) {
  T reversed = 0;
  for (unsigned bit = 0; bit < 8 * sizeof(T); ++bit)
    reversed = (reversed << 1U) | (value >> bit & 1U);
  return reversed;
}

/// As in CUDA, a NaN is ignored.
template <class T>
constexpr T lesser_number(T a, T b) {
  return b < a || a != a ? b : a;  // NOLINT(misc-redundant-expression)
}
template <class T>
constexpr T greater_number(T a, T b) {
  return b > a || a != a ? b : a;  // NOLINT(misc-redundant-expression)
}

/// sin(pi (x + quarter_turns / 2)), exact at the multiples of a half.
inline double sine_of_half_turns(double x, int quarter_turns) {
  int quadrant = 0;
  const double angle = std::numbers::pi * std::remquo(x, 0.5, &quadrant);
  const auto turn = static_cast<unsigned>(quadrant + quarter_turns);
  const double value = (turn & 1U) != 0 ? std::cos(angle) : std::sin(angle);
  return (turn & 2U) != 0 ? 0.0 - value : value;
}

}  // namespace devarray::detail::backend

template <class T>
T __ldg(const T* address) {
  return *address;
}

#define DEVARRAY_EXTREME(name, T, pick)                          \
  constexpr T name(devarray::detail::backend::same_rank<T> a,    \
                   devarray::detail::backend::up_to_rank<T> b) { \
    return devarray::detail::backend::pick(a.value, b.value);    \
  }                                                              \
  constexpr T name(devarray::detail::backend::lower_rank<T> a,   \
                   devarray::detail::backend::same_rank<T> b) {  \
    return devarray::detail::backend::pick(a.value, b.value);    \
  }
#define DEVARRAY_MIN_MAX(T) \
  DEVARRAY_EXTREME(min, T, lesser_number) DEVARRAY_EXTREME(max, T, greater_number)
DEVARRAY_MIN_MAX(int)
DEVARRAY_MIN_MAX(unsigned)
DEVARRAY_MIN_MAX(long)
DEVARRAY_MIN_MAX(unsigned long)
DEVARRAY_MIN_MAX(long long)
DEVARRAY_MIN_MAX(unsigned long long)
DEVARRAY_MIN_MAX(float)
DEVARRAY_MIN_MAX(double)
#undef DEVARRAY_MIN_MAX
#undef DEVARRAY_EXTREME

constexpr int __popc(unsigned x) { return std::popcount(x); }
constexpr int __popcll(unsigned long long x) { return std::popcount(x); }
constexpr int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
constexpr int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
constexpr int __ffs(int x) { return __builtin_ffs(x); }
constexpr int __ffsll(long long x) { return __builtin_ffsll(x); }
constexpr unsigned __brev(unsigned x) { return devarray::detail::backend::reverse_bits(x); }
constexpr unsigned long long __brevll(unsigned long long x) {
  return devarray::detail::backend::reverse_bits(x);
}
constexpr unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32U | low) << (shift % 32) >> 32U);
}
constexpr unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32U | low) >> (shift % 32));
}
constexpr unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    result |=
        (((selector >> (4 * i) & 4U) != 0 ? high : low) >> (8 * (selector >> (4 * i) & 3U)) & 0xffU)
        << (8 * i);
  }
  return result;
}

constexpr unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffffU) * (b & 0xffffffU); }
constexpr int __mul24(int a, int b) {
  return static_cast<int>(std::int64_t{a << 8 >> 8} * (b << 8 >> 8));
}
constexpr int __mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
constexpr unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(std::uint64_t{a} * b >> 32U);
}
constexpr long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(static_cast<__int128_t>(a) * b >> 64);
}
constexpr unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(a) * b >> 64U);
}

constexpr int __float_as_int(float x) { return std::bit_cast<int>(x); }
constexpr unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
constexpr float __int_as_float(int x) { return std::bit_cast<float>(x); }
constexpr float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
constexpr long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
constexpr double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }

#define DEVARRAY_TO_INTEGER(name, From, To)                                           \
  inline To name##_rn(From x) { return devarray::detail::convert<To>(std::rint(x)); } \
  inline To name##_rz(From x) { return devarray::detail::convert<To>(x); }            \
  inline To name##_ru(From x) { return devarray::detail::convert<To>(std::ceil(x)); } \
  inline To name##_rd(From x) { return devarray::detail::convert<To>(std::floor(x)); }
DEVARRAY_TO_INTEGER(__float2int, float, int)
DEVARRAY_TO_INTEGER(__float2uint, float, unsigned)
DEVARRAY_TO_INTEGER(__float2ll, float, long long)
DEVARRAY_TO_INTEGER(__double2int, double, int)
DEVARRAY_TO_INTEGER(__double2uint, double, unsigned)
DEVARRAY_TO_INTEGER(__double2ll, double, long long)
#undef DEVARRAY_TO_INTEGER

constexpr float __int2float_rn(int x) { return static_cast<float>(x); }
constexpr float __uint2float_rn(unsigned x) { return static_cast<float>(x); }
constexpr double __int2double_rn(int x) { return x; }
constexpr float __double2float_rn(double x) { return static_cast<float>(x); }

#define DEVARRAY_ROUNDED(prefix, T)                                                      \
  inline T prefix##add_rn(T a, T b) {                                                    \
    return devarray::detail::backend::opaque(a) + devarray::detail::backend::opaque(b);  \
  }                                                                                      \
  inline T prefix##sub_rn(T a, T b) { return prefix##add_rn(a, -b); }                    \
  inline T prefix##mul_rn(T a, T b) { return devarray::detail::backend::opaque(a * b); } \
  inline T prefix##div_rn(T a, T b) { return a / b; }                                    \
  inline T prefix##rcp_rn(T x) { return 1 / x; }                                         \
  inline T prefix##sqrt_rn(T x) { return std::sqrt(x); }
DEVARRAY_ROUNDED(__f, float)
DEVARRAY_ROUNDED(__d, double)
#undef DEVARRAY_ROUNDED

inline float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return std::fma(a, b, c); }
inline float __frsqrt_rn(float x) { return static_cast<float>(1 / std::sqrt(double{x})); }
constexpr float __fdividef(float a, float b) { return a / b; }
constexpr float __saturatef(float x) {
  return x > 0 ? devarray::detail::backend::lesser_number(x, 1.F) : 0;
}

inline double rsqrt(devarray::detail::backend::any_number<double> x) {
  return 1 / std::sqrt(x.value);
}
inline float rsqrtf(devarray::detail::backend::any_number<float> x) { return __frsqrt_rn(x.value); }
inline double sinpi(devarray::detail::backend::any_number<double> x) {
  return devarray::detail::backend::sine_of_half_turns(x.value, 0);
}
inline double cospi(devarray::detail::backend::any_number<double> x) {
  return devarray::detail::backend::sine_of_half_turns(x.value, 1);
}
inline float sinpif(devarray::detail::backend::any_number<float> x) {
  return static_cast<float>(devarray::detail::backend::sine_of_half_turns(x.value, 0));
}
inline float cospif(devarray::detail::backend::any_number<float> x) {
  return static_cast<float>(devarray::detail::backend::sine_of_half_turns(x.value, 1));
}
