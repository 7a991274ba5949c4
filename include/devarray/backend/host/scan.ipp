// The bodies of scan.hpp.
#pragma once

#include <devarray/backend/host/gather.hpp>
#include <devarray/backend/host/scan.hpp>

#include <algorithm>

namespace devarray::detail::backend {

class scan_pass {
 public:
  scan_pass(const evaluator& formula, const scanner& loops, const scan_nest& plan)
      : work_{formula},
        loops_(loops),
        plan_(plan),
        strips_(ceil_div(plan.width, tile_length)),
        rows_per_tile_(std::max<int64_t>(tile_length / plan.width, 1)) {}

  /// `carry` is the same scan over the totals of this one.
  void run(const scanner& carry) const {
    constexpr int64_t enough_tasks = 64;
    constexpr int64_t tiles_per_segment = 32;
    if (plan_.length <= rows_per_tile_ && strips_ == 1) return scan_small_planes();
    const int64_t segment =
        plan_.planes * strips_ < enough_tasks ? rows_per_tile_ * tiles_per_segment : plan_.length;
    const int64_t segments = ceil_div(plan_.length, segment);
    if (segments == 1) return scan_segments(segment, nullptr, true);

    const scratch totals(plan_.planes * segments * plan_.width * loops_.total_size);
    scan_segments(segment, totals.data(), false);
    const carrying_nest next(plan_, totals.data(), loops_.total_size, segments);
    scan_pass({.value_size = loops_.total_size}, carry, next.plan()).run(carry);
    scan_segments(segment, totals.data(), true);
  }

 private:
  void scan_small_planes() const {
    const int64_t size = plan_.length * plan_.width;
    const int64_t planes_per_tile = tile_length / size;
    parallel_ranges(plan_.planes, size * (work_.cost() + 1), [&](int64_t first, int64_t last) {
      tile_reader reader(work_, plan_.nest);
      tile_arena::block running;
      for (int64_t plane = first; plane < last; plane += planes_per_tile) {
        const int64_t planes = std::min(planes_per_tile, last - plane);
        loops_.store(loops_.reducer, reader.read(plane * size, planes * size),
                     {planes, plan_.length, plan_.width}, true,
                     reader.arena.get(running, plan_.width * loops_.total_size),
                     plan_.nest.output().address(plane * size));
      }
    });
  }

  /// Either stores the results, each segment carrying on from the total before its own, or only
  /// finds each segment's total.
  void scan_segments(int64_t segment, std::byte* totals, bool stores) const {
    const int64_t segments = ceil_div(plan_.length, segment);
    const int64_t tasks = plan_.planes * segments * strips_;
    const int64_t size = loops_.total_size;
    const scanner::loop loop = stores ? loops_.store : loops_.total;
    const auto scan_strips = [&](int64_t first, int64_t last) {
      tile_reader reader(work_, plan_.nest);
      tile_arena::block buffer;
      std::byte* const running =
          reader.arena.get(buffer, std::min(tile_length, plan_.width) * size);
      for (int64_t task = first; task < last; ++task) {
        const int64_t left = task % strips_ * tile_length;
        const int64_t columns = std::min(tile_length, plan_.width - left);
        const int64_t slot = task / strips_;
        const int64_t begin = slot % segments * segment;
        const int64_t end = std::min(begin + segment, plan_.length);
        const int64_t total_at = ((slot * plan_.width) + left) * size;
        const bool carries = stores && begin > 0;
        if (carries) std::copy_n(totals + total_at - (plan_.width * size), columns * size, running);
        for (int64_t row = begin; row < end; row += rows_per_tile_) {
          const int64_t rows = std::min(rows_per_tile_, end - row);
          const int64_t start = (((slot / segments * plan_.length) + row) * plan_.width) + left;
          loop(loops_.reducer, reader.read(start, rows * columns), {1, rows, columns},
               row == begin && !carries, running, plan_.nest.output().address(start));
        }
        if (!stores) std::copy_n(running, columns * size, totals + total_at);
      }
    };
    parallel_ranges(tasks, product(plan_.nest.shape) / tasks * (work_.cost() + 1), scan_strips);
  }

  program work_;
  const scanner& loops_;
  const scan_nest& plan_;
  int64_t strips_;
  int64_t rows_per_tile_;
};

DEVARRAY_INLINE void run_scan(const evaluator& formula, const scanner& loops, const scanner& carry,
                              const scan_nest& plan) {
  scan_pass(formula, loops, plan).run(carry);
  count_launch();
}

}  // namespace devarray::detail::backend
