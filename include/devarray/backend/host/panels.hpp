// LU and Cholesky factorisations of one large matrix, on our own threads. As in LAPACK, a panel of
// columns is factorised and the later columns are updated with it. The threads share those columns.
#pragma once

#include <devarray/backend/host/blas_threads.hpp>
#include <devarray/backend/host/cblas.hpp>
#include <devarray/backend/host/lapacke.hpp>

#include <algorithm>

namespace devarray::detail::backend {

inline bool is_factored_in_panels(int n) { return n >= 384 && splits_blas_work(); }

/// How many of some columns go to each of about `calls` calls. Fewer than 32 would be slow.
inline int64_t columns_per_call(int64_t columns, int64_t calls) {
  return splits_blas_work() ? std::min(columns, ceil_div(columns, 32 * calls) * 32) : columns;
}

/// The columns from `first` up to `last`.
struct column_range {
  int first;
  int last;

  int count() const { return last - first; }
};

inline int panel_width(int n) { return n < 1024 ? 32 : n < 2048 ? 64 : 128; }

/// Calls `factor(panel)` and `update(panel, later columns)` until all panels are done, or `factor`
/// gives false. The next panel is updated first, so that its factorisation overlaps the rest.
[[gnu::noinline]] inline void for_each_panel(
    int n, function_ref<bool(column_range)> factor,
    function_ref<void(column_range, column_range)> update) {
  const int width = panel_width(n);
  column_range panel{0, width};
  bool goes_on = true;
  share_blas_calls(1, 1, [&](int64_t /*first*/, int64_t /*last*/) { goes_on = factor(panel); });
  while (goes_on && panel.last < n) {
    const column_range next{panel.last, std::min(panel.last + width, n)};
    const int64_t share = columns_per_call(n - panel.last, 3 * machine_size());
    const int64_t calls = 1 + ceil_div(n - next.last, share);
    share_blas_calls(calls, parallel_threshold, [&](int64_t first, int64_t last) {
      for (int64_t call = first; call < last; ++call) {
        if (call == 0) {
          update(panel, next);
          goes_on = factor(next);
        } else {
          const int64_t start = next.last + ((call - 1) * share);
          update(panel,
                 {static_cast<int>(start), static_cast<int>(std::min<int64_t>(start + share, n))});
        }
      }
    });
    panel = next;
  }
}

/// The steps of both factorisations, on blocks of an n × n matrix in column-major order.
template <class T>
struct square_blocks {
  T* data;
  int n;

  T* at(int row, int column) const { return data + (int64_t{column} * n) + row; }

  /// Takes `left × right` from the given columns, from `row` down. `left` is the panel there.
  void subtract_product(column_range panel, column_range columns, int row, const T* right,
                        CBLAS_TRANSPOSE how) const {
    const T minus_one{-1};
    const T one{1};
    version_for<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
        CblasColMajor, CblasNoTrans, how, n - row, columns.count(), panel.count(),
        cblas_scalar(minus_one), at(row, panel.first), n, right, n, cblas_scalar(one),
        at(row, columns.first), n);
  }

  /// Divides a block by the lower triangle at the top of the panel.
  void divide(column_range panel, CBLAS_SIDE side, CBLAS_TRANSPOSE how, CBLAS_DIAG diagonal,
              T* block, int rows, int columns) const {
    const T one{1};
    version_for<T>(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm)(
        CblasColMajor, side, CblasLower, how, diagonal, rows, columns, cblas_scalar(one),
        at(panel.first, panel.first), n, block, n);
  }

  /// Makes the exchanges of the rows from `first` up to `last` in some columns.
  void exchange_rows(column_range columns, int first, int last, const int* pivots) const {
    version_for<T>(LAPACKE_slaswp_work, LAPACKE_dlaswp_work, LAPACKE_claswp_work,
                   LAPACKE_zlaswp_work)(LAPACK_COL_MAJOR, columns.count(),
                                        foreign(at(0, columns.first)), n, first + 1, last, pivots,
                                        1);
  }
};

/// LAPACK's `getrf`.
template <class T>
int factor_lu(T* matrix, int n, int* pivots) {
  if (!is_factored_in_panels(n)) return getrf(n, n, matrix, n, pivots);
  const square_blocks<T> a{matrix, n};
  int status = 0;
  const auto factor = [&](column_range panel) {
    const int top = panel.first;
    const int found = getrf(n - top, panel.count(), a.at(top, top), n, pivots + top);
    if (status == 0 && found != 0) status = top + found;
    for (int row = top; row < panel.last; ++row) pivots[row] += top;
    return true;
  };
  for_each_panel(n, factor, [&](column_range panel, column_range columns) {
    T* const upper = a.at(panel.first, columns.first);
    a.exchange_rows(columns, panel.first, panel.last, pivots);
    a.divide(panel, CblasLeft, CblasNoTrans, CblasUnit, upper, panel.count(), columns.count());
    a.subtract_product(panel, columns, panel.last, upper, CblasNoTrans);
  });
  const int width = panel_width(n);
  share_blas_calls((n - 1) / width, int64_t{n} * width, [&](int64_t first, int64_t last) {
    for (auto top = static_cast<int>(first) * width; top < last * width; top += width) {
      a.exchange_rows({top, top + width}, top + width, n, pivots);
    }
  });
  return status;
}

/// LAPACK's `potrf` of the lower triangle, but it spoils the other.
template <class T>
int factor_cholesky(T* matrix, int n) {
  if (!is_factored_in_panels(n)) return potrf(n, matrix, n);
  const square_blocks<T> a{matrix, n};
  constexpr CBLAS_TRANSPOSE adjoint = complex_number<T> ? CblasConjTrans : CblasTrans;
  int status = 0;
  const auto factor = [&](column_range panel) {
    const int top = panel.first;
    const int found = potrf(panel.count(), a.at(top, top), n);
    if (found != 0) {
      status = top + found;
    } else if (panel.last < n) {
      a.divide(panel, CblasRight, adjoint, CblasNonUnit, a.at(panel.last, top), n - panel.last,
               panel.count());
    }
    return found == 0;
  };
  for_each_panel(n, factor, [&](column_range panel, column_range columns) {
    a.subtract_product(panel, columns, columns.first, a.at(columns.first, panel.first), adjoint);
  });
  return status;
}

}  // namespace devarray::detail::backend
