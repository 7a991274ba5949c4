// Factorisations on cuSOLVER, and on cuBLAS's batched routines for stacks of small matrices.
#pragma once

#include <devarray/backend/cuda/cusolver.hpp>
#include <devarray/backend/cuda/reflectors.hpp>

#include <tuple>
#include <vector>

namespace devarray::detail::backend {

/// Keeps the wanted columns of a square U, and turns V into Vʰ.
template <class T>
struct gather_jacobi_vectors {
  column_major<T> square_u;
  column_major<T> v;
  column_major<T> u;
  column_major<T> vh;

  DEVARRAY_FN void operator()(int64_t i, int64_t column, int64_t row) const {
    u(i, row, column) = square_u(i, row, column);
    if (row >= v.rows || column >= v.rows) return;
    vh(i, row, column) = conjugated(v(i, column, row));
  }
};

template <class T>
struct lapack_calls {
  using stack = column_major<T>;
  using real = real_t<T>;

  static void lu(const stack& a, int* pivots, int* status) {
    const int n = legacy_rows(a);
    if (is_batched(a)) {
      const cublas_session blas;
      const pointer_table<T> each = table_of(a);
      return in_chunks(a.count, largest_batch, [&](int64_t i, int count) {
        return version_for<T>(cublasSgetrfBatched, cublasDgetrfBatched, cublasCgetrfBatched,
                              cublasZgetrfBatched)(blas, n, each.get(i), n, pivots + (i * n),
                                                   status + i, count);
      });
    }
    if (is_recording()) return capture::current->call_at_launch([=] { lu(a, pivots, status); });
    const cusolver_session solver;
    const legacy_workspace<T> work("linalg", [&](int* size) {
      return version_for<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize,
                            cusolverDnCgetrf_bufferSize,
                            cusolverDnZgetrf_bufferSize)(solver, n, n, at(a, 0), n, size);
    });
    one_by_one(a.count, [&](int64_t i) {
      return version_for<T>(cusolverDnSgetrf, cusolverDnDgetrf, cusolverDnCgetrf, cusolverDnZgetrf)(
          solver, n, n, at(a, i), n, work.data(), pivots + (i * n), status + i);
    });
  }

  static void lu_solve(const stack& a, const int* pivots, const stack& b) {
    const int n = blas_size(a.rows);
    const int sides = blas_size(b.columns);
    if (is_batched(a)) {
      const cublas_session blas;
      const pointer_table<T> each_a = table_of(a);
      const pointer_table<T> each_b = table_of(b);
      return in_chunks(a.count, largest_batch, [&](int64_t i, int count) {
        int bad_argument = 0;  // The status that is returned says so too.
        return version_for<T>(cublasSgetrsBatched, cublasDgetrsBatched, cublasCgetrsBatched,
                              cublasZgetrsBatched)(blas, CUBLAS_OP_N, n, sides, each_a.get(i), n,
                                                   pivots + (i * n), each_b.get(i), n,
                                                   &bad_argument, count);
      });
    }
    if (is_recording()) return capture::current->call_at_launch([=] { lu_solve(a, pivots, b); });
    const cusolver_session solver;
    const scratch bad_argument(sizeof(int));
    one_by_one(a.count, [&](int64_t i) {
      return version_for<T>(cusolverDnSgetrs, cusolverDnDgetrs, cusolverDnCgetrs, cusolverDnZgetrs)(
          solver, CUBLAS_OP_N, n, sides, at(a, i), n, pivots + (i * n), at(b, i), n,
          foreign(bad_argument.data()));
    });
  }

