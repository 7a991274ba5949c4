// Factorisations on LAPACKE.
#pragma once

#include <devarray/backend/host/blas_threads.hpp>
#include <devarray/backend/host/lapacke.hpp>
#include <devarray/backend/host/panels.hpp>
#include <devarray/device/counters.hpp>

#include <algorithm>
#include <limits>
#include <memory>
#include <new>

namespace devarray::detail::backend {

template <class T>
struct lapack_calls {
  using stack = column_major<T>;
  using real = real_t<T>;

  static void lu(const stack& a, int* pivots, int* status) {
    const int n = blas_size(a.rows);
    each_matrix(
        a, status, [&](int64_t i) { return factor_lu(a.matrix(i), n, pivots + (i * n)); },
        is_factored_in_panels(n));
  }

  static void lu_solve(const stack& a, const int* pivots, const stack& b) {
    const int n = blas_size(a.rows);
    const int64_t sides = blas_size(b.columns);
    const int64_t width = columns_per_call(sides, ceil_div(machine_size(), b.count));
    const int64_t parts = ceil_div(sides, width);
    each_call(b.count * parts, a.matrix_size() * width, nullptr, [&](int64_t call) {
      const int64_t i = call / parts;
      const int64_t first = call % parts * width;
      return version_for<T>(LAPACKE_sgetrs_work, LAPACKE_dgetrs_work, LAPACKE_cgetrs_work,
                            LAPACKE_zgetrs_work)(
          order, 'N', n, static_cast<int>(std::min(width, sides - first)), at(a, i), n,
          pivots + (i * n), foreign(&b(i, 0, first)), n);
    });
  }

  static void cholesky(const stack& a, int* status) {
    const int n = blas_size(a.rows);
    each_matrix(
        a, status, [&](int64_t i) { return factor_cholesky(a.matrix(i), n); },
        is_factored_in_panels(n));
  }

  static void qr(const stack& a, const stack& scales) {
    const int m = blas_size(a.rows);
    const int n = blas_size(a.columns);
    each_matrix(a, nullptr, [&](int64_t i) {
      const int size = blocked_size(a);
      return version_for<T>(LAPACKE_sgeqrf_work, LAPACKE_dgeqrf_work, LAPACKE_cgeqrf_work,
                            LAPACKE_zgeqrf_work)(order, m, n, at(a, i), m, at(scales, i),
                                                 foreign(workspace<T>(size).get()), size);
    });
  }

  static void expand_q(const stack& q, const stack& scales) {
    const int m = blas_size(q.rows);
    each_matrix(q, nullptr, [&](int64_t i) {
      const int size = blocked_size(q);
      return version_for<T>(LAPACKE_sorgqr_work, LAPACKE_dorgqr_work, LAPACKE_cungqr_work,
                            LAPACKE_zungqr_work)(order, m, blas_size(q.columns),
                                                 blas_size(scales.rows), at(q, i), m, at(scales, i),
                                                 foreign(workspace<T>(size).get()), size);
    });
  }

  static void eigh(const stack& a, real* values, bool with_vectors, int* status) {
    const int n = blas_size(a.rows);
    const auto call = [&](int64_t i, T* work, int size, [[maybe_unused]] real* reals,
                          [[maybe_unused]] int real_size, int* integers, int integer_size) {
      const auto routine = version_for<T>(LAPACKE_ssyevd_work, LAPACKE_dsyevd_work,
                                          LAPACKE_cheevd_work, LAPACKE_zheevd_work);
      const auto with = [&](auto... rest) {
        return routine(order, with_vectors ? 'V' : 'N', 'L', n, at(a, i), n, values + (i * n),
                       foreign(work), size, rest...);
      };
      if constexpr (complex_number<T>) {
        return with(reals, real_size, integers, integer_size);
      } else {
        return with(integers, integer_size);
      }
    };
    if (with_vectors) blas_size((2 * a.matrix_size()) + (6 * a.rows) + 1);  // The workspace.
    T asked{};
    real reals_asked = 0;
    int integer_size = 0;
    call(0, &asked, query, &reals_asked, query, &integer_size, query);
    const int size = workspace_size(asked);
    const int real_size = workspace_size(reals_asked);
    each_matrix(a, status, [&](int64_t i) {
      return call(i, workspace<T>(size).get(), size, workspace<real>(real_size).get(), real_size,
                  workspace<int>(integer_size).get(), integer_size);
    });
  }

