// The bodies of timeit.hpp.
#pragma once

#include <devarray/runtime/timeit.hpp>

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

namespace devarray::detail {

DEVARRAY_INLINE std::string format_seconds(double seconds) {
  constexpr std::array units{"s", "ms", "µs", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.9995 && unit + 1 < units.size(); ++unit) seconds *= 1000;
  std::ostringstream text;
  text.precision(seconds < 999.5 ? 3 : 6);
  text << seconds << ' ' << units[unit];
  return text.str();
}

DEVARRAY_INLINE timing time_calls(function_ref<void()> function, timeit_options options) {
  if (options.runs < 1) fail<value_error>("timeit: ", options.runs, " runs are too few");
  const auto seconds_for = [&](int64_t loops) {
    synchronize();
    const double start = seconds_now();
    for (int64_t loop = 0; loop < loops; ++loop) function();
    synchronize();
    return seconds_now() - start;
  };
  seconds_for(1);

  // The limit ends the search when the compiler has removed the call.
  constexpr int64_t most_loops = int64_t{1} << 30;
  timing result{.runs = options.runs, .loops = 1};
  std::vector<double> times{seconds_for(1)};
  while (times[0] < options.run_seconds && result.loops < most_loops) {
    result.loops *= times[0] * 8 < options.run_seconds ? 8 : 2;
    times[0] = seconds_for(result.loops);
  }
  for (int run = 1; run < options.runs; ++run) times.push_back(seconds_for(result.loops));

  for (double& time : times) {
    time /= static_cast<double>(result.loops);
    result.mean += time / options.runs;
  }
  double variance = 0;
  for (const double time : times) variance += (time - result.mean) * (time - result.mean);
  result.stddev = std::sqrt(variance / options.runs);
  result.best = *std::min_element(times.begin(), times.end());
  return result;
}

}  // namespace devarray::detail
