// From the arguments of the sorting functions to rows that the back end can sort.
#pragma once

#include <devarray/math/sequences.hpp>
#include <devarray/scan/along.hpp>
#include <devarray/sort/rows.hpp>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace devarray::detail {

/// `along_axis`, but it refuses any axis of a 0-d array, as NumPy's `sort` and `partition` do.
inline along_axis along_existing_axis(std::string_view operation, const dims& shape,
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

  /// The places, checked and counted from the front, each once and in increasing order. An empty
  /// array has none.
  std::vector<int64_t> ranks(std::string_view operation, const along_axis& along) const;

 private:
  template <class Range>
  void cover(const Range& places) {
    for (const integer place : places) places_.push_back(place.value);
  }

  std::vector<int64_t> places_;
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

/// Sorts by each key in turn, keeping ties in the order that the keys before it gave.
template <class Keys>
device_array<int64_t> order_by_keys(const Keys& keys, integer axis) {
  dims shape;
  std::optional<region> order;
  for_each_key(keys, [&]<class Key>(const Key& key) {
    if (order && key.shape() != shape) {
      fail<shape_error>("lexsort: the keys have shapes ", shape, " and ", key.shape());
    }
    shape = key.shape();
    if constexpr (require_order<value_type_t<Key>>()) {
      order = order_of_rows<value_type_t<Key>>(rows_along(key, {"lexsort", shape, axis}), false,
                                               order ? &*order : nullptr);
    }
  });
  if (!order) fail<value_error>("lexsort: there is no key to sort by");
  using index = dependent_t<int64_t, Keys>;
  return from_rows<index>(*order, along_axis("lexsort", shape, axis).axis).reshape(shape);
}

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/sort/along.ipp>
#endif
