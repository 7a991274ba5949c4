// The bodies of map.hpp.
#pragma once

#include <devarray/backend/host/gather.hpp>
#include <devarray/backend/host/map.hpp>
#include <devarray/backend/host/streaming.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

namespace devarray::detail::backend {

inline bool streams_output(const loop_nest& nest) {
  // Lines that are also read are in the cache anyway.
  const auto is_output = [&](const strided& input) {
    return input.address() == nest.output().address();
  };
  return product(nest.shape) * nest.output().itemsize >= streaming_threshold() &&
         std::none_of(nest.inputs().begin(), nest.inputs().end(), is_output);
}

/// One thread's means to store a formula's values on any stretch of a nest.
class tile_writer {
 public:
  tile_writer(const program& work, const loop_nest& nest)
      : reader(work, nest), output_(nest.output()), streams_(streams_output(nest)) {}
  tile_writer(const tile_writer&) = delete;
  tile_writer& operator=(const tile_writer&) = delete;
  ~tile_writer() {
    if (streams_) finish_streaming();
  }

  /// Writes `count` elements from `start` on. The next are expected `distance` further on.
  void write(int64_t start, int64_t count, int64_t distance) {
    const stretch_walk& walk = reader.walk;
    const bool has_shifted = reader.walk.shifts_to(start, count, distance);
    if (!has_shifted) {
      in_place_ = walk.origin().in_place(output_);
      step_ = in_place_ == nullptr ? 0 : walk.step_in(output_) * output_.itemsize;
    } else {
      in_place_ += step_;
    }
    if (in_place_ != nullptr && !streams_) {
      return reader.read_into(in_place_, has_shifted);
    }
    write_from_tile(has_shifted);
  }

  tile_reader reader;

 private:
  [[gnu::noinline]] void write_from_tile(bool has_shifted) {
    const stretch& origin = reader.walk.origin();
    reader.load(has_shifted);
    if (in_place_ == nullptr) {
      origin.scatter(reader.values(), output_, reader.walk.further_in(output_));
    } else {
      stream_bytes(in_place_, reader.values(), origin.count() * output_.itemsize,
                   reader.following());
    }
  }

