// The cache of FFT plans, which drops the least recently used.
#pragma once

#include <devarray/backend/fft.hpp>
#include <devarray/fft/lengths.hpp>
#include <devarray/fft/options.hpp>
#include <devarray/runtime/pool.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

namespace devarray::detail {

using fft_plan_ref = std::shared_ptr<backend::fft_plan>;
using fft_planner = std::unique_ptr<backend::fft_plan> (*)(const fft_problem&, std::byte* input,
                                                           std::byte* output);

/// Plans are made and destroyed outside the lock, and live on while anything shares them.
class fft_plan_cache {
 public:
  /// Never destroyed, since the libraries may have unloaded by then.
  DEVARRAY_PER_PROCESS [[gnu::noinline]] static fft_plan_cache& instance() {
    static auto& cache = *new fft_plan_cache;
    return cache;
  }

  /// The plan for a problem on the current device, which `make` makes if it is not cached.
  fft_plan_ref plan_for(fft_problem& problem, fft_planner make, std::byte* input,
                        std::byte* output) {
    problem.is_measured = planning == fft::planning::measure;
    backend::fft_plan::set_resources(problem);
    {
      const std::scoped_lock lock(guard_);
      const bool is_known = move_to_front(problem);
      ++(is_known ? state_.hits : state_.misses);
      if (is_known) return newest_->plan;
    }
    return add(problem, make, input, output);
  }

  [[gnu::cold]] void set_limits(fft::plan_cache_limits limits) {
    if (limits.plans < 0 || limits.bytes < 0) {
      fail<value_error>("set_plan_cache_limits: ", limits.plans.value, " plans and ",
                        limits.bytes.value, " bytes: a limit cannot be negative");
    }
    {
      const std::scoped_lock lock(guard_);
      state_.limits = limits;
    }
    shrink(false);
  }

  void clear() { shrink(true); }

  fft::plan_cache_state state() {
    const std::scoped_lock lock(guard_);
    return state_;
  }

  std::atomic<fft::planning> planning = fft::planning::estimate;

 private:
  struct entry {
    fft_problem problem;
    fft_plan_ref plan;
    int64_t bytes;
    entry* older;
  };

  fft_plan_cache() {
    memory_pool::instance().add_cache([] { instance().clear(); });
  }

  /// Neither library reports a plan's size. Both keep about a twiddle factor for each point of an
  /// axis, and several padded tables where a large prime factor turns it into a convolution.
  static int64_t estimated_bytes(const fft_problem& problem) {
    int64_t entries = 0;
    for (const int64_t length : problem.signal.lengths) {
      entries += length * (fast_fft_length(length, false) == length ? 1 : 6);
    }
    return entries * 2 * problem.real_size;
  }

  /// False if the problem is not cached.
  [[gnu::noinline]] bool move_to_front(const fft_problem& problem) {
    entry** link = &newest_;
    while (*link != nullptr && (*link)->problem != problem) link = &(*link)->older;
    if (*link == nullptr) return false;
    entry* const found = std::exchange(*link, (*link)->older);
    found->older = std::exchange(newest_, found);
    return true;
  }

  [[gnu::cold, gnu::noinline]] fft_plan_ref add(const fft_problem& problem, fft_planner make,
                                                std::byte* input, std::byte* output) {
    std::unique_ptr<backend::fft_plan> made;
    try {
      made = make(problem, input, output);
    } catch (const out_of_memory&) {
      memory_pool::instance().release();
      made = make(problem, input, output);
    }
    fft_plan_ref plan = std::move(made);
    const int64_t bytes = estimated_bytes(problem);
    if (const std::scoped_lock lock(guard_);
        bytes <= state_.limits.bytes && !move_to_front(problem)) {
      newest_ = new entry{problem, plan, bytes, newest_};
    }
    shrink(false);
    return plan;
  }

  /// Keeps the newest plans that fit the limits, or none, and counts them.
  [[gnu::cold, gnu::noinline]] void shrink(bool drops_all) {
    entry* dropped = nullptr;
    {
      const std::scoped_lock lock(guard_);
      state_.plans = state_.bytes = 0;
      entry** link = &newest_;
      for (; !drops_all && *link != nullptr && state_.plans < state_.limits.plans &&
             (*link)->bytes <= state_.limits.bytes - state_.bytes;
           link = &(*link)->older) {
        ++state_.plans;
        state_.bytes += (*link)->bytes;
      }
      dropped = std::exchange(*link, nullptr);
    }
    while (dropped != nullptr) delete std::exchange(dropped, dropped->older);
  }

  std::mutex guard_;
  entry* newest_ = nullptr;  // It owns a list of the others.
  fft::plan_cache_state state_;
};

}  // namespace devarray::detail
