// Computing a loop's computed operands a piece at a time, into memory that stays in the L2 cache.
#pragma once

#include <devarray/backend/cuda/evaluator.hpp>
#include <devarray/backend/cuda/pieces.hpp>
#include <devarray/core/small_array.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <span>

namespace devarray::detail::backend {

class step_runner {
 public:
  /// For a loop of `size` elements. With no steps it holds no memory, and pieces have no limit.
  step_runner(std::span<const evaluator> steps, int64_t size)
      : steps_(steps),
        most_elements_(piece_size(steps, size)),
        memory_(most_elements_ * bytes_before(steps.size())) {}

  bool has_steps() const { return !steps_.empty(); }
  int64_t most_elements() const { return most_elements_; }

  /// Places the computed operands of `piece` contiguously in our memory.
  void place(loop_nest& piece) const {
    for (strided& each : piece.operands) {
      if (each.step >= 0) each = result_of(static_cast<std::size_t>(each.step), piece.shape);
    }
  }

  /// Fills that memory.
  [[gnu::cold]] void run(const loop_nest& placed) const {
    for (std::size_t k = 0; k < steps_.size(); ++k) {
      const small_array<strided> own(1 + steps_[k].input_count);
      own[0] = result_of(k, placed.shape);
      std::copy_n(placed.operands.data() + 1 + steps_[k].first_input, steps_[k].input_count,
                  own.begin() + 1);
      loop_nest nest{placed.shape, own.all()};
      map(steps_[k], nest);
    }
  }

 private:
  int64_t piece_size(std::span<const evaluator> steps, int64_t size) const {
    constexpr int64_t cached_bytes = int64_t{16} << 20;
    constexpr int64_t alignment = 256;
    if (steps.empty()) return piece_limit;
    const int64_t most = std::min({size, cached_bytes / bytes_before(steps.size()), piece_limit});
    return ceil_div(std::max<int64_t>(most, 1), alignment) * alignment;
  }

  /// For each element.
  int64_t bytes_before(std::size_t step) const {
    int64_t bytes = 0;
    for (const evaluator& each : steps_.first(step)) bytes += each.value_size;
    return bytes;
  }

  strided result_of(std::size_t step, const dims& shape) const {
    return {memory_.data() + (most_elements_ * bytes_before(step)), steps_[step].value_size, 0,
            contiguous_layout(shape).strides};
  }

  std::span<const evaluator> steps_;
  int64_t most_elements_;
  scratch memory_;
};

}  // namespace devarray::detail::backend
