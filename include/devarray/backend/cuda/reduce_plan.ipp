// The bodies of reduce_plan.hpp.
#pragma once

#include <devarray/backend/cuda/reduce_plan.hpp>
#include <devarray/backend/cuda/steps.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/plan/formula.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

/// Chooses a method for a piece whose shape, axes and alignment are already in its plan.
class reduce_planner {
 public:
  reduce_planner(const reduce_kernel_traits& traits, reduce_plan& plan)
      : plan_(plan),
        planes_(plan.planes),
        length_(plan.length),
        width_(plan.width),
        pack_width_(traits.pack_width),
        value_size_(traits.value_size),
        items_(traits.items),
        window_(traits.items * warp_threads),
        alignment_(int64_t{plan.align_mask} + 1),
        windows_(std::min(most_tile_bytes / (window_ * traits.value_size), 3 * warps)) {}

  /// Returns how many values a block keeps in shared memory. A piece that `is_whole` has all of its
  /// results' values.
  int64_t choose(bool is_whole) {
    constexpr int64_t shortest_direct_row = 1024;
    constexpr int64_t longest_for_one_thread = 64;
    const int64_t room = length_ > 0 ? (windows_ * window_) - alignment_ : -1;
    const bool is_short =
        is_whole && length_ <= longest_for_one_thread && plan_.result_axes.rank <= 1;
    if (width_ == 1 && length_ >= shortest_direct_row) {
      along_rows();
    } else if (length_ * width_ <= room && (is_short || width_ <= threads)) {
      return stage_planes(room, is_short);
    } else if (width_ <= threads && width_ * 4 <= room) {
      return stage_rows(room);
    } else if (room > 0 && length_ <= (windows_ - 1) / 2 && is_short && window_ > alignment_) {
      return stage_strips();
    } else {
      down_columns();
    }
    return 0;
  }

  /// There are few partial totals, so many lanes matter more than wide loads.
  void merge() {
    plan_.method = reduce_method::merging;
    const int64_t lanes =
        std::min(ceil_div(length_, fewest_steps), threads / std::min<int64_t>(width_, 4));
    share(1, std::min(threads / lanes, width_), lanes);
    fit_threads(0);
  }

 private:
  static constexpr int64_t threads = block_threads;
  static constexpr int64_t warps = block_threads / warp_threads;
  static constexpr int64_t most_tile_bytes = int64_t{24} * 1024;  // Four fit any multiprocessor.
  static constexpr int64_t blocks_to_fill_a_gpu = 1024;
  static constexpr int64_t fewest_steps = 8;  // For a thread, to pay for combining the lanes.
  static constexpr int64_t most_steps = 64;   // Bounds the rounding error of its running total.

  /// Leaves out warps that would have nothing to add, if they are not `wanted` for loading.
  void fit_threads(int64_t wanted) {
    const int64_t adding = int64_t{plan_.block_planes} * plan_.lanes.value * plan_.columns.value;
    plan_.threads = static_cast<unsigned>(
        std::min(ceil_div(std::max(adding, wanted), warp_threads) * warp_threads, threads));
  }

  void share(int64_t planes, int64_t columns, int64_t lanes) {
    plan_.block_planes = static_cast<unsigned>(planes);
    plan_.columns = divisor(columns);
    plan_.lanes = divisor(lanes);
    plan_.strips = divisor(ceil_div(width_, columns));
  }

  int64_t splits_for(int64_t steps, int64_t fewest) const {
    const int64_t blocks = ceil_div(planes_, plan_.block_planes) * plan_.strips.value;
    const int64_t wanted = std::min(ceil_div(blocks_to_fill_a_gpu, blocks), steps / fewest);
    return std::max({ceil_div(steps, most_steps), wanted, int64_t{1}});
  }

  void split(int64_t length, int64_t step, int64_t fewest) {
    const int64_t steps = ceil_div(length, step);
    const int64_t steps_per_split = ceil_div(steps, splits_for(steps, fewest));
    plan_.splits = divisor(ceil_div(steps, steps_per_split));
    plan_.split_length = static_cast<unsigned>(steps_per_split * step);
  }

