// One integer for each part along an axis, which orders the parts as a dictionary would.
//
// Each element becomes its rank among those in the same place of the other parts, and several ranks
// fit one integer. Repeating that leaves one, after about two sorts' work however long the parts
// are.
#pragma once

#include <devarray/math/miscellaneous.hpp>
#include <devarray/reduce/functions.hpp>
#include <devarray/sets/runs.hpp>
#include <devarray/sort/sorting.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail {

struct rises_op {
  template <class T>
  DEVARRAY_FN bool operator()(T before, T value) const {
    return precedes(before, value);
  }
};

/// How many lesser distinct values each element's row has. All NaNs count as one.
template <class T>
auto ranks_in_rows(const device_view<const T>& rows) {
  const auto order = argsort(rows);
  const auto sorted = take_along_axis(rows, order);
  auto steps = zeros<dependent_t<bool, T>>(rows.shape());
  steps(_, slice(1, _)) = fuse(rises_op{}, sorted(_, slice(-1)), sorted(_, slice(1, _)));
  auto ranks = empty<index_t<T>>(rows.shape());
  put_along_axis(ranks, order, cumsum(steps, 1), 1);
  return ranks;
}

/// Joins the ranks of several rows, the first in the highest bits.
struct join_ranks_op {
  static constexpr int cost = 8;

  const int64_t* ranks;
  int64_t rows;
  int64_t length;
  int bits;

  DEVARRAY_FN int64_t rows_per_key() const { return 63 / bits; }

  DEVARRAY_FN int64_t operator()(int64_t group, int64_t part) const {
    int64_t key = 0;
    const int64_t first = group * rows_per_key();
    for (int64_t row = first; row < first + rows_per_key() && row < rows; ++row) {
      key = (key << bits) + ranks[(row * length) + part];
    }
    return key;
  }
};

/// A key for each column of a matrix.
template <class T>
device_array<index_t<T>> column_keys(const device_view<const T>& matrix) {
  const int64_t length = matrix.shape(1);
  const auto greatest_rank = static_cast<std::uint64_t>(std::max<int64_t>(length - 1, 1));
  const auto bits = static_cast<int>(std::bit_width(greatest_rank));
  if (bits > 31)
    fail<shape_error>("unique: an axis of ", length, " parts is over the limit of 2^31");
  const auto ranks = ranks_in_rows(matrix);
  const dependent_t<join_ranks_op, T> join{read_pointer(ranks), ranks.shape(0), length, bits};
  const int64_t groups = std::max<int64_t>(ceil_div(join.rows, join.rows_per_key()), 1);
  device_array<index_t<T>> keys =
      fuse(join, indices_along({groups, length}, 0), indices_along({groups, length}, 1));
  return groups == 1 ? std::move(keys).reshape({length}) : column_keys(readable(keys));
}

/// The parts along an axis in order, and the runs of equal ones.
template <class T>
struct sorted_parts {
  using index = index_t<T>;

  device_array<index> order;
  device_array<index> keys;  ///< In that order.

  sorted_parts(const device_view<const T>& x, int axis, bool equal_nan) {
    const region& whole = access::region_of(x);
    const dims groups = grouped_shape(x.shape(), axis, axis + 1);
    const auto matrix =
        view_of<const T>(axis_to_back(whole, axis)).reshape({groups[0] * groups[2], groups[1]});
    keys = column_keys(matrix);
    order = argsort(keys);
    if constexpr (!std::integral<T>) {
      if (!equal_nan) {
        const auto its_own = -1 - arange<index>(keys.size());
        keys = devarray::where(devarray::any(devarray::isnan(matrix), 0), its_own, keys);
      }
    }
    keys = gathered(keys, distinct_picks(order));
  }
};

}  // namespace devarray::detail
