// Runs of equal values in a sorted array, and membership of one.
#pragma once

#include <devarray/array/operators.hpp>
#include <devarray/indexing/functions.hpp>
#include <devarray/indexing/take.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/search.hpp>
#include <devarray/scan/functions.hpp>

#include <concepts>

namespace devarray::detail {

template <class T>
struct begins_run_op {
  const T* sorted;
  bool equal_nan;

  DEVARRAY_FN bool operator()(int64_t index) const {
    if (index == 0) return true;
    const compute_t<T> before = sorted[index - 1];
    const compute_t<T> value = sorted[index];
    return before != value && !(equal_nan && is_nan(before));
  }
};

struct run_length_op {
  const int64_t* starts;
  int64_t runs;
  int64_t size;

  DEVARRAY_FN int64_t operator()(int64_t run) const {
    return (run + 1 < runs ? starts[run + 1] : size) - starts[run];
  }
};

/// Picks along the one axis, by indices that are known to be in range and all different.
inline index_picks distinct_picks(const device_array<int64_t>& indices) {
  return {{0, 1}, make_operand(access::region_of(indices)), true};
}

/// The runs of equal values in a sorted array.
template <class T>
class equal_runs {
  using index = index_t<T>;

 public:
  equal_runs(const device_array<T>& sorted, bool equal_nan)
      : begins_(fuse(begins_run_op<T>{sorted.data(), equal_nan}, flat_indices(sorted.shape()))),
        starts_(flatnonzero(begins_)) {}

  /// The first element of each run, from an array as long as the sorted one.
  template <class U>
  device_array<U> firsts(const device_array<U>& of) const {
    return gathered(of, distinct_picks(starts_));
  }

  device_array<index> lengths() const {
    using op = dependent_t<run_length_op, T>;
    return fuse(op{starts_.data(), starts_.size(), begins_.size()}, flat_indices(starts_.shape()));
  }

  /// The run of each element of the array that `order` sorted.
  device_array<index> numbers(const device_array<index>& order, const dims& shape) const {
    const region result = allocate_region(order.shape(), sizeof(index));
    distinct_picks(order).template assign<index>(result, cumsum(begins_) - 1);
    return adopt<index>(result).reshape(shape);
  }

 private:
  device_array<dependent_t<bool, T>> begins_;
  device_array<index> starts_;
};

/// A type for values that are both `A`s and `B`s. NumPy promotes int64 with uint64 to `double`.
template <class A, class B>
using shared_values_t =
    std::conditional_t<std::integral<A> && std::integral<B> && !std::integral<promote_t<A, B>>,
                       int64_t, promote_t<A, B>>;

template <class Element>
struct is_member_op {
  static constexpr int cost = search_op<Element>::cost;
  search_op<Element> search;
  bool invert;

  template <class Value>
  DEVARRAY_FN bool operator()(Value value) const {
    const int64_t place = search(value);
    const bool found =
        place < search.size && !is_nan(value) && !precedes(value, search.sorted[place]);
    return found != invert;
  }
};

}  // namespace devarray::detail
