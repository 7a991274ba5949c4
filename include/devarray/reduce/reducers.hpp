// What each reduction does with values: its accumulator, its identity and its result.
#pragma once

#include <devarray/reduce/floating_product.hpp>
#include <devarray/reduce/totals.hpp>
#include <devarray/scalar/exact.hpp>

#include <cmath>
#include <concepts>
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

/// The type that sums and products of `T` accumulate in. Unsigned integers wrap without undefined
/// behaviour, and in double precision a long sum of narrower floats neither stalls nor overflows.
template <class T>
using running_sum_t = std::conditional_t<std::integral<T>, std::uint64_t, wide_t<T>>;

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

/// A run's true values, counted in narrow lanes.
struct count_shortcut {
  using accumulator = std::uint16_t;

  static std::uint16_t identity() { return 0; }
  static std::uint16_t as_total(const std::same_as<bool> auto& value) {
    return reinterpret_cast<const std::uint8_t&>(value);  // Bytes vectorise where bools do not.
  }
  static std::uint16_t combine(std::uint16_t a, std::uint16_t b) {
    return static_cast<std::uint16_t>(a + b);
  }
  static bool suffices(std::uint16_t /*count*/) { return true; }
  static std::uint64_t widened(std::uint16_t count) { return count; }
};

template <class T>
struct sum_reducer : converting_reducer<T, running_sum_t<T>>, sum_runs<T> {
  using accumulator = running_sum_t<T>;
  using shortcut = std::conditional_t<std::integral<T>, count_shortcut, void>;

  DEVARRAY_FN accumulator identity() const { return convert<accumulator>(0); }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const { return a + b; }
  DEVARRAY_FN accumulator end_run(compute_t<T> run) const { return convert<accumulator>(run); }
};

/// A sum that converts to `T` only at the end: integers wrap, and for `bool` it is `any`.
template <class T>
struct wide_sum_reducer : sum_reducer<T> {
  using run_total = void;

  template <class U>
  DEVARRAY_FN running_sum_t<T> as_total(U term) const {
    return convert<running_sum_t<T>>(term);
  }
};

/// A mean converted to `Result`. An `exact_real` stays exact if that is what is asked for.
template <class Result, class Centre>
DEVARRAY_FN Result rounded_mean(Centre mean) {
  if constexpr (std::same_as<Result, Centre>) {
    return mean;
  } else {
    return convert<Result>(to_wide(mean));
  }
}

/// The mean of `count` values of type `T`. It has no runs if the result is wider than they are.
template <class Result, class T>
struct mean_reducer
    : total_reducer<mean_total_t<T>,
                    std::conditional_t<narrow_float<Result>, sum_runs<T>, no_runs>> {
  using result_type = Result;
  using shortcut = std::conditional_t<std::same_as<T, double>, sum_shortcut, void>;

  double count;

  DEVARRAY_FN mean_total_t<T> as_total(T value) const { return mean_total_t<T>::of(value); }
  DEVARRAY_FN mean_total_t<T> end_run(compute_t<T> run) const { return mean_total_t<T>::of(run); }
  DEVARRAY_FN Result finish(mean_total_t<T> total) const {
    return rounded_mean<Result>(total.mean(count));
  }
};

template <class T>
struct integer_product_reducer : converting_reducer<T, std::uint64_t> {
  DEVARRAY_FN std::uint64_t identity() const { return 1; }
  DEVARRAY_FN std::uint64_t combine(std::uint64_t a, std::uint64_t b) const { return a * b; }
};

template <class T>
using product_reducer =
    std::conditional_t<std::integral<T>, integer_product_reducer<T>, floating_product_reducer<T>>;

template <class Reducer, int Neutral>
struct skipping_nan;

template <class Reducer, int Neutral>
struct shortcut_skipping_nan : std::type_identity<void> {};
template <class T, int Neutral>
struct shortcut_skipping_nan<floating_product_reducer<T>, Neutral>
    : std::type_identity<skipping_nan<typename floating_product_reducer<T>::shortcut, Neutral>> {};

/// Takes NaN for the integer `Neutral`.
template <class Reducer, int Neutral>
struct skipping_nan : Reducer {
  using shortcut = typename shortcut_skipping_nan<Reducer, Neutral>::type;

  template <class Value>
  DEVARRAY_FN typename Reducer::accumulator as_total(Value value) const {
    return Reducer::as_total(is_nan(value) ? convert<Value>(Neutral) : value);
  }
  template <class Value>
  DEVARRAY_FN auto start_run(Value value) const {
    return Reducer::start_run(is_nan(value) ? convert<Value>(Neutral) : value);
  }
};

/// `any` if `Decisive` is true, and `all` if it is false. Bytes vectorise where bools do not.
template <bool Decisive>
struct truth_reducer : converting_reducer<bool, std::uint8_t> {
  static constexpr std::uint8_t settled = Decisive ? 1 : 0;  ///< No later value changes this total.

  DEVARRAY_FN std::uint8_t identity() const { return Decisive ? 0 : 1; }
  DEVARRAY_FN std::uint8_t combine(std::uint8_t a, std::uint8_t b) const {
    return static_cast<std::uint8_t>(Decisive ? a | b : a & b);
  }
};

enum class extreme : std::uint8_t { least, greatest };

/// The identity of `min` or `max`: the value that is no more extreme than any other.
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
    const bool is_number = !is_nan(b);
    return is_number & !(Wanted == extreme::least ? a >= b : a <= b);
  }
}

template <extreme Wanted, class T>
struct extreme_reducer : converting_reducer<T, compute_t<T>> {
  using accumulator = compute_t<T>;

  DEVARRAY_FN accumulator identity() const { return weakest<Wanted, accumulator>(); }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    if (take_extreme_at_once<Wanted == extreme::least>(a, b)) return a;
    if constexpr (std::floating_point<accumulator>) {
      // The first line is one instruction, which keeps a NaN in `a`.
      const accumulator most = (Wanted == extreme::least ? b < a : b > a) ? b : a;
      return is_nan(b) ? b : most;
    } else {
      return beats<Wanted>(b, a) ? b : a;
    }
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

  using value_reducer = extreme_reducer<Wanted, T>;

  static bool prefers(compute_t<T> a, compute_t<T> b) { return beats<Wanted>(a, b); }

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

template <class T>
DEVARRAY_FN T not_a_number() {
  return convert<T>(std::numeric_limits<float>::quiet_NaN());
}

}  // namespace devarray::detail
