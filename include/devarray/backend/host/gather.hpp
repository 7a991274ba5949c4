// Moving strided elements to and from contiguous tiles, for any element type.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/plan/loop.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

namespace devarray::detail::backend {

/// Uninitialised memory for tiles, allocated at first use.
class tile_buffer {
 public:
  [[gnu::noinline]] std::byte* get(int64_t bytes) {
    if (bytes > capacity_) {
      memory_.reset(
          static_cast<std::byte*>(::operator new(static_cast<std::size_t>(bytes), alignment)));
      capacity_ = bytes;
    }
    return memory_.get();
  }

 private:
  static constexpr std::align_val_t alignment{64};
  struct release {
    void operator()(std::byte* memory) const { ::operator delete(memory, alignment); }
  };

  std::unique_ptr<std::byte, release> memory_;
  int64_t capacity_ = 0;
};

/// The steps, in bytes, from one row to the next and from one element of a row to the next.
struct pitch {
  int64_t row;
  int64_t column;
};

/// `Size` is the element's, or 0 for one known only at run time.
template <int64_t Size>
struct copy_rows_loop {
  static void run(std::byte* to, pitch to_pitch, const std::byte* from, pitch from_pitch,
                  int64_t rows, int64_t columns, int64_t itemsize) {
    const int64_t step = Size > 0 ? Size : itemsize;
    const auto size = static_cast<std::size_t>(step);
    for (; rows > 0; --rows, to += to_pitch.row, from += from_pitch.row) {
      if (to_pitch.column == step && from_pitch.column == step && columns * step >= 64) {
        std::memmove(to, from, static_cast<std::size_t>(columns) * size);
      } else if (Size > 0 && to_pitch.column == step && from_pitch.column == 0 && columns >= 8) {
        std::byte value[Size > 0 ? Size : 1];
        std::memcpy(value, from, size);
        for (int64_t i = 0; i < columns; ++i) std::memcpy(to + (i * step), value, size);
      } else {
        for (int64_t i = 0; i < columns; ++i) {
          std::memmove(to + (i * to_pitch.column), from + (i * from_pitch.column), size);
        }
      }
    }
  }
};

[[gnu::noinline]] inline void copy_rows(std::byte* to, pitch to_pitch, const std::byte* from,
                                        pitch from_pitch, int64_t rows, int64_t columns,
                                        int64_t itemsize) {
  auto* loop = run_as_built<copy_rows_loop<0>, std::byte*, pitch, const std::byte*, pitch, int64_t,
                            int64_t, int64_t>;
  if (itemsize == 1) loop = run_as_built<copy_rows_loop<1>>;
  if (itemsize == 2) loop = run_as_built<copy_rows_loop<2>>;
  if (itemsize == 4) loop = run_vectorised<copy_rows_loop<4>>;
  if (itemsize == 8) loop = run_vectorised<copy_rows_loop<8>>;
  if (itemsize == 16) loop = run_as_built<copy_rows_loop<16>>;
  loop(to, to_pitch, from, from_pitch, rows, columns, itemsize);
}

struct count_rows_loop {
  static void run(int64_t* to, int64_t first, pitch steps, int64_t rows, int64_t columns) {
    for (; rows > 0; --rows, first += steps.row) {
      int64_t value = first;
      for (int64_t i = 0; i < columns; ++i, value += steps.column) *to++ = value;
    }
  }
};

/// The bytes that an operand's value takes in a tile.
inline int64_t value_size(const strided& operand) {
  return operand.is_position() ? int64_t{sizeof(int64_t)} : operand.itemsize;
}

/// Consecutive elements of a nest in C order.
class stretch {
 public:
  [[gnu::noinline]] stretch(const dims& shape, int64_t start, int64_t count)
      : shape_(shape), index_(shape), start_(start), count_(count) {
    for (int axis = shape.rank() - 1; axis > 0; --axis) {
      index_[axis] = start % shape[axis];
      start /= shape[axis];
    }
    index_[0] = start;
  }

  int64_t count() const { return count_; }
  bool is_within_row() const { return index_.back() + count_ <= shape_.back(); }
  int64_t offset_in(const strided& operand) const { return offset_at(index_, operand); }

  /// Where the stretch is in the operand's own memory, or null if it is not contiguous there.
  [[gnu::noinline]] std::byte* in_place(const strided& operand) const {
    if (operand.is_position()) return nullptr;
    if (is_within_row() && operand.strides.back() == 1) return operand.address(offset_in(operand));
    return is_contiguous(shape_, operand.strides) ? operand.address(start_) : nullptr;
  }

  [[gnu::noinline]] void gather(const strided& from, std::byte* tile) const {
    const int64_t size = value_size(from);
    for_each_block(from, [&](int64_t offset, int64_t rows, int64_t columns) {
      if (from.is_position()) {
        run_vectorised<count_rows_loop>(reinterpret_cast<int64_t*>(tile), from.offset + offset,
                                        pitch_of(from, 1), rows, columns);
      } else {
        copy_rows(tile, {columns * size, size}, from.address(offset), pitch_of(from, size), rows,
                  columns, size);
      }
      tile += rows * columns * size;
    });
  }

