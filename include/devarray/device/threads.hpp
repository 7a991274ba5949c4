// Sharing a range of work among the cores.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/device/recorder.hpp>

#include <algorithm>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace devarray::detail::device {

/// While a graph is recorded, a primitive hands itself to `defer`. One that does not ends here.
inline void forbid_running() {
  forbid_recording("this operation", "the host back end cannot replay it");
}

/// Defers the work of a primitive whose caller counts the launch.
template <class Work>
void defer_uncounted(const Work& work) {
  defer(work);
  active_recorder->launch_is_deferred = true;
}

/// The threads that parallel work may use: one inside a user's own parallel region.
inline int thread_count() {
#ifdef _OPENMP
  return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
#else
  return 1;
#endif
}

/// Below about so many simple operations, waking the other threads costs more than it saves.
inline constexpr int64_t parallel_threshold = int64_t{1} << 16;

using range_function = void (*)(const void* body, int64_t first, int64_t last);

inline void run_in_parallel(int64_t count, int64_t parts, range_function run, const void* body) {
  const int64_t part_size = ceil_div(count, parts);
  std::exception_ptr failure;
  int64_t failed_at = count;  // The earliest failure wins, whichever thread came first.
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
  for (int64_t first = 0; first < count; first += part_size) {
    try {
      run(body, first, std::min(first + part_size, count));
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

/// Calls `body(first, last)` on ranges that cover `count` tasks, each of about `task_cost` simple
/// operations. Where the ranges end depends on the thread count, so results must not.
template <class Body>
void parallel_ranges(int64_t count, int64_t task_cost, const Body& body) {
  if (is_recording()) forbid_running();
  // Several parts for each thread even out uneven tasks and uneven cores.
  constexpr int64_t parts_per_thread = 16;
  const int64_t tasks_per_part = ceil_div(parallel_threshold / 2, std::max<int64_t>(task_cost, 1));
  const int64_t parts = count / tasks_per_part;
  const int threads = parts > 1 ? thread_count() : 1;
  if (threads == 1) return body(int64_t{0}, count);
  run_in_parallel(
      count, std::min(ceil_div(parts, threads), parts_per_thread) * threads,
      [](const void* erased, int64_t first, int64_t last) {
        (*static_cast<const Body*>(erased))(first, last);
      },
      &body);
}

}  // namespace devarray::detail::device
