// Elementwise functions that choose between values: where, clip and nan_to_num.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/math/fusing.hpp>

#include <optional>
#include <utility>

namespace devarray::inline DEVARRAY_ABI {

/// a where the condition is nonzero, and b elsewhere.
/// Also for two operands of one non-numeric type.
template <class Condition, class A, class B>
  requires(detail::math_operand<Condition> &&
           !(detail::scalar<Condition> && detail::scalar<A> && detail::scalar<B>))
auto where(Condition&& condition, A&& a, B&& b) {
  return detail::fuse_where(std::forward<Condition>(condition), std::forward<A>(a),
                            std::forward<B>(b));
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
  return detail::fuse_clip(std::forward<X>(x), std::forward<Low>(low), std::forward<High>(high));
}

template <detail::scalar X, detail::scalar Low, detail::scalar High>
DEVARRAY_FN auto clip(X x, Low low, High high) {
  return detail::scalar_result(detail::ops::clip{}, x, low, high);
}

/// What `nan_to_num` puts in. Infinities become the type's largest finite values unless given.
struct nan_to_num_options {
  detail::any_real nan = 0;
  std::optional<double> posinf{};
  std::optional<double> neginf{};
};

/// x with NaN and the infinities replaced: `nan_to_num(x, {.nan = -1})`.
template <detail::lazy_operands X>
auto nan_to_num(X&& x, const nan_to_num_options& options = {}) {
  if constexpr (!detail::host_operand<X>) {
    detail::check_replacements<value_type_t<X>>(
        {options.nan.value, options.posinf.value_or(0), options.neginf.value_or(0)});
  }
  return detail::elementwise(
      detail::ops::nan_to_num{{}, options.nan.value, options.posinf, options.neginf},
      std::forward<X>(x));
}

template <detail::scalar X>
DEVARRAY_FN auto nan_to_num(X x, const nan_to_num_options& options = {}) {
  return detail::scalar_result(
      detail::ops::nan_to_num{{}, options.nan.value, options.posinf, options.neginf}, x);
}

}  // namespace devarray::inline DEVARRAY_ABI
