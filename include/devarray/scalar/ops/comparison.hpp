// Comparing, classifying and choosing between single values.
#pragma once

#include <devarray/core/config.hpp>
#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/ops/arithmetic.hpp>
#include <devarray/scalar/ops/rules.hpp>

#include <cmath>
#include <concepts>
#include <limits>

namespace devarray::detail::ops {

/// The base of the six comparisons. They also take two different integer types, by value.
/// Complex numbers are ordered by real part, then imaginary part.
struct comparison : ufunc<kind::complex> {};

struct equal : comparison {
  template <class A, class B>
  DEVARRAY_FN bool operator()(A a, B b) const {
    if constexpr (std::same_as<A, B>)
      return a == b;
    else
      return integer_less(a, b) == integer_less(b, a);
  }
};

struct not_equal : comparison {
  template <class A, class B>
  DEVARRAY_FN bool operator()(A a, B b) const {
    return !equal{}(a, b);
  }
};

struct less : comparison {
  template <class A, class B>
  DEVARRAY_FN bool operator()(A a, B b) const {
    if constexpr (complex_number<A>) {
      const bool by_real = all_hold(a.real() < b.real(), !is_nan(a.imag()), !is_nan(b.imag()));
      const bool by_imag = all_hold(a.real() == b.real(), a.imag() < b.imag());
      return by_real | by_imag;
    } else if constexpr (std::same_as<A, B>) {
      return a < b;
    } else {
      return integer_less(a, b);
    }
  }
};

struct less_equal : comparison {
  template <class A, class B>
  DEVARRAY_FN bool operator()(A a, B b) const {
    if constexpr (complex_number<A>) {
      const bool is_less = less{}(a, b);
      const bool is_equal = all_hold(a.real() == b.real(), a.imag() == b.imag());
      return is_less | is_equal;
    } else if constexpr (std::same_as<A, B>) {
      return a <= b;
    } else {
      return !integer_less(b, a);
    }
  }
};

struct greater : comparison {
  template <class A, class B>
  DEVARRAY_FN bool operator()(A a, B b) const {
    return less{}(b, a);
  }
};

struct greater_equal : comparison {
  template <class A, class B>
  DEVARRAY_FN bool operator()(A a, B b) const {
    return less_equal{}(b, a);
  }
};

/// A comparison of integers with a scalar. One outside their range settles the answer beforehand,
/// so that the comparison can still be made in the array's own type.
template <class Comparison>
struct unless_settled {
  bool settled;
  bool answer;

  template <class T>
  DEVARRAY_FN bool operator()(T a, T b) const {
    const bool compared = Comparison{}(a, b);
    return (compared & !settled) | (answer & settled);
  }
};

struct isnan : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN bool operator()(T x) const {
    return is_nan(x);
  }
};

struct isinf : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN bool operator()([[maybe_unused]] T x) const {
    if constexpr (std::integral<T>)
      return false;
    else if constexpr (complex_number<T>)
      return (*this)(x.real()) || (*this)(x.imag());
    else
      return std::fabs(x) == std::numeric_limits<T>::infinity();
  }
};

struct isfinite : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN bool operator()([[maybe_unused]] T x) const {
    if constexpr (std::integral<T>)
      return true;
    else if constexpr (complex_number<T>)
      return (*this)(x.real()) && (*this)(x.imag());
    else
      return std::fabs(x) < std::numeric_limits<T>::infinity();
  }
};

struct isposinf : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN bool operator()(T x) const {
    return x == std::numeric_limits<T>::infinity();
  }
};

struct isneginf : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN bool operator()(T x) const {
    return isposinf{}(-x);
  }
};

struct signbit : ufunc<kind::real, promotion::to_inexact> {
  template <class T>
  DEVARRAY_FN bool operator()(T x) const {
    // g++ 12 crashes when it vectorises std::signbit of a widened float16.
    return (to_bits(x) >> ((8 * sizeof(T)) - 1)) != 0;
  }
};

struct where {
  template <class T>
  DEVARRAY_FN T operator()(bool condition, T a, T b) const {
    if constexpr (std::floating_point<T>)
      return blend(condition, a, b);
    else if constexpr (complex_number<T>)
      return {blend(condition, a.real(), b.real()), blend(condition, a.imag(), b.imag())};
    else if constexpr (std::same_as<T, bool>)
      return (condition & a) | (!condition & b);
    else
      return condition ? a : b;
  }
};

/// The operand that comes first by `Order`; with a NaN, either that or the other operand.
template <class Order, bool PropagatesNan>
struct extremum : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN T operator()(T a, T b) const {
    if constexpr (complex_number<T>) {
      const T tested = PropagatesNan ? a : b;
      const bool is_first = Order{}(a, b);
      const bool is_number = all_hold(!is_nan(tested.real()), !is_nan(tested.imag()));
      return where{}(is_first | !is_number, a, b);
    } else if constexpr (std::same_as<T, bool>) {
      return std::same_as<Order, greater> ? a | b : a & b;
    } else {
      const T first = Order{}(a, b) ? a : b;
      return is_nan(PropagatesNan ? a : b) ? a : first;
    }
  }
};

using maximum = extremum<greater, true>;
using minimum = extremum<less, true>;
using fmax = extremum<greater, false>;
using fmin = extremum<less, false>;

struct clip : ufunc<kind::complex> {
  template <class T>
  DEVARRAY_FN T operator()(T x, T low, T high) const {
    return minimum{}(high, maximum{}(low, x));
  }
};

struct isclose : ufunc<kind::complex, promotion::to_double> {
  double rtol;
  double atol;
  bool equal_nan;

  template <class T>
  DEVARRAY_FN bool operator()(T a, T b) const {
    using Real = real_t<T>;
    // Near the top of the range, the distance and the modulus could overflow.
    const Real size = maximum{}(std::fabs(real{}(b)), std::fabs(imag{}(b)));
    const Real scale = blend(size > std::numeric_limits<Real>::max() / 8, Real{0.125}, Real{1});
    const Real tolerance = add{}(multiply{}(static_cast<Real>(atol), scale),
                                 multiply{}(static_cast<Real>(rtol), abs{}(b * scale)));
    const bool near = abs{}(subtract{}(a * scale, b * scale)) <= tolerance;
    const bool finite = isfinite{}(b);
    const bool a_is_nan = is_nan(a);
    const bool b_is_nan = is_nan(b);
    return (near & finite) | (a == b) | (equal_nan & a_is_nan & b_is_nan);
  }
};

/// `isclose` where an operand is a 64-bit integer. Each keeps its own type.
struct isclose_by_value {
  double rtol;
  double atol;

  template <class A, class B>
  DEVARRAY_FN bool operator()(A a, B b) const {
    const double distance = abs{}(difference(a, b));
    const double tolerance = add{}(atol, multiply{}(rtol, abs{}(to_wide(b))));
    return distance == 0 || (distance <= tolerance && is_finite(to_wide(b)));
  }
};

}  // namespace devarray::detail::ops
