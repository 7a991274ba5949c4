// Gathers and scatters on the host. Where indices may repeat, one thread takes them in order.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/plan/picks.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace devarray::detail::backend {

/// The picks from `first` up to `last` of one outer position, and the offsets of that position.
struct pick_stretch {
  int64_t first;
  int64_t last;
  int64_t in_array;
  int64_t in_values;
};

/// Moves rows that are contiguous on both sides. `Length` is theirs, or 0 if it is not a short one.
template <int Length, class Indices, class Move>
[[gnu::noinline]] void move_rows(const pick_walk& walk, const Indices indices,
                                 const pick_stretch picks, const Move move) {
  constexpr int64_t look_ahead = 32;
  constexpr int64_t cached_bytes = int64_t{1} << 20;
  const int64_t stride = walk.picked.strides[0];
  const int64_t value_stride = walk.value_strides[1];
  const auto length = static_cast<std::size_t>(Length > 0 ? Length : walk.inner.size);
  const auto row = [&](int64_t p) { return picks.in_array + (int64_t{indices[p]} * stride); };
  int64_t p = picks.first;
  if (walk.picked.size * std::abs(stride) * int64_t{sizeof(*move.array)} > cached_bytes) {
    for (; p < picks.last - look_ahead; ++p) {
      __builtin_prefetch(move.array + row(p + look_ahead));
      move(row(p), picks.in_values + (p * value_stride), length);
    }
  } else if (Length == 1 && stride == 1 && value_stride == 1) {
    for (; p + 4 <= picks.last; p += 4) {
      const int64_t places[] = {indices[p], indices[p + 1], indices[p + 2], indices[p + 3]};
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) move(picks.in_array + places[i], picks.in_values + p + i, 1);
    }
  }
  for (; p < picks.last; ++p) move(row(p), picks.in_values + (p * value_stride), length);
}

/// Calls `move(array offset, value offset, count)` for runs that are contiguous on both sides.
template <class Move>
void move_picks(const pick_walk& walk, int64_t outer, int64_t first, int64_t last,
                const Move& move) {
  const pick_stretch picks{first, last, walk.outer.offset(outer), outer * walk.value_strides[0]};
  const index_list indices = walk.indices;
  if (walk.picked.rank == 1 && walk.inner.size == 1) {
    // The processor cannot foresee picks from the next row, though they will need most of it.
    const int64_t span = walk.picked.size * walk.picked.strides[0];
    if (outer + 1 < walk.outer.size && span > 0 &&
        span <= std::min<int64_t>(8 * (last - first), 16384)) {
      prefetch_past(move.array + walk.outer.offset(outer + 1), span, 0);
    }
    switch (indices.itemsize) {
      case 1:
        return move_rows<1>(walk, indices.as<std::uint8_t>(), picks, move);
      case 2:
        return move_rows<1>(walk, indices.as<std::uint16_t>(), picks, move);
      case 4:
        return move_rows<1>(walk, indices.as<std::uint32_t>(), picks, move);
      default:
        return move_rows<1>(walk, indices.as<int64_t>(), picks, move);
    }
  }
  const int64_t run = walk.inner.extents[0];
  const int64_t array_step = walk.inner.strides[0];
  const int64_t value_step = walk.value_strides[2];
  const bool is_packed = array_step == 1 && value_step == 1;
  if (walk.picked.rank == 1 && walk.inner.rank == 1 && is_packed) {
    switch (run) {
      case 2:
        return move_rows<2>(walk, indices, picks, move);
      case 3:
        return move_rows<3>(walk, indices, picks, move);
      case 4:
        return move_rows<4>(walk, indices, picks, move);
      default:
        return move_rows<0>(walk, indices, picks, move);
    }
  }
  for (int64_t p = first; p < last; ++p) {
    const int64_t row = picks.in_array + walk.picked.offset(indices[p]);
    for (int64_t start = 0; start < walk.inner.size; start += run) {
      const int64_t in_array = row + walk.inner.offset(start);
      const int64_t in_values =
          picks.in_values + (p * walk.value_strides[1]) + (start * value_step);
      if (is_packed && run > 4) {
        move(in_array, in_values, static_cast<std::size_t>(run));
        continue;
      }
      for (int64_t i = 0; i < run; ++i) {
        move(in_array + (i * array_step), in_values + (i * value_step), 1);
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

template <class Element>
struct read_pick {
  const Element* array;
  Element* values;

  void operator()(int64_t in_array, int64_t in_values, std::size_t count) const {
    std::memcpy(values + in_values, array + in_array, count * sizeof(Element));
  }
};

template <class Element>
struct write_pick {
  Element* array;
  const Element* values;

  void operator()(int64_t in_array, int64_t in_values, std::size_t count) const {
    std::memcpy(array + in_array, values + in_values, count * sizeof(Element));
  }
};

template <class Op, class T>
struct combine_pick {
  T* array;
  const T* values;

  void operator()(int64_t in_array, int64_t in_values, std::size_t count) const {
    for (; count > 0; --count) {
      T& total = array[in_array++];
      total = combined<Op>(total, values[in_values++]);
    }
  }
};

template <class Element>
void gather_picks(const pick_walk& walk, const Element* array, Element* values) {
  walk_picks(walk, false, read_pick<Element>{array, values});
}

template <class Element>
void scatter_picks(const pick_walk& walk, Element* array, const Element* values, repeats known) {
  walk_picks(walk, known != repeats::none, write_pick<Element>{array, values});
}

template <class Op, class T>
void combine_picks(const pick_walk& walk, T* array, const T* values) {
  walk_picks(walk, true, combine_pick<Op, T>{array, values});
}

}  // namespace devarray::detail::backend
