// Elementwise functions that choose between values: where, clip and nan_to_num.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/core/subscript.hpp>
#include <devarray/scalar/ops/comparison.hpp>
#include <devarray/scalar/ops/floating.hpp>
#include <devarray/scalar/option_value.hpp>

#include <concepts>
#include <limits>
#include <optional>
#include <type_traits>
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

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// a where the condition is nonzero, and b elsewhere. Also for two operands of one non-numeric
/// type.
template <class Condition, class A, class B>
  requires(detail::math_operand<Condition> &&
           !(detail::scalar<Condition> && detail::scalar<A> && detail::scalar<B>))
auto where(Condition&& condition, A&& a, B&& b) {
  using namespace detail;
  using plain_a = std::conditional_t<array_like<A>, operand_element_t<A>, std::remove_cvref_t<A>>;
  using plain_b = std::conditional_t<array_like<B>, operand_element_t<B>, std::remove_cvref_t<B>>;
  if constexpr (distributed_like<Condition> || distributed_like<A> || distributed_like<B>) {
    return on_own_parts([](auto... part) { return where(std::move(part)...); },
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

template <detail::scalar Condition, detail::scalar A, detail::scalar B>
DEVARRAY_FN auto where(Condition condition, A a, B b) {
  using T = detail::scalar_operand_t<detail::promotion::none, A, B>;
  return detail::convert<bool>(condition) ? detail::convert<T>(a) : detail::convert<T>(b);
}

/// x held between two bounds; NaN if any of the three is. `_` stands for no bound.
template <class X, class Low = all_t, class High = all_t>
  requires(detail::math_operand<X> &&
           !(detail::scalar<X> && detail::scalar<Low> && detail::scalar<High>))
auto clip(X&& x, Low&& low = {}, High&& high = {}) {
  using namespace detail;
  if constexpr (distributed_like<X> || distributed_like<Low> || distributed_like<High>) {
    return on_own_parts([](auto... part) { return clip(std::move(part)...); }, std::forward<X>(x),
                        std::forward<Low>(low), std::forward<High>(high));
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

template <detail::scalar X, detail::scalar Low, detail::scalar High>
DEVARRAY_FN auto clip(X x, Low low, High high) {
  return detail::scalar_result(detail::ops::clip{}, x, low, high);
}

/// What `nan_to_num` puts in. Infinities become the type's largest finite values unless given.
struct nan_to_num_options {
  double nan = 0;
  std::optional<double> posinf{};
  std::optional<double> neginf{};
};

/// x with NaN and the infinities replaced: `nan_to_num(x, {.nan = -1})`.
template <detail::lazy_operands X>
auto nan_to_num(X&& x, const nan_to_num_options& options = {}) {
  if constexpr (!detail::host_operand<X>) {
    detail::check_replacements<value_type_t<X>>(
        {options.nan, options.posinf.value_or(0), options.neginf.value_or(0)});
  }
  return detail::elementwise(
      detail::ops::nan_to_num{{}, options.nan, options.posinf, options.neginf}, std::forward<X>(x));
}

template <detail::scalar X>
DEVARRAY_FN auto nan_to_num(X x, const nan_to_num_options& options = {}) {
  return detail::scalar_result(
      detail::ops::nan_to_num{{}, options.nan, options.posinf, options.neginf}, x);
}

}  // namespace devarray::inline DEVARRAY_ABI
