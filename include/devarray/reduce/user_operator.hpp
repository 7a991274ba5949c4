// Reducing with a user's own operator.
#pragma once

#include <devarray/math/user_function.hpp>
#include <devarray/reduce/axes.hpp>

namespace devarray::detail {

/// What a name such as `da::minimum` is taken for, so that the error can say the cure.
template <class X, class T = value_type_t<X>>
using operator_by_name = T (*)(T, T);

/// A user's function, or the result of `vectorize`, as a function that device code may call.
template <class F>
auto user_operator(const F& function) {
  static_assert(!std::is_pointer_v<F>,
                "a function's name is not valid on the device: pass a lambda or "
                "da::vectorize<f>(), or call one such as da::minimum_accumulate");
  return user_function<F>{function};
}
template <class Op>
Op user_operator(const vectorized<Op>& function) {
  return function.op;
}

template <class T, class Op>
constexpr bool require_operator() {
  constexpr bool joins = std::is_invocable_r_v<T, const typename Op::callable&, const T&, const T&>;
  static_assert(joins,
                "the operator must take two elements and return one: match its types, with astype "
                "if need be");
  return joins;
}

template <class T, class Op>
struct user_reducer {
  using accumulator = T;
  using result_type = T;
  using callable = typename Op::callable;

  Op op;
  T neutral;

  DEVARRAY_FN T identity() const { return neutral; }
  DEVARRAY_FN T as_total(const T& value) const { return value; }
  DEVARRAY_FN T combine(const T& a, const T& b) const { return static_cast<T>(op(a, b)); }
  DEVARRAY_FN T finish(const T& total) const { return total; }
};

template <array_like X, class Op, class Identity>
auto reduce_by_operator(const reduction& over, const X& x, Op op, const Identity& identity) {
  using T = value_type_t<X>;
  using checked = decltype(user_operator(op));
  if constexpr (require_operator<T, checked>()) {
    const user_reducer<T, checked> reducer{user_operator(op), checked_scalar<T>(identity)};
    return over.run(reducer, x);
  } else {
    return device_array<T>();
  }
}

}  // namespace devarray::detail
