// The bodies of reduce.hpp.
#pragma once

#include <devarray/backend/host/gather.hpp>
#include <devarray/backend/host/reduce.hpp>

#include <algorithm>
#include <atomic>
#include <numeric>

namespace devarray::detail::backend {

class reduction_pass {
 public:
  reduction_pass(const program& work, const folder& fold, const reduction_nest& plan)
      : work_(work),
        fold_(fold),
        plan_(plan),
        results_(plan.results()),
        length_(plan.length()),
        width_(plan.kept.shape.back()),
        by_columns_(!plan.reduced_is_fastest && length_ * width_ >= long_row),
        operands_(plan.kept.operands.size()),
        nest_{{}, operands_.all()} {
    std::copy(plan.kept.operands.begin(), plan.kept.operands.end(), operands_.begin());
    join_nests();
    // Narrow rows go several to a step, to fill the lanes.
    if (by_columns_ && width_ < fold.shortest_row) {
      const int64_t exactly = fold.shortest_row / std::gcd(width_, fold.shortest_row);
      rows_per_step_ = exactly * longest_chain <= length_ && exactly * width_ <= tile_length / 4
                           ? exactly
                           : ceil_div(fold.shortest_row, width_);
    }
    segment_ = by_columns_ ? rows_per_step_ * steps_per_segment : row_segment;
    // A row's last few values join the segment before them, so that each can fill the lanes.
    segments_ = std::max<int64_t>(
        ceil_div(length_ - (by_columns_ ? 0 : fold.shortest_row - 1), segment_), 1);
  }

  void run() {
    // Halves stay wide enough to be grouped as the whole would be.
    if (segments_ > 1 && results_ > std::max(partials_limit / segments_, 2 * tile_length)) {
      const int axis = first_long_axis(plan_.kept);
      return visit_both_parts(
          plan_.kept, axis, plan_.kept.shape[axis] / 2, [&](const loop_nest& half) {
            const reduction_nest part{half, plan_.reduced, plan_.reduced_is_fastest,
                                      plan_.first_index};
            reduction_pass(work_, fold_, part).run();
          });
    }
    const scratch partials(segments_ > 1 ? segments_ * results_ * fold_.total_size : 0);
    partials_ = partials.data();
    if (by_columns_) {
      fold_columns();
    } else if (length_ > tile_length) {
      fold_long_rows();
    } else {
      fold_short_rows();
    }
    if (segments_ > 1) merge_segments();
  }

 private:
  static constexpr int64_t steps_per_segment = 16 * int64_t{longest_chain};
  static constexpr int64_t row_segment = 16 * tile_length;

  /// What one thread needs.
  struct worker : tile_reader {
    using tile_reader::tile_reader;

    tile_arena::block values;
    tile_arena::block totals;
    tile_arena::block results;
  };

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

  /// Where a part of the nest lies in memory, if the values are those of an array.
  const std::byte* in_memory(int64_t start, int64_t count) const {
    if (!work_.is_plain_copy()) return nullptr;
    return stretch(nest_.shape, start, count).in_place(nest_.inputs()[0]);
  }

  [[gnu::noinline]] void finish(worker& own, const std::byte* totals, int64_t first,
                                int64_t count) const {
    const strided& output = plan_.kept.output();
    const stretch part(plan_.kept.shape, first, count);
    std::byte* const in_place = part.in_place(output);
    std::byte* const results =
        in_place != nullptr ? in_place : own.arena.get(own.results, count * output.itemsize);
    fold_.finish(fold_.reducer, totals, count, results);
    if (in_place == nullptr) part.scatter(results, output);
  }

  /// Finishes results, or keeps their totals for one segment.
  void hand_on(worker& own, const std::byte* totals, int64_t segment, int64_t first,
               int64_t count) const {
    if (segments_ == 1) return finish(own, totals, first, count);
    std::copy_n(totals, count * fold_.total_size,
                partials_ + (((segment * results_) + first) * fold_.total_size));
  }

  /// Merges rows of totals into the first, as a tree.
  [[gnu::noinline]] void merge_rows(std::byte* totals, int64_t rows, int64_t columns) const {
    for (; rows > 1; rows -= rows / 2) {
      const std::byte* const later = totals + ((rows - (rows / 2)) * columns * fold_.total_size);
      parallel_ranges(rows / 2 * columns, 1, [&](int64_t first, int64_t last) {
        fold_.merge(fold_.reducer, later + (first * fold_.total_size), last - first,
                    totals + (first * fold_.total_size));
      });
    }
  }

