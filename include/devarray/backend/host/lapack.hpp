// Factorisations on LAPACKE.
#pragma once

#include <devarray/backend/host/small_matrices.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/plan/blas_types.hpp>

#include <vector>

// Some releases include C's <complex.h>, whose macros would reach the user's code.
#pragma push_macro("I")
#pragma push_macro("complex")
#include <lapacke.h>
#pragma pop_macro("complex")
#pragma pop_macro("I")

namespace devarray::detail::backend {

template <class T>
struct lapack {
  using stack = column_major<T>;
  using real = real_t<T>;

  static void lu(const stack& a, int* pivots, int* status) {
    const int n = blas_size(a.rows);
    each_matrix(a, status, [&](int64_t i) {
      return version_for<T>(LAPACKE_sgetrf_work, LAPACKE_dgetrf_work, LAPACKE_cgetrf_work,
                            LAPACKE_zgetrf_work)(order, n, n, at(a, i), n, pivots + (i * n));
    });
  }

  static void lu_solve(const stack& a, const int* pivots, const stack& b) {
    const int n = blas_size(a.rows);
    const int sides = blas_size(b.columns);
    each_matrix(b, nullptr, [&](int64_t i) {
      return version_for<T>(LAPACKE_sgetrs_work, LAPACKE_dgetrs_work, LAPACKE_cgetrs_work,
                            LAPACKE_zgetrs_work)(order, 'N', n, sides, at(a, i), n,
                                                 pivots + (i * n), at(b, i), n);
    });
  }

  static void cholesky(const stack& a, int* status) {
    const int n = blas_size(a.rows);
    each_matrix(a, status, [&](int64_t i) {
      return version_for<T>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work, LAPACKE_cpotrf_work,
                            LAPACKE_zpotrf_work)(order, 'L', n, at(a, i), n);
    });
  }

  static void qr(const stack& a, const stack& scales) {
    const int m = blas_size(a.rows);
    const int n = blas_size(a.columns);
    each_matrix(a, nullptr, [&](int64_t i) {
      std::vector<T> work = blocked_workspace(a);
      return version_for<T>(LAPACKE_sgeqrf_work, LAPACKE_dgeqrf_work, LAPACKE_cgeqrf_work,
                            LAPACKE_zgeqrf_work)(order, m, n, at(a, i), m, at(scales, i),
                                                 foreign(work.data()), blas_size(std::ssize(work)));
    });
  }

  static void expand_q(const stack& q, const stack& scales) {
    const int m = blas_size(q.rows);
    each_matrix(q, nullptr, [&](int64_t i) {
      std::vector<T> work = blocked_workspace(q);
      return version_for<T>(LAPACKE_sorgqr_work, LAPACKE_dorgqr_work, LAPACKE_cungqr_work,
                            LAPACKE_zungqr_work)(order, m, blas_size(q.columns),
                                                 blas_size(scales.rows), at(q, i), m, at(scales, i),
                                                 foreign(work.data()), blas_size(std::ssize(work)));
    });
  }

  static void eigh(const stack& a, real* values, bool with_vectors, int* status) {
    const int n = blas_size(a.rows);
    if (with_vectors) blas_size((2 * a.matrix_size()) + (6 * a.rows) + 1);  // The workspace.
    each_matrix(a, status, [&](int64_t i) {
      return version_for<T>(LAPACKE_ssyevd, LAPACKE_dsyevd, LAPACKE_cheevd, LAPACKE_zheevd)(
          order, with_vectors ? 'V' : 'N', 'L', n, at(a, i), n, values + (i * n));
    });
  }

  static void eig(const stack& a, complex<real>* values, const stack& vectors, int* status) {
    const int n = blas_size(a.rows);
    each_matrix(a, status, [&](int64_t i) {
      const auto call = [&](auto... parts) {
        return version_for<T>(LAPACKE_sgeev, LAPACKE_dgeev, LAPACKE_cgeev, LAPACKE_zgeev)(
            order, 'N', vectors.data != nullptr ? 'V' : 'N', n, at(a, i), n, parts..., nullptr, 1,
            at(vectors, i), n);
      };
      complex<real>* const found = values + (i * n);
      if constexpr (complex_number<T>) {
        return call(foreign(found));
      } else {
        std::vector<T> storage(2 * static_cast<std::size_t>(n));
        T* const parts = storage.data();
        const int info = call(parts, parts + n);
        for (int64_t j = 0; j < n; ++j) found[j] = {parts[j], parts[n + j]};
        return info;
      }
    });
  }

  static void svd(const stack& a, real* values, const stack& u, const stack& vh, int* status) {
    const int m = blas_size(a.rows);
    const int n = blas_size(a.columns);
    const char job = u.data == nullptr ? 'N' : u.columns == m ? 'A' : 'S';
    if (job != 'N') blas_size((5 * a.columns * (a.columns + 2)) + m);  // The workspace.
    each_matrix(a, status, [&](int64_t i) {
      return version_for<T>(LAPACKE_sgesdd, LAPACKE_dgesdd, LAPACKE_cgesdd, LAPACKE_zgesdd)(
          order, job, m, n, at(a, i), m, values + (i * n), at(u, i), m, at(vh, i), n);
    });
  }

 private:
  static constexpr int order = LAPACK_COL_MAJOR;

  static foreign<T> at(const stack& of, int64_t i) { return foreign(of.matrix(i)); }

  /// Room for LAPACK's blocked Householder routines, which narrow their blocks to fit.
  static std::vector<T> blocked_workspace(const stack& a) {
    const auto block = std::min<int64_t>({64, a.rows, largest_blas_size / a.columns});
    return std::vector<T>(static_cast<std::size_t>(block * a.columns));
  }

  template <class Call>
  static void each_matrix(const stack& a, int* status, const Call& call) {
    forbid_recording("linalg", "the host back end cannot replay LAPACK");
    constexpr int64_t cost_of_a_call = 256;
    const int64_t cost = cost_of_a_call + (a.matrix_size() * std::min(a.rows, a.columns));
    share_matrices(a.count, cost, [&](int64_t first, int64_t last) {
      for (int64_t i = first; i < last; ++i) {
        const int info = call(i);
        if (info == LAPACK_WORK_MEMORY_ERROR) {
          fail<out_of_memory>("linalg: no memory for LAPACK to work on a matrix of shape ",
                              dims{a.rows, a.columns});
        }
        if (info < 0) fail<device_error>("linalg: LAPACK refuses its argument ", -info);
        if (status != nullptr) status[i] = info;
      }
    });
    count_launch();
  }
};

}  // namespace devarray::detail::backend
