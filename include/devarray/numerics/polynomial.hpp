// Polynomials by Horner's rule, in one kernel.
#pragma once

#include <devarray/array/creation.hpp>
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
    computed totals[Count];
    const auto next = [](computed total, computed point, T coefficient) {
      return ops::add{}(ops::multiply{}(total, point), convert<computed>(coefficient));
    };
    for (int k = 0; k < Count; ++k) {
      points[k] = convert<computed>(x[k]);
      totals[k] = next(computed{}, points[k], coefficients[0]);
    }
    for (int64_t i = 1; i < count; ++i) {
      for (int k = 0; k < Count; ++k) totals[k] = next(totals[k], points[k], coefficients[i]);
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
  if (p.size() == 0) return zeros<T>(points.shape());
  const auto coefficients = contiguous<T>(p);
  return fuse(horner_op<T>{read_pointer(coefficients), p.size()}, std::move(points)).eval();
}

}  // namespace devarray::detail
