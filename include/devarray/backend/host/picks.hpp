// Gathers and scatters on the host. Where indices may repeat, one thread takes them in order.
#pragma once

#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/plan/picks.hpp>

#include <algorithm>
#include <cstring>

namespace devarray::detail::backend {

/// Calls `move(array offset, value offset)` for the picks from `first` up to `last` of one outer
/// position, or `move.run(…, count)` for a long stretch that is contiguous on both sides.
template <class Move>
void move_picks(const pick_walk& walk, int64_t outer, int64_t first, int64_t last, Move move) {
  constexpr int64_t long_run = 16;
  const int64_t array_start = walk.outer.offset(outer);
  const int64_t value_start = outer * walk.value_strides[0];
  const int64_t* const indices = walk.indices;
  const int64_t pick_stride = walk.value_strides[1];
  if (walk.inner.size == 1 && walk.picked.rank == 1) {
    const int64_t stride = walk.picked.strides[0];
    for (int64_t p = first; p < last; ++p) {
      move(array_start + (indices[p] * stride), value_start + (p * pick_stride));
    }
    return;
  }
  const int64_t run = walk.inner.extents[0];
  const int64_t array_step = walk.inner.strides[0];
  const int64_t value_step = walk.value_strides[2];
  for (int64_t p = first; p < last; ++p) {
    const int64_t row = array_start + walk.picked.offset(indices[p]);
    for (int64_t start = 0; start < walk.inner.size; start += run) {
      const int64_t in_array = row + walk.inner.offset(start);
      const int64_t in_values = value_start + (p * pick_stride) + (start * value_step);
      if (array_step == 1 && value_step == 1 && run >= long_run) {
        move.run(in_array, in_values, static_cast<std::size_t>(run));
        continue;
      }
      for (int64_t i = 0; i < run; ++i) {
        move(in_array + (i * array_step), in_values + (i * value_step));
      }
    }
  }
}

template <class Move>
void walk_picks(const pick_walk& walk, bool in_order, const Move& move) {
  if (is_recording()) return defer([=] { walk_picks(walk, in_order, move); });
  count_launch();
  const int64_t picks_per_task = in_order ? walk.count : 1;
  const auto take = [&](int64_t first, int64_t last) {
    const int64_t end = last * picks_per_task;
    for (int64_t at = first * picks_per_task; at < end;) {
      const int64_t pick = at % walk.count;
      const int64_t count = std::min(walk.count - pick, end - at);
      move_picks(walk, at / walk.count, pick, pick + count, move);
      at += count;
    }
  };
  if (walk.outer.size == 1 && walk.count * walk.inner.size < 1024) {
    return move_picks(walk, 0, 0, walk.count, move);
  }
  parallel_ranges(walk.outer.size * (walk.count / picks_per_task), picks_per_task * walk.inner.size,
                  take);
}

template <class Element, bool IntoArray>
struct copy_pick {
  Element* to;
  const Element* from;

  void operator()(int64_t in_array, int64_t in_values) const {
    to[IntoArray ? in_array : in_values] = from[IntoArray ? in_values : in_array];
  }
  void run(int64_t in_array, int64_t in_values, std::size_t count) const {
    std::memcpy(to + (IntoArray ? in_array : in_values), from + (IntoArray ? in_values : in_array),
                count * sizeof(Element));
  }
};

template <class Op, class T>
struct combine_pick {
  T* array;
  const T* values;

  void operator()(int64_t in_array, int64_t in_values) const {
    T& total = array[in_array];
    total = combined<Op>(total, values[in_values]);
  }
  void run(int64_t in_array, int64_t in_values, std::size_t count) const {
    for (; count > 0; --count) (*this)(in_array++, in_values++);
  }
};

template <class Element>
void gather_picks(const pick_walk& walk, const Element* array, Element* values) {
  walk_picks(walk, false, copy_pick<Element, false>{values, array});
}

template <class Element>
void scatter_picks(const pick_walk& walk, Element* array, const Element* values, repeats known) {
  walk_picks(walk, known != repeats::none, copy_pick<Element, true>{array, values});
}

template <class Op, class T>
void combine_picks(const pick_walk& walk, T* array, const T* values) {
  walk_picks(walk, true, combine_pick<Op, T>{array, values});
}

}  // namespace devarray::detail::backend
