// Runs of equal values in a sorted array, and membership of one.
#pragma once

#include <devarray/array/operators.hpp>
#include <devarray/backend/for_each.hpp>
#include <devarray/backend/search.hpp>
#include <devarray/indexing/functions.hpp>
#include <devarray/indexing/take.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scan/functions.hpp>

#include <algorithm>
#include <concepts>

namespace devarray::detail {

template <class T>
struct begins_run_op {
  bool equal_nan;

  DEVARRAY_FN bool operator()(compute_t<T> before, compute_t<T> value) const {
    return all_hold(before != value, !all_hold(equal_nan, is_nan(before)));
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
  equal_runs(const device_array<T>& sorted, bool equal_nan) : begins_(empty<bool>(sorted.shape())) {
    if (sorted.size() == 0) return;
    begins_(slice(1)) = true;
    begins_(slice(1, _)) =
        fuse(begins_run_op<T>{equal_nan}, sorted(slice(_, -1)), sorted(slice(1, _)));
  }

  /// The first element of each run, from an array as long as the sorted one.
  template <class U>
  device_array<U> firsts(const device_array<U>& of) const {
    return adopt<U>(picks_by_mask({0, 1}, begins_).template gather<U>(access::region_of(of)));
  }

  device_array<index> lengths() const {
    using op = dependent_t<run_length_op, T>;
    const device_array<index> starts = flatnonzero(begins_);
    return fuse(op{read_pointer(starts), starts.size(), begins_.size()},
                flat_indices(starts.shape()));
  }

  /// The run of each element of the array that `order` sorted.
  device_array<index> numbers(const device_array<index>& order, const dims& shape) const {
    const region result = allocate_region(order.shape(), sizeof(index));
    distinct_picks(order).template assign<index>(result, cumsum(begins_) - 1);
    return adopt<index>(result).reshape(shape);
  }

 private:
  device_array<dependent_t<bool, T>> begins_;
};

/// A type for values that are both `A`s and `B`s. NumPy promotes int64 with uint64 to `double`.
template <class A, class B>
using shared_values_t =
    std::conditional_t<std::integral<A> && std::integral<B> && !std::integral<promote_t<A, B>>,
                       int64_t, promote_t<A, B>>;

template <class Element>
struct enter_member {
  const Element* sorted;
  bool* table;
  std::uint64_t table_size;

  DEVARRAY_FN void operator()(int64_t i) const {
    const std::uint64_t index = distance_above(sorted[i], sorted[0]);
    if (index < table_size && (i == 0 || sorted[i] != sorted[i - 1])) table[index] = true;
  }
};

/// Whether each of `values`, an array or a scalar, is among sorted members. Many integers are
/// looked up in a table, whose size follows theirs, since the members' range would cost a wait.
template <class Values, class T>
device_array<bool> are_members(const Values& values, const device_array<T>& sorted, bool invert) {
  is_member_op<T> is_member{{read_pointer(sorted), sorted.size()}, invert};
  device_array<bool> table;
  if constexpr (array_like<Values>) {
    if constexpr (tabulable<T, value_type_t<Values>>) {
      if (values.size() >= 4096 && sorted.size() > 0) {
        constexpr int64_t largest = sizeof(T) <= 2 ? (1 << 16) + 1 : 1 << 26;
        table = zeros<bool>({std::min(2 * (values.size() + sorted.size()), largest)});
        is_member.table = read_pointer(table);
        is_member.table_size = static_cast<std::uint64_t>(table.size());
        backend::for_each<int64_t>(
            {sorted.size()},
            enter_member<T>{read_pointer(sorted), write_pointer(device_view(table)),
                            is_member.table_size});
        count_launch();
      }
    }
  }
  return fuse(is_member, values);
}

}  // namespace devarray::detail
