// What each scan does with values.
#pragma once

#include <devarray/reduce/reducers.hpp>

namespace devarray::detail {

/// A `double` as the nearest `float` and what that leaves over.
struct split_double {
  float high;
  float low;

  DEVARRAY_FN static split_double of(double value) {
    const auto nearest = static_cast<float>(value);
    return {nearest, static_cast<float>(value - static_cast<double>(nearest))};
  }

  /// The sum with `term`, rounded once. Rounded twice, the running sum of values that are not
  /// negative could fall where one run meets the next.
  DEVARRAY_FN float plus(float term) const {
    const float sum = rounded_add(high, term);
    const float taken = sum - high;
    const float rest = ((high - (sum - taken)) + (term - taken)) + low;
    return std::fabs(rest) > 0 ? sum + rest : sum;  // Keeps the sign of zero, and infinity.
  }
};

template <class T>
struct running_sum : sum_reducer<T> {
  /// The identities are −0, since adding +0 would turn a first −0 into +0.
  DEVARRAY_FN running_sum_t<T> identity() const { return -convert<running_sum_t<T>>(0); }
  DEVARRAY_FN auto empty_run() const
    requires narrow_float<T>
  {
    return -convert<compute_t<T>>(0);
  }

  DEVARRAY_FN auto run_origin(running_sum_t<T> before) const
    requires narrow_float<T> && floating<T>
  {
    return split_double::of(before);
  }
  DEVARRAY_FN bool origin_suffices(split_double origin) const { return is_finite(origin.high); }
  DEVARRAY_FN T finish_run(split_double origin, float run) const {
    return convert<T>(origin.plus(run));
  }
};

/// A user's operator comes with no identity, so a total knows whether it holds anything.
template <class T, class Op>
struct user_scan {
  using result_type = T;
  struct accumulator {
    T value;
    bool is_set;
  };

  Op op;

  DEVARRAY_FN accumulator identity() const { return {}; }
  DEVARRAY_FN accumulator as_total(const T& value) const { return {value, true}; }
  DEVARRAY_FN accumulator combine(const accumulator& a, const accumulator& b) const {
    if (!a.is_set) return b;
    if (!b.is_set) return a;
    return {static_cast<T>(op(a.value, b.value)), true};
  }
  DEVARRAY_FN T finish(const accumulator& total) const { return total.value; }
};

}  // namespace devarray::detail
