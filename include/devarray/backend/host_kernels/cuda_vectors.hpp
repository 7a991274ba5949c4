// CUDA's vector types, such as float4 and dim3, for the host back end.
#pragma once

// Where the toolkit is on the include path, a program may include it too: use its definitions.
#if __has_include(<vector_types.h>) && __has_include(<vector_functions.h>)
#include <vector_functions.h>
#include <vector_types.h>
#else

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEVARRAY_VECTORS(name, T)                                               \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)

DEVARRAY_VECTORS(char, signed char)
DEVARRAY_VECTORS(uchar, unsigned char)
DEVARRAY_VECTORS(short, short)
DEVARRAY_VECTORS(ushort, unsigned short)
DEVARRAY_VECTORS(int, int)
DEVARRAY_VECTORS(uint, unsigned)
DEVARRAY_VECTORS(long, long)
DEVARRAY_VECTORS(ulong, unsigned long)
DEVARRAY_VECTORS(longlong, long long)
DEVARRAY_VECTORS(ulonglong, unsigned long long)
DEVARRAY_VECTORS(float, float)
DEVARRAY_VECTORS(double, double)
#undef DEVARRAY_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned nx = 1, unsigned ny = 1, unsigned nz = 1) : x(nx), y(ny), z(nz) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#endif
