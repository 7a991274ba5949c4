// From a call of an elementwise function to a lazy expression: check, promote, convert and fuse.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/backend/vector_math.hpp>
#include <devarray/core/error.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/comparison.hpp>
#include <devarray/scalar/ops/floating.hpp>
#include <devarray/scalar/ops/rules.hpp>

#include <concepts>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

namespace devarray::detail {

template <class X>
concept host_operand = !array_like<X> && requires(X& x) { std::begin(x); };

struct distributed_tag {};

/// An array, view or expression of <devarray/distributed.hpp>. It is not `array_like`, so that no
/// function mistakes one rank's part for the whole.
template <class X>
concept distributed_like = std::is_base_of_v<distributed_tag, std::remove_cvref_t<X>>;

/// Calls an elementwise function on this rank's part of each operand. That header defines it.
template <class Function, class... X>
auto on_own_parts(const Function& function, X&&... x);

/// Host containers are let in so that the error can name the cure.
template <class X>
concept math_operand = array_like<X> || scalar<X> || host_operand<X> || distributed_like<X>;

template <class... X>
concept lazy_operands = (math_operand<X> && ...) && !(scalar<X> && ...);

template <class X>
concept operator_operand = array_like<X> || distributed_like<X>;

template <class X>
struct operand_element : std::type_identity<weak<std::remove_cvref_t<X>>> {};
template <array_like X>
struct operand_element<X> : std::type_identity<std::remove_cv_t<value_type_t<X>>> {};

/// An array's element type, or `weak<S>` for a scalar.
template <class X>
using operand_element_t = typename operand_element<X>::type;

/// The common type of arrays and weak scalars.
template <promotion Promotion, class... X>
using common_t = operand_t<Promotion, operand_element_t<X>...>;

/// Whether these are device arrays of numbers, or scalars. If not, compilation stops here.
template <class... X>
constexpr bool check_operands() {
  constexpr bool on_device = !(host_operand<X> || ...);
  constexpr bool numbers = ((!array_like<X> || numeric<operand_element_t<X>>) && ...);
  static_assert(on_device, "a host container is not an operand: send it over with da::to_device");
  static_assert(numbers, "this element type has no arithmetic: use da::vectorize");
  return on_device && numbers;
}

/// What a refused call returns: it converts to any array, so that no second error follows.
using refused_call = device_array<bool>;

/// An array or a scalar converted to T, and then handed over as `Received`.
template <class T, class Received = T, class X>
decltype(auto) operand_as(X&& x) {
  if constexpr (!array_like<X>) {
    return convert<Received>(checked_scalar<T>(x));
  } else if constexpr (std::same_as<operand_element_t<X>, Received>) {
    return std::forward<X>(x);
  } else {
    return cast_to<Received>(std::forward<X>(x));  // Promotion is exact, so T can be skipped.
  }
}

/// Op over operands converted to T. The 16-bit floats widen and narrow in nodes of their own, which
/// leaves the operation in between open to the tile routines for `float`.
template <class T, class Op, class... X>
auto fuse_as(Op op, X&&... x) {
  auto result = fuse(op, operand_as<T, received_t<Op, T>>(std::forward<X>(x))...);
  if constexpr (is_16_bit_float<T> && std::same_as<value_type_t<decltype(result)>, float>) {
    return cast_to<T>(std::move(result));
  } else {
    return result;
  }
}

/// An operand of an integer comparison in the widest type of its own sign.
template <class X>
decltype(auto) widest_integer(X&& x) {
  using T = std::conditional_t<std::is_signed_v<value_type_t<X>>, std::int64_t, std::uint64_t>;
  return operand_as<T>(std::forward<X>(x));
}

/// Integers compare by value, even a scalar out of range, and `int64` with `uint64`.
template <class T, class Op, class A, class B>
auto fuse_comparison(Op op, A&& a, B&& b) {
  constexpr bool integer_arrays =
      std::integral<operand_element_t<A>> && std::integral<operand_element_t<B>>;
  if constexpr (integer_arrays && !std::integral<T>) {
    return fuse(op, widest_integer(std::forward<A>(a)), widest_integer(std::forward<B>(b)));
  } else if constexpr (std::integral<T> && scalar<B>) {
    return fuse(ops::unless_settled<Op>{!fits<T>(b), op(T{0}, b)},
                operand_as<T>(std::forward<A>(a)), static_cast<T>(b));
  } else if constexpr (std::integral<T> && scalar<A>) {
    return fuse(ops::unless_settled<Op>{!fits<T>(a), op(a, T{0})}, static_cast<T>(a),
                operand_as<T>(std::forward<B>(b)));
  } else {
    return fuse_as<T>(op, std::forward<A>(a), std::forward<B>(b));
  }
}

template <class T, class A, class B>
auto fuse_power(A&& base, B&& exponent) {
  if constexpr (scalar<B>) {
    if constexpr (std::integral<T>) {
      if (ops::is_negative(exponent)) {
        fail<value_error>("pow: integers cannot be raised to the negative power ", +exponent,
                          "; use a floating base or exponent");
      }
    }
    return fuse_as<T>(ops::pow_by_scalar{}, std::forward<A>(base), exponent);
  } else {
    return fuse_as<T>(ops::pow{}, std::forward<A>(base), std::forward<B>(exponent));
  }
}

/// The expression that applies Op under NumPy's rules for types.
template <class Op, class... X>
auto elementwise(Op op, X&&... x) {
  if constexpr ((distributed_like<X> || ...)) {
    return on_own_parts([&](auto... part) { return elementwise(op, std::move(part)...); },
                        std::forward<X>(x)...);
  } else if constexpr (!check_operands<X...>()) {
    return refused_call();
  } else {
    using T = common_t<Op::promotes, X...>;
    if constexpr (!check_domain<Op, T>()) {
      return refused_call();
    } else if constexpr (std::derived_from<Op, ops::comparison>) {
      return fuse_comparison<T>(op, std::forward<X>(x)...);
    } else if constexpr (std::same_as<Op, ops::pow>) {
      return fuse_power<T>(std::forward<X>(x)...);
    } else {
      return fuse_as<T>(op, std::forward<X>(x)...);
    }
  }
}

/// The same for scalars alone: the value itself.
template <class Op, class... S>
DEVARRAY_FN auto scalar_result(Op op, S... values) {
  if constexpr (std::derived_from<Op, ops::comparison> && (std::integral<S> && ...)) {
    return op(values...);
  } else if constexpr (std::same_as<Op, ops::pow>) {
    return apply_to_scalars(backend::for_scalars(ops::pow_by_scalar{}), values...);
  } else {
    return apply_to_scalars(backend::for_scalars(op), values...);
  }
}

}  // namespace devarray::detail
