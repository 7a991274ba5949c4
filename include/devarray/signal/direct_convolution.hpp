// Convolution as a plain sum of products, in any number of dimensions.
//
// A team sums a tile of outputs. For one block of taps after another, it copies the samples that
// those meet into its own memory, and each thread adds to a run of neighbouring sums.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/signal/convolution_tiling.hpp>

namespace devarray::detail {

/// Integers wrap, as in NumPy.
template <class T>
using product_sum_t = std::conditional_t<
    std::integral<T>,
    std::conditional_t<sizeof(T) == 8 || std::same_as<T, bool>, std::uint64_t, std::uint32_t>,
    compute_t<T>>;

/// `sum + weight * value`, in a form that a GPU may fuse.
template <class T, class Weight>
DEVARRAY_FN T plus_product(T sum, Weight weight, T value) {
  if constexpr (complex_number<Weight>) {
    return {sum.real() + (weight.real() * value.real()) - (weight.imag() * value.imag()),
            sum.imag() + (weight.real() * value.imag()) + (weight.imag() * value.real())};
  } else if constexpr (complex_number<T>) {
    return {sum.real() + (weight * value.real()), sum.imag() + (weight * value.imag())};
  } else {
    return sum + (weight * value);
  }
}

template <class T>
struct direct_convolution : convolution_tiling {
  using team = backend::team;
  using sum = product_sum_t<T>;
  static constexpr int run = team::sums<sum>;

  const T* signal;
  const T* taps;
  T* output;
  const bool* is_done;  ///< Null, or whether the output is right already.

  /// Outputs or taps along the two axes of a tile.
  struct box {
    int64_t top;
    int64_t left;
    int rows;
    int columns;
  };

  DEVARRAY_FN static int at_most(int64_t count, int limit) {
    return count < limit ? static_cast<int>(count) : limit;
  }

  /// Calls `function(offset in the array, offset in the team's memory)` in the array's order.
  template <class Function>
  DEVARRAY_FN void visit(int rows, int columns, int64_t stride, int row_pitch,
                         const Function& function) const {
    if (is_turned) {
      team::visit(columns, rows,
                  [&](int j, int i) { function((j * stride) + i, (i * row_pitch) + j); });
    } else {
      team::visit(rows, columns,
                  [&](int i, int j) { function((i * stride) + j, (i * row_pitch) + j); });
    }
  }

  /// Copies a box of a plane of the signal, with zeros around it. Tells whether there were any.
  DEVARRAY_FN bool load_window(const T* plane, box wanted, sum* window) const {
    const int above = wanted.top < 0 ? static_cast<int>(-wanted.top) : 0;
    const int before = wanted.left < 0 ? static_cast<int>(-wanted.left) : 0;
    const int rows = at_most(y.signal - wanted.top, wanted.rows) - above;
    const int columns = at_most(x.signal - wanted.left, wanted.columns) - before;
    const bool is_padded = rows < wanted.rows || columns < wanted.columns;
    if (is_padded) {
      team::visit(wanted.rows * pitch, [&](int i) { window[i] = sum{}; });
      team::sync();
    }
    const T* const from = plane + ((wanted.top + above) * y.signal_stride) +
                          ((wanted.left + before) * x.signal_stride);
    sum* const to = window + (above * pitch) + before;
    visit(rows, columns, is_turned ? x.signal_stride : y.signal_stride, pitch,
          [&](int64_t far, int near) { to[near] = convert<sum>(from[far]); });
    return is_padded;
  }

  /// A sample that is loaded serves up to `Count` sums.
  template <int Count>
  DEVARRAY_FN static void add_taps(sum (&sums)[run], const sum*& weights, const sum*& samples) {
    DEVARRAY_UNROLLED
    for (int k = 0; k < Count; ++k) {
      const sum weight = weights[k];
      DEVARRAY_UNROLLED
      for (int t = 0; t < run; ++t) sums[t] = plus_product(sums[t], weight, samples[k + t]);
    }
    weights += Count;
    samples += Count;
  }

  /// A block has a sum of its own, since two levels of sums keep long filters accurate.
  DEVARRAY_FN void add_block(box block, const sum* weights, const sum* window, sum* totals,
                             bool is_first) const {
    sum sums[run] = {};
    for (int i = 0; i < block.rows; ++i) {
      const sum* samples = window + (i * pitch);
      if constexpr (team::size == 1) {
        for (int k = 0; k < block.columns; ++k) add_taps<1>(sums, weights, samples);
      } else {
        int left = block.columns;
        for (; left >= 8; left -= 8) add_taps<8>(sums, weights, samples);
        // The commonest short filters load each sample once.
        if (left == 5) {
          add_taps<5>(sums, weights, samples);
          continue;
        }
        if (left == 3) {
          add_taps<3>(sums, weights, samples);
          continue;
        }
        if ((left & 4) != 0) add_taps<4>(sums, weights, samples);
        if ((left & 2) != 0) add_taps<2>(sums, weights, samples);
        if ((left & 1) != 0) add_taps<1>(sums, weights, samples);
      }
    }
    if (!is_first) {
      DEVARRAY_UNROLLED
      for (int t = 0; t < run; ++t) sums[t] += totals[t];
    }
    DEVARRAY_UNROLLED
    for (int t = 0; t < run; ++t) totals[t] = sums[t];
  }