  static void eig(const stack& a, complex<real>* values, const stack& vectors, int* status) {
    const int n = blas_size(a.rows);
    const auto call = [&](int64_t i, T* work, int size) {
      const auto routine = version_for<T>(LAPACKE_sgeev_work, LAPACKE_dgeev_work,
                                          LAPACKE_cgeev_work, LAPACKE_zgeev_work);
      const char job = vectors.data != nullptr ? 'V' : 'N';
      const auto reals = workspace<real>(2 * a.rows);
      complex<real>* const found = values + (i * n);
      if constexpr (complex_number<T>) {
        return routine(order, 'N', job, n, at(a, i), n, foreign(found), nullptr, 1, at(vectors, i),
                       n, foreign(work), size, reals.get());
      } else {
        T* const parts = reals.get();
        std::fill_n(parts, 2 * a.rows, T{});
        const int info = routine(order, 'N', job, n, at(a, i), n, parts, parts + n, nullptr, 1,
                                 at(vectors, i), n, work, size);
        for (int64_t j = 0; j < n; ++j) found[j] = {parts[j], parts[n + j]};
        return info;
      }
    };
    each_matrix_with_workspace(a, status, call);
  }

  static void svd(const stack& a, real* values, const stack& u, const stack& vh, int* status) {
    const int m = blas_size(a.rows);
    const int n = blas_size(a.columns);
    const char job = u.data == nullptr ? 'N' : u.columns == m ? 'A' : 'S';
    if (job != 'N') blas_size((5 * a.columns * (a.columns + 2)) + m);  // The workspace.
    each_matrix_with_workspace(a, status, [&](int64_t i, T* work, int size) {
      const auto with = [&](auto... rest) {
        return version_for<T>(LAPACKE_sgesdd_work, LAPACKE_dgesdd_work, LAPACKE_cgesdd_work,
                              LAPACKE_zgesdd_work)(order, job, m, n, at(a, i), m, values + (i * n),
                                                   at(u, i), m, at(vh, i), n, foreign(work), size,
                                                   rest...);
      };
      const auto integers = workspace<int>(8 * a.columns);
      if constexpr (complex_number<T>) {
        const int64_t per_column =
            job == 'N' ? 7 : std::max((5 * a.columns) + 7, (2 * (a.rows + a.columns)) + 1);
        return with(workspace<real>(per_column * a.columns).get(), integers.get());
      } else {
        return with(integers.get());
      }
    });
  }

 private:
  using lapack_call = function_ref<int(int64_t)>;

  static constexpr int order = LAPACK_COL_MAJOR;
  static constexpr int query = -1;  // In place of a workspace's size, it asks for that size.

  static foreign<T> at(const stack& of, int64_t i) { return foreign(of.matrix(i)); }

  /// Room for LAPACK's blocked Householder routines, which narrow their blocks to fit.
  static int blocked_size(const stack& a) {
    return blas_size(std::min<int64_t>({64, a.rows, largest_blas_size / a.columns}) * a.columns);
  }

  /// LAPACK answers a query in a floating-point number, which as a `float` may have been rounded
  /// down. LAPACKE's own allocation then falls short, so we allocate, and round up.
  template <class Number>
  static int workspace_size(Number answer) {
    const double size =
        convert<double>(answer) * (1 + (2.0 * std::numeric_limits<real>::epsilon()));
    return std::max(convert<int>(size), 1);
  }

  template <class U>
  static std::unique_ptr<U[]> workspace(int64_t size) {
    std::unique_ptr<U[]> memory(new (std::nothrow) U[static_cast<std::size_t>(size)]);
    if (!memory)
      fail<out_of_memory>("linalg: no memory for a LAPACK workspace of ", size, " elements");
    return memory;
  }

  /// For `call(i, work, size)`, which first is asked for the size.
  template <class Call>
  static void each_matrix_with_workspace(const stack& a, int* status, const Call& call) {
    forbid_replaying_lapack();
    T asked{};
    call(0, &asked, query);
    const int size = workspace_size(asked);
    each_matrix(a, status, [&](int64_t i) { return call(i, workspace<T>(size).get(), size); });
  }

  /// `call(i)` gives LAPACK's `info`. If it `shares_itself` among our threads, or is so long that
  /// waking the library's pays, a few matrices go one at a time.
  static void each_matrix(const stack& a, int* status, lapack_call call,
                          bool shares_itself = false) {
    constexpr int64_t worth_other_threads = int64_t{1} << 27;
    const int64_t cost = a.matrix_size() * std::min(a.rows, a.columns);
    if (!splits_blas_work() || a.count >= thread_count() ||
        (!shares_itself && cost < worth_other_threads)) {
      return each_call(a.count, cost, status, call);
    }
    forbid_replaying_lapack();
    const blas_thread_limit limit(shares_itself ? 1 : thread_count());
    make_calls(0, a.count, status, call);
    count_launch();
  }

  static void each_call(int64_t count, int64_t cost, int* status, lapack_call call) {
    forbid_replaying_lapack();
    constexpr int64_t cost_of_a_call = 256;
    share_blas_calls(count, cost_of_a_call + cost,
                     [&](int64_t first, int64_t last) { make_calls(first, last, status, call); });
    count_launch();
  }

  static void make_calls(int64_t first, int64_t last, int* status, lapack_call call) {
    for (int64_t i = first; i < last; ++i) {
      const int info = call(i);
      if (info < 0) fail<device_error>("linalg: LAPACK refuses its argument ", -info);
      if (status != nullptr) status[i] = info;
    }
  }
};

}  // namespace devarray::detail::backend
