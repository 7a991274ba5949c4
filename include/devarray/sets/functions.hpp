// Arrays as sets. All but `isin` flatten their input, sort their result, and wait for its size.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/indexing/take.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/reduce/exact_conversion.hpp>
#include <devarray/sets/runs.hpp>
#include <devarray/shape/joining.hpp>
#include <devarray/sort/sorting.hpp>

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

/// The distinct values, in order. All NaNs count as one.
template <array_like X>
auto unique(const X& x, unique_options options = {}) {
  const detail::operation_scope named("unique");
  const auto sorted = devarray::sort(x, _);
  return detail::equal_runs(sorted, options.equal_nan).firsts(sorted);
}

/// The distinct values, in order, with each NaN a value of its own. So it is in the variants below.
template <array_like X>
auto unique_values(const X& x) {
  const detail::operation_scope named("unique_values");
  return devarray::unique(x, {.equal_nan = false});
}

/// The distinct values and how often each occurs: `auto [values, counts] = unique_counts(a)`.
template <array_like X>
unique_counts_result<value_type_t<X>> unique_counts(const X& x,
                                                    unique_options options = {.equal_nan = false}) {
  const detail::operation_scope named("unique_counts");
  const auto sorted = devarray::sort(x, _);
  const detail::equal_runs runs(sorted, options.equal_nan);
  return {runs.firsts(sorted), runs.lengths()};
}

/// The distinct values, where each first occurs, the indices that rebuild `x`, and the counts.
template <array_like X>
unique_all_result<value_type_t<X>> unique_all(const X& x,
                                              unique_options options = {.equal_nan = false}) {
  const detail::operation_scope named("unique_all");
  const auto flat = detail::readable(x).reshape({-1});
  const auto order = argsort(flat);
  const auto sorted = detail::gathered(flat, detail::distinct_picks(order));
  const detail::equal_runs runs(sorted, options.equal_nan);
  return {runs.firsts(sorted), runs.firsts(order), runs.numbers(order, x.shape()), runs.lengths()};
}

/// The distinct values, and the indices into them that rebuild `x`.
template <array_like X>
unique_inverse_result<value_type_t<X>> unique_inverse(const X& x, unique_options options = {
                                                                      .equal_nan = false}) {
  const detail::operation_scope named("unique_inverse");
  auto all = unique_all(x, options);
  return {std::move(all.values), std::move(all.inverse_indices)};
}

/// Whether each of `elements` equals one of `members`; NaN never does. Either may be a scalar.
template <class Elements, class Members = detail::braced_for<Elements>>
device_array<bool> isin(const Elements& elements, const Members& members,
                        isin_options options = {}) {
  if constexpr (array_like<Members>) {
    return detail::are_members(detail::array_or_scalar(elements), devarray::sort(members, _),
                               options.invert);
  } else {
    const auto member = detail::array_or_scalar(members);
    return isin(elements, full<std::remove_const_t<decltype(member)>>({}, member), options);
  }
}

/// The distinct values that are in both arrays. Integers stay integers.
template <array_like A, array_like B = detail::braced_for<A>>
auto intersect1d(const A& a, const B& b) {
  const detail::operation_scope named("intersect1d");
  const auto candidates = devarray::unique(a);
  using T = detail::shared_values_t<value_type_t<A>, value_type_t<B>>;
  return detail::cast_to<T>(candidates(isin(candidates, b))).eval();
}

/// The distinct values that are in either array.
/// Where the common type is floating, an integer that it would round is a `value_error`.
template <array_like A, array_like B = detail::braced_for<A>>
auto union1d(const A& a, const B& b) {
  const detail::operation_scope named("union1d");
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
template <array_like A, array_like B = detail::braced_for<A>>
auto setdiff1d(const A& a, const B& b) {
  const detail::operation_scope named("setdiff1d");
  const auto candidates = devarray::unique(a);
  return candidates(isin(candidates, b, {.invert = true})).eval();
}

}  // namespace devarray::inline DEVARRAY_ABI
