// What subscripts pick of a dataset, cut into blocks of whole chunks. HDF5 inflates or deflates a
// whole chunk to reach any part of it, so no two blocks should share one.
#pragma once

#include <devarray/core/function_ref.hpp>
#include <devarray/core/subscript.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace devarray::detail {

/// For each axis of a dataset, `count` positions that are `step` apart.
struct hyperslab {
  dims first;
  dims step;
  dims count;
};

class dataset_part {
 public:
  dataset_part(const std::string& context, const dims& whole,
               const std::vector<subscript>& subscripts) {
    // Under strides that see one axis alone, offsets are positions on that axis.
    const auto seen_from = [&](int axis) {
      layout positions{whole, dims::filled(whole.rank(), 0)};
      if (axis < whole.rank()) positions.strides[axis] = 1;
      try {
        return subscripted(positions, subscripts);
      } catch (const index_error& cause) {
        fail<index_error>(context, ": ", cause.what());
      }
    };
    shape_ = seen_from(whole.rank()).shape;
    for (int axis = 0; axis < whole.rank(); ++axis) {
      const layout picked = seen_from(axis);
      int kept = picked.rank() - 1;
      while (kept >= 0 && picked.strides[kept] == 0) --kept;
      kept_as_.push_back(kept);
      all_.first.push_back(picked.offset);
      all_.step.push_back(kept < 0 ? 1 : picked.strides[kept]);
      all_.count.push_back(kept < 0 ? 1 : picked.shape[kept]);
      if (all_.step.back() < 0) {
        fail<value_error>(context, ": the step ", all_.step.back(),
                          " is negative: reverse the array instead");
      }
    }
  }

  /// As an array.
  const dims& shape() const { return shape_; }

  /// Visits each block: its place in the dataset, and its subscripts in the array. A block has at
  /// most `most` elements, or else one chunk.
  void for_each_block(
      const dims& chunk, int64_t most,
      function_ref<void(const hyperslab&, const std::vector<subscript>&)> visit) const {
    if (product(shape_) == 0) return;
    const dims spans = block_spans(chunk, most);
    dims done = dims::filled(chunk.rank(), 0);
    for (int carried = 0; carried >= 0;) {
      hyperslab block = all_;
      std::vector<subscript> in_array(shape_.size(), _);
      for (int axis = 0; axis < chunk.rank(); ++axis) {
        block.first[axis] += done[axis] * all_.step[axis];
        const int64_t origin = all_.first[axis] / chunk[axis] * chunk[axis];
        const int64_t room = spans[axis] - ((block.first[axis] - origin) % spans[axis]);
        block.count[axis] =
            std::min(all_.count[axis] - done[axis], ceil_div(room, all_.step[axis]));
        if (kept_as_[axis] < 0) continue;
        in_array[static_cast<std::size_t>(kept_as_[axis])] =
            slice(done[axis], done[axis] + block.count[axis]);
      }
      visit(block, in_array);
      for (carried = chunk.rank() - 1; carried >= 0; --carried) {
        done[carried] += block.count[carried];
        if (done[carried] < all_.count[carried]) break;
        done[carried] = 0;
      }
    }
  }

 private:
  /// How far a block reaches along each axis of the dataset. It grows from the last axis.
  dims block_spans(const dims& chunk, int64_t most) const {
    dims spans = chunk;
    dims taken = chunk;
    const auto reach = [&](int axis, int64_t span) {
      spans[axis] = span;
      taken[axis] = std::min(all_.count[axis], ceil_div(span, all_.step[axis]));
    };
    for (int axis = 0; axis < chunk.rank(); ++axis) {
      reach(axis, ceil_div(all_.step[axis], chunk[axis]) * chunk[axis]);
    }
    constexpr int64_t most_chunks = 4096;  // HDF5 takes kilobytes of memory for each.
    if (product(chunk) > 1) most = std::min(most, most_chunks * product(taken));
    for (int axis = chunk.rank() - 1; axis >= 0; --axis) {
      const int64_t enough = ceil_div(all_.count[axis] * all_.step[axis], spans[axis]) + 1;
      reach(axis, spans[axis] * std::clamp<int64_t>(most / product(taken), 1, enough));
    }
    return spans;
  }

  dims shape_;
  hyperslab all_;
  dims kept_as_;  // The array's axis for each of the dataset's, or -1.
};

/// Chunks for a new dataset: even slices in C order, small enough for HDF5's cache.
inline dims chunk_shape_for(const dims& shape, int64_t itemsize) {
  int64_t most = (int64_t{1} << 18) / itemsize;
  dims chunk = shape;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    chunk[axis] = ceil_div(shape[axis], ceil_div(shape[axis], most));
    most = chunk[axis] < shape[axis] ? 1 : most / chunk[axis];
  }
  return chunk;
}

}  // namespace devarray::detail
