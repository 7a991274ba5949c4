// The operators on arrays, views and expressions. All are lazy, broadcast and promote as in NumPy.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/comparison.hpp>
#include <devarray/scalar/ops/integer.hpp>

#include <utility>

namespace devarray::inline DEVARRAY_ABI {

#define DEVARRAY_UNARY_OPERATOR(symbol, op)                            \
  template <detail::operator_operand X>                                \
  auto operator symbol(X&& x) {                                        \
    return detail::elementwise(detail::ops::op{}, std::forward<X>(x)); \
  }

#define DEVARRAY_BINARY_OPERATOR(symbol, op)                                               \
  template <class A, class B>                                                              \
    requires(detail::operator_operand<A> || detail::operator_operand<B>) &&                \
            detail::lazy_operands<A, B>                                                    \
  auto operator symbol(A&& a, B&& b) {                                                     \
    return detail::elementwise(detail::ops::op{}, std::forward<A>(a), std::forward<B>(b)); \
  }

/// `positive(x)`.
DEVARRAY_UNARY_OPERATOR(+, positive)
/// `negative(x)`.
DEVARRAY_UNARY_OPERATOR(-, negative)
/// `invert(x)`.
DEVARRAY_UNARY_OPERATOR(~, invert)
/// `logical_not(x)`.
DEVARRAY_UNARY_OPERATOR(!, logical_not)

/// `add(a, b)`.
DEVARRAY_BINARY_OPERATOR(+, add)
/// `subtract(a, b)`.
DEVARRAY_BINARY_OPERATOR(-, subtract)
/// `multiply(a, b)`.
DEVARRAY_BINARY_OPERATOR(*, multiply)
/// `divide(a, b)`.
DEVARRAY_BINARY_OPERATOR(/, divide)
/// `remainder(a, b)`.
DEVARRAY_BINARY_OPERATOR(%, remainder)
/// `equal(a, b)`.
DEVARRAY_BINARY_OPERATOR(==, equal)
/// `not_equal(a, b)`.
DEVARRAY_BINARY_OPERATOR(!=, not_equal)
/// `less(a, b)`.
DEVARRAY_BINARY_OPERATOR(<, less)
/// `less_equal(a, b)`.
DEVARRAY_BINARY_OPERATOR(<=, less_equal)
/// `greater(a, b)`.
DEVARRAY_BINARY_OPERATOR(>, greater)
/// `greater_equal(a, b)`.
DEVARRAY_BINARY_OPERATOR(>=, greater_equal)
/// `bitwise_and(a, b)`.
DEVARRAY_BINARY_OPERATOR(&, bitwise_and)
/// `bitwise_or(a, b)`.
DEVARRAY_BINARY_OPERATOR(|, bitwise_or)
/// `bitwise_xor(a, b)`.
DEVARRAY_BINARY_OPERATOR(^, bitwise_xor)
/// `left_shift(a, b)`.
DEVARRAY_BINARY_OPERATOR(<<, left_shift)
/// `right_shift(a, b)`.
DEVARRAY_BINARY_OPERATOR(>>, right_shift)
/// `logical_and(a, b)`.
DEVARRAY_BINARY_OPERATOR(&&, logical_and)
/// `logical_or(a, b)`.
DEVARRAY_BINARY_OPERATOR(||, logical_or)

#undef DEVARRAY_UNARY_OPERATOR
#undef DEVARRAY_BINARY_OPERATOR

}  // namespace devarray::inline DEVARRAY_ABI
