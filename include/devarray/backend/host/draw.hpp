// Random numbers on the host: a tile of bits that stays in the cache, and then the formula on it.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/backend/host/philox_blocks.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/threads.hpp>
#include <devarray/plan/draw.hpp>

#include <algorithm>
#include <array>
#include <concepts>

namespace devarray::detail::backend {

/// Rejections are rare, so a vectorised pass first looks for any.
struct accept_loop {
  template <class Bits, class Filter>
  static void run(const draw<Bits>* drawn, Filter filter, int64_t first, int64_t count,
                  Bits* bits) {
    Bits rejected = 0;
    for (int64_t i = 0; i < count; ++i) rejected |= Bits{filter.rejects(bits[i])};
    for (int64_t i = 0; rejected != 0 && i < count; ++i) {
      bits[i] = drawn->accepted(bits[i], first + i, filter);
    }
  }
};

template <class Bits, class Filter, class Formula>
void map_draw(const draw<Bits>& drawn, const Filter& filter, const Formula& formula, int64_t count,
              typename Formula::value_type* out) {
  if (is_recording()) return defer([=] { map_draw(drawn, filter, formula, count, out); });
  count_launch();
  constexpr int64_t per_block = draw<Bits>::per_block;
  constexpr int64_t tile = 8 * philox_batch * per_block;
  constexpr int64_t cost_of_bits = sizeof(Bits);
  const draw_start at = drawn.start();
  const auto skipped = static_cast<int64_t>(at.start % per_block);
  const evaluator values = evaluator_for(formula);
  const auto fill_tiles = [&](int64_t first_tile, int64_t last_tile) {
    alignas(64) Bits blocks[tile + per_block];
    Bits* const bits = blocks + skipped;
    std::array<const void*, operand_count<Formula>> inputs;
    inputs.fill(bits);
    for (int64_t first = first_tile * tile; first < last_tile * tile; first += tile) {
      const int64_t length = std::min(tile, count - first);
      philox_blocks(at.source, drawn.track, (at.start + static_cast<uint64_t>(first)) / per_block,
                    ceil_div(skipped + length, per_block), blocks);
      if (sizeof(Bits) == 4 && first == 0) bits[0] = at.first_half;
      if constexpr (!std::same_as<Filter, any_bits>) {
        run_vectorised<accept_loop>(&drawn, filter, first, length, bits);
      }
      values.run(values.formula, inputs.data(), out + first, length);
    }
  };
  parallel_ranges(ceil_div(count, tile), tile * (cost_of_bits + values.cost), fill_tiles);
}

}  // namespace devarray::detail::backend
