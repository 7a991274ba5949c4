// Moving strided elements to and from contiguous tiles, for any element type.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/core/small_array.hpp>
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
      : shape_(shape), index_(shape), count_(count) {
    for (int axis = shape.rank() - 1; axis > 0; --axis) {
      index_[axis] = start % shape[axis];
      start /= shape[axis];
    }
    index_[0] = start;
    int64_t inner = 1;
    for (outermost_ = shape.rank() - 1; outermost_ > 0; inner *= shape[outermost_--]) {
      if (phase_ + (index_[outermost_] * inner) + count <= inner * shape[outermost_]) break;
      phase_ += index_[outermost_] * inner;
    }
  }

  /// Which elements of an operand a stretch has. A repeated row gives many stretches the same ones.
  struct pattern {
    int64_t offset = 0;
    int64_t phase = 0;
    int outermost = 0;
    int64_t count = 0;

    bool begins(const pattern& other) const {
      return count <= other.count && offset == other.offset && phase == other.phase &&
             outermost == other.outermost;
    }
  };

  int64_t count() const { return count_; }
  bool is_within_row() const { return outermost_ == shape_.rank() - 1; }
  int64_t offset_in(const strided& operand) const { return offset_at(index_, operand); }
  pattern pattern_in(const strided& operand) const {
    return {offset_in(operand), phase_, outermost_, count_};
  }

  /// Where the stretch is in the operand's own memory, or null if it is not contiguous there.
  std::byte* in_place(const strided& operand) const {
    int64_t expected = 1;
    for (int axis = shape_.rank() - 1; axis >= outermost_; expected *= shape_[axis--]) {
      if (operand.strides[axis] != expected && shape_[axis] != 1) return nullptr;
    }
    return operand.address(offset_in(operand));
  }

  [[gnu::noinline]] void gather(const strided& from, std::byte* tile) const {
    const int64_t size = value_size(from);
    for_each_rectangle(from, [&](int64_t offset, int64_t rows, int64_t columns) {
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
    for_each_rectangle(to, [&](int64_t offset, int64_t rows, int64_t columns) {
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
  void for_each_rectangle(const strided& operand, const Visit& visit) const {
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
  int64_t count_;
  int outermost_ = 0;  // The slowest axis along which the stretch moves.
  int64_t phase_ = 0;  // Its start within the axes after that one.
};

/// One thread's means to get a program's values on any stretch of a nest.
class tile_reader {
 public:
  [[gnu::noinline]] tile_reader(const program& work, std::span<const strided> inputs)
      : work_(work),
        inputs_(inputs),
        tiles_(inputs.size()),
        pointers_(inputs.size()),
        results_(work.steps.size() + 1) {
    for (std::size_t k = 0; k < inputs.size(); ++k) {
      std::size_t& first = tiles_[k].first_twin;
      while (!same_elements(inputs[first], inputs[k])) ++first;
    }
  }
  tile_reader(const tile_reader&) = delete;
  tile_reader& operator=(const tile_reader&) = delete;
  [[gnu::noinline]] ~tile_reader() = default;

  /// Whether input `k` is the first with its elements, which later ones share.
  bool is_first_twin(std::size_t k) const { return tiles_[k].first_twin == k; }

  /// Reads input `k` from `values` rather than from its operand, until told otherwise.
  void substitute(std::size_t k, const std::byte* values) { tiles_[k].substitute = values; }

  /// The values, which are in the input's own memory if they can be.
  [[gnu::noinline]] const std::byte* read(const stretch& part) {
    if (work_.formula.run == nullptr && work_.steps.empty()) return fetch(0, part);
    std::byte* const values =
        results_[work_.steps.size()].get(part.count() * work_.formula.value_size);
    read_into(values, part);
    return values;
  }

  [[gnu::noinline]] void read_into(std::byte* values, const stretch& part) {
    const bool is_copy = work_.formula.run == nullptr;
    if (is_copy && work_.steps.empty()) {
      if (tiles_[0].substitute == nullptr) return part.gather(inputs_[0], values);
      std::memcpy(values, tiles_[0].substitute,
                  static_cast<std::size_t>(part.count() * work_.formula.value_size));
      return;
    }
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      pointers_[k] = is_first_twin(k) ? fetch(k, part) : pointers_[tiles_[k].first_twin];
    }
    for (std::size_t k = 0; k < work_.steps.size(); ++k) {
      const evaluator& step = work_.steps[k];
      const bool is_result = is_copy && k + 1 == work_.steps.size();
      step.run(step.formula, pointers_.data() + step.first_input,
               is_result ? values : results_[k].get(0), part.count());
    }
    if (!is_copy) work_.formula.run(work_.formula.formula, pointers_.data(), values, part.count());
  }

 private:
  struct input_tile {
    tile_buffer buffer;
    const std::byte* substitute = nullptr;
    std::size_t first_twin = 0;
    stretch::pattern held{};  // What the buffer holds.
  };

  static bool same_elements(const strided& a, const strided& b) {
    return a.base == b.base && a.offset == b.offset && a.step == b.step &&
           a.itemsize == b.itemsize && a.strides == b.strides;
  }

  const std::byte* fetch(std::size_t k, const stretch& part) {
    const strided& input = inputs_[k];
    input_tile& tile = tiles_[k];
    if (input.step == strided::absent) return nullptr;
    if (input.step >= 0) {
      return results_[static_cast<std::size_t>(input.step)].get(part.count() * input.itemsize);
    }
    if (tile.substitute != nullptr) return tile.substitute;
    if (const std::byte* const values = part.in_place(input)) return values;
    std::byte* const values = tile.buffer.get(part.count() * value_size(input));
    if (const stretch::pattern wanted = part.pattern_in(input); !wanted.begins(tile.held)) {
      part.gather(input, values);
      tile.held = wanted;
    }
    return values;
  }

  const program& work_;
  std::span<const strided> inputs_;
  small_array<input_tile> tiles_;
  small_array<const void*> pointers_;
  small_array<tile_buffer> results_;  // Of each step, and then of the formula.
};

/// The elements of a tile: few enough for the tiles of a few operands to stay in the cache.
inline constexpr int64_t tile_length = 1024;

/// Rows this long are read where they lie, one by one; shorter ones are gathered.
inline constexpr int64_t long_row = 128;

}  // namespace devarray::detail::backend
