// Consecutive elements of a loop nest, and moving them between an operand and a contiguous tile.
#pragma once

#include <devarray/backend/host/rectangles.hpp>
#include <devarray/plan/loop.hpp>

#include <algorithm>

namespace devarray::detail::backend {

/// The steps along an operand's last two axes, for elements of `size` bytes.
inline pitch pitch_of(const strided& operand, int64_t size) {
  const int rank = operand.strides.rank();
  return {rank > 1 ? operand.strides[rank - 2] * size : 0, operand.strides.back() * size};
}

inline void count_rows(int64_t* to, int64_t first, pitch steps, int64_t rows, int64_t columns) {
  for (; rows > 0; --rows, first += steps.row) {
    int64_t value = first;
    for (int64_t i = 0; i < columns; ++i, value += steps.column) *to++ = value;
  }
}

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

  /// Copies the elements that lie `further` on in the operand.
  [[gnu::noinline]] void gather(const strided& from, std::byte* tile, int64_t further = 0) const {
    const int64_t size = value_size(from);
    for_each_rectangle(from, [&](int64_t offset, int64_t rows, int64_t columns) {
      if (from.is_position()) {
        count_rows(reinterpret_cast<int64_t*>(tile), from.offset + offset + further,
                   pitch_of(from, 1), rows, columns);
      } else {
        copy_rectangle({tile,
                        {columns * size, size},
                        from.address(offset + further),
                        pitch_of(from, size),
                        rows,
                        columns,
                        size});
      }
      tile += rows * columns * size;
    });
  }

  [[gnu::noinline]] void scatter(const std::byte* tile, const strided& to,
                                 int64_t further = 0) const {
    const int64_t size = to.itemsize;
    for_each_rectangle(to, [&](int64_t offset, int64_t rows, int64_t columns) {
      copy_rectangle({to.address(offset + further),
                      pitch_of(to, size),
                      tile,
                      {columns * size, size},
                      rows,
                      columns,
                      size});
      tile += rows * columns * size;
    });
  }

 private:
  static int64_t offset_at(const dims& index, const strided& operand) {
    int64_t offset = 0;
    for (int axis = 0; axis < index.rank(); ++axis) offset += index[axis] * operand.strides[axis];
    return offset;
  }

  /// Calls `visit(offset, rows, columns)` on the rectangles that make up the stretch.
  [[gnu::noinline]] void for_each_rectangle(
      const strided& operand, function_ref<void(int64_t, int64_t, int64_t)> visit) const {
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

}  // namespace devarray::detail::backend
