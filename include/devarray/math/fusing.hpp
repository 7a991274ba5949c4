// Building the expressions whose operands do not all promote to one type.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/core/subscript.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/option_value.hpp>

#include <concepts>
#include <initializer_list>
#include <limits>
#include <utility>

namespace devarray::detail {

template <class X>
concept no_bound = std::same_as<std::remove_cvref_t<X>, all_t>;

/// A bound of `clip` for values of type T. A scalar beyond that end of T's range bounds nothing.
template <class T, bool IsUpper, class X>
decltype(auto) clip_bound(X&& bound) {
  if constexpr (std::integral<T> && scalar<X>) {
    const T end = IsUpper ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    const bool beyond = IsUpper ? integer_less(end, bound) : integer_less(bound, end);
    return T{beyond ? end : checked_scalar<T>(bound)};
  } else {
    return std::forward<X>(bound);
  }
}

template <bool IsUpper, class X, class Bound>
auto clip_one_side(X&& x, Bound&& bound) {
  using T = common_t<promotion::none, X, Bound>;
  return fuse_as<T>(std::conditional_t<IsUpper, ops::minimum, ops::maximum>{},
                    clip_bound<T, IsUpper>(std::forward<Bound>(bound)), std::forward<X>(x));
}

/// Refuses values for `nan_to_num` that would themselves become infinite as `T`.
template <class T>
void check_replacements([[maybe_unused]] std::initializer_list<double> values) {
  if constexpr (floating<real_t<T>>) {
    for (const double value : values) {
      if (suits<T>(value)) continue;
      fail<value_error>("nan_to_num: ", value, " does not fit ", dtype_name<T>(),
                        ": widen the array with .astype<T>() first");
    }
  }
}

template <class Condition, class A, class B>
auto fuse_where(Condition&& condition, A&& a, B&& b) {
  using plain_a = std::conditional_t<array_like<A>, operand_element_t<A>, std::remove_cvref_t<A>>;
  using plain_b = std::conditional_t<array_like<B>, operand_element_t<B>, std::remove_cvref_t<B>>;
  if constexpr (distributed_like<Condition> || distributed_like<A> || distributed_like<B>) {
    return on_own_parts([](auto... part) { return fuse_where(std::move(part)...); },
                        std::forward<Condition>(condition), std::forward<A>(a), std::forward<B>(b));
  } else if constexpr (std::same_as<plain_a, plain_b> && !scalar<plain_a> && !host_operand<A>) {
    return fuse(ops::where{}, operand_as<bool>(std::forward<Condition>(condition)),
                std::forward<A>(a), std::forward<B>(b));
  } else if constexpr (check_operands<Condition, A, B>()) {
    using T = common_t<promotion::none, A, B>;
    return fuse(ops::where{}, operand_as<bool>(std::forward<Condition>(condition)),
                operand_as<T>(std::forward<A>(a)), operand_as<T>(std::forward<B>(b)));
  } else {
    return refused_call();
  }
}

template <class X, class Low, class High>
auto fuse_clip(X&& x, Low&& low, High&& high) {
  if constexpr (distributed_like<X> || distributed_like<Low> || distributed_like<High>) {
    return on_own_parts([](auto... part) { return fuse_clip(std::move(part)...); },
                        std::forward<X>(x), std::forward<Low>(low), std::forward<High>(high));
  } else if constexpr (!check_operands<X, Low, High>()) {
    return refused_call();
  } else if constexpr (no_bound<Low> && no_bound<High>) {
    return fuse_as<common_t<promotion::none, X>>(ops::positive{}, std::forward<X>(x));
  } else if constexpr (no_bound<High>) {
    return clip_one_side<false>(std::forward<X>(x), std::forward<Low>(low));
  } else if constexpr (no_bound<Low>) {
    return clip_one_side<true>(std::forward<X>(x), std::forward<High>(high));
  } else {
    using T = common_t<promotion::none, X, Low, High>;
    return fuse_as<T>(ops::clip{}, std::forward<X>(x), clip_bound<T, false>(std::forward<Low>(low)),
                      clip_bound<T, true>(std::forward<High>(high)));
  }
}

template <class X, class N>
auto fuse_ldexp(X&& x, N&& exponent) {
  if constexpr (distributed_like<X> || distributed_like<N>) {
    return on_own_parts([](auto... part) { return fuse_ldexp(std::move(part)...); },
                        std::forward<X>(x), std::forward<N>(exponent));
  } else if constexpr (check_operands<X, N>()) {
    using T = common_t<promotion::to_inexact, X>;
    using Exponent = common_t<promotion::none, N>;
    static_assert(floating<T> && std::integral<Exponent>,
                  "ldexp takes a real number and an integer: use astype");
    return cast_to<T>(fuse(ops::ldexp{}, operand_as<T, compute_t<T>>(std::forward<X>(x)),
                           operand_as<Exponent>(std::forward<N>(exponent))));
  } else {
    return refused_call();
  }
}

template <class A, class B>
auto fuse_isclose(const ops::isclose& op, A&& a, B&& b) {
  if constexpr (distributed_like<A> || distributed_like<B>) {
    return on_own_parts([=](auto... part) { return fuse_isclose(op, std::move(part)...); },
                        std::forward<A>(a), std::forward<B>(b));
  } else if constexpr (!check_operands<A, B>()) {
    return refused_call();
  } else if constexpr (long_integer<operand_element_t<A>> || long_integer<operand_element_t<B>>) {
    return fuse(ops::isclose_by_value{op.rtol, op.atol}, array_or_scalar(std::forward<A>(a)),
                array_or_scalar(std::forward<B>(b)));
  } else {
    return elementwise(op, std::forward<A>(a), std::forward<B>(b));
  }
}

}  // namespace devarray::detail
