// The bodies of reduce.hpp.
#pragma once

#include <devarray/backend/host/gather.hpp>
#include <devarray/backend/host/reduce.hpp>

#include <algorithm>
#include <vector>

namespace devarray::detail::backend {

class reduction_pass {
 public:
  /// `merge` is the same reduction over the totals of `fold`.
  reduction_pass(const program& work, const folder& fold, const folder& merge,
                 const reduction_nest& plan)
      : work_(work),
        fold_(fold),
        merge_(merge),
        plan_(plan),
        length_(plan.length()),
        width_(plan.kept.shape.back()),
        by_columns_(!plan.reduced_is_fastest && length_ * width_ >= long_row),
        operands_(plan.kept.operands.begin(), plan.kept.operands.end()),
        nest_{{}, operands_} {
    join_nests();
  }

  void run() {
    // Narrow rows go several to a step, to fill the vector units.
    const int64_t rows_per_step = std::max<int64_t>(2 * long_row / width_, 1);
    const int64_t segment = by_columns_ ? rows_per_step * steps_per_segment : tile_length;
    const int64_t segments = std::max<int64_t>(ceil_div(length_, segment), 1);
    // Halves stay wide enough to be grouped as the whole would be.
    if (segments > 1 && plan_.results() > std::max(partials_limit / segments, 2 * tile_length)) {
      const int axis = first_long_axis(plan_.kept);
      return visit_both_parts(
          plan_.kept, axis, plan_.kept.shape[axis] / 2, [&](const loop_nest& half) {
            const reduction_nest part{half, plan_.reduced, plan_.reduced_is_fastest};
            reduction_pass(work_, fold_, merge_, part).run();
          });
    }
    const scratch partials(segments > 1 ? segments * plan_.results() * fold_.total_size : 0);
    if (by_columns_) {
      fold_columns(rows_per_step, segments, partials.data());
    } else if (segments > 1) {
      fold_long_rows(segments, partials.data());
    } else {
      fold_short_rows();
    }
    if (segments > 1) {
      merging_nest next(plan_.kept, partials.data(), fold_.total_size, segments, !by_columns_);
      reduction_pass({{.value_size = fold_.total_size}}, merge_, merge_, next.plan()).run();
    }
  }

 private:
  static constexpr int64_t steps_per_segment = 128;

  /// Makes one nest, in reading order: the reduced axes come last, or before the last kept one.
  void join_nests() {
    const auto append = [&](const loop_nest& from, int first, int last) {
      for (int axis = first; axis < last; ++axis) {
        if (from.shape[axis] == 1) continue;
        nest_.shape.push_back(from.shape[axis]);
        for (std::size_t k = 0; k < operands_.size(); ++k) {
          operands_[k].strides.push_back(k == 0 ? 0 : from.operands[k].strides[axis]);
        }
      }
    };
    for (strided& each : operands_) each.strides = {};
    const int outer = plan_.kept.rank() - (by_columns_ ? 1 : 0);
    append(plan_.kept, 0, outer);
    append(plan_.reduced, 0, plan_.reduced.rank());
    append(plan_.kept, outer, plan_.kept.rank());
    merge_axes(nest_);
  }

  void finish(const std::byte* totals, int64_t first, int64_t count, tile_buffer& spare) const {
    const strided& output = plan_.kept.output();
    const stretch part(plan_.kept.shape, first, count);
    std::byte* const in_place = part.in_place(output);
    std::byte* const results = in_place != nullptr ? in_place : spare.get(count * output.itemsize);
    fold_.finish(fold_.reducer, totals, count, results);
    if (in_place == nullptr) part.scatter(results, output);
  }

  void fold_short_rows() const {
    // Long rows that do not follow one another go singly, to be read where they lie.
    const bool go_singly = length_ >= long_row && nest_.rank() > 1;
    const int64_t rows_per_tile = go_singly ? 1 : tile_length / std::max<int64_t>(length_, 1);
    parallel_ranges(plan_.results(), length_ * work_.cost(), [&](int64_t first, int64_t last) {
      tile_reader reader(work_, nest_.inputs());
      tile_buffer buffer;
      tile_buffer spare;
      for (int64_t row = first; row < last; row += rows_per_tile) {
        const int64_t rows = std::min(rows_per_tile, last - row);
        std::byte* const totals = buffer.get(rows * fold_.total_size);
        const std::byte* const values =
            length_ > 0 ? reader.read({nest_.shape, row * length_, rows * length_}) : nullptr;
        fold_.fold_rows(fold_.reducer, values, rows, length_, totals);
        finish(totals, row, rows, spare);
      }
    });
  }

