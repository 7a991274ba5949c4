// Totals of groups on the GPU, with no atomics. A stable sort brings each group together, a tree
// holds the totals of ever longer stretches, and a group combines the few stretches that cover it.
#pragma once

#include <devarray/backend/cuda/for_each.hpp>
#include <devarray/backend/sort.hpp>
#include <devarray/runtime/pool.hpp>

#include <cstdint>
#include <limits>

namespace devarray::detail::backend {

template <class Groups>
struct sorted_groups {
  Groups groups;
  int64_t size;
  int64_t count;
  const int64_t* order;  ///< Null for a single group, whose elements stay where they are.

  /// Elements of no group sort last.
  DEVARRAY_FN int64_t sort_key(int64_t i) const {
    const int64_t group = groups.group_of(groups.key(i));
    return group < 0 ? count : group;
  }

  /// The number of elements in earlier groups.
  DEVARRAY_FN int64_t start_of(int64_t group) const {
    if (order == nullptr) return group * size;
    int64_t low = 0;
    for (int64_t high = size; low < high;) {
      const int64_t middle = low + ((high - low) / 2);
      if (sort_key(order[middle]) < group) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

template <class Groups>
struct write_group_keys {
  sorted_groups<Groups> sorted;
  std::uint32_t* keys;

  DEVARRAY_FN void operator()(int64_t i) const {
    keys[i] = static_cast<std::uint32_t>(sorted.sort_key(i));
  }
};

/// Level 0 is the sorted elements, and each total of the next level covers `fan` of them.
template <class Groups, class Reducer>
struct group_tree {
  using total = typename Reducer::accumulator;
  static constexpr int64_t fan = 16;

  sorted_groups<Groups> sorted;
  Reducer reducer;
  int64_t columns;

  /// `level` is null for level 0.
  DEVARRAY_FN total add(total sum, const total* level, int64_t first, int64_t last) const {
    for (int64_t at = first; at < last; ++at) {
      if (level != nullptr) {
        sum = reducer.combine(sum, level[at]);
      } else if (const int64_t i = sorted.order != nullptr ? sorted.order[at] : at;
                 sorted.sort_key(i) < sorted.count) {
        const int64_t row = i / columns;
        sum = reducer.combine(sum, reducer.as_total(reducer.row(row), i - (row * columns), i));
      }
    }
    return sum;
  }

  struct build_level {
    group_tree tree;

    DEVARRAY_FN void operator()(int64_t at, const total* below, total* level) const {
      level[at] = tree.add(tree.reducer.identity(), below, at * fan, (at + 1) * fan);
    }
  };

  struct total_group {
    group_tree tree;

    DEVARRAY_FN void operator()(int64_t group, const total* levels, total* totals) const {
      int64_t low = tree.sorted.start_of(group);
      int64_t high = tree.sorted.start_of(group + 1);
      total sum = tree.reducer.identity();
      const total* level = nullptr;
      for (int64_t length = tree.sorted.size; low < high; length /= fan) {
        const int64_t rounded = (low + fan - 1) / fan * fan;
        const int64_t whole_from = rounded < high ? rounded : high;
        const int64_t whole_to = rounded < high ? high / fan * fan : high;
        sum = tree.add(tree.add(sum, level, low, whole_from), level, whole_to, high);
        low = whole_from / fan;
        high = whole_to / fan;
        level = level == nullptr ? levels : level + length;
      }
      totals[group] = sum;
    }
  };
};

template <class Groups, class Reducer, class Total>
void reduce_groups(const Groups& groups, const Reducer& reducer, int64_t rows, int64_t columns,
                   Total* totals, int64_t count) {
  using tree_type = group_tree<Groups, Reducer>;
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    fail<shape_error>(current_operation, ": ", count, " groups are too many");
  }
  const int64_t size = rows * columns;
  const bool sorts = count > 1 && size > 0;
  const scratch order(sorts ? size * int64_t{sizeof(int64_t)} : 1);
  tree_type tree{{groups, size, count, nullptr}, reducer, columns};
  if (sorts) {
    const scratch memory(size * int64_t{sizeof(std::uint32_t)});
    auto* const keys = reinterpret_cast<std::uint32_t*>(memory.data());
    backend::for_each<int64_t>({size}, write_group_keys<Groups>{tree.sorted, keys});
    count_launch();
    order_rows(keys, reinterpret_cast<int64_t*>(order.data()), 1, size);
    tree.sorted.order = reinterpret_cast<const int64_t*>(order.data());
  }

  const scratch memory(((size / (tree_type::fan - 1)) + 1) * int64_t{sizeof(Total)});
  auto* const levels = reinterpret_cast<Total*>(memory.data());
  const Total* below = nullptr;
  Total* level = levels;
  for (int64_t length = size / tree_type::fan; length > 0; length /= tree_type::fan) {
    backend::for_each<int64_t>({length}, typename tree_type::build_level{tree}, below, level);
    count_launch();
    below = level;
    level += length;
  }
  backend::for_each<int64_t>({count}, typename tree_type::total_group{tree}, levels, totals);
  count_launch();
}

}  // namespace devarray::detail::backend