  static void cholesky(const stack& a, int* status) {
    constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    const cusolver_session solver;
    if (is_batched(a)) {
      const int n = blas_size(a.rows);
      const pointer_table<T> each = table_of(a);
      return in_chunks(a.count, largest_batch, [&](int64_t i, int count) {
        return version_for<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched,
                              cusolverDnCpotrfBatched, cusolverDnZpotrfBatched)(
            solver, lower, n, each.get(i), n, status + i, count);
      });
    }
    with_workspace(solver, a.count, cusolverDnXpotrf_bufferSize, cusolverDnXpotrf, status,
                   [&](int64_t i) { return std::tuple(lower, a.rows, type, a.matrix(i), a.rows); });
  }

  static void qr(const stack& a, const stack& scales) {
    const int m = legacy_rows(a);
    const int n = blas_size(a.columns);
    if (is_batched(a)) {
      const cublas_session blas;
      const pointer_table<T> each_a = table_of(a);
      const pointer_table<T> each_scale = table_of(scales);
      return in_chunks(a.count, largest_batch, [&](int64_t i, int count) {
        int bad_argument = 0;
        return version_for<T>(cublasSgeqrfBatched, cublasDgeqrfBatched, cublasCgeqrfBatched,
                              cublasZgeqrfBatched)(blas, m, n, each_a.get(i), m, each_scale.get(i),
                                                   &bad_argument, count);
      });
    }
    if (is_recording()) return capture::current->call_at_launch([=] { qr(a, scales); });
    const cusolver_session solver;
    const scratch bad_arguments(a.count * int64_t{sizeof(int)});
    with_workspace(solver, a.count, cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf,
                   foreign(bad_arguments.data()), [&](int64_t i) {
                     return std::tuple(a.rows, a.columns, type, a.matrix(i), a.rows, type,
                                       scales.matrix(i));
                   });
  }

  static void expand_q(const stack& q, const stack& scales) {
    if (is_recording()) return capture::current->call_at_launch([=] { expand_q(q, scales); });
    if (q.rows > most_rows_for_orgqr) {
      for (int64_t i = 0; i < q.count; ++i) {
        expand_reflectors<T>({q.matrix(i), 1, q.rows, q.columns}, scales.matrix(i), scales.rows);
      }
      return;
    }
    const int m = legacy_rows(q);
    const int n = blas_size(q.columns);
    const int k = blas_size(scales.rows);
    const cusolver_session solver;
    const scratch bad_argument(sizeof(int));
    const legacy_workspace<T> work("qr", [&](int* size) {
      return version_for<T>(cusolverDnSorgqr_bufferSize, cusolverDnDorgqr_bufferSize,
                            cusolverDnCungqr_bufferSize, cusolverDnZungqr_bufferSize)(
          solver, m, n, k, at(q, 0), m, at(scales, 0), size);
    });
    one_by_one(q.count, [&](int64_t i) {
      return version_for<T>(cusolverDnSorgqr, cusolverDnDorgqr, cusolverDnCungqr, cusolverDnZungqr)(
          solver, m, n, k, at(q, i), m, at(scales, i), work.data(), work.size(),
          foreign(bad_argument.data()));
    });
  }

  static void eigh(const stack& a, real* values, bool with_vectors, int* status) {
    const cusolver_session solver;
    const int64_t n = a.rows;
    const auto arguments = [&](int64_t i) {
      return std::tuple(mode(with_vectors), CUBLAS_FILL_MODE_UPPER, n, type, a.matrix(i), n,
                        real_type, values + (i * n));
    };
#ifdef DEVARRAY_NEWER_EIGENSOLVERS
    if (is_batched(a)) return eigh_batched(solver, a.count, status, arguments);
#endif
    with_workspace(solver, a.count, cusolverDnXsyevd_bufferSize, cusolverDnXsyevd, status,
                   arguments);
  }

  /// cuSOLVER has no batched form of this.
  static void eig(const stack& a, complex<real>* values, const stack& vectors, int* status) {
#ifdef DEVARRAY_NEWER_EIGENSOLVERS
    const cusolver_session solver;
    const int64_t n = a.rows;
    with_workspace(solver, a.count, cusolverDnXgeev_bufferSize, cusolverDnXgeev, status,
                   [&](int64_t i) {
                     return std::tuple(mode(false), mode(vectors.data != nullptr), n, type,
                                       a.matrix(i), n, cuda_type<complex<real>>(), values + (i * n),
                                       type, nullptr, n, type, vectors.matrix(i), n);
                   });
#elif defined(DEVARRAY_PRECOMPILED)
    fail<device_error>("eig and eigvals need the cuSOLVER of CUDA 12.6.2 or newer");
#else
    static_assert(never<T>, "eig and eigvals need the cuSOLVER of CUDA 12.6.2 or newer");
#endif
  }

  static void svd(const stack& a, real* values, const stack& u, const stack& vh, int* status) {
    constexpr int64_t largest_jacobi = 32;
    if (a.count == 1 || a.rows > largest_jacobi) return iterated_svd(a, values, u, vh, status);

    // Jacobi's method can fail to converge where the other does not.
    jacobi_svd(a, values, u, vh, status);
    std::vector<int> failed(static_cast<std::size_t>(a.count));
    download(failed.data(), status, failed.size() * sizeof(int), current_native());
    for (int64_t i = 0; i < a.count; ++i) {
      if (failed[static_cast<std::size_t>(i)] == 0) continue;
      const auto one = [i](const stack& of) { return stack{of.matrix(i), 1, of.rows, of.columns}; };
      iterated_svd(one(a), values + (i * a.columns), one(u), one(vh), status + i);
    }
  }

 private:
  static constexpr cudaDataType type = cuda_type<T>();
  static constexpr cudaDataType real_type = cuda_type<real>();

  /// Some batched routines refuse about 32,000 matrices, though their manuals name no limit.
  static constexpr int64_t largest_batch = 16384;

  /// Near twice this, orgqr's count of its workspace overflows, and may even come out positive.
  static constexpr int64_t most_rows_for_orgqr = int64_t{1} << 23;

  /// The batched routines are meant for matrices too small to fill the device alone.
  static bool is_batched(const stack& a) { return a.count > 1 && a.matrix_size() <= 256 * 256; }

  static foreign<T> at(const stack& of, int64_t i) { return foreign(of.matrix(i)); }
  static pointer_table<T> table_of(const stack& a) { return {a.data, a.count, a.matrix_size()}; }
  static cusolverEigMode_t mode(bool with_vectors) {
    return with_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  }

  /// The 32-bit interface counts its workspace, about as large as the matrix, in an `int`.
  static int legacy_rows(const stack& a) {
    blas_size(a.matrix_size());
    return blas_size(a.rows);
  }

  /// Makes the library call `call(first, count)` for each chunk of a batch.
  template <class Call>
  static void in_chunks(int64_t count, int64_t chunk, const Call& call) {
    for (int64_t first = 0; first < count; first += chunk) {
      check(call(first, static_cast<int>(std::min(chunk, count - first))), "linalg");
      count_launch();
    }
  }

  template <class Call>
  static void one_by_one(int64_t count, const Call& call) {
    in_chunks(count, 1, [&](int64_t i, int /*count*/) { return call(i); });
  }

  /// Calls a routine of the 64-bit interface, which all begin and end alike.
  template <class Routine, class Tuple, class... Last>
  static cusolverStatus_t call_with(Routine routine, const cusolver_session& solver,
                                    const Tuple& arguments, Last... last) {
    return std::apply(
        [&](auto... each) { return routine(solver, solver.settings(), each..., type, last...); },
        arguments);
  }

  /// Runs such a routine on each matrix, with the tuple `arguments(i)`.
  template <class Query, class Routine, class Arguments>
  static void with_workspace(const cusolver_session& solver, int64_t count, Query query,
                             Routine routine, int* status, const Arguments& arguments) {
    workspace_bytes bytes;
    check(call_with(query, solver, arguments(0), &bytes.on_device, &bytes.on_host), "linalg");
    split_workspace work(bytes);
    one_by_one(count, [&](int64_t i) {
      return call_with(routine, solver, arguments(i), work.on_device(), bytes.on_device,
                       work.on_host(), bytes.on_host, status + i);
    });
  }