  const strided& output_;
  bool streams_;
  std::byte* in_place_ = nullptr;
  int64_t step_ = 0;
};

inline bool rows_are_contiguous(const loop_nest& nest) {
  return std::all_of(nest.operands.begin(), nest.operands.end(), [&](const strided& each) {
    return each.step != strided::in_memory || (each.has_memory() && each.strides.back() == 1);
  });
}

/// Whether the rows of a matrix either follow one another or are all one row, in every operand.
inline bool rows_follow_or_repeat(const loop_nest& nest) {
  return nest.rank() == 2 &&
         std::all_of(nest.operands.begin(), nest.operands.end(), [&](const strided& each) {
           return each.strides[0] == 0 || each.strides[0] == nest.shape[1];
         });
}

/// Shares `count` tasks of `length` elements each among the threads.
[[gnu::noinline]] inline void share_tasks(const program& work, const loop_nest& nest, int64_t count,
                                          int64_t length, range_body body) {
  const int64_t cost = length * (work.cost() + (rows_are_contiguous(nest) ? 0 : 1));
  if (!work.runs_users_code()) return parallel_ranges(count, cost, body);
  if (count * cost < 16 * parallel_threshold) return share_items_if_slow(count, body);
  parallel_ranges(count, cost, body, task_costs::uneven);
}

/// Threads take whole multiples of this, so that they do not share a cache line of the output.
inline constexpr int64_t map_grain = 64;

/// Each tile holds whole periods of the inner axes, so an operand that repeats is gathered once.
inline void map_short_rows(const program& work, const loop_nest& nest) {
  int64_t period = 1;
  for (int axis = nest.rank() - 1; axis >= 0 && period * nest.shape[axis] <= tile_length; --axis) {
    period *= nest.shape[axis];
  }
  if (std::lcm(period, map_grain) <= tile_length) period = std::lcm(period, map_grain);
  const int64_t tile = tile_length / period * period;
  const int64_t size = product(nest.shape);
  share_tasks(work, nest, ceil_div(size, tile), tile, [&](int64_t first, int64_t last) {
    tile_writer writer(work, nest);
    for (int64_t start = first * tile; start < last * tile; start += tile) {
      writer.write(start, std::min(tile, size - start), tile);
    }
  });
}

inline void map_long_rows(const program& work, const loop_nest& nest) {
  const int64_t row = nest.shape.back();
  const int64_t size = product(nest.shape);
  const bool cuts_rows = row > tile_length && (streams_output(nest) || !rows_are_contiguous(nest) ||
                                               !work.steps.empty());
  const auto map_range = [&](int64_t first, int64_t last) {
    tile_writer writer(work, nest);
    const int64_t end = std::min(last * map_grain, size);
    for (int64_t start = first * map_grain, left = row - (start % row); start < end;) {
      int64_t count = std::min(end - start, left);
      // Tiles end on whole lines of a fresh output, since part of a line cannot be streamed.
      if (cuts_rows) count = std::min(count, tile_length - (start % map_grain));
      writer.write(start, count, count);
      start += count;
      left = left == count ? row : left - count;
    }
  };
  share_tasks(work, nest, ceil_div(size, map_grain), map_grain, map_range);
}

/// Goes by rectangles of the last two axes, so that a transposed input uses whole cache lines.
inline void map_in_rectangles(const program& work, const loop_nest& nest) {
  const int row_axis = nest.rank() - 2;
  const int64_t rows = nest.shape[row_axis];
  const int64_t columns = nest.shape.back();
  const int64_t size = product(nest.shape);
  // From memory, pieces of a kilobyte pay in both directions. In the cache, long rows cost less.
  const int64_t itemsize = nest.output().itemsize;
  const bool is_large = size * itemsize > (4 << 20);
  const int64_t height =
      std::min(rows, is_large ? std::clamp<int64_t>(1024 / itemsize, 64, 256) : 64);
  const int64_t width = std::min<int64_t>(columns, is_large ? 256 : 512);
  const int64_t across = ceil_div(columns, width);
  const int64_t down = ceil_div(rows, height);
  const int64_t count = across * down * (size / rows / columns);
  const std::span<const strided> inputs = nest.inputs();

  share_tasks(work, nest, count, size / count, [&](int64_t first, int64_t last) {
    tile_writer writer(work, nest);
    const small_array<tile_arena::block> turned(inputs.size());
    for (int64_t each = first; each < last; ++each) {
      const int64_t left = each % across * width;
      const int64_t top = each / across % down * height;
      const int64_t corner = (((each / across / down * rows) + top) * columns) + left;
      const stretch top_row(nest.shape, corner, std::min(width, columns - left));
      for (std::size_t k = 0; k < inputs.size(); ++k) {
        const strided& input = inputs[k];
        if (!lies_along(input, row_axis) || !writer.reader.is_first_twin(k)) continue;
        // An odd number of lines keeps a column's elements out of each other's cache sets.
        const int64_t row_bytes = (ceil_div(width * input.itemsize, cache_line) | 1) * cache_line;
        std::byte* const values = writer.reader.arena.get(turned[k], height * row_bytes);
        copy_rectangle({values,
                        {row_bytes, input.itemsize},
                        input.address(top_row.offset_in(input)),
                        pitch_of(input, input.itemsize),
                        std::min(height, rows - top),
                        top_row.count(),
                        input.itemsize});
        writer.reader.substitute(k, values, row_bytes);
      }
      for (int64_t row = 0; row < std::min(height, rows - top); ++row) {
        writer.write(corner + (row * columns), top_row.count(), columns);
      }
    }
  });
}

/// Runs a small loop over one row, if all its operands are contiguous.
inline bool map_at_once(const evaluator& formula, const loop_nest& nest) {
  const int64_t size = nest.rank() == 0 ? 1 : nest.shape[0];
  if (size * formula.cost >= parallel_threshold) return false;
  if (formula.runs_users_code && size > 4 * map_grain) return false;
  const small_array<const void*> pointers(nest.operands.size());
  for (std::size_t k = 0; k < pointers.size(); ++k) {
    const strided& each = nest.operands[k];
    const bool is_contiguous = each.has_memory() && (size == 1 || each.strides[0] == 1);
    if (!is_contiguous && each.step != strided::absent) return false;
    pointers[k] = each.address();
  }
  if (formula.run == nullptr) {
    std::memmove(nest.output().address(), pointers[1],
                 static_cast<std::size_t>(size * formula.value_size));
  } else {
    formula.run(formula.formula, pointers.data() + 1, nest.output().address(), size);
  }
  return true;
}

DEVARRAY_INLINE void map_in_tiles(const program& work, loop_nest& nest) {
  simplify(nest);
  if (nest.rank() == 1 && work.steps.empty() && map_at_once(work.formula, nest)) return;
  const int axis = transposed_axis(nest);
  if (axis < 0) {
    // Short rows are gathered many at once. Contiguous ones that lie apart could be read in place
    // instead, which pays the sooner the more inputs there are.
    const int64_t inputs = std::clamp<int64_t>(std::ssize(nest.inputs()), 1, 4);
    const bool lie_apart = rows_are_contiguous(nest) && !rows_follow_or_repeat(nest);
    const int64_t shortest = lie_apart ? long_row / inputs : 4 * long_row;
    return (nest.shape.back() < shortest ? map_short_rows : map_long_rows)(work, nest);
  }
  dims order = all_axes(nest.rank());
  order.erase(axis);
  order.insert(nest.rank() - 2, axis);
  keep_axes(nest, order);
  map_in_rectangles(work, nest);
}

DEVARRAY_INLINE void map(const evaluator& formula, loop_nest& nest,
                         std::span<const evaluator> steps) {
  const program work{formula, steps};
  if (is_recording()) return defer_map(work, nest);
  count_launch();
  if (nest.rank() > 1 || !steps.empty() || !map_at_once(formula, nest)) map_in_tiles(work, nest);
}

DEVARRAY_INLINE bool copy_elements(loop_nest& nest) {
  map({.value_size = nest.output().itemsize}, nest);
  return true;
}

}  // namespace devarray::detail::backend
