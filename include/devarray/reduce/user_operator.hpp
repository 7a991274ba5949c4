// Reducing with a user's own operator.
#pragma once

#include <devarray/math/vectorize.hpp>
#include <devarray/reduce/axes.hpp>

namespace devarray::detail {

/// A user's function, or the result of `vectorize`, as a function that device code may call.
template <class F>
auto user_operator(const F& function) {
  static_assert(!std::is_pointer_v<F>,
                "a function pointer is not valid on the device: pass da::vectorize<f>()");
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

  Op op;
  T neutral;

  DEVARRAY_FN T identity() const { return neutral; }
  DEVARRAY_FN T as_total(const T& value) const { return value; }
  DEVARRAY_FN T combine(const T& a, const T& b) const { return static_cast<T>(op(a, b)); }
  DEVARRAY_FN T finish(const T& total) const { return total; }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Combines the elements with `op`, a `DEVARRAY_FN` function object or `vectorize<f>()` that takes
/// two elements and returns one. They are regrouped and reordered, so `op` must associate and
/// commute, and `identity`, which is used any number of times, must change nothing.
template <detail::array_like X, class Op, class Identity>
auto reduce(const X& x, Op op, const Identity& identity, const axis_list& axes,
            reduce_options options = {}) {
  using T = detail::value_type_t<X>;
  using checked = decltype(detail::user_operator(op));
  if constexpr (detail::require_operator<T, checked>()) {
    const detail::user_reducer<T, checked> reducer{detail::user_operator(op),
                                                   detail::checked_scalar<T>(identity)};
    return detail::reduction("reduce", x.shape(), axes, options.keepdims).run(reducer, x);
  } else {
    return device_array<T>();
  }
}
template <detail::array_like X, class Op, class Identity>
auto reduce(const X& x, Op op, const Identity& identity, reduce_options options = {}) {
  return devarray::reduce(x, op, identity, _, options);
}

}  // namespace devarray::inline DEVARRAY_ABI
