// Polynomials by Horner's rule, in one kernel.
#pragma once

#include <devarray/math/operands.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>

#include <concepts>

namespace devarray::detail {

template <class T>
struct horner_op {
  static constexpr int cost = 16;
  const T* coefficients;
  int64_t count;

  template <int Count, class Value>
  DEVARRAY_FN void on_batch(T* results, const Value* x) const {
    using computed = std::conditional_t<std::integral<T>, T, wide_t<T>>;
    computed points[Count];
    computed totals[Count]{};
    for (int k = 0; k < Count; ++k) points[k] = convert<computed>(x[k]);
    for (int64_t i = 0; i < count; ++i) {
      const auto coefficient = convert<computed>(coefficients[i]);
      for (int k = 0; k < Count; ++k)
        totals[k] = ops::add{}(ops::multiply{}(totals[k], points[k]), coefficient);
    }
    for (int k = 0; k < Count; ++k) results[k] = convert<T>(totals[k]);
  }

  template <class Value>
  DEVARRAY_FN T operator()(Value x) const {
    T result;
    on_batch<1>(&result, &x);
    return result;
  }
};

template <array_like P, class X>
auto polynomial_at(const P& p, const X& x) {
  if (p.ndim() != 1) {
    fail<shape_error>("polyval: the coefficients must have one axis, not shape ", p.shape());
  }
  auto points = to_expression(to_lazy(array_or_scalar(x)));
  using T = promote_t<value_type_t<P>, value_type_t<decltype(points)>>;
  const auto coefficients = contiguous<T>(p);
  return fuse(horner_op<T>{read_pointer(coefficients), p.size()}, std::move(points)).eval();
}

}  // namespace devarray::detail