  void merge_segments() const {
    merge_rows(partials_, segments_, results_);
    parallel_ranges(results_, 1, [&](int64_t first, int64_t last) {
      worker own(work_, nest_);
      for (; first < last; first += tile_length) {
        finish(own, partials_ + (first * fold_.total_size), first,
               std::min(tile_length, last - first));
      }
    });
  }

  /// Rows too short for the lanes are turned into columns.
  void fold_short_rows() const {
    const int64_t size = work_.formula.value_size;
    const bool is_tiny = fold_.takes_tiny_rows && length_ >= 2 && length_ <= longest_tiny_row;
    const bool turns = length_ < fold_.shortest_row && !is_tiny;
    // Long rows that do not follow one another go singly, to be read where they lie.
    const bool go_singly = length_ >= long_row && nest_.rank() > 1;
    // The inputs' tiles and the values' must fit the first cache together.
    const int64_t most_values = size > 4 ? 3 * tile_length / 2 : 2 * tile_length;
    int64_t most_rows = go_singly ? 1 : most_values / std::max<int64_t>(length_, 4);
    if (turns) most_rows = ceil_div(most_rows, fold_.shortest_row) * fold_.shortest_row;
    // Tiles of whole periods are alike, so an operand that repeats is gathered once. Turned rows
    // round by their place in a tile, which must not depend on the operands.
    if (!turns && nest_.rank() > 2 && width_ <= most_rows) most_rows -= most_rows % width_;
    const auto fold_tiles = [&](int64_t first, int64_t last) {
      worker own(work_, nest_);
      for (int64_t row = first * most_rows; row < last * most_rows; row += most_rows) {
        const int64_t rows = std::min(most_rows, results_ - row);
        value_block block{nullptr,
                          rows,
                          length_,
                          length_,
                          own.arena.get(own.totals, rows * fold_.total_size),
                          true,
                          plan_.first_index,
                          rows};
        if (length_ > 0) block.values = own.read(row * length_, rows * length_);
        if (turns) {
          std::swap(block.rows, block.columns);
          block.step = rows;
        }
        if (turns && rows > 1 && length_ > 1) {
          std::byte* const turned = own.arena.get(own.values, rows * length_ * size);
          copy_rectangle({turned,
                          {rows * size, size},
                          static_cast<const std::byte*>(block.values),
                          {size, length_ * size},
                          length_,
                          rows,
                          size});
          block.values = turned;
        }
        (turns ? fold_.down : fold_.along)(fold_.reducer, &block);
        finish(own, static_cast<std::byte*>(block.totals), row, rows);
      }
    };
    parallel_ranges(ceil_div(results_, most_rows), most_rows * length_ * work_.cost(), fold_tiles);
  }

  void fold_long_rows() const {
    std::atomic<int64_t> settled_row = -1;
    const auto fold_segments = [&](int64_t first, int64_t last) {
      worker own(work_, nest_);
      std::byte* const total = own.arena.get(own.totals, fold_.total_size);
      for (int64_t task = first; task < last; ++task) {
        const int64_t row = task / segments_;
        const int64_t segment = task % segments_;
        int64_t at = segment * segment_;
        int64_t end = segment + 1 == segments_ ? length_ : at + segment_;
        if (settled_row.load(std::memory_order_relaxed) == row) end = at + fold_.shortest_row;
        const bool is_whole = in_memory((row * length_) + at, end - at) != nullptr;
        while (at < end) {
          const int64_t count =
              is_whole || end - at < tile_length + fold_.shortest_row ? end - at : tile_length;
          const value_block block{own.read((row * length_) + at, count),
                                  1,
                                  count,
                                  0,
                                  total,
                                  at == segment * segment_,
                                  plan_.first_index + at};
          fold_.along(fold_.reducer, &block);
          at += count;
        }
        if (fold_.is_settled != nullptr && fold_.is_settled(total)) {
          settled_row.store(row, std::memory_order_relaxed);
        }
        hand_on(own, total, segment, row, 1);
      }
    };
    // A first look may spare waking the other threads.
    const int64_t done = fold_.is_settled != nullptr ? 1 : 0;
    if (done > 0) fold_segments(0, done);
    const int64_t cost = results_ == 1 && settled_row == 0 ? 1 : length_ / segments_ * work_.cost();
    parallel_ranges((results_ * segments_) - done, cost,
                    [&](int64_t first, int64_t last) { fold_segments(first + done, last + done); });
  }

