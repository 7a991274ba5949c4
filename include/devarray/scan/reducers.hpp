// What each scan does with values.
#pragma once

#include <devarray/reduce/reducers.hpp>

namespace devarray::detail {

/// The total before a run, as the nearest `float` and what that leaves over, and the run's end.
struct sum_origin {
  float high;
  float low;
  float whole_run;
  float end;

  DEVARRAY_FN sum_origin(double before, float run)
      : high(static_cast<float>(before)),
        low(-static_cast<float>(static_cast<double>(high) - before)),  // −0 changes no sign.
        whole_run(run),
        end(static_cast<float>(before + static_cast<double>(run))) {}

  /// The run ends exactly where the next begins. Otherwise the running sum of values that are not
  /// negative could fall there.
  DEVARRAY_FN float plus(float run) const {
    return to_bits(run) == to_bits(whole_run) ? end : high + (low + run);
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

  DEVARRAY_FN auto run_origin(running_sum_t<T> before, float run) const
    requires narrow_float<T> && floating<T>
  {
    return sum_origin(before, run);
  }
  DEVARRAY_FN bool origin_suffices(sum_origin origin) const { return is_finite(origin.high); }
  DEVARRAY_FN T finish_run(sum_origin origin, float run) const {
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
