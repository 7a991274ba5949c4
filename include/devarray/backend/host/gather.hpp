// Getting a program's values, tile by tile, from operands of any layout.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/backend/host/streaming.hpp>
#include <devarray/backend/host/stretch.hpp>
#include <devarray/backend/host/tile_memory.hpp>
#include <devarray/core/small_array.hpp>

#include <span>

namespace devarray::detail::backend {

/// Rows this long are read where they lie, one by one; shorter ones are gathered.
inline constexpr int64_t long_row = 128;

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

  /// Reads input `k` from rows at `values` rather than from its operand, until told otherwise.
  void substitute(std::size_t k, const std::byte* values, int64_t row_bytes) {
    tiles_[k].substitute = values;
    tiles_[k].substitute_step = row_bytes;
  }

  /// Readies the inputs of a stretch.
  [[gnu::noinline]] void load(const stretch& part) {
    count_ = part.count();
    rows_down_ = 0;
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      const std::size_t first = tiles_[k].first_twin;
      pointers_[k] = first == k ? fetch(k, part) : pointers_[first];
      tiles_[k].row_step = tiles_[first].row_step;
    }
  }

  /// Moves on to the row below, after `load` of a stretch within one row.
  void load_next_row(const stretch& first) {
    ++rows_down_;
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      input_tile& tile = tiles_[k];
      pointers_[k] = static_cast<const std::byte*>(pointers_[k]) + tile.row_step;
      // The processor does not foresee a jump from one short piece of a row to the next.
      if (tile.substitute == nullptr && tile.row_step > 4 * count_ * inputs_[k].itemsize) {
        prefetch_past(static_cast<const std::byte*>(pointers_[k]), count_ * inputs_[k].itemsize,
                      3 * tile.row_step);
      }
      if (!tile.is_gathered_by_row) continue;
      first.gather(inputs_[k], tile.memory.bytes, rows_down_ * pitch_of(inputs_[k], 1).row);
      tile.held = {};
    }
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

  const std::byte* read(const stretch& part) {
    load(part);
    return values();
  }

  void read_into(std::byte* values, const stretch& part) {
    if (work_.is_plain_copy()) return part.gather(inputs_[0], values);
    load(part);
    compute(values);
  }

  tile_arena arena;

 private:
  struct input_tile {
    tile_arena::block memory;
    const std::byte* substitute = nullptr;
    int64_t substitute_step = 0;
    int64_t row_step = 0;  // From its pointer to that for the row below.
    bool is_gathered_by_row = false;
    std::size_t first_twin = 0;
    stretch::pattern held{};  // What the memory holds.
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
      return arena.get(results_[static_cast<std::size_t>(input.step)], count_ * input.itemsize);
    }
    const int64_t row_step = pitch_of(input, value_size(input)).row;
    tile.is_gathered_by_row = false;
    tile.row_step = tile.substitute != nullptr ? tile.substitute_step : row_step;
    if (tile.substitute != nullptr) return tile.substitute;
    if (const std::byte* const values = part.in_place(input)) return values;
    tile.is_gathered_by_row = row_step != 0;
    tile.row_step = 0;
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
  int64_t rows_down_ = 0;
};

}  // namespace devarray::detail::backend
