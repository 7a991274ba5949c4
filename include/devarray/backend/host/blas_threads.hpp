// Calling BLAS and LAPACK from our own threads. Idle threads spin, so two sets of them slow each
// other down many times over. OpenBLAS is therefore held to one thread while we call it.
#pragma once

#include <devarray/core/atomics.hpp>
#include <devarray/core/system.hpp>
#include <devarray/device/threads.hpp>

#include <algorithm>
#include <mutex>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace devarray::detail::backend {

// These are null with any other BLAS.
[[gnu::weak, gnu::visibility("default")]] int openblas_build() __asm__("openblas_get_parallel");
[[gnu::weak, gnu::visibility("default")]] int openblas_threads() __asm__(
    "openblas_get_num_threads");
[[gnu::weak, gnu::visibility("default")]] void set_openblas_threads(int count) __asm__(
    "openblas_set_num_threads");

/// The first three are OpenBLAS's own numbers for its builds.
enum class blas_threading : std::uint8_t { none, own_threads, openmp, unknown };

inline blas_threading threading_of_blas() {
  return openblas_build == nullptr ? blas_threading::unknown
                                   : static_cast<blas_threading>(openblas_build());
}

/// Whether we cut large work into calls for our threads. Otherwise it is left to the library's.
inline bool splits_blas_work() {
#ifdef _OPENMP
  return threading_of_blas() != blas_threading::unknown;
#else
  return false;
#endif
}

/// Work is cut up for the machine's processors, not for the threads in use, so that results do not
/// depend on the number of threads.
inline int64_t machine_size() {
  static const int64_t count = processor_count();
  return count;
}

/// For a scope, OpenBLAS uses at most so many threads of its own. That is a setting of the whole
/// process, so the last scope to end gives the program its own setting back.
class blas_thread_limit {
 public:
  explicit blas_thread_limit(int most) {
    if (!applies_) return;
    const std::scoped_lock lock(guard);
    const int now = openblas_threads();
    if (open_scopes++ == 0) programs_setting = now;
    if (now > most) set_openblas_threads(most);
  }
  blas_thread_limit(const blas_thread_limit&) = delete;
  blas_thread_limit& operator=(const blas_thread_limit&) = delete;
  ~blas_thread_limit() {
    if (!applies_) return;
    const std::scoped_lock lock(guard);
    if (--open_scopes == 0) set_openblas_threads(programs_setting);
  }

 private:
  DEVARRAY_PER_PROCESS static inline spin_lock guard;
  DEVARRAY_PER_PROCESS static inline int open_scopes;
  DEVARRAY_PER_PROCESS static inline int programs_setting;

  bool applies_ = threading_of_blas() == blas_threading::own_threads;
};

/// Runs `body`, in which a library that asks OpenMP for threads gets none.
inline void without_openmp_threads(range_body body, int64_t first, int64_t last) {
#ifdef _OPENMP
  if (threading_of_blas() == blas_threading::openmp) {
    struct restorer {
      int threads;
      ~restorer() { omp_set_num_threads(threads); }
    };
    const restorer at_end{omp_get_max_threads()};
    omp_set_num_threads(1);
    return body(first, last);
  }
#endif
  body(first, last);
}

/// Calls `body(first, last)` on ranges that cover `count` calls, each of about `cost` operations.
[[gnu::noinline]] inline void share_blas_calls(int64_t count, int64_t cost, range_body body) {
  constexpr int64_t threaded_by_library = int64_t{1} << 16;
  if (cost >= threaded_by_library && !splits_blas_work()) return body(0, count);
  // OpenBLAS has a fixed number of work buffers: at least 50, and two for each of its threads.
  static const int64_t most_callers =
      std::max(32, threading_of_blas() == blas_threading::unknown ? 0 : openblas_threads());
  const blas_thread_limit alone(1);
  const int64_t group = thread_count() <= most_callers ? 1 : ceil_div(count, most_callers);
  parallel_ranges(ceil_div(count, group), group * cost, [&](int64_t first, int64_t last) {
    without_openmp_threads(body, first * group, std::min(last * group, count));
  });
}

}  // namespace devarray::detail::backend
