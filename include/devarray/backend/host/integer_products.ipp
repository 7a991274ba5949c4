// Products of integer matrices on the host. A narrow panel of the right factor is copied to where
// it stays in the first-level cache, and a few rows of the result at a time stay in registers.
#pragma once

#include <devarray/backend/gemm.hpp>
#include <devarray/backend/host/tiny_products.hpp>
#include <devarray/device/counters.hpp>

#include <algorithm>
#include <concepts>
#include <cstdint>

namespace devarray::detail::backend {

template <class T>
struct integer_panel_loop {
  /// Vector units cannot multiply bytes, and compilers do not vectorise `bool`.
  using lane = std::conditional_t<sizeof(T) == 1, std::uint16_t, T>;

  static constexpr int width = 64 / sizeof(lane);
  static constexpr int depth = 256;  // As `bool`, a sum of so many cannot wrap round to zero.
  static constexpr int height = 4;

  /// Stores `rows` rows and `columns` columns of a product, at most `width`.
  static void run(const gemm_plan* plan, const T* a, const T* b, T* c, int64_t rows, int columns) {
    const int64_t a_row = plan->a.row_stride;
    const int64_t a_column = plan->a.column_stride;
    const int64_t c_row = plan->n();
    alignas(64) lane panel[depth][width];
    for (int64_t first = 0; first < plan->k(); first += depth) {
      const auto terms = static_cast<int>(std::min<int64_t>(depth, plan->k() - first));
      pack(plan->b, b + (first * plan->b.row_stride), terms, columns, panel);
      for (int64_t i = 0; i < rows; i += height) {
        const T* left[height];
        for (int r = 0; r < height; ++r) {
          left[r] = a + (std::min(i + r, rows - 1) * a_row) + (first * a_column);
        }
        alignas(64) lane totals[height][width] = {};
        add_products(left, a_column, panel, terms, totals);
        for (int r = 0; r < std::min<int64_t>(height, rows - i); ++r) {
          T* const out = c + ((i + r) * c_row);
          if (first == 0) {
            for (int j = 0; j < columns; ++j) out[j] = static_cast<T>(totals[r][j]);
          } else {
            for (int j = 0; j < columns; ++j) out[j] = static_cast<T>(out[j] + totals[r][j]);
          }
        }
      }
    }
  }

  [[gnu::always_inline]] static void pack(const gemm_factor& right, const T* b, int terms,
                                          int columns, lane (*panel)[width]) {
    const int64_t row_stride = right.row_stride;
    const int64_t column_stride = right.column_stride;
    for (int l = 0; l < terms; ++l) {
      const T* const row = b + (l * row_stride);
      if (columns == width && column_stride == 1) {
        std::copy_n(row, width, panel[l]);
      } else {
        std::fill_n(panel[l], width, lane{0});
        for (int j = 0; j < columns; ++j) panel[l][j] = row[j * column_stride];
      }
    }
  }

  [[gnu::always_inline]] static void add_products(const T* const* left, int64_t step,
                                                  const lane (*panel)[width], int terms,
                                                  lane (*totals)[width]) {
    for (int l = 0; l < terms; ++l) {
      lane factors[height];
#pragma GCC unroll 4
      for (int r = 0; r < height; ++r) factors[r] = left[r][l * step];
#pragma GCC unroll 2  // Fully unrolled before it is vectorised, the loop would stay scalar.
      for (int j = 0; j < width; ++j) {
#pragma GCC unroll 4
        for (int r = 0; r < height; ++r) {
          totals[r][j] = plus_product(totals[r][j], factors[r], panel[l][j]);
        }
      }
    }
  }
};

template <class T>
void multiply_integers(const gemm_plan& plan, const T* a, const T* b, T* c) {
  if (is_recording()) return defer([=] { multiply_integers(plan, a, b, c); });
  count_launch();
  if (is_tiny_product<T>(plan)) return multiply_tiny(plan, a, b, c);

  using loop = integer_panel_loop<T>;
  constexpr int64_t most_rows = 128;
  const int64_t down = ceil_div(plan.m(), most_rows);
  const int64_t across = ceil_div(plan.n(), loop::width);
  const batch_offsets in_a(plan.batch, plan.a.batch_strides);
  const batch_offsets in_b(plan.batch, plan.b.batch_strides);
  const int64_t cost = (std::min(plan.m(), most_rows) + 8) * (plan.k() + 8);
  parallel_ranges(plan.count() * down * across, cost, [&](int64_t first, int64_t last) {
    for (int64_t task = first; task < last; ++task) {
      const int64_t matrix = task / across / down;
      const int64_t i = task / across % down * most_rows;
      const int64_t j = task % across * loop::width;
      run_widest<loop>(&plan, a + in_a(matrix) + (i * plan.a.row_stride),
                       b + in_b(matrix) + (j * plan.b.column_stride),
                       c + (((matrix * plan.m()) + i) * plan.n()) + j,
                       std::min(most_rows, plan.m() - i),
                       static_cast<int>(std::min<int64_t>(loop::width, plan.n() - j)));
    }
  });
}

}  // namespace devarray::detail::backend
