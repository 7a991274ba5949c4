// Partitioning along an axis: by selection where that pays, and otherwise by sorting.
#pragma once

#include <devarray/backend/partition.hpp>
#include <devarray/sort/along.hpp>

#include <algorithm>
#include <vector>

namespace devarray::detail {

/// The type in which `T`s are selected. The back ends have no keys of one byte.
template <class T>
using selected_t = std::conditional_t<sizeof(T) == 1, std::int16_t, T>;

template <class T>
coded_rows<element_bits_t<T>> in_increasing_order(const region& rows) {
  return with_code(rows, key_code<T>(false, equal_values::stay_apart));
}

/// Contiguous rows parted at one rank, or the indices that part them.
template <class T, bool GivesOrder>
region parted_at(const region& rows, int64_t rank) {
  region result = allocate_region(rows.shape(), GivesOrder ? sizeof(int64_t) : sizeof(T));
  std::byte* const to = result.order_write();
  backend::partition_rows(in_increasing_order<T>(rows), rank,
                          reinterpret_cast<element_bits_t<T>*>(GivesOrder ? nullptr : to),
                          reinterpret_cast<int64_t*>(GivesOrder ? to : nullptr));
  return result;
}

/// The same for several ranks in increasing order: each parts what lies after the one before.
template <class T, bool GivesOrder>
region parted_at(const region& rows, const std::vector<int64_t>& ranks) {
  using element = std::conditional_t<GivesOrder, dependent_t<int64_t, T>, T>;
  region result = parted_at<T, GivesOrder>(rows, ranks.front());
  for (std::size_t k = 1; k < ranks.size(); ++k) {
    const int64_t start = ranks[k - 1] + 1;
    layout later = result.elements;
    later.offset += start;
    later.shape.back() -= start;
    const region rest = evaluate(lazy_input<element>(result.with(later)));
    if constexpr (GivesOrder) {
      const region order =
          parted_at<T, true>(reordered<element_bits_t<T>>(rows, rest), ranks[k] - start);
      store(result.with(later), lazy_input<element>(reordered<element>(rest, order)));
    } else {
      store(result.with(later), lazy_input<element>(parted_at<T, false>(rest, ranks[k] - start)));
    }
  }
  return result;
}

/// The partitioned values of `x`, or their indices.
template <bool GivesOrder, array_like X>
auto partitioned_along(std::string_view operation, const X& x, const partition_places& kth,
                       const along_axis& along) {
  using T = value_type_t<X>;
  constexpr std::size_t most_ranks = 3;  // Each takes a pass of its own.
  const std::vector<int64_t> ranks = kth.ranks(operation, along);
  if constexpr (numeric<T> && !complex_number<T>) {
    if (!ranks.empty() && ranks.size() <= most_ranks &&
        backend::selection_pays(along.length(), std::ssize(ranks)) && require_kernels<T>()) {
      using selected = selected_t<T>;
      const operation_scope named(operation);
      const auto rows = contiguous<selected>(view_of<const T>(rows_along(x, along)));
      const region result = parted_at<selected, GivesOrder>(access::region_of(rows), ranks);
      if constexpr (GivesOrder) {
        return from_rows<dependent_t<int64_t, X>>(result, along.axis);
      } else if constexpr (sizeof(T) == 1) {
        return adopt<T>(
            evaluate(converted<T>(lazy_input<selected>(back_to_axis(result, along.axis)))));
      } else {
        return from_rows<T>(result, along.axis);
      }
    }
  }
  if constexpr (GivesOrder) {
    return order_along(x, along, false);
  } else {
    return sorted_along(x, along, false);
  }
}

}  // namespace devarray::detail
