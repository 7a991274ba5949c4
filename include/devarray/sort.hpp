// Sorting along an axis, and searching. NaN comes last, and complex numbers go by real part first.
#pragma once

#include <devarray/shape/join.hpp>
#include <devarray/sort/rows.hpp>
#include <devarray/sort/search.hpp>

#include <optional>

namespace devarray {

/// The options of `sort` and `argsort`.
struct sort_options {
  bool descending = false;  ///< Whether the greatest comes first. NaN still comes last.
};

}  // namespace devarray

namespace devarray::detail {

/// Of the functions that take an axis here, NumPy lets only some treat a 0-d array as having one.
inline along_axis along_real_axis(std::string_view operation, const dims& shape,
                                  optional_axis axis) {
  if (axis.axis) normalize_axis(operation, *axis.axis, shape.rank());
  return {operation, shape, axis};
}

/// The places to partition at: an integer, or a list in braces or in a container.
class partition_places {
 public:
  template <std::integral I>
  partition_places(I place) : partition_places({integer(place)}) {}
  partition_places(std::initializer_list<integer> places) { cover(places); }
  template <host_range Range>
  partition_places(const Range& places) {
    cover(places);
  }

  void check(std::string_view operation, const along_axis& along) const {
    if (product(along.shape) == 0 || (least_ >= -along.length() && greatest_ < along.length()))
      return;
    fail<value_error>(operation, ": kth ", greatest_ < along.length() ? least_ : greatest_,
                      " is out of range for axis ", along.axis, " with size ", along.length());
  }

 private:
  template <class Range>
  void cover(const Range& places) {
    for (const integer place : places) {
      least_ = std::min(least_, place.value);
      greatest_ = std::max(greatest_, place.value);
    }
  }

  int64_t least_ = 0;
  int64_t greatest_ = 0;
};

template <array_like X>
device_array<value_type_t<X>> sorted_along(const X& x, const along_axis& along, bool descending) {
  using T = value_type_t<X>;
  if constexpr (require_order<T>()) {
    return sorted_rows<T>(rows_along(x, along), along.axis, descending);
  } else {
    return {};
  }
}

template <array_like X>
device_array<int64_t> order_along(const X& x, const along_axis& along, bool descending) {
  using T = value_type_t<X>;
  if constexpr (require_order<T>()) {
    using index = dependent_t<int64_t, X>;
    return from_rows<index>(order_of_rows<T>(rows_along(x, along), descending), along.axis);
  } else {
    return {};
  }
}

/// Calls `visit` on each array of a tuple or a range, or on each slice of an array's first axis.
template <class Keys, class Visit>
void for_each_key(const Keys& keys, const Visit& visit) {
  if constexpr (array_like<Keys>) {
    const auto whole = readable(keys);
    const int64_t count = whole.ndim() > 0 ? whole.shape(0) : 0;
    for (int64_t k = 0; k < count; ++k) visit(whole(k, ellipsis));
  } else {
    for_each_array(keys, visit);
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The values in order along an axis, or with `_` flattened. Each keeps its bits. Like NumPy's, it
/// is not stable, which shows only among zeros of both signs and among NaNs.
template <detail::array_like X>
auto sort(const X& x, detail::optional_axis axis, sort_options options = {}) {
  return detail::sorted_along(x, detail::along_real_axis("sort", x.shape(), axis),
                              options.descending);
}
template <detail::array_like X>
auto sort(const X& x, sort_options options = {}) {
  return devarray::sort(x, -1, options);
}

/// The indices that sort an axis. Stable in either direction: equal values, the two zeros and all
/// NaNs keep their order.
template <detail::array_like X>
device_array<int64_t> argsort(const X& x, detail::optional_axis axis, sort_options options = {}) {
  return detail::order_along(x, {"argsort", x.shape(), axis}, options.descending);
}
template <detail::array_like X>
device_array<int64_t> argsort(const X& x, sort_options options = {}) {
  return argsort(x, -1, options);
}

/// The values with each `kth` where `sort` puts it, none greater before it and none less after it.
/// It costs as much as `sort`.
template <detail::array_like X>
auto partition(const X& x, const detail::partition_places& kth, detail::optional_axis axis = -1) {
  const detail::along_axis along = detail::along_real_axis("partition", x.shape(), axis);
  kth.check("partition", along);
  return detail::sorted_along(x, along, false);
}

/// The indices that partition an axis. It costs as much as `argsort`.
template <detail::array_like X>
device_array<int64_t> argpartition(const X& x, const detail::partition_places& kth,
                                   detail::optional_axis axis = -1) {
  const detail::along_axis along("argpartition", x.shape(), axis);
  kth.check("argpartition", along);
  return detail::order_along(x, along, false);
}

/// The indices that sort stably by several keys of one shape, the last of which counts most. They
/// are a tuple or a range of arrays, or lie along the first axis of one array.
template <class Keys>
device_array<int64_t> lexsort(const Keys& keys, integer axis = -1) {
  dims shape;
  std::optional<detail::region> order;
  detail::for_each_key(keys, [&]<class Key>(const Key& key) {
    if (order && key.shape() != shape) {
      detail::fail<shape_error>("lexsort: the keys have shapes ", shape, " and ", key.shape());
    }
    shape = key.shape();
    if constexpr (detail::require_order<detail::value_type_t<Key>>()) {
      order = detail::order_of_rows<detail::value_type_t<Key>>(
          detail::rows_along(key, {"lexsort", shape, axis}), false, order ? &*order : nullptr);
    }
  });
  if (!order) detail::fail<value_error>("lexsort: there is no key to sort by");
  using index = detail::dependent_t<int64_t, Keys>;
  return detail::from_rows<index>(*order, detail::along_axis("lexsort", shape, axis).axis)
      .reshape(shape);
}

}  // namespace devarray::inline DEVARRAY_ABI
