// Binary search in a sorted array.
#pragma once

#include <devarray/array.hpp>
#include <devarray/backend/atomic.hpp>
#include <devarray/math/operands.hpp>

#include <optional>

namespace devarray {

/// Where `searchsorted` puts a value among its equals.
enum class side : std::uint8_t { left, right };

}  // namespace devarray

namespace devarray::inline DEVARRAY_ABI {

/// The options of `searchsorted`.
struct searchsorted_options {
  devarray::side side = devarray::side::left;  ///< Before or after equal elements.
  /// The indices that sort the array, if it is not sorted. Checking them waits for the device.
  std::optional<device_view<const int64_t>> sorter{};
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// The number of elements that sort before a value, or with `is_right` not after it.
template <class Element>
struct search_op {
  static constexpr int cost = 64;
  const Element* sorted;
  int64_t size;
  bool is_right = false;
  const int64_t* sorter = nullptr;
  int* bad_indices = nullptr;  // Becomes positive if the sorter points outside the array.

  template <class Value>
  DEVARRAY_FN int64_t operator()(Value value) const {
    int64_t first = 0;
    // The steps do not depend on the values, so there is no branch to mispredict or diverge on.
    for (int64_t left = size; left > 0; left /= 2) {
      int64_t index = first + (left / 2);
      if (sorter != nullptr) {
        index = sorter[index];
        if (index < 0 || index >= size) return backend::atomic_add(bad_indices, 1);
      }
      const Element found = sorted[index];
      const bool goes_on = is_right ? !precedes(value, found) : precedes(found, value);
      first += (left - (left / 2)) & -static_cast<int64_t>(goes_on);
    }
    return first;
  }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// For each of `values`, an array or a scalar, the index at which it would go into `sorted` to keep
/// it in order. `sorted` has one axis and is in the order that `sort` gives.
template <detail::array_like X, class Values>
device_array<int64_t> searchsorted(const X& sorted, const Values& values,
                                   const searchsorted_options& options = {}) {
  using T = detail::value_type_t<X>;
  if (sorted.ndim() != 1) {
    detail::fail<value_error>("searchsorted: the sorted array must have one axis, not shape ",
                              sorted.shape());
  }
  const auto table = detail::contiguous<T>(sorted);
  detail::search_op<T> search{detail::read_pointer(table), table.size(),
                              options.side == side::right};
  if (!options.sorter) return detail::fuse(search, detail::array_or_scalar(values));

  if (options.sorter->shape() != sorted.shape()) {
    detail::fail<value_error>("searchsorted: a sorter of shape ", options.sorter->shape(),
                              " does not match shape ", sorted.shape());
  }
  using index = detail::dependent_t<int64_t, X>;
  const auto sorter = detail::contiguous<index>(*options.sorter);
  auto bad_indices = zeros<detail::dependent_t<int, X>>({});
  search.sorter = detail::read_pointer(sorter);
  search.bad_indices = bad_indices.data();
  device_array<index> found = detail::fuse(search, detail::array_or_scalar(values));
  if (bad_indices.item() != 0) {
    detail::fail<value_error>("searchsorted: the sorter has an index out of range for size ",
                              sorted.size());
  }
  return found;
}

}  // namespace devarray::inline DEVARRAY_ABI
