// Timing code that queues work on the device.
#pragma once

#include <devarray/runtime/stream.hpp>

#include <cmath>
#include <ostream>

namespace devarray::detail {

/// "12.3 ms": three digits, in the unit that suits them.
std::string format_seconds(double seconds);

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// What `timeit` measured. Prints as "12.3 ms ± 140 µs".
struct timing {
  double mean = 0;    ///< Seconds for one call, over the runs.
  double stddev = 0;  ///< The standard deviation of the runs, in seconds.
  double best = 0;    ///< Seconds for one call in the fastest run.
  int runs = 0;       ///< How many runs were timed.
  int64_t loops = 0;  ///< The calls in each run.

  friend std::ostream& operator<<(std::ostream& out, const timing& t) {
    return out << detail::format_seconds(t.mean) + " ± " + detail::format_seconds(t.stddev);
  }
};

/// The options of `timeit`.
struct timeit_options {
  int runs = 7;               ///< How many runs to time.
  double run_seconds = 0.02;  ///< A run repeats the call for at least about this long.
};

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

timing time_calls(function_ref<void()> function, timeit_options options);

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Times `function`, with the work that it queues on the device, after one call to warm up.
template <class Function>
timing timeit(Function&& function, timeit_options options = {}) {
  return detail::time_calls([&] { static_cast<void>(function()); }, options);
}

}  // namespace devarray::inline DEVARRAY_ABI

#if DEVARRAY_HOST_BODIES
#include <devarray/runtime/timeit.ipp>
#endif
