// A user's scalar code as an operation in a formula.
#pragma once

#include <devarray/array/elementwise.hpp>
#include <devarray/backend/user_function.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace devarray::detail {

template <class F, class... Args>
using user_result_t =
    device_type_t<std::remove_cvref_t<std::invoke_result_t<const F&, const Args&...>>>;

/// In simple operations. It cannot be known, and too few threads cost more than too many.
inline constexpr int user_function_cost = 32;

template <class F>
struct user_function {
  static constexpr int cost = user_function_cost;
  using callable = F;
  F function;

  template <class... Args>
  DEVARRAY_FN user_result_t<F, Args...> operator()(const Args&... args) const {
    return backend::call_user_function<user_result_t<F, Args...>>(function, args...);
  }
};

/// The function is part of the type, so each compiler pass calls its own version, inline.
template <auto Function>
struct named_function {
  static constexpr int cost = user_function_cost;
  using callable = decltype(Function);

  template <class... Args>
  DEVARRAY_FN user_result_t<callable, Args...> operator()(const Args&... args) const {
    return backend::call_named_function<user_result_t<callable, Args...>, Function>(args...);
  }
};

/// The type of the values that an argument passes to a user's function.
template <class X>
using passed_t =
    std::conditional_t<array_like<X>, operand_element_t<X>, device_type_t<std::remove_cvref_t<X>>>;

/// A small table, such as a `std::array`, is a constant; a container that points to the host is
/// not.
template <class X>
concept host_memory =
    host_operand<X> && (!std::is_trivially_copyable_v<std::remove_cvref_t<X>> ||
                        std::is_array_v<std::remove_cvref_t<X>> ||
                        requires { typename std::remove_cvref_t<X>::element_type; });

template <class Op>
struct vectorized {
  Op op;

  template <class... X>
  auto operator()(X&&... x) const {
    constexpr bool on_device = !(host_memory<X> || ...);
    constexpr bool callable = std::invocable<const typename Op::callable&, const passed_t<X>&...>;
    static_assert(on_device, "a host container is not an operand: send it over with da::to_device");
    static_assert(callable || !on_device,
                  "the function does not take these element types: match its parameters, with "
                  "astype if need be");
    if constexpr (!on_device || !callable) {
      return refused_call();
    } else if constexpr ((array_like<X> || ...) &&
                         backend::may_hold_reference<typename Op::callable>) {
      return fuse(op, pass(std::forward<X>(x))...).eval();
    } else if constexpr ((array_like<X> || ...)) {
      return fuse(op, pass(std::forward<X>(x))...);
    } else {
      return op(pass(x)...);
    }
  }

  template <class... X>
    requires(distributed_like<X> || ...)
  auto operator()(X&&... x) const {
    return on_own_parts(*this, std::forward<X>(x)...);
  }

 private:
  template <class X>
  static std::conditional_t<array_like<X>, X&&, passed_t<X>> pass(X&& x) {
    return std::forward<X>(x);
  }
};

}  // namespace devarray::detail
