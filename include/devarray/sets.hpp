// Arrays as sets. All but `isin` flatten their input, sort their result, and wait for its size.
#pragma once

#include <devarray/indexing.hpp>
#include <devarray/math.hpp>
#include <devarray/reduce/narrowing.hpp>
#include <devarray/scan.hpp>
#include <devarray/sort.hpp>

#include <tuple>

namespace devarray {

/// The options of `unique` and its variants.
struct unique_options {
  bool equal_nan = true;  ///< Whether all NaNs count as one value.
};

/// The options of `isin`.
struct isin_options {
  bool invert = false;  ///< Whether to mark the elements that are absent instead.
};

}  // namespace devarray

namespace devarray::inline DEVARRAY_ABI {

/// What `unique_counts` returns.
template <class T>
struct unique_counts_result {
  device_array<T> values;
  device_array<int64_t> counts;  ///< How often each value occurs.
};

/// What `unique_inverse` returns.
template <class T>
struct unique_inverse_result {
  device_array<T> values;
  device_array<int64_t> inverse_indices;  ///< Each element's index in `values`, in its own shape.
};

/// What `unique_all` returns.
template <class T>
struct unique_all_result {
  device_array<T> values;
  device_array<int64_t> indices;          ///< Where each value first occurs, in C order.
  device_array<int64_t> inverse_indices;  ///< Each element's index in `values`, in its own shape.
  device_array<int64_t> counts;           ///< How often each value occurs.
};

}  // namespace devarray::inline DEVARRAY_ABI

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
  equal_runs(const device_array<T>& sorted, unique_options options)
      : begins_(
            fuse(begins_run_op<T>{sorted.data(), options.equal_nan}, flat_indices(sorted.shape()))),
        starts_(flatnonzero(begins_)) {}

  /// The first element of each run, from an array as long as the sorted one.
  template <class U>
  device_array<U> firsts(const device_array<U>& of) const {
    return gathered(of, distinct_picks(starts_));
  }

  device_array<index> lengths() const {
    using op = std::conditional_t<never<T>, void, run_length_op>;
    return fuse(op{starts_.data(), starts_.size(), begins_.size()}, flat_indices(starts_.shape()));
  }

  /// The run of each element of the array that `order` sorted.
  device_array<index> numbers(const device_array<index>& order, const dims& shape) const {
    const region result = allocate_region(order.shape(), sizeof(index));
    distinct_picks(order).template assign<index>(result, cumsum(begins_) - 1);
    return adopt<index>(result).reshape(shape);
  }

 private:
  device_array<std::conditional_t<never<T>, void, bool>> begins_;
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

namespace devarray::inline DEVARRAY_ABI {

/// The distinct values, in order. All NaNs count as one.
template <detail::array_like X>
auto unique(const X& x, unique_options options = {}) {
  const auto sorted = devarray::sort(x, _);
  return detail::equal_runs(sorted, options).firsts(sorted);
}

/// The same, but as in the array API and in the variants below, each NaN is a value of its own.
template <detail::array_like X>
auto unique_values(const X& x) {
  return devarray::unique(x, {.equal_nan = false});
}

/// The distinct values and how often each occurs: `auto [values, counts] = unique_counts(a)`.
template <detail::array_like X>
unique_counts_result<detail::value_type_t<X>> unique_counts(const X& x, unique_options options = {
                                                                            .equal_nan = false}) {
  const auto sorted = devarray::sort(x, _);
  const detail::equal_runs runs(sorted, options);
  return {runs.firsts(sorted), runs.lengths()};
}

/// The distinct values, where each first occurs, the indices that rebuild `x`, and the counts.
template <detail::array_like X>
unique_all_result<detail::value_type_t<X>> unique_all(const X& x, unique_options options = {
                                                                      .equal_nan = false}) {
  const auto flat = detail::readable(x).reshape({-1});
  const auto order = argsort(flat);
  const auto sorted = detail::gathered(flat, detail::distinct_picks(order));
  const detail::equal_runs runs(sorted, options);
  return {runs.firsts(sorted), runs.firsts(order), runs.numbers(order, x.shape()), runs.lengths()};
}

/// The distinct values, and the indices into them that rebuild `x`.
template <detail::array_like X>
unique_inverse_result<detail::value_type_t<X>> unique_inverse(const X& x, unique_options options = {
                                                                              .equal_nan = false}) {
  auto all = unique_all(x, options);
  return {std::move(all.values), std::move(all.inverse_indices)};
}

/// Whether each of `elements` equals one of `members`; NaN never does. Either may be a scalar.
template <class Elements, class Members>
device_array<bool> isin(const Elements& elements, const Members& members,
                        isin_options options = {}) {
  if constexpr (detail::array_like<Members>) {
    const auto sorted = devarray::sort(members, _);
    const detail::is_member_op<detail::value_type_t<Members>> is_member{
        {sorted.data(), sorted.size()}, options.invert};
    return detail::fuse(is_member, detail::array_or_scalar(elements));
  } else {
    const auto member = detail::array_or_scalar(members);
    return isin(elements, full<std::remove_const_t<decltype(member)>>({}, member), options);
  }
}

/// The distinct values that are in both arrays. Integers stay integers.
template <detail::array_like A, detail::array_like B>
auto intersect1d(const A& a, const B& b) {
  const auto candidates = devarray::unique(a);
  using T = detail::shared_values_t<value_type_t<A>, value_type_t<B>>;
  return detail::cast_to<T>(candidates(isin(candidates, b))).eval();
}

/// The distinct values that are in either array.
/// Where the common type is floating, an integer that it would round is a `value_error`.
template <detail::array_like A, detail::array_like B>
auto union1d(const A& a, const B& b) {
  using T = detail::promote_t<value_type_t<A>, value_type_t<B>>;
  if (!detail::all_convert_exactly<T>("union1d", a) ||
      !detail::all_convert_exactly<T>("union1d", b)) {
    detail::fail<value_error>(
        "union1d: the common type, ", detail::dtype_name<T>(),
        ", would round some integers: give both arrays one type with .astype<T>()");
  }
  return devarray::unique(concatenate(std::tie(a, b), _));
}

/// The distinct values of `a` that are not in `b`.
template <detail::array_like A, detail::array_like B>
auto setdiff1d(const A& a, const B& b) {
  const auto candidates = devarray::unique(a);
  return candidates(isin(candidates, b, {.invert = true})).eval();
}

}  // namespace devarray::inline DEVARRAY_ABI
