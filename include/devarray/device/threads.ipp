// The bodies of threads.hpp, on OpenMP.
#pragma once

#include <devarray/core/system.hpp>
#include <devarray/device/threads.hpp>

#include <algorithm>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace devarray::detail::device {

#ifdef _OPENMP

DEVARRAY_PER_PROCESS inline bool threads_were_lost = false;

/// A child of `fork` inherits OpenMP's record of its threads, but not the threads, and would wait
/// for them for ever. So it works alone, and so do FFTW and BLAS, which ask OpenMP.
DEVARRAY_COLD bool watch_for_fork() {
  around_fork(nullptr, nullptr, [] {
    threads_were_lost = true;
    omp_set_num_threads(1);
  });
  return true;
}

DEVARRAY_INLINE int thread_count() {
  [[maybe_unused]] static const bool is_watching = watch_for_fork();
  return threads_were_lost || omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

#else

DEVARRAY_INLINE int thread_count() { return 1; }

#endif

DEVARRAY_INLINE void parallel_ranges(int64_t count, int64_t task_cost, range_body body) {
  if (is_recording()) forbid_running();
  // Several parts for each thread even out uneven tasks and uneven cores.
  constexpr int64_t parts_per_thread = 16;
  const int64_t tasks_per_part = ceil_div(parallel_threshold / 2, std::max<int64_t>(task_cost, 1));
  const int64_t parts = count / tasks_per_part;
  const int threads = parts > 1 ? thread_count() : 1;
  if (threads == 1) return body(0, count);

  const int64_t part_size =
      ceil_div(count, std::min(ceil_div(parts, threads), parts_per_thread) * threads);
  std::exception_ptr failure;
  int64_t failed_at = count;  // The earliest failure wins, whichever thread came first.
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
  for (int64_t first = 0; first < count; first += part_size) {
    try {
      body(first, std::min(first + part_size, count));
    } catch (...) {
#ifdef _OPENMP
#pragma omp critical(devarray_failure)
#endif
      if (first < failed_at) {
        failure = std::current_exception();
        failed_at = first;
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

DEVARRAY_INLINE void share_items_if_slow(int64_t count, range_body body) {
  constexpr double cheap_seconds = 32e-6;
  int64_t done = 0;
  if (count < parallel_threshold) {
    done = ceil_div(count, 64);
    const double start = seconds_now();
    body(0, done);
    const double sampled = seconds_now() - start;
    if (sampled * static_cast<double>(count - done) <= cheap_seconds * static_cast<double>(done)) {
      return body(done, count);
    }
  }
  parallel_ranges(count - done, parallel_threshold,
                  [&](int64_t first, int64_t last) { body(done + first, done + last); });
}

}  // namespace devarray::detail::device