  /// Equal rows must give equal results, so windows move only where all rows are aligned alike.
  void along_rows() {
    plan_.method = reduce_method::along_rows;
    if (planes_ > 1 && length_ % alignment_ != 0) {
      if (plan_.phase != 0 || length_ % pack_width_ != 0) plan_.is_packed = 0;
      plan_.phase = 0;
    }
    int64_t lanes = warp_threads;
    while (lanes < threads &&
           (lanes * items_ * fewest_steps < length_ || lanes * planes_ < threads))
      lanes *= 2;
    share(threads / lanes, 1, lanes);
    plan_.window_step = plan_.window_place_step = static_cast<int>(lanes * items_);
    split(length_ + plan_.phase, lanes * items_, fewest_steps);
  }

  /// Splits take the rows in turn. If their number is a multiple of the alignment, all rows of a
  /// block are misaligned alike, and it moves its columns to make up for that.
  void down_columns() {
    plan_.method = reduce_method::down_columns;
    plan_.is_packed = 0;
    constexpr int64_t shortest_split = 1024;
    const bool rows_differ = width_ % alignment_ != 0;
    int64_t lanes = 1;
    while (lanes < warps && length_ >= 2 * lanes * items_ * fewest_steps) lanes *= 2;
    if (length_ >= shortest_split) lanes = 4;  // Wider strips, since splits give the parallelism.
    const int64_t columns = std::min(threads / lanes, width_);
    share(1, columns, lanes);
    fit_threads(0);
    int64_t splits = 1;
    if (length_ >= shortest_split)
      splits = splits_for(ceil_div(length_, lanes * items_), fewest_steps);
    if (rows_differ && splits > 1) splits = ceil_div(splits, alignment_) * alignment_;
    if (rows_differ ? splits > 1 : plan_.phase != 0) {
      plan_.strips = divisor(ceil_div(width_ + alignment_ - 1, columns));
      plan_.column_mask = plan_.align_mask;
    }
    plan_.splits = divisor(splits);
    plan_.item_place_step = static_cast<int>(splits * lanes);
    plan_.item_step = static_cast<int>(splits * lanes * width_);
    plan_.window_place_step = static_cast<int>(splits * lanes * items_);
    plan_.window_step = static_cast<int>(splits * lanes * items_ * width_);
  }

  /// The threads that load a tile of this size in as many turns as they do a full one.
  int64_t loaders(int64_t size) const {
    return std::min(ceil_div(size * warps, windows_ * window_) * warp_threads, threads);
  }

  /// For a tile that is one stretch of flat indices.
  int64_t stage(reduce_method method, int64_t rows) {
    plan_.method = method;
    plan_.tile_rows = static_cast<unsigned>(rows);
    plan_.row_pitch = plan_.width;
    plan_.row_bytes = divisor(width_ * value_size_);
    plan_.plane_pitch = static_cast<unsigned>(rows * width_) + plan_.padding;
    return int64_t{plan_.block_planes} * plan_.plane_pitch;
  }

  int64_t stage_planes(int64_t room, bool is_short) {
    const int64_t size = length_ * width_;
    const int64_t bank_period = std::min<int64_t>(size & -size, warp_threads);
    int64_t planes = room / (size + (bank_period > 4 * width_ ? width_ : 0));
    planes = std::clamp<int64_t>(std::min(planes, is_short ? room : threads / width_), 1, planes_);
    if (planes >= 4 * alignment_ && planes < planes_) planes -= planes % alignment_;
    const int64_t loading = loaders(planes * size);
    const int64_t lanes = is_short ? 1
                                   : std::clamp<int64_t>(loading / (planes * width_), 1,
                                                         ceil_div(length_, fewest_steps));
    share(planes, width_, lanes);
    fit_threads(loading);
    if (is_short) plan_.threads = static_cast<unsigned>(loading);
    if (bank_period > 4 * lanes * width_) {
      plan_.padding = static_cast<unsigned>(lanes * width_);
      plan_.plane_size = divisor(size);
    }
    plan_.split_length = plan_.length;
    return stage(is_short ? reduce_method::staged_short : reduce_method::staged, length_);
  }

