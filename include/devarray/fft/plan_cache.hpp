// The cache of FFT plans, which drops the least recently used.
#pragma once

#include <devarray/backend/fft.hpp>
#include <devarray/fft/lengths.hpp>
#include <devarray/runtime/pool.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

namespace devarray::fft {

/// How the host back end chooses among FFTW's algorithms. cuFFT has no such choice.
enum class planning : std::uint8_t {
  estimate,  ///< At once, by rule or from FFTW's wisdom. The default.
  measure    ///< By timing them, which can take seconds for each new large shape.
};

/// The most that the plan cache holds, over all devices.
struct plan_cache_limits {
  integer plans = 128;
  integer bytes = int64_t{1} << 30;
};

/// What `plan_cache_info()` returns.
struct plan_cache_state {
  int64_t plans = 0;   ///< Plans held now.
  int64_t bytes = 0;   ///< An estimate of their tables. They hold no work areas.
  int64_t hits = 0;    ///< Calls that found their plan, since the program began.
  int64_t misses = 0;  ///< Calls that made one.
  plan_cache_limits limits{};
};

}  // namespace devarray::fft

namespace devarray::detail {

inline std::atomic<fft::planning> fft_planning = fft::planning::estimate;

struct fft_plan_key {
  int real_size;
  int device;
  int threads;
  fft_problem problem;

  friend bool operator==(const fft_plan_key&, const fft_plan_key&) = default;

  /// Neither library tells. Both keep about a twiddle factor for each point of an axis, and several
  /// padded tables where a large prime factor turns the transform into a convolution.
  int64_t estimated_bytes() const {
    int64_t entries = 0;
    for (const int64_t length : problem.signal.lengths) {
      entries += length * (fft::next_fast_len(length) == length ? 1 : 6);
    }
    return entries * 2 * real_size;
  }
};

/// Plans are type-erased, so that only the precisions in use need their library. They are made and
/// destroyed outside the lock, and live on while anything shares them.
class fft_plan_cache {
 public:
  /// Never destroyed, since the libraries may have unloaded by then.
  static fft_plan_cache& instance() {
    static auto& cache = *new fft_plan_cache;
    return cache;
  }

  std::shared_ptr<void> find(const fft_plan_key& key) {
    const std::scoped_lock lock(guard_);
    const auto found = position_of(key);
    ++(found == entries_.end() ? state_.misses : state_.hits);
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return found->plan;
  }

  void add(const fft_plan_key& key, const std::shared_ptr<void>& plan) {
    std::list<entry> dropped;
    const int64_t bytes = key.estimated_bytes();
    const std::scoped_lock lock(guard_);
    if (bytes > state_.limits.bytes || position_of(key) != entries_.end()) return;
    entries_.push_front({key, plan, bytes});
    ++state_.plans;
    state_.bytes += bytes;
    shrink(state_.limits, dropped);
  }

  void set_limits(fft::plan_cache_limits limits) {
    std::list<entry> dropped;
    const std::scoped_lock lock(guard_);
    state_.limits = limits;
    shrink(limits, dropped);
  }

  void clear() {
    std::list<entry> dropped;
    const std::scoped_lock lock(guard_);
    shrink({.plans = 0}, dropped);
  }

  fft::plan_cache_state state() {
    const std::scoped_lock lock(guard_);
    return state_;
  }

 private:
  struct entry {
    fft_plan_key key;
    std::shared_ptr<void> plan;
    int64_t bytes;
  };

  fft_plan_cache() {
    memory_pool::instance().add_cache([] { instance().clear(); });
  }

  std::list<entry>::iterator position_of(const fft_plan_key& key) {
    return std::find_if(entries_.begin(), entries_.end(),
                        [&](const entry& each) { return each.key == key; });
  }

  void shrink(fft::plan_cache_limits limits, std::list<entry>& dropped) {
    while (state_.plans > limits.plans || state_.bytes > limits.bytes) {
      --state_.plans;
      state_.bytes -= entries_.back().bytes;
      dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
    }
  }

  std::mutex guard_;
  std::list<entry> entries_;  // The most recently used first.
  fft::plan_cache_state state_;
};

/// The plan for a problem on the current device, from the cache if it is there.
template <class Real>
std::shared_ptr<backend::fft_plan<Real>> fft_plan_for(fft_problem problem, void* input,
                                                      void* output) {
  using plan = backend::fft_plan<Real>;
  problem.is_measured = backend::fft_can_measure && fft_planning == fft::planning::measure;
  const fft_plan_key key{sizeof(Real), device::active_device(), backend::fft_threads(problem),
                         problem};
  fft_plan_cache& cache = fft_plan_cache::instance();
  if (const auto known = cache.find(key)) return std::static_pointer_cast<plan>(known);
  std::shared_ptr<plan> made;
  try {
    made = std::make_shared<plan>(problem, input, output);
  } catch (const out_of_memory&) {
    memory_pool::instance().release();
    made = std::make_shared<plan>(problem, input, output);
  }
  cache.add(key, made);
  return made;
}

}  // namespace devarray::detail

namespace devarray::fft {

/// Sets how later calls, on all threads, are planned.
inline void set_planning(planning effort) { detail::fft_planning = effort; }

/// What the plan cache holds, how often it has served, and its limits.
inline plan_cache_state plan_cache_info() { return detail::fft_plan_cache::instance().state(); }

/// Drops every cached plan, on all devices.
inline void clear_plan_cache() { detail::fft_plan_cache::instance().clear(); }

/// Bounds the plan cache, dropping plans if need be. `{}` restores the defaults.
inline void set_plan_cache_limits(plan_cache_limits limits) {
  if (limits.plans < 0 || limits.bytes < 0) {
    detail::fail<value_error>("set_plan_cache_limits: ", limits.plans.value, " plans and ",
                              limits.bytes.value, " bytes: a limit cannot be negative");
  }
  detail::fft_plan_cache::instance().set_limits(limits);
}

}  // namespace devarray::fft
