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

/// Some elements of an operand, along the last three axes of a nest.
struct box {
  int64_t offset;
  int64_t planes;
  int64_t rows;
  int64_t columns;

  int64_t size() const { return planes * rows * columns; }
};

inline int64_t plane_stride(const strided& operand) {
  const int rank = operand.strides.rank();
  return rank > 2 ? operand.strides[rank - 3] : 0;
}

inline void count_positions(int64_t* to, const strided& from, const box& part) {
  const pitch steps = pitch_of(from, 1);
  for (int64_t plane = 0; plane < part.planes; ++plane) {
    int64_t first = from.offset + part.offset + (plane * plane_stride(from));
    for (int64_t row = 0; row < part.rows; ++row, first += steps.row) {
      int64_t value = first;
      for (int64_t i = part.columns; i > 0; --i, value += steps.column) *to++ = value;
    }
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
    if (outermost_ == shape.rank() - 1) {
      first_box_ = {0, 1, 1, count};
    } else {
      dims index = index_;
      first_box_ = take_box(index, count);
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
    for_each_box(from, further, [&](const box& part) {
      if (from.is_position()) {
        count_positions(reinterpret_cast<int64_t*>(tile), from, part);
      } else {
        copy_rectangle({tile,
                        {part.columns * size, size},
                        from.address(part.offset),
                        pitch_of(from, size),
                        part.rows,
                        part.columns,
                        size,
                        part.planes,
                        part.rows * part.columns * size,
                        plane_stride(from) * size});
      }
      tile += part.size() * size;
    });
  }

  [[gnu::noinline]] void scatter(const std::byte* tile, const strided& to,
                                 int64_t further = 0) const {
    const int64_t size = to.itemsize;
    for_each_box(to, further, [&](const box& part) {
      copy_rectangle({to.address(part.offset),
                      pitch_of(to, size),
                      tile,
                      {part.columns * size, size},
                      part.rows,
                      part.columns,
                      size,
                      part.planes,
                      plane_stride(to) * size,
                      part.rows * part.columns * size});
      tile += part.size() * size;
    });
  }

  /// A move along one axis, and how often the stretch can make it without passing that axis's end.
  struct shift {
    int axis = 0;
    int64_t steps = 0;
    int64_t times = 0;
  };

  /// The move that takes the stretch `distance` elements on.
  shift shift_by(int64_t distance) const {
    int axis = shape_.rank() - 1;
    int64_t inner = 1;
    while (axis > 0 && inner * shape_[axis] <= distance) inner *= shape_[axis--];
    if (axis > outermost_ || distance % inner != 0) return {};
    const int64_t reached = index_[axis] + (axis == outermost_ ? (phase_ + count_ - 1) / inner : 0);
    return {axis, distance / inner, (shape_[axis] - 1 - reached) / (distance / inner)};
  }

 private:
  static int64_t offset_at(const dims& index, const strided& operand) {
    int64_t offset = 0;
    for (int axis = 0; axis < index.rank(); ++axis) offset += index[axis] * operand.strides[axis];
    return offset;
  }

  /// Calls `visit` on the boxes that make up the stretch.
  template <class Visit>
  void for_each_box(const strided& operand, int64_t further, const Visit& visit) const {
    if (first_box_.size() != count_) return for_many_boxes(operand, further, visit);
    visit({offset_in(operand) + further, first_box_.planes, first_box_.rows, first_box_.columns});
  }

  [[gnu::noinline]] void for_many_boxes(const strided& operand, int64_t further,
                                        function_ref<void(const box&)> visit) const {
    dims index = index_;
    for (int64_t left = count_; left > 0;) {
      const int64_t offset = offset_at(index, operand) + further;
      box part = take_box(index, left);
      part.offset = offset;
      visit(part);
      left -= part.size();
    }
  }

  /// The largest box of at most `most` elements that begins at `index`, which it moves past it.
  box take_box(dims& index, int64_t most) const {
    int64_t extents[]{1, 1, 1};
    int axis = shape_.rank() - 1;
    int64_t taken = 0;
    for (int level = 2;; --level, --axis) {
      taken = extents[level] = std::min(most, shape_[axis] - index[axis]);
      if (taken < shape_[axis] || level == 0 || axis == 0) break;
      most /= taken;
    }
    for (index[axis] += taken; axis > 0 && index[axis] == shape_[axis]; ++index[--axis]) {
      index[axis] = 0;
    }
    return {0, extents[0], extents[1], extents[2]};
  }

  const dims& shape_;
  dims index_;
  int64_t count_;
  int outermost_ = 0;  // The slowest axis along which the stretch moves.
  int64_t phase_ = 0;  // Its start within the axes after that one.
  box first_box_{};
};

}  // namespace devarray::detail::backend