  [[gnu::noinline]] void scatter(const std::byte* tile, const strided& to) const {
    const int64_t size = to.itemsize;
    for_each_block(to, [&](int64_t offset, int64_t rows, int64_t columns) {
      copy_rows(to.address(offset), pitch_of(to, size), tile, {columns * size, size}, rows, columns,
                size);
      tile += rows * columns * size;
    });
  }

 private:
  static int64_t offset_at(const dims& index, const strided& operand) {
    int64_t offset = 0;
    for (int axis = 0; axis < index.rank(); ++axis) offset += index[axis] * operand.strides[axis];
    return offset;
  }

  static pitch pitch_of(const strided& operand, int64_t size) {
    const int rank = operand.strides.rank();
    return {rank > 1 ? operand.strides[rank - 2] * size : 0, operand.strides.back() * size};
  }

  /// Calls `visit(offset, rows, columns)` on the rectangles that make up the stretch.
  template <class Visit>
  void for_each_block(const strided& operand, const Visit& visit) const {
    if (is_within_row()) return visit(offset_in(operand), 1, count_);
    const int last = shape_.rank() - 1;
    dims index = index_;
    for (int64_t left = count_; left > 0;) {
      const int64_t columns = std::min(left, shape_[last] - index[last]);
      const bool whole_rows = last > 0 && columns == shape_[last];
      const int64_t rows =
          whole_rows ? std::min(left / columns, shape_[last - 1] - index[last - 1]) : 1;
      visit(offset_at(index, operand), rows, columns);
      left -= rows * columns;
      index[last] = 0;
      for (int64_t axis = last - 1, carry = rows; axis >= 0; --axis, carry = 1) {
        index[axis] += carry;
        if (index[axis] < shape_[axis]) break;
        index[axis] = 0;
      }
    }
  }

  const dims& shape_;
  dims index_;
  int64_t start_;
  int64_t count_;
};

/// One thread's means to get a formula's values on any stretch of a nest.
class tile_reader {
 public:
  [[gnu::noinline]] tile_reader(const evaluator& formula, std::span<const strided> inputs)
      : formula_(formula), inputs_(inputs), tiles_(inputs.size()), pointers_(inputs.size()) {}
  tile_reader(const tile_reader&) = delete;
  tile_reader& operator=(const tile_reader&) = delete;
  [[gnu::noinline]] ~tile_reader() = default;

  /// Reads input `k` from `values` rather than from its operand, until told otherwise.
  void substitute(std::size_t k, const std::byte* values) { tiles_[k].substitute = values; }

  /// The values, which are in the input's own memory if they can be.
  [[gnu::noinline]] const std::byte* read(const stretch& part) {
    if (formula_.run == nullptr) return fetch(0, part);
    std::byte* const values = results_.get(part.count() * formula_.value_size);
    read_into(values, part);
    return values;
  }

  [[gnu::noinline]] void read_into(std::byte* values, const stretch& part) {
    if (formula_.run != nullptr) {
      for (std::size_t k = 0; k < inputs_.size(); ++k) pointers_[k] = fetch(k, part);
      formula_.run(formula_.formula, pointers_.data(), values, part.count());
    } else if (tiles_[0].substitute != nullptr) {
      std::memcpy(values, tiles_[0].substitute,
                  static_cast<std::size_t>(part.count() * formula_.value_size));
    } else {
      part.gather(inputs_[0], values);
    }
  }

 private:
  struct input_tile {
    tile_buffer buffer;
    const std::byte* substitute = nullptr;
    int64_t repeated_offset = 0;  // The buffer begins with `repeats` copies of this element.
    int64_t repeats = 0;
  };

  [[gnu::noinline]] const std::byte* fetch(std::size_t k, const stretch& part) {
    const strided& input = inputs_[k];
    input_tile& tile = tiles_[k];
    if (tile.substitute != nullptr) return tile.substitute;
    if (const std::byte* const values = part.in_place(input)) return values;

    std::byte* const values = tile.buffer.get(part.count() * value_size(input));
    const bool is_repeated = part.is_within_row() && input.strides.back() == 0;
    const int64_t offset = part.offset_in(input);
    if (!is_repeated || offset != tile.repeated_offset || part.count() > tile.repeats) {
      part.gather(input, values);
      tile.repeated_offset = offset;
      tile.repeats = is_repeated ? part.count() : 0;
    }
    return values;
  }

  const evaluator& formula_;
  std::span<const strided> inputs_;
  std::vector<input_tile> tiles_;
  std::vector<const void*> pointers_;
  tile_buffer results_;
};

/// The elements of a tile: few enough for the tiles of a few operands to stay in the cache.
inline constexpr int64_t tile_length = 1024;

/// Rows this long are read where they lie, one by one; shorter ones are gathered.
inline constexpr int64_t long_row = 128;

}  // namespace devarray::detail::backend
