// Floating matrix products on the host: tiny ones by our own loops, and others on CBLAS, in pieces
// for our threads.
#pragma once

#include <devarray/backend/gemm.hpp>
#include <devarray/backend/host/blas_threads.hpp>
#include <devarray/backend/host/cblas.hpp>
#include <devarray/backend/host/tiny_products.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::backend {

/// The sizes of the pieces that each product of a batch is cut into.
struct product_piece {
  int64_t m;
  int64_t n;
  int64_t k;

  /// In simple operations: a vector unit does many multiplications in the time of one.
  int64_t cost() const { return (m * n * k / 16) + (((m * k) + (k * n) + (m * n)) / 2) + 64; }
};

[[gnu::noinline]] inline product_piece piece_of(const gemm_plan& plan) {
  const product_piece whole{plan.m(), plan.n(), plan.k()};
  const auto [m, n, k] = whole;
  const int64_t worthwhile = whole.cost() / (parallel_threshold / 2);
  if (worthwhile < 2 || !splits_blas_work()) return whole;

  // Each piece packs its factors again, so only large results get more than one for a processor.
  const int64_t fewest = ceil_div(machine_size(), plan.count());
  const int64_t pieces =
      worthwhile < fewest
          ? static_cast<int64_t>(std::bit_floor(static_cast<std::uint64_t>(worthwhile)))
          : fewest * std::clamp<int64_t>(m * n / fewest >> 20, 1, 4);
  const auto part = [](int64_t extent, int64_t parts) {
    return std::min(extent, ceil_div(extent, 16 * parts) * 16);
  };
  if (m * n <= 1 << 14 && k >= 4 * std::max(m, n)) return {m, n, part(k, pieces)};
  int64_t down = pieces;
  for (int64_t other = pieces - 1; other >= 1; --other) {
    const auto packed = [&](int64_t parts) {
      return (parts * whole.n) + (pieces / parts * whole.m);
    };
    if (pieces % other == 0 && packed(other) < packed(down)) down = other;
  }
  return {part(m, down), part(n, pieces / down), k};
}

template <class T>
void multiply_in_pieces(const gemm_plan& plan, const T* a, const T* b, T* c) {
  const product_piece piece = piece_of(plan);
  const int64_t down = ceil_div(plan.m(), piece.m);
  const int64_t across = ceil_div(plan.n(), piece.n);
  const int64_t sums = ceil_div(plan.k(), piece.k);
  const int64_t size = plan.m() * plan.n();
  const int64_t total = plan.count() * size;
  const scratch memory((sums - 1) * total * int64_t{sizeof(T)});
  T* const later_sums = reinterpret_cast<T*>(memory.data());
  const batch_offsets in_a(plan.batch, plan.a.batch_strides);
  const batch_offsets in_b(plan.batch, plan.b.batch_strides);
  const int64_t pieces = down * across * sums;

  share_blas_calls(plan.count() * pieces, piece.cost(), [&](int64_t first, int64_t last) {
    cblas_product<T> by_blas{plan.a, plan.b, plan.n()};
    const auto multiply = [&](const T* left, const T* right, T* results) {
      if constexpr (std::floating_point<T>) {
        if (across == 1 && multiply_long_sums(by_blas.left, by_blas.right, left, right, results))
          return;
      }
      by_blas(left, right, results);
    };
    for (int64_t call = first; call < last; ++call) {
      if (pieces == 1) {
        multiply(a + in_a(call), b + in_b(call), c + (call * size));
        continue;
      }
      const int64_t matrix = call / pieces;
      const int64_t sum = call % sums;
      const int64_t i = call / sums / across % down * piece.m;
      const int64_t j = call / sums % across * piece.n;
      const int64_t l = sum * piece.k;
      by_blas.left.rows = std::min(piece.m, plan.m() - i);
      by_blas.left.columns = by_blas.right.rows = std::min(piece.k, plan.k() - l);
      by_blas.right.columns = std::min(piece.n, plan.n() - j);
      T* const results = sum == 0 ? c : later_sums + ((sum - 1) * total);
      multiply(a + in_a(matrix) + (i * plan.a.row_stride) + (l * plan.a.column_stride),
               b + in_b(matrix) + (l * plan.b.row_stride) + (j * plan.b.column_stride),
               results + (matrix * size) + (i * plan.n()) + j);
    }
  });
  for (int64_t sum = 0; sum + 1 < sums; ++sum) {
    for (int64_t i = 0; i < total; ++i) c[i] += later_sums[(sum * total) + i];
  }
}

template <class T>
bool takes_batch(const gemm_plan& /*plan*/, const T* /*a*/, const T* /*b*/) {
  return true;
}

template <class T>
void gemm(const gemm_plan& plan, const T* a, const T* b, T* c) {
  if (is_recording()) return defer([=] { gemm(plan, a, b, c); });
  is_tiny_product<T>(plan) ? multiply_tiny(plan, a, b, c) : multiply_in_pieces(plan, a, b, c);
  count_launch();
}

}  // namespace devarray::detail::backend
