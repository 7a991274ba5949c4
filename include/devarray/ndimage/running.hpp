// Sums and maxima over a stretch of one axis, in a number of steps that is its length's logarithm.
// Unlike a running total, each step is one loop with no dependence between its elements, and a
// NaN or a large value touches only the windows that hold it.
#pragma once

#include <devarray/ndimage/tiles.hpp>
#include <devarray/scalar/rounding.hpp>
#include <devarray/scalar/set_bits.hpp>

namespace devarray::detail::image {

/// Joins two neighbouring stretches into one, or those and one more element, following the binary
/// digits of the size. A mean halves its terms at each step, so that no sum overflows.
template <class Value, bool IsMean>
struct running_filter {
  static constexpr int buffers = 3;
  using scale = std::conditional_t<IsMean, Value, float>;

  int size;
  int step;

  DEVARRAY_FN static Value scaled(Value value, [[maybe_unused]] scale factor) {
    if constexpr (IsMean) {
      return rounded_multiply(value, factor);
    } else {
      return value;
    }
  }

  DEVARRAY_FN static Value join(Value a, Value b) {
    if constexpr (IsMean) {
      return rounded_add(a, b);
    } else {
      return a < b ? b : a;
    }
  }

  DEVARRAY_FN const Value* operator()(team members, const tile<Value>& in) const {
    Value* from = in.values;
    scale element_factor = 1;
    for (int bit = highest_set_bit(static_cast<std::uint32_t>(size)) - 1; bit >= 0; --bit) {
      const int length = size >> bit;
      const int count = in.elements - ((length - 1) * step);
      const Value* const second = from + (length / 2 * step);
      const Value* const last = in.values + ((length - 1) * step);
      const auto factor = static_cast<scale>(from == in.values ? 0.25F : 0.5F);
      element_factor *= factor;
      Value* const to = in.buffer(1 + (bit % 2));
      const auto pair = [=](int p) {
        return join(scaled(from[p], factor), scaled(second[p], factor));
      };
      if (length % 2 == 0) {
        members.each_simd(count, [=](int p) { to[p] = pair(p); });
      } else {
        members.each_simd(count,
                          [=](int p) { to[p] = join(pair(p), scaled(last[p], element_factor)); });
      }
      from = to;
    }
    if constexpr (IsMean) {
      const Value divisor = static_cast<Value>(size) * element_factor;
      members.each_simd(in.span, [=](int p) { from[p] = from[p] / divisor; });
    }
    return from;
  }
};

/// One pass along the only axis of `along`.
template <bool IsMean, class Reader, class Writer>
region running_pass(const region& input, const window& along, const Reader& reader,
                    const Writer& writer) {
  using value = typename Reader::value;
  using filter = running_filter<value, IsMean>;
  const tile_plan plan = plan_tiles(along, {filter::buffers * int64_t{sizeof(value)}});
  return filtered(input, plan, reader, filter{plan.taps.count, plan.taps.row_step()}, writer);
}

}  // namespace devarray::detail::image
