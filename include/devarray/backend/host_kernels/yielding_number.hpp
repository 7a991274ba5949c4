// Parameters for CUDA's functions with everyday names, such as `max`. An argument reaches them by a
// user-defined conversion, so a program's own function of that name, or the standard library's,
// always wins, and including devarray changes no call that already compiled.
#pragma once

#include <type_traits>
#include <utility>

namespace devarray::detail::backend {

// The order of the arithmetic types: of two operands, the higher gives the result its type.
std::integral_constant<int, 0> arithmetic_rank(int);
std::integral_constant<int, 1> arithmetic_rank(unsigned);
std::integral_constant<int, 2> arithmetic_rank(long);
std::integral_constant<int, 3> arithmetic_rank(long long);
std::integral_constant<int, 4> arithmetic_rank(unsigned long);
std::integral_constant<int, 5> arithmetic_rank(unsigned long long);
std::integral_constant<int, 6> arithmetic_rank(float);
std::integral_constant<int, 7> arithmetic_rank(double);

template <class T>
using arithmetic_rank_t = decltype(backend::arithmetic_rank(std::declval<T>()));

/// Takes, as a T, an argument whose rank is from `Least` to `Most` places below T's.
template <class T, int Least, int Most>
struct yielding_number {
  template <class A, int Below = arithmetic_rank_t<T>::value - arithmetic_rank_t<A>::value>
    requires(Least <= Below && Below <= Most)
  constexpr yielding_number(A argument) : value(static_cast<T>(argument)) {}

  T value;
};

template <class T>
using same_rank = yielding_number<T, 0, 0>;
template <class T>
using lower_rank = yielding_number<T, 1, 7>;
template <class T>
using up_to_rank = yielding_number<T, 0, 7>;
template <class T>
using any_number = yielding_number<T, -7, 7>;

}  // namespace devarray::detail::backend
