// The bodies of map.hpp.
#pragma once

#include <devarray/backend/host/bulk_copy.hpp>
#include <devarray/backend/host/gather.hpp>
#include <devarray/backend/host/map.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

namespace devarray::detail::backend {

/// One thread's means to store a formula's values on any stretch of a nest.
class tile_writer {
 public:
  [[gnu::noinline]] tile_writer(const program& work, const loop_nest& nest)
      : reader(work, nest.inputs()), output_(nest.output()) {
    // Lines that are also read are in the cache anyway.
    const auto is_output = [&](const strided& input) {
      return input.address() == output_.address();
    };
    streams_ = product(nest.shape) * output_.itemsize >= streaming_threshold() &&
               std::none_of(nest.inputs().begin(), nest.inputs().end(), is_output);
  }
  tile_writer(const tile_writer&) = delete;
  tile_writer& operator=(const tile_writer&) = delete;
  [[gnu::noinline]] ~tile_writer() {
    if (streams_) finish_streaming();
  }

  bool streams() const { return streams_; }

  [[gnu::noinline]] void write(const stretch& part) {
    std::byte* const in_place = part.in_place(output_);
    if (in_place == nullptr) {
      part.scatter(reader.read(part), output_);
    } else if (streams_) {
      stream_bytes(in_place, reader.read(part), part.count() * output_.itemsize);
    } else {
      reader.read_into(in_place, part);
    }
  }

  tile_reader reader;

 private:
  const strided& output_;
  bool streams_ = false;
};

inline bool rows_are_contiguous(const loop_nest& nest) {
  return std::all_of(nest.operands.begin(), nest.operands.end(), [&](const strided& each) {
    return each.step == strided::absent ||
           (each.has_memory() && (each.strides.back() == 1 || nest.shape.back() == 1));
  });
}

inline void map_in_order(const program& work, const loop_nest& nest) {
  const int64_t row = nest.shape.back();
  const int64_t size = product(nest.shape);
  constexpr int64_t grain = 64;  // Threads do not share a cache line of the output.
  parallel_ranges(ceil_div(size, grain), grain * work.cost(), [&](int64_t first, int64_t last) {
    tile_writer writer(work, nest);
    const bool needs_tiles = writer.streams() || !rows_are_contiguous(nest);
    const int64_t longest = needs_tiles ? tile_length : std::max(row, tile_length);
    const int64_t end = std::min(last * grain, size);
    for (int64_t start = first * grain; start < end;) {
      // Tiles end on whole lines of a fresh output, since part of a line cannot be streamed.
      const int64_t count = std::min({longest - (needs_tiles ? start % grain : 0), end - start,
                                      row >= long_row ? row - (start % row) : longest});
      writer.write({nest.shape, start, count});
      start += count;
    }
  });
}

/// Copies a block of the last two axes of `input`, which lies along its columns, into rows.
inline void turn_rectangle(std::byte* to, int64_t row_bytes, const strided& input, int64_t corner,
                           int64_t rows, int64_t columns) {
  const int64_t size = input.itemsize;
  const pitch from{input.strides.back() * size, input.strides[input.strides.rank() - 2] * size};
  const std::byte* const first = input.address(corner);
  int64_t done_rows = 0;
  int64_t done_columns = 0;
  if (from.column == size && (size == 4 || size == 8)) {
    done_rows = rows / 4 * 4;
    done_columns = columns / 4 * 4;
    (size == 4 ? transpose_squares<4> : transpose_squares<8>)(to, row_bytes, first, from.row,
                                                              done_columns, done_rows);
  }
  if (done_rows < rows) {
    copy_rows(to + (done_rows * row_bytes), {size, row_bytes}, first + (done_rows * from.column),
              from, done_columns, rows - done_rows, size);
  }
  if (done_columns < columns) {
    copy_rows(to + (done_columns * size), {size, row_bytes}, first + (done_columns * from.row),
              from, columns - done_columns, rows, size);
  }
}

/// Goes by rectangles of the last two axes, so that a transposed input uses whole cache lines.
inline void map_in_rectangles(const program& work, const loop_nest& nest) {
  constexpr int64_t block_rows = 64;
  constexpr int64_t block_columns = 1024;
  const int row_axis = nest.rank() - 2;
  const int64_t rows = nest.shape[row_axis];
  const int64_t columns = nest.shape.back();
  const int64_t across = ceil_div(columns, block_columns);
  const int64_t down = ceil_div(rows, block_rows);
  const int64_t blocks = across * down * (product(nest.shape) / rows / columns);
  const std::span<const strided> inputs = nest.inputs();
  // The padding keeps a column's elements out of each other's cache sets.
  const auto row_bytes = [&](std::size_t k) {
    return (ceil_div(std::min(block_columns, columns) * inputs[k].itemsize, 2 * cache_line) * 2 *
            cache_line) +
           cache_line;
  };

  const auto map_blocks = [&](int64_t first, int64_t last) {
    tile_writer writer(work, nest);
    std::vector<tile_buffer> buffers(inputs.size());
    std::vector<std::byte*> turned(inputs.size());
    for (int64_t block = first; block < last; ++block) {
      const int64_t left = block % across * block_columns;
      const int64_t top = block / across % down * block_rows;
      const int64_t width = std::min(block_columns, columns - left);
      const int64_t height = std::min(block_rows, rows - top);
      const int64_t corner = (((block / across / down * rows) + top) * columns) + left;
      for (std::size_t k = 0; k < inputs.size(); ++k) {
        const strided& input = inputs[k];
        if (!lies_along(input, row_axis) || !writer.reader.is_first_twin(k)) continue;
        turned[k] = buffers[k].get(std::min(block_rows, rows) * row_bytes(k));
        turn_rectangle(turned[k], row_bytes(k), input,
                       stretch(nest.shape, corner, 1).offset_in(input), height, width);
      }
      for (int64_t row = 0; row < height; ++row) {
        for (std::size_t k = 0; k < inputs.size(); ++k) {
          if (turned[k] != nullptr) writer.reader.substitute(k, turned[k] + (row * row_bytes(k)));
        }
        writer.write({nest.shape, corner + (row * columns), width});
      }
    }
  };
  parallel_ranges(blocks, product(nest.shape) / blocks * work.cost(), map_blocks);
}

/// Runs a small loop over one row, if all its operands are contiguous.
inline bool map_at_once(const evaluator& formula, const loop_nest& nest) {
  const int64_t size = nest.rank() == 0 ? 1 : nest.shape[0];
  if (size * formula.cost >= parallel_threshold) return false;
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
  if (axis < 0) return map_in_order(work, nest);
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
