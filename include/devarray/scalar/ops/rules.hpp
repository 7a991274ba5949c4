// Which type an elementwise operation computes in, given its arrays and weak scalars.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/dtype.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace devarray::detail {

/// What an operation does with operands of a kind that it does not compute in.
enum class promotion : std::uint8_t {
  none,
  refuse_bool,
  bool_to_int8,
  to_inexact,  ///< Integers go to the smallest floating type that holds them.
  to_double,   ///< Integers go to `double`.
  to_bool,
};

/// The base of an elementwise function object: the highest kind that it takes, and its promotion.
/// Its operands all have one type, in which 16-bit floats arrive as `float`.
template <kind Highest, promotion Promotion = promotion::none>
struct ufunc {
  static constexpr kind highest = Highest;
  static constexpr promotion promotes = Promotion;
  static constexpr bool widens_16_bits = true;
};

/// Marks the type of a C++ scalar among the element types of arrays.
template <class S>
struct weak {};

template <class T>
struct operand_traits {
  using type = T;
  static constexpr bool is_weak = false;
};
template <class S>
struct operand_traits<weak<S>> {
  using type = default_type_t<S>;
  static constexpr bool is_weak = true;
};

/// NumPy 2's common type of arrays and weak scalars, after the promotion.
template <class... Traits>
constexpr dtype common_dtype(promotion rule) {
  const bool has_precision =
      ((!Traits::is_weak && kind_of<typename Traits::type> >= kind::real) || ...);
  // With no floating array, a scalar narrower than Python's counts as the NumPy scalar of its type.
  const auto strong_part = [&](dtype type, bool is_weak) {
    return !is_weak || (!has_precision && type.kind >= kind::real && type.size < 8) ? type
                                                                                    : dtype{};
  };
  const dtype strong =
      promote({strong_part(dtype_of<typename Traits::type>(), Traits::is_weak)...});
  const kind top = std::max({kind_of<typename Traits::type>...});

  if (rule == promotion::to_bool) return {};
  if (strong.kind >= kind::real) return top > strong.kind ? promote({strong, {top, 4}}) : strong;
  if (top >= kind::real) return {top, 8};
  const bool scalar_decides = strong.kind == kind::boolean && top != kind::boolean;
  if (rule == promotion::to_double || (rule == promotion::to_inexact && scalar_decides))
    return {kind::real, 8};
  if (rule == promotion::to_inexact) {
    return promote(
        {{kind::real, 2}, strong_part(dtype_of<typename Traits::type>(), Traits::is_weak)...});
  }
  if (scalar_decides) return {kind::signed_integer, 8};
  return top == kind::boolean && rule == promotion::bool_to_int8 ? dtype{kind::signed_integer, 1}
                                                                 : strong;
}

/// T as an array among the operands spells it: `long long` stays `long long`.
template <class T, class... Operands>
struct spelled_as : std::type_identity<T> {};
template <class T, class First, class... Rest>
struct spelled_as<T, First, Rest...>
    : std::conditional_t<can_cast_safely<T, First> && can_cast_safely<First, T>,
                         std::type_identity<First>, spelled_as<T, Rest...>> {};

template <promotion Promotion, class... Operands>
constexpr auto operand_type() {
  constexpr dtype type = common_dtype<operand_traits<Operands>...>(Promotion);
  return spelled_as<type_of<type.kind, type.size, type.is_bfloat>, Operands...>{};
}

/// The type that operands are converted to. Each is an array's element type or a `weak<S>`.
template <promotion Promotion, class... Operands>
using operand_t = typename decltype(operand_type<Promotion, Operands...>())::type;

/// The same for scalars alone, as in a kernel. As in C++, those of the highest kind decide, and
/// `uint64_t` with `int` stays `uint64_t`. Integers go to `double`.
template <promotion Promotion, class... S>
constexpr auto scalar_operand_type() {
  if constexpr ((std::integral<S> && ...)) {
    constexpr bool has_uint64 = (can_cast_safely<std::uint64_t, S> || ...);
    return operand_type<Promotion == promotion::to_inexact ? promotion::to_double : Promotion,
                        std::conditional_t<has_uint64 && std::same_as<S, int>, weak<S>, S>...>();
  } else if constexpr ((complex_number<S> || ...)) {
    return operand_type<Promotion, std::conditional_t<complex_number<S>, S, weak<S>>...>();
  } else {
    return operand_type<Promotion,
                        std::conditional_t<std::integral<S>, weak<S>, default_type_t<S>>...>();
  }
}

template <promotion Promotion, class... S>
using scalar_operand_t = typename decltype(scalar_operand_type<Promotion, S...>())::type;

/// Whether Op computes in T. If not, compilation stops here with the reason.
template <class Op, class T>
constexpr bool check_domain() {
  constexpr bool needs_real = Op::highest == kind::real && kind_of<T> > kind::real;
  constexpr bool needs_integer = Op::highest < kind::real && kind_of<T> >= kind::real;
  constexpr bool needs_number = Op::promotes == promotion::refuse_bool && std::same_as<T, bool>;
  static_assert(!needs_real, "this operation takes no complex numbers: use da::real or da::abs");
  static_assert(!needs_integer,
                "this operation takes integers that have a common integer type: use astype");
  static_assert(!needs_number, "this operation takes no bool: use ^ or ~, or astype to a number");
  return !needs_real && !needs_integer && !needs_number;
}

/// The type in which Op receives operands of type T.
template <class Op, class T>
using received_t = std::conditional_t<Op::widens_16_bits, compute_t<T>, T>;

/// The result type for operands of type T, where Op itself returns `Returned`.
template <class T, class Returned>
using rounded_result_t =
    std::conditional_t<is_16_bit_float<T> && std::same_as<Returned, float>, T, Returned>;

/// An operation on scalars alone.
template <class Op, class... S>
DEVARRAY_FN auto apply_to_scalars(Op op, S... values) {
  using T = scalar_operand_t<Op::promotes, S...>;
  if constexpr (check_domain<Op, T>()) {
    auto result = op(convert<received_t<Op, T>>(convert<T>(values))...);
    return convert<rounded_result_t<T, decltype(result)>>(result);
  } else {
    return false;
  }
}

}  // namespace devarray::detail
