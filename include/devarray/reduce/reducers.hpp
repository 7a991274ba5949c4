// What each reduction does with values: its accumulator, its identity and its result.
#pragma once

#include <devarray/scalar/dtype.hpp>

#include <cstdint>
#include <limits>

namespace devarray::detail {

/// The type of a sum or a product: NumPy widens integers to 64 bits.
template <class T>
using sum_t = std::conditional_t<
    !std::integral<T>, T,
    std::conditional_t<kind_of<T> == kind::unsigned_integer, std::uint64_t, std::int64_t>>;

/// The type of a mean.
template <class T>
using mean_t = std::conditional_t<std::integral<T>, double, T>;

/// The type that products of `T` accumulate in. Unsigned integers wrap without undefined behaviour.
template <class T>
using running_product_t = std::conditional_t<std::integral<T>, std::uint64_t, compute_t<T>>;

/// The type that sums of `T` accumulate in. Single precision goes to double, so that its sums
/// hardly depend on their order.
template <class T>
using running_sum_t = std::conditional_t<one_of<T, float, complex<float>>, promote_t<T, double>,
                                         running_product_t<T>>;

/// Converts values to `Result`, and accumulates them as `Accumulator`.
template <class Result, class Accumulator>
struct converting_reducer {
  using accumulator = Accumulator;
  using result_type = Result;

  template <class T>
  DEVARRAY_FN accumulator as_total(T value) const {
    return convert<accumulator>(convert<Result>(value));
  }
  DEVARRAY_FN result_type finish(accumulator total) const { return convert<Result>(total); }
};

template <class T>
struct sum_reducer : converting_reducer<T, running_sum_t<T>> {
  using accumulator = running_sum_t<T>;

  DEVARRAY_FN accumulator identity() const { return convert<accumulator>(0); }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const { return a + b; }
};

/// A sum over `divisor`.
template <class T>
struct mean_reducer : sum_reducer<T> {
  real_t<running_sum_t<T>> divisor;

  DEVARRAY_FN T finish(running_sum_t<T> total) const {
    if constexpr (complex_number<T>) {
      return convert<T>(running_sum_t<T>(total.real() / divisor, total.imag() / divisor));
    } else {
      return convert<T>(total / divisor);
    }
  }
};

template <class T>
struct product_reducer : converting_reducer<T, running_product_t<T>> {
  using accumulator = running_product_t<T>;

  DEVARRAY_FN accumulator identity() const { return convert<accumulator>(1); }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    if constexpr (complex_number<T>) {
      // Times 1 + 0i, an infinite part would turn the other into NaN.
      if (a == identity()) return b;
      if (b == identity()) return a;
    }
    return a * b;
  }
};

/// `any` if `Decisive` is true, and `all` if it is false. Bytes vectorise where bools do not.
template <bool Decisive>
struct truth_reducer : converting_reducer<bool, std::uint8_t> {
  DEVARRAY_FN std::uint8_t identity() const { return Decisive ? 0 : 1; }
  DEVARRAY_FN std::uint8_t combine(std::uint8_t a, std::uint8_t b) const {
    return static_cast<std::uint8_t>(Decisive ? a | b : a & b);
  }
};

enum class extreme : std::uint8_t { least, greatest };

/// The value that loses to every other.
template <extreme Wanted, class T>
DEVARRAY_FN T weakest() {
  if constexpr (complex_number<T>) {
    return {weakest<Wanted, real_t<T>>(), weakest<Wanted, real_t<T>>()};
  } else if constexpr (floating<T>) {
    constexpr T infinity = std::numeric_limits<T>::infinity();
    return Wanted == extreme::least ? infinity : -infinity;
  } else {
    return Wanted == extreme::least ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  }
}

/// Whether `a` is strictly more extreme than `b`. NaN beats every number.
template <extreme Wanted, class T>
DEVARRAY_FN bool beats(T a, T b) {
  if constexpr (complex_number<T>) {
    if (is_nan(a) || is_nan(b)) return !is_nan(b);
    return Wanted == extreme::least ? sorts_before(a, b) : sorts_before(b, a);
  } else {
    return !is_nan(b) && !(Wanted == extreme::least ? a >= b : a <= b);
  }
}

template <extreme Wanted, class T>
struct extreme_reducer : converting_reducer<T, compute_t<T>> {
  using accumulator = compute_t<T>;

  DEVARRAY_FN accumulator identity() const { return weakest<Wanted, accumulator>(); }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return beats<Wanted>(b, a) ? b : a;
  }
};

template <class T>
struct indexed {
  T value;
  std::int64_t index;
};

struct with_index_op {
  template <class T>
  DEVARRAY_FN indexed<compute_t<T>> operator()(T value, std::int64_t index) const {
    return {static_cast<compute_t<T>>(value), index};
  }
};

/// Ties go to the lower index, so the result does not depend on the order of combining.
template <extreme Wanted, class T>
struct extreme_index_reducer {
  using accumulator = indexed<compute_t<T>>;
  using result_type = std::int64_t;

  DEVARRAY_FN accumulator identity() const {
    return {weakest<Wanted, compute_t<T>>(), std::numeric_limits<std::int64_t>::max()};
  }
  DEVARRAY_FN accumulator as_total(accumulator candidate) const { return candidate; }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    const bool b_wins =
        b.index < a.index ? !beats<Wanted>(a.value, b.value) : beats<Wanted>(b.value, a.value);
    return b_wins ? b : a;
  }
  DEVARRAY_FN result_type finish(accumulator winner) const { return winner.index; }
};

}  // namespace devarray::detail
