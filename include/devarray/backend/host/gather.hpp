// Getting a program's values, tile by tile, from operands of any layout.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/backend/host/streaming.hpp>
#include <devarray/backend/host/stretch_walk.hpp>
#include <devarray/backend/host/tile_memory.hpp>
#include <devarray/core/small_array.hpp>

#include <span>

namespace devarray::detail::backend {

/// Rows this long are read where they lie, one by one; shorter ones are gathered.
inline constexpr int64_t long_row = 128;

/// One thread's means to get a program's values on any stretch of a nest.
class tile_reader {
 public:
  [[gnu::noinline]] tile_reader(const program& work, const loop_nest& nest)
      : walk(nest.shape),
        work_(work),
        inputs_(nest.inputs()),
        tiles_(inputs_.size()),
        pointers_(inputs_.size()),
        results_(work.steps.size() + 1) {
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      std::size_t& first = tiles_[k].first_twin;
      while (!same_elements(inputs_[first], inputs_[k])) ++first;
    }
  }
  tile_reader(const tile_reader&) = delete;
  tile_reader& operator=(const tile_reader&) = delete;
  [[gnu::noinline]] ~tile_reader() = default;

  /// Whether input `k` is the first with its elements, which later ones share.
  bool is_first_twin(std::size_t k) const { return tiles_[k].first_twin == k; }

  /// Reads input `k` from rows at `values` rather than from its operand, as the walk goes down.
  void substitute(std::size_t k, const std::byte* values, int64_t row_bytes) {
    tiles_[k].substitute = values;
    tiles_[k].substitute_step = row_bytes;
    walk.forget();
  }

  /// Readies the inputs of the walk's stretch. If it `has_shifted`, the one before must have been
  /// loaded.
  void load(bool has_shifted) {
    if (!has_shifted) return load_origin();
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      pointers_[k] = static_cast<const std::byte*>(pointers_[k]) + tiles_[k].step;
    }
    if (needs_more_than_steps_) finish_shift();
  }

  /// Where the inputs that lie in order, and are as wide as the values, go on after what was
  /// loaded.
  next_inputs following() const {
    next_inputs next;
    for (std::size_t k = 0; k < inputs_.size() && next.count < next_inputs::most; ++k) {
      const strided& input = inputs_[k];
      if (is_first_twin(k) && input.has_memory() && input.strides.back() == 1 &&
          input.itemsize == work_.formula.value_size) {
        next.at[next.count++] =
            static_cast<const std::byte*>(pointers_[k]) + (count_ * input.itemsize);
      }
    }
    return next;
  }

  /// The values for what was loaded, which are in an input's own memory if they can be.
  const std::byte* values() {
    if (work_.is_plain_copy()) return static_cast<const std::byte*>(pointers_[0]);
    std::byte* const tile =
        arena.get(results_[work_.steps.size()], count_ * work_.formula.value_size);
    compute(tile);
    return tile;
  }

  /// Stores those values.
  [[gnu::noinline]] void compute(std::byte* values) {
    const bool is_copy = work_.formula.run == nullptr;
    for (std::size_t k = 0; k < work_.steps.size(); ++k) {
      const evaluator& step = work_.steps[k];
      const bool is_result = is_copy && k + 1 == work_.steps.size();
      step.run(step.formula, pointers_.data() + step.first_input,
               is_result ? values : results_[k].bytes, count_);
    }
    if (!is_copy) {
      work_.formula.run(work_.formula.formula, pointers_.data(), values, count_);
    } else if (work_.steps.empty()) {
      std::memmove(values, pointers_[0],
                   static_cast<std::size_t>(count_ * work_.formula.value_size));
    }
  }

  /// The values of `count` elements from `start` on.
  const std::byte* read(int64_t start, int64_t count) {
    load(walk.shifts_to(start, count, count));
    return values();
  }

  /// Stores the values of the walk's stretch. Do not mix this with `read`: a copy loads nothing.
  void read_into(std::byte* values, bool has_shifted) {
    if (work_.is_plain_copy() && tiles_[0].substitute == nullptr) {
      return walk.origin().gather(inputs_[0], values, walk.further_in(inputs_[0]));
    }
    load(has_shifted);
    compute(values);
  }

  stretch_walk walk;
  tile_arena arena;

 private:
  struct input_tile {
    tile_arena::block memory;
    const std::byte* substitute = nullptr;
    int64_t substitute_step = 0;
    int64_t step = 0;  // From its pointer to that for the next shift.
    bool is_gathered_anew = false;
    bool jumps = false;
    std::size_t first_twin = 0;
    stretch::pattern held{};  // What the memory holds.
  };

  static bool same_elements(const strided& a, const strided& b) {
    return a.base == b.base && a.offset == b.offset && a.step == b.step &&
           a.itemsize == b.itemsize && a.strides == b.strides;
  }

  [[gnu::noinline]] void load_origin() {
    count_ = walk.origin().count();
    needs_more_than_steps_ = false;
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      input_tile& tile = tiles_[k];
      pointers_[k] = tile.first_twin == k ? fetch(k, walk.origin()) : pointers_[tile.first_twin];
      tile.step = tiles_[tile.first_twin].step;
      needs_more_than_steps_ |= tile.is_gathered_anew || tile.jumps;
    }
  }

  [[gnu::noinline]] void finish_shift() {
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      input_tile& tile = tiles_[k];
      // The processor does not foresee a jump from one short piece of a row to the next.
      if (tile.jumps) {
        prefetch_past(static_cast<const std::byte*>(pointers_[k]), count_ * inputs_[k].itemsize,
                      3 * tile.step);
      }
      if (!tile.is_gathered_anew) continue;
      walk.origin().gather(inputs_[k], tile.memory.bytes, walk.further_in(inputs_[k]));
      tile.held = {};
    }
  }

  const std::byte* fetch(std::size_t k, const stretch& part) {
    const strided& input = inputs_[k];
    input_tile& tile = tiles_[k];
    if (input.step == strided::absent) return nullptr;
    if (input.step >= 0) {
      return arena.get(results_[static_cast<std::size_t>(input.step)], count_ * input.itemsize);
    }
    tile.is_gathered_anew = tile.jumps = false;
    if (tile.substitute != nullptr) {
      tile.step = tile.substitute_step;
      return tile.substitute;
    }
    if (const std::byte* const values = part.in_place(input)) {
      tile.step = walk.step_in(input) * input.itemsize;
      tile.jumps = count_ <= tile_length && walk.step_in(input) > 4 * count_;
      return values;
    }
    tile.is_gathered_anew = walk.step_in(input) != 0;
    tile.step = 0;
    std::byte* const values = arena.get(tile.memory, count_ * value_size(input));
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
  small_array<tile_arena::block> results_;  // Of each step, and then of the formula.
  int64_t count_ = 0;
  bool needs_more_than_steps_ = false;
};

}  // namespace devarray::detail::backend