  /// One output, from only the taps that meet the signal.
  DEVARRAY_FN sum unpadded_sum(unsigned outer, int64_t row, int64_t column) const {
    sum total{};
    for (int64_t h = 0; h < outer_taps; ++h) {
      const int64_t plane = signal_plane(outer, h);
      for (int64_t i = y.first_tap(row); plane >= 0 && i < y.end_tap(row); ++i) {
        for (int64_t j = x.first_tap(column); j < x.end_tap(column); ++j) {
          const T weight = taps[(h * y.taps * x.taps) + (i * y.tap_stride) + (j * x.tap_stride)];
          const T value = signal[plane + ((y.start + row - i) * y.signal_stride) +
                                 ((x.start + column - j) * x.signal_stride)];
          total = plus_product(total, convert<sum>(weight), convert<sum>(value));
        }
      }
    }
    return total;
  }

  /// A tap that is not finite must not spoil the outputs for which it meets only padding.
  DEVARRAY_FN void mend_edges(unsigned outer, box tile, sum* totals) const {
    team::share(tile.rows * tile.columns, [&](int k) {
      const int i = k / tile.columns;
      const int j = k % tile.columns;
      totals[(i * runs * run) + j] = unpadded_sum(outer, tile.top + i, tile.left + j);
    });
    team::sync();
  }

  DEVARRAY_FN void operator()(const team& own, unsigned index) const {
    if (is_done != nullptr && *is_done) return;
    const int width = runs * run;
    const unsigned band = index / tiles_across;
    const unsigned outer = band / tiles_down;
    box tile{int64_t{band - (outer * tiles_down)} * tile_rows,
             int64_t{index - (band * tiles_across)} * width, 0, 0};
    tile.rows = at_most(y.outputs - tile.top, tile_rows);
    tile.columns = at_most(x.outputs - tile.left, width);
    const int used_columns = (tile.columns + run - 1) / run * run;
    sum* const totals = own.memory<sum>();
    sum* const weights = totals + (tile_rows * width);
    sum* const window = weights + weight_room();

    T* const to = output + (outer * y.outputs * x.outputs) + (tile.top * y.output_stride) +
                  (tile.left * x.output_stride);

    const int64_t end_row = y.end_tap(tile.top + tile.rows - 1);
    const int64_t end_column = x.end_tap(tile.left + tile.columns - 1);
    bool is_first = true;
    bool is_padded = false;
    bool has_bad_tap = false;
    for (int64_t h = 0; h < outer_taps; ++h) {
      const int64_t plane = signal_plane(outer, h);
      for (int64_t i = y.first_tap(tile.top); plane >= 0 && i < end_row; i += tap_rows) {
        for (int64_t j = x.first_tap(tile.left); j < end_column; j += tap_columns) {
          const box block{i, j, at_most(end_row - i, tap_rows),
                          at_most(end_column - j, tap_columns)};
          const int64_t last_row = i + block.rows - 1;
          const int64_t last_column = j + block.columns - 1;
          is_padded |=
              load_window(signal + plane,
                          {y.start + tile.top - last_row, x.start + tile.left - last_column,
                           tile.rows + block.rows - 1, used_columns + block.columns - 1},
                          window);
          const T* const last_tap = taps + (h * y.taps * x.taps) + (last_row * y.tap_stride) +
                                    (last_column * x.tap_stride);
          team::share(block.rows * block.columns, [&](int k) {
            weights[k] = convert<sum>(
                last_tap[-(k / block.columns * y.tap_stride) - (k % block.columns * x.tap_stride)]);
            if constexpr (!std::integral<T>) has_bad_tap |= !is_finite(weights[k]);
          });
          has_bad_tap = team::sync_any(has_bad_tap);
          team::share(tile.rows * runs, [&](int item) {
            const int column = (item & (runs - 1)) * run;
            if (column >= tile.columns) return;
            const int row = item >> runs_log2;
            if (is_first && !is_turned) {
              team::prefetch(to, (row * y.output_stride) + column, run);
              team::prefetch(signal + plane,
                             ((y.start + tile.top + row) * y.signal_stride) + x.start + tile.left +
                                 width + column,
                             run);
            }
            add_block(block, weights, window + (row * pitch) + column, totals + (item * run),
                      is_first);
          });
          team::sync();
          is_first = false;
        }
      }
    }
    if constexpr (!std::integral<T>) {
      if (is_padded && has_bad_tap) mend_edges(outer, tile, totals);
    }
    visit(tile.rows, tile.columns, is_turned ? x.output_stride : y.output_stride, width,
          [&](int64_t far, int near) { to[far] = convert<T>(totals[near]); });
  }
};

/// Fills `result` from contiguous inputs, unless `*is_done` on the device.
template <class T>
void convolve_directly(const convolution_plan& plan, device_view<const T> a, device_view<const T> b,
                       device_array<T>& result, const bool* is_done) {
  using kernel = direct_convolution<T>;
  if (a.size() < b.size()) std::swap(a, b);
  const operation_scope named("convolve");
  const convolution_tiling tiling(plan, a.shape(), b.shape(), kernel::run,
                                  sizeof(typename kernel::sum));
  backend::run_teams(tiling.work, kernel{tiling, read_pointer(a), read_pointer(b),
                                         write_pointer<T>(result), is_done});
}

template <class T>
device_array<T> convolved_directly(const convolution_plan& plan, const device_view<const T>& a,
                                   const device_view<const T>& b) {
  auto result = adopt<T>(allocate_region(plan.shape, sizeof(T)));
  if (result.size() > 0) convolve_directly(plan, a, b, result, nullptr);
  return result;
}

}  // namespace devarray::detail
