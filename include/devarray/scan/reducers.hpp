// What each scan does with values.
#pragma once

#include <devarray/reduce/reducers.hpp>

namespace devarray::detail {

template <class T>
struct running_sum : sum_reducer<T> {
  /// The identity is −0, since adding +0 would turn a first −0 into +0.
  DEVARRAY_FN running_sum_t<T> identity() const { return -convert<running_sum_t<T>>(0); }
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
