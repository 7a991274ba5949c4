// Operations on the bits and the factors of single integers, and on truth values.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/rules.hpp>

#include <concepts>
#include <type_traits>

namespace devarray::detail::ops {

struct bitwise_and : ufunc<kind::signed_integer> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    return static_cast<T>(a & b);
  }
};

struct bitwise_or : ufunc<kind::signed_integer> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    return static_cast<T>(a | b);
  }
};

struct bitwise_xor : ufunc<kind::signed_integer> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    return static_cast<T>(a ^ b);
  }
};

struct invert : ufunc<kind::signed_integer> {
  template <class T>
  DEVARRAY_FN T operator()(T x) const {
    if constexpr (std::same_as<T, bool>)
      return !x;
    else
      return static_cast<T>(~x);
  }
};

/// The same operation on the operands' truth values.
template <class Op>
struct logical : Op {
  static constexpr promotion promotes = promotion::to_bool;
};

using logical_and = logical<bitwise_and>;
using logical_or = logical<bitwise_or>;
using logical_xor = logical<bitwise_xor>;
using logical_not = logical<invert>;

// A count that is negative, or the width or more, shifts every bit out.
struct left_shift : ufunc<kind::signed_integer, promotion::bool_to_int8> {
  template <class T>
  DEVARRAY_FN T operator()(T x, T count) const {
    return wrapping(count) < 8 * sizeof(T) ? static_cast<T>(wrapping(x) << wrapping(count)) : T{0};
  }
};

struct right_shift : ufunc<kind::signed_integer, promotion::bool_to_int8> {
  template <class T>
  DEVARRAY_FN T operator()(T x, T count) const {
    return static_cast<T>(wrapping(count) < 8 * sizeof(T) ? x >> count
                                                          : static_cast<T>(-int{is_negative(x)}));
  }
};

/// |x|, which for the most negative integer only an unsigned type holds.
template <std::integral T>
DEVARRAY_FN auto magnitude(T x) {
  return wrapping(static_cast<std::make_unsigned_t<T>>(abs{}(x)));
}

struct gcd : ufunc<kind::signed_integer, promotion::refuse_bool> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    auto divisor = magnitude(a);
    for (auto rest = magnitude(b); rest != 0;) {
      const auto next = divisor % rest;
      divisor = rest;
      rest = next;
    }
    return static_cast<T>(divisor);
  }
};

struct lcm : ufunc<kind::signed_integer, promotion::refuse_bool> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    const auto divisor = gcd{}(magnitude(a), magnitude(b));
    return divisor == 0 ? T{0} : static_cast<T>(magnitude(a) / divisor * magnitude(b));
  }
};

}  // namespace devarray::detail::ops
