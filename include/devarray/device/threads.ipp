// The bodies of threads.hpp, on OpenMP.
#pragma once

#include <devarray/core/small_array.hpp>
#include <devarray/core/system.hpp>
#include <devarray/device/threads.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>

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

#ifdef _OPENMP

/// Each thread has a run of parts of its own, so that it meets the same data in one loop after
/// another, and finds them in its cache. When it has done those, it helps the others.
class shared_parts {
 public:
  shared_parts(int64_t count, int threads, int64_t parts_each, range_body body)
      : count_(count),
        parts_each_(parts_each),
        part_size_(ceil_div(count, parts_each * threads)),
        body_(body),
        taken_(static_cast<std::size_t>(threads)),
        failed_at_(count) {}

  void work() noexcept {
    const auto me = static_cast<std::size_t>(omp_get_thread_num());
    const bool helps = parts_each_ > 2 || std::cmp_less(omp_get_num_threads(), taken_.size());
    for (std::size_t k = 0; k < (helps ? taken_.size() : 1); ++k) {
      const std::size_t owner = (me + k) % taken_.size();
      std::atomic<int64_t>& next = taken_[owner].count;
      while (next.load(std::memory_order_relaxed) < parts_each_) {
        const int64_t part = next.fetch_add(1, std::memory_order_relaxed);
        if (part < parts_each_)
          run(((static_cast<int64_t>(owner) * parts_each_) + part) * part_size_);
      }
    }
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct own_line {
    std::atomic<int64_t> count{0};
    std::byte padding[120];
  };

  void run(int64_t first) noexcept {
    try {
      if (first < count_) body_(first, std::min(first + part_size_, count_));
    } catch (...) {
#pragma omp critical(devarray_failure)
      if (first < failed_at_) {
        failure_ = std::current_exception();
        failed_at_ = first;
      }
    }
  }

  int64_t count_;
  int64_t parts_each_;
  int64_t part_size_;
  range_body body_;
  small_array<own_line> taken_;
  std::exception_ptr failure_;
  int64_t failed_at_;  // The earliest failure wins, whichever thread came first.
};

#endif

DEVARRAY_INLINE void parallel_ranges(int64_t count, int64_t task_cost, range_body body,
                                     [[maybe_unused]] task_costs costs) {
  if (is_recording()) forbid_running();
  const int64_t tasks_per_part = ceil_div(parallel_threshold / 2, std::max<int64_t>(task_cost, 1));
  const int64_t parts = count / tasks_per_part;
  const int threads = parts > 1 ? thread_count() : 1;
  if (threads == 1) return body(0, count);
#ifdef _OPENMP
  // Several parts for each thread even out uneven tasks and uneven cores.
  const bool are_even = costs == task_costs::even;
  const int64_t most_parts_each = are_even ? 16 : 64;
  const int64_t worth_sharing = are_even && task_cost < parallel_threshold ? parts / 4 : parts;
  shared_parts shared(count, threads,
                      std::clamp<int64_t>(ceil_div(worth_sharing, threads), 1, most_parts_each),
                      body);
#pragma omp parallel num_threads(threads)
  shared.work();
  shared.rethrow_failure();
#endif
}

DEVARRAY_INLINE void share_items_if_slow(int64_t count, range_body body) {
  constexpr double negligible_seconds = 2e-6;
  constexpr double cheap_seconds = 16e-6;
  int64_t done = 0;
  // The first items may be the cheapest, so all but the least work is watched as it goes.
  double before = count < parallel_threshold ? seconds_now() : 0;
  for (int64_t piece = ceil_div(count, 64); count < parallel_threshold;) {
    body(done, done + piece);
    done += piece;
    if (done == count) return;
    const double now = seconds_now();
    const double expected = (now - std::exchange(before, now)) * static_cast<double>(count - done) /
                            static_cast<double>(piece);
    if (expected > cheap_seconds) break;
    if (expected < negligible_seconds) return body(done, count);
    piece = std::min(ceil_div(count, 8), count - done);
  }
  parallel_ranges(count - done, parallel_threshold,
                  [&](int64_t first, int64_t last) { body(done + first, done + last); });
}

}  // namespace devarray::detail::device