  void fold_long_rows(int64_t segments, std::byte* partials) const {
    const auto fold_segments = [&](int64_t first, int64_t last) {
      tile_reader reader(work_, nest_.inputs());
      for (int64_t task = first; task < last; ++task) {
        const int64_t begin = task % segments * tile_length;
        const stretch part(nest_.shape, (task / segments * length_) + begin,
                           std::min(tile_length, length_ - begin));
        fold_.fold_rows(fold_.reducer, reader.read(part), 1, part.count(),
                        partials + (task * fold_.total_size));
      }
    };
    parallel_ranges(plan_.results() * segments, tile_length * work_.cost(), fold_segments);
  }

  /// The bytes from one step to the next if they are evenly spaced in one array, or else 0.
  int64_t step_pitch(int64_t rows_per_step) const {
    if (work_.formula.run != nullptr || !work_.steps.empty() || plan_.reduced.rank() != 1) return 0;
    const strided& input = plan_.reduced.inputs()[0];
    return rows_per_step * input.strides.back() * input.itemsize;
  }

  void fold_columns(int64_t rows_per_step, int64_t segments, std::byte* partials) const {
    const int64_t segment = rows_per_step * steps_per_segment;
    const int64_t strips = ceil_div(width_, tile_length);
    const int64_t tasks = plan_.results() / width_ * segments * strips;
    const int64_t size = fold_.total_size;
    const int64_t pitch = step_pitch(rows_per_step);
    const auto fold_strips = [&](int64_t first, int64_t last) {
      tile_reader reader(work_, nest_.inputs());
      tile_buffer buffer;
      tile_buffer spare;
      std::byte* const totals = buffer.get(tile_length * size);
      for (int64_t task = first; task < last; ++task) {
        const int64_t left = task % strips * tile_length;
        const int64_t slot = task / strips % segments;
        const int64_t plane = task / strips / segments;
        const int64_t columns = std::min(tile_length, width_ - left);
        const int64_t begin = slot * segment;
        const int64_t end = std::min(begin + segment, length_);
        for (int64_t row = begin; row < end;) {
          const stretch part(nest_.shape, (((plane * length_) + row) * width_) + left,
                             std::min(rows_per_step, end - row) * columns);
          const bool is_in_place = pitch != 0 && part.in_place(nest_.inputs()[0]) != nullptr;
          const int64_t steps = is_in_place ? std::max<int64_t>((end - row) / rows_per_step, 1) : 1;
          fold_.add_rows(fold_.reducer, {reader.read(part), part.count(), steps, pitch},
                         row == begin, totals);
          row += steps * rows_per_step;
        }
        for (int64_t rows = std::min(rows_per_step, end - begin); rows > 1; rows -= rows / 2) {
          const std::byte* const later = totals + ((rows - (rows / 2)) * columns * size);
          merge_.add_rows(merge_.reducer, {later, rows / 2 * columns, 1, 0}, false, totals);
        }
        const int64_t result = (plane * width_) + left;
        if (segments == 1) {
          finish(totals, result, columns, spare);
        } else {
          std::copy_n(totals, columns * size,
                      partials + (((slot * plan_.results()) + result) * size));
        }
      }
    };
    parallel_ranges(tasks, plan_.results() * length_ / tasks * work_.cost(), fold_strips);
  }

  program work_;
  const folder& fold_;
  const folder& merge_;
  const reduction_nest& plan_;
  int64_t length_;
  int64_t width_;
  bool by_columns_;
  std::vector<strided> operands_;
  loop_nest nest_;
};

DEVARRAY_INLINE void run_reduction(const program& work, const folder& fold, const folder& merge,
                                   const copier& merger, const reduction_nest& plan) {
  if (is_recording()) return defer_reduction(work, fold, merge, merger, plan);
  reduction_pass(work, fold, merge, plan).run();
  count_launch();
}

}  // namespace devarray::detail::backend