  int64_t stage_rows(int64_t room) {
    const int64_t rows = ceil_div(length_, ceil_div(length_, room / width_));
    const int64_t loading = loaders(rows * width_);
    share(1, width_, std::max<int64_t>(loading / width_, 1));
    fit_threads(loading);
    split(length_, rows, fewest_steps / 2);
    return stage(reduce_method::staged, rows);
  }

  /// For a few long rows, of which a tile has a part of each.
  int64_t stage_strips() {
    const int64_t margin = plan_.phase != 0 || width_ % alignment_ != 0 ? alignment_ : 0;
    const int64_t most = ((windows_ - 1) / length_ * window_) - margin;
    const int64_t windows = ceil_div(ceil_div(width_, ceil_div(width_, most)) + margin, window_);
    const int64_t columns = (windows * window_) - margin;
    share(1, columns, 1);
    plan_.method = reduce_method::staged_short;
    plan_.has_strips = 1;
    plan_.row_windows = divisor(windows);
    plan_.margin = static_cast<unsigned>(margin);
    plan_.count = static_cast<unsigned>(planes_ * length_ * width_);
    plan_.tile_rows = plan_.split_length = plan_.length;
    plan_.plane_pitch = plan_.columns.value;
    plan_.row_pitch = static_cast<unsigned>(columns + (2 * margin));
    return length_ * plan_.row_pitch;
  }

  reduce_plan& plan_;
  int64_t planes_;
  int64_t length_;
  int64_t width_;
  int64_t pack_width_;
  int64_t value_size_;
  int64_t items_;
  int64_t window_;
  int64_t alignment_;
  int64_t windows_;
};

/// Runs a reduction of any size, in pieces that 32 bits can index.
class reduce_launcher {
 public:
  reduce_launcher(const reduce_kernel_traits& traits, const void* formula, const void* reducer,
                  const reduction_nest& whole, std::span<const evaluator> steps)
      : traits_(traits),
        formula_(formula),
        reducer_(reducer),
        whole_(whole),
        runner_(steps, whole.results() * whole.length()),
        operands_(traits.operand_count) {
    // Of a piece's elements, whichever nest runs along memory gets the most.
    const int64_t across = whole.reduced_is_fastest ? 1 : std::min<int64_t>(whole.results(), 256);
    most_reduced_ =
        std::max<int64_t>(std::min(whole.length(), runner_.most_elements() / across), 1);
  }

  void run() {
    for_each_piece(
        whole_.kept, [&](const loop_nest& kept) { reduce(kept); },
        runner_.most_elements() / most_reduced_);
  }

 private:
  /// Makes the results of `kept`, from as many sets of partial totals as there are splits.
  void reduce(const loop_nest& kept) {
    int64_t sets = 0;
    int64_t parts = 0;
    const auto count_sets = [&](const loop_nest& part) {
      plan(kept, part, false);
      sets += plan_.splits.value;
      ++parts;
    };
    for_each_piece(whole_.reduced, count_sets, most_reduced_);
    const int64_t results = product(kept.shape);
    if (sets > 1 && results > 1 && sets * results > partials_limit) {
      return for_each_piece(
          kept, [&](const loop_nest& part) { reduce(part); },
          std::max<int64_t>(partials_limit / sets, 1));
    }
    const int64_t set_bytes = sets > 1 ? results * traits_.total_size : 0;
    const scratch partials(sets * set_bytes);
    std::byte* next = partials.data();
    const auto fold = [&](const loop_nest& part) {
      if (parts > 1 || runner_.has_steps()) plan(kept, part, true);
      start(next);
      next += plan_.splits.value * set_bytes;
    };
    for_each_piece(whole_.reduced, fold, most_reduced_);
    if (sets == 1) return;

    const flat_axes result_axes = plan_.result_axes;
    plan_ = {reduce_method::merging, 1, static_cast<unsigned>(sets),
             static_cast<unsigned>(results)};
    plan_.result_axes = result_axes;
    staged_values_ = 0;
    reduce_planner(traits_, plan_).merge();
    start(partials.data());
  }

