// Finding least and greatest values, and their indices.
#pragma once

#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/ops/comparison.hpp>

#include <concepts>
#include <string_view>
#include <utility>

namespace devarray::detail {

template <class T>
struct extremes {
  T least;
  T greatest;
};

/// The least and the greatest value in one pass. Both are NaN if any value is.
template <class T>
struct extremes_reducer {
  using accumulator = extremes<compute_t<T>>;
  using result_type = accumulator;
  using lower = extreme_reducer<extreme::least, T>;
  using upper = extreme_reducer<extreme::greatest, T>;
  static constexpr bool is_real = !complex_number<T>;

  DEVARRAY_FN accumulator identity() const { return {lower{}.identity(), upper{}.identity()}; }
  DEVARRAY_FN accumulator as_total(T value) const {
    return {lower{}.as_total(value), upper{}.as_total(value)};
  }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {lower{}.combine(a.least, b.least), upper{}.combine(a.greatest, b.greatest)};
  }
  DEVARRAY_FN result_type finish(accumulator found) const { return found; }
};

/// The least and the greatest value of `x`, which is not empty. Waits for the device.
template <array_like X>
auto extremes_of(std::string_view operation, const X& x) {
  const operation_scope named(operation);
  return reduction(operation, x.shape(), _).run(extremes_reducer<value_type_t<X>>{}, x).item();
}

template <extreme Wanted, class T>
struct nan_extreme_reducer : converting_reducer<T, compute_t<T>> {
  using accumulator = compute_t<T>;

  DEVARRAY_FN accumulator identity() const { return not_a_number<accumulator>(); }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return std::conditional_t<Wanted == extreme::least, ops::fmin, ops::fmax>{}(a, b);
  }
};

/// Where all values are NaN, the result is the identity's index, which no element has.
template <extreme Wanted, class T>
struct nan_extreme_index_reducer : extreme_index_reducer<Wanted, T> {
  using value_reducer = nan_extreme_reducer<Wanted, T>;

  static bool prefers(compute_t<T> a, compute_t<T> b) {
    const bool is_number = !is_nan(a);
    const bool fills_gap = is_nan(b);
    const bool is_better = beats<Wanted>(a, b);
    return is_number & (fills_gap | is_better);
  }

  DEVARRAY_FN indexed<compute_t<T>> as_total(indexed<compute_t<T>> candidate) const {
    return is_nan(candidate.value) ? this->identity() : candidate;
  }
};

template <extreme Wanted, array_like X>
auto extreme_value(const reduction& over, X&& x) {
  over.require_elements();
  return over.run(extreme_reducer<Wanted, value_type_t<X>>{}, std::forward<X>(x));
}

template <extreme Wanted, array_like X>
device_array<int64_t> extreme_index(const reduction& over, X&& x) {
  over.require_elements();
  return over.run(extreme_index_reducer<Wanted, value_type_t<X>>{}, std::forward<X>(x));
}

template <extreme Wanted, array_like X>
auto nan_extreme_value(const reduction& over, const X& x) {
  if constexpr (std::integral<value_type_t<X>>) {
    return extreme_value<Wanted>(over, x);
  } else {
    over.require_elements();
    return over.run(nan_extreme_reducer<Wanted, value_type_t<X>>{}, x);
  }
}

template <extreme Wanted, array_like X>
device_array<int64_t> nan_extreme_index(const reduction& over, const X& x) {
  if constexpr (std::integral<value_type_t<X>>) {
    return extreme_index<Wanted>(over, x);
  } else {
    over.require_elements();
    auto indices = over.run(nan_extreme_index_reducer<Wanted, value_type_t<X>>{}, x);
    if (indices.size() > 0 &&
        extreme_value<extreme::greatest>({over.name, indices.shape(), _}, indices).item() >=
            over.length()) {
      fail<value_error>(over.name, ": a slice along the axes ", over.axes, " is all NaN");
    }
    return indices;
  }
}

}  // namespace devarray::detail