#ifdef DEVARRAY_NEWER_EIGENSOLVERS
  template <class Arguments>
  static void eigh_batched(const cusolver_session& solver, int64_t total, int* status,
                           const Arguments& arguments) {
    const auto bytes_for = [&](int64_t count) {
      workspace_bytes bytes;
      check(call_with(cusolverDnXsyevBatched_bufferSize, solver, arguments(0), &bytes.on_device,
                      &bytes.on_host, count),
            "eigh");
      return bytes;
    };
    constexpr std::size_t largest_workspace = std::size_t{1} << 30U;
    int64_t chunk = std::min(total, largest_batch);
    while (chunk > 1 && bytes_for(chunk).on_device > largest_workspace) chunk = ceil_div(chunk, 2);
    in_chunks(total, chunk, [&](int64_t i, int count) {
      split_workspace work(bytes_for(count));
      // Some releases read this memory before they write it.
      zero_bytes(work.on_device(), work.bytes().on_device, current_native());
      return call_with(cusolverDnXsyevBatched, solver, arguments(i), work.on_device(),
                       work.bytes().on_device, work.on_host(), work.bytes().on_host, status + i,
                       count);
    });
  }
#endif

  static void iterated_svd(const stack& a, real* values, const stack& u, const stack& vh,
                           int* status) {
    const cusolver_session solver;
    const int64_t m = a.rows;
    const int64_t n = a.columns;
    const signed char job = u.data == nullptr ? 'N' : u.columns == m ? 'A' : 'S';
    with_workspace(
        solver, a.count, cusolverDnXgesvd_bufferSize, cusolverDnXgesvd, status, [&](int64_t i) {
          return std::tuple(job, job, m, n, type, a.matrix(i), m, real_type, values + (i * n), type,
                            u.matrix(i), m, type, vh.matrix(i), n);
        });
  }

  /// Leaves `a` as it is. The batched routine always writes a square U, and V rather than Vʰ.
  static void jacobi_svd(const stack& a, real* values, const stack& u, const stack& vh,
                         int* status) {
    const cusolver_session solver;
    const int m = blas_size(a.rows);
    const int n = blas_size(a.columns);
    const int64_t bytes = a.count * a.matrix_size() * int64_t{sizeof(T)};
    const scratch a_memory(bytes);
    copy_bytes(a_memory.data(), a.data, static_cast<std::size_t>(bytes), current_native());
    const stack spare{foreign(a_memory.data()), a.count, m, n};
    const scratch u_memory(a.count * m * m * int64_t{sizeof(T)});
    const scratch v_memory(a.count * n * n * int64_t{sizeof(T)});
    const stack square_u{foreign(u_memory.data()), a.count, m, m};
    const stack v{foreign(v_memory.data()), a.count, n, n};
    in_chunks(a.count, largest_batch, [&](int64_t i, int count) {
      const auto call = [&](auto routine, auto... last) {
        return routine(solver, mode(u.data != nullptr), m, n, at(spare, i), m, values + (i * n),
                       at(square_u, i), m, at(v, i), n, last..., solver.jacobi_settings(), count);
      };
      const legacy_workspace<T> work("svd", [&](int* size) {
        return call(version_for<T>(
                        cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize,
                        cusolverDnCgesvdjBatched_bufferSize, cusolverDnZgesvdjBatched_bufferSize),
                    size);
      });
      return call(version_for<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched,
                                 cusolverDnCgesvdjBatched, cusolverDnZgesvdjBatched),
                  work.data(), work.size(), status + i);
    });
    if (u.data == nullptr) return;
    backend::for_each<int64_t, int64_t, int64_t>({a.count, u.columns, m},
                                                 gather_jacobi_vectors<T>{square_u, v, u, vh});
    count_launch();
  }
};

}  // namespace devarray::detail::backend