  [[gnu::noinline]] void plan(const loop_nest& kept, const loop_nest& reduced, bool runs_steps) {
    // The kept axes that lie inside the reduced ones in memory are the columns.
    int outer = kept.rank();
    if (!whole_.reduced_is_fastest) {
      const int64_t row_bytes = step_bytes(reduced.inputs(), reduced.rank() - 1);
      for (--outer; outer > 0 && step_bytes(kept.inputs(), outer - 1) < row_bytes;) --outer;
    }
    const small_array<strided> joined(kept.operands.size());
    loop_nest both{{}, joined.all()};
    for (std::size_t k = 0; k < joined.size(); ++k) {
      joined[k] = kept.operands[k];
      joined[k].offset += reduced.operands[k].offset;
      joined[k].strides = {};
    }
    plan_ = {{},
             append_axes(both, kept, 0, outer),
             append_axes(both, reduced, 0, reduced.rank()),
             append_axes(both, kept, outer, kept.rank())};
    if (runner_.has_steps()) {
      runner_.place(both);
      if (runs_steps && plan_.length > 0) runner_.run(both);
    }
    joined[0].strides = dims::filled(both.rank(), 0);
    plan_.axes = flatten(both, operands_.data(), operands_.size());
    plan_.result_axes = flatten(kept, operands_.data(), 1);
    align(joined.data());
    staged_values_ = reduce_planner(traits_, plan_).choose(plan_.length == whole_.length());
  }

  /// Returns the number of elements along them.
  [[gnu::noinline]] static unsigned append_axes(loop_nest& to, const loop_nest& from, int first,
                                                int last) {
    int64_t count = 1;
    for (int axis = first; axis < last; ++axis) {
      if (from.shape[axis] == 1) continue;
      count *= from.shape[axis];
      to.shape.push_back(from.shape[axis]);
      for (std::size_t k = 0; k < to.operands.size(); ++k) {
        to.operands[k].strides.push_back(from.operands[k].strides[axis]);
      }
    }
    return static_cast<unsigned>(count);
  }

  /// Aligns the windows to the widest input that is contiguous.
  void align(const strided* operands) {
    const auto width = static_cast<int>(traits_.pack_width);
    plan_.align_mask = static_cast<unsigned>(width - 1);
    int64_t widest = 0;
    for (std::size_t k = 1; k < operands_.size(); ++k) {
      const int64_t size = operands[k].itemsize;
      if (size <= widest || !fills_sectors(plan_.axes, operands_[k], size)) continue;
      widest = size;
      plan_.align_mask = sector_mask(size);
      plan_.phase = sector_phase(operands_[k].address, size);
    }
    bool packs = width > 1;
    for (std::size_t k = 1; packs && k < operands_.size(); ++k) {
      packs = can_pack(plan_.axes, operands_[k], operands[k].itemsize, width, plan_.phase);
    }
    plan_.is_packed = packs ? 1 : 0;
  }

  [[gnu::noinline]] void start(std::byte* partials) {
    plan_.partials = partials;
    const int64_t blocks =
        ceil_div(plan_.planes, plan_.block_planes) * plan_.splits.value * plan_.strips.value;
    const int64_t shared_bytes =
        std::max(staged_values_ * traits_.value_size,
                 plan_.lanes.value > 1 ? block_threads * traits_.total_size : 0);
    traits_.kernel.start("reducing",
                         {static_cast<unsigned>(blocks), plan_.threads, current_native(),
                          static_cast<std::size_t>(shared_bytes)},
                         formula_, reducer_, &plan_, operands_.data());
    count_launch();
  }

  const reduce_kernel_traits& traits_;
  const void* formula_;
  const void* reducer_;
  const reduction_nest& whole_;
  step_runner runner_;
  small_array<flat_operand> operands_;
  int64_t most_reduced_;
  reduce_plan plan_{};
  int64_t staged_values_ = 0;
};

DEVARRAY_INLINE void launch_reduction(const reduce_kernel_traits& traits, const void* formula,
                                      const void* reducer, const reduction_nest& whole,
                                      std::span<const evaluator> steps) {
  reduce_launcher(traits, formula, reducer, whole, steps).run();
}

}  // namespace devarray::detail::backend