  /// Folds the rows from `begin` to `end` of a strip. `corner` is where its row 0 lies in the nest.
  void fold_strip(worker& own, int64_t corner, int64_t columns, int64_t begin, int64_t end) const {
    const int64_t size = work_.formula.value_size;
    const int64_t step = rows_per_step_ * columns;
    value_block block{nullptr, 0, step,   step, own.arena.get(own.totals, step * fold_.total_size),
                      true,    0, columns};
    for (int64_t row = begin; row < end; block.is_first = false) {
      block.first_index = plan_.first_index + row;
      block.rows = std::max<int64_t>((end - row) / rows_per_step_, 1);
      block.columns = std::min(rows_per_step_, end - row) * columns;
      block.values =
          plan_.reduced.rank() == 1 ? in_memory(corner + (row * width_), block.columns) : nullptr;
      if (block.values != nullptr) {
        block.step = rows_per_step_ * plan_.reduced.inputs()[0].strides.back();
      } else {
        block.rows = std::min<int64_t>(block.rows, longest_chain);
        std::byte* const values = own.arena.get(own.values, block.rows * step * size);
        const int64_t together = columns == width_ && columns < long_row ? tile_length / step : 1;
        for (int64_t k = 0; k < block.rows; k += together) {
          const bool has_shifted =
              own.walk.shifts_to(corner + ((row + (k * rows_per_step_)) * width_),
                                 std::min(together, block.rows - k) * block.columns,
                                 together * rows_per_step_ * width_);
          own.read_into(values + (k * step * size), has_shifted);
        }
        block.values = values;
        block.step = step;
      }
      fold_.down(fold_.reducer, &block);
      row += block.rows * rows_per_step_;
    }
    merge_rows(own.totals.bytes, std::min(rows_per_step_, end - begin), columns);
  }

  void fold_columns() const {
    const int64_t strip = work_.is_plain_copy() ? tile_length : tile_length / 2;
    // The last few columns join the strip before them, so that each can fill the lanes.
    const int64_t strips = std::max<int64_t>(ceil_div(width_ - fold_.shortest_row + 1, strip), 1);
    const int64_t tasks = results_ / width_ * segments_ * strips;
    const auto fold_strips = [&](int64_t first, int64_t last) {
      worker own(work_, nest_);
      for (int64_t task = first; task < last; ++task) {
        const int64_t left = task % strips * strip;
        const int64_t segment = task / strips % segments_;
        const int64_t plane = task / strips / segments_;
        const int64_t columns = task % strips + 1 == strips ? width_ - left : strip;
        fold_strip(own, (plane * length_ * width_) + left, columns, segment * segment_,
                   std::min((segment + 1) * segment_, length_));
        hand_on(own, own.totals.bytes, segment, (plane * width_) + left, columns);
      }
    };
    parallel_ranges(tasks, results_ * length_ / tasks * work_.cost(), fold_strips);
  }

  const program& work_;
  const folder& fold_;
  const reduction_nest& plan_;
  int64_t results_;
  int64_t length_;
  int64_t width_;
  bool by_columns_;
  int64_t rows_per_step_ = 1;
  int64_t segment_;  // In elements of a row, or in rows.
  int64_t segments_;
  std::byte* partials_ = nullptr;  // For each segment, the totals of all results.
  small_array<strided> operands_;
  loop_nest nest_;
};

/// Reduces one short row where it lies, as `reduction_pass` would after much more planning.
inline bool fold_at_once(const program& work, const folder& fold, const reduction_nest& plan) {
  alignas(cache_line) std::byte total[cache_line];
  const int64_t length = plan.reduced.shape[0];
  if (!work.is_plain_copy() || plan.reduced.rank() > 1 || plan.results() > 1 ||
      length < fold.shortest_row || length > tile_length || fold.total_size > cache_line) {
    return false;
  }
  const strided& input = plan.kept.inputs()[0];
  if (!input.has_memory() || plan.reduced.inputs()[0].strides[0] != 1) return false;
  const value_block block{input.address(), 1, length, length, total, true, plan.first_index, 1};
  fold.along(fold.reducer, &block);
  fold.finish(fold.reducer, total, 1, plan.kept.output().address());
  return true;
}

DEVARRAY_INLINE void run_reduction(const program& work, const folder& fold,
                                   const copier& reducer_type, const reduction_nest& plan) {
  if (is_recording()) return defer_reduction(work, fold, reducer_type, plan);
  if (!fold_at_once(work, fold, plan)) reduction_pass(work, fold, plan).run();
  count_launch();
}

}  // namespace devarray::detail::backend
