// Calling a function at every index of a shape, with no grid to describe.
#pragma once

#include <devarray/backend/for_each.hpp>
#include <devarray/core/dims.hpp>
#include <devarray/kernel/arguments.hpp>
#include <devarray/scalar/dtype.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace devarray::detail {

template <class Result, class Class, class... Parameters>
std::tuple<std::remove_cvref_t<Parameters>...>* call_parameters(Result (Class::*)(Parameters...)
                                                                    const);

template <class Function, class... Index>
struct index_runner {
  const dims* shape;
  const Function* function;

  template <class... Parameters>
  void operator()(const Parameters&... parameters) const {
    backend::for_each<Index...>(*shape, *function, parameters...);
  }
};

/// The function's parameters, `All`, begin with one index for each axis.
template <class All, std::size_t... Axis, std::size_t... Rest, class Function, class... Arguments>
void for_each_index(std::index_sequence<Axis...> /*axes*/, std::index_sequence<Rest...> /*rest*/,
                    const dims& shape, const Function& function, Arguments&&... arguments) {
  constexpr int rank = sizeof...(Axis);
  using parameters = parameter_list<std::tuple_element_t<rank + Rest, All>...>;
  if constexpr (!(std::integral<std::tuple_element_t<Axis, All>> && ...)) {
    static_assert(never<All>,
                  "for_each's function takes an int64_t for each axis, then one parameter for "
                  "each argument");
  } else if constexpr (parameters::template accepts<Arguments...>()) {
    if (shape.rank() != rank) {
      fail<shape_error>("for_each: the function takes ", rank, " indices, but the shape is ",
                        shape);
    }
    const bool has_work = checked_size(shape) > 0;
    if (has_work && !(fits<std::tuple_element_t<Axis, All>>(shape[Axis] - 1) && ...)) {
      fail<shape_error>("for_each: the shape ", shape, " needs wider indices: declare int64_t");
    }
    parameters::call("for_each", has_work,
                     index_runner<Function, std::tuple_element_t<Axis, All>...>{&shape, &function},
                     std::forward<Arguments>(arguments)...);
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Calls `function(i, j, …, arguments...)` at every index of `shape`, in parallel and in no
/// particular order. The function is a `DEVARRAY_FN` lambda or function object, and the arguments
/// are passed as by `launch`.
template <class Function, class... Arguments>
void for_each(const dims& shape, const Function& function, Arguments&&... arguments) {
  if constexpr (!requires { detail::call_parameters(&Function::operator()); }) {
    static_assert(detail::never<Function>,
                  "for_each needs a DEVARRAY_FN lambda, or an object with one const operator(), "
                  "whose parameter types are written out: no auto");
  } else {
    using all = std::remove_pointer_t<decltype(detail::call_parameters(&Function::operator()))>;
    constexpr std::size_t count = std::tuple_size_v<all>;
    constexpr std::size_t rest = std::min(count, sizeof...(Arguments));
    detail::for_each_index<all>(std::make_index_sequence<count - rest>{},
                                std::make_index_sequence<rest>{}, shape, function,
                                std::forward<Arguments>(arguments)...);
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
