// Sums of the products of two arrays' elements, as one reduction.
#pragma once

#include <devarray/matmul/multiply.hpp>
#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>

#include <string_view>

namespace devarray::detail {

template <class T>
struct factors {
  T first;
  T second;
};

template <class T, bool ConjugatesFirst>
struct factors_op {
  template <class A, class B>
  DEVARRAY_FN factors<T> operator()(A a, B b) const {
    const auto first = convert<T>(a);
    return {ConjugatesFirst ? conjugated(first) : first, convert<T>(b)};
  }
};

/// It takes the factors, since a product that overflows in a run must be made again in `double`.
template <narrow_float T>
struct dot_reducer : sum_reducer<T> {
  DEVARRAY_FN wide_t<T> as_total(factors<compute_t<T>> pair) const {
    return term_op<T>{}(pair.first, pair.second);
  }
  DEVARRAY_FN compute_t<T> start_run(factors<compute_t<T>> pair) const {
    return pair.first * pair.second;
  }
};

/// The sum of `a * b` over some axes, as `T`.
template <class T, bool ConjugatesFirst = false, class A, class B>
device_array<T> sum_of_products(std::string_view operation, const A& a, const B& b,
                                const axis_list& axes) {
  if constexpr (narrow_float<T>) {
    const auto pairs = fuse(factors_op<compute_t<T>, ConjugatesFirst>{}, a, b);
    return reduction(operation, pairs.shape(), axes).run(dot_reducer<T>{}, pairs);
  } else {
    const auto terms = fuse(term_op<T, ConjugatesFirst>{}, a, b);
    return reduction(operation, terms.shape(), axes).run(wide_sum_reducer<T>{}, terms);
  }
}

}  // namespace devarray::detail
