// Finding peaks: against SciPy, and on long signals against plain loops.
#include <devarray/signal.hpp>

#include "support/named_values.hpp"

#include <random>

namespace sig = da::signal;
using da::_;

namespace {

using text = std::string;

void read_condition(named_values& given, const text& key, da::detail::peak_condition& condition) {
  const auto words = given.take_list(key);
  const auto limit = [&](std::size_t i) -> da::detail::peak_limit {
    if (words[i] == "None") return _;
    return std::stod(words[i]);
  };
  if (words.size() == 1) condition = std::stod(words[0]);
  if (words.size() == 2) condition = {limit(0), limit(1)};
}

sig::find_peaks_options options_of(const text& line) {
  sig::find_peaks_options options;
  named_values given(line);
  read_condition(given, "height", options.height);
  read_condition(given, "threshold", options.threshold);
  read_condition(given, "prominence", options.prominence);
  read_condition(given, "width", options.width);
  read_condition(given, "plateau_size", options.plateau_size);
  given.read("distance", options.distance);
  given.read("wlen", options.wlen);
  given.read("rel_height", options.rel_height);
  return options;
}

auto parts_of(const sig::found_peaks& found) {
  const auto& [peaks, of] = found;
  return std::tuple{
      peaks,
      std::vector{of.peak_heights, of.left_thresholds, of.right_thresholds, of.prominences,
                  of.widths, of.width_heights, of.left_ips, of.right_ips},
      std::vector{of.left_bases, of.right_bases, of.plateau_sizes, of.left_edges, of.right_edges}};
}

/// Noise, a ramp each way, a valley, slow waves and a random walk, all with ripples, ties and
/// plateaus.
std::vector<doubles> long_signals() {
  constexpr int count = 9000;
  std::mt19937 source(count);
  std::vector<doubles> signals(6);
  double walk = 0;
  for (int i = 0; i < count; ++i) {
    const auto ripple = double(source() % 8);
    walk += ripple - 3.5;
    const double trends[] = {
        0, 1.0 * i, -1.0 * i, 1.0 * std::abs(i - 4000), std::rint(300 * std::sin(i / 200.0)), walk};
    for (std::size_t k = 0; k < signals.size(); ++k) signals[k].push_back(trends[k] + ripple);
  }
  std::fill_n(signals[0].begin() + 1000, 700, 9);
  signals[4][5000] = NAN;
  return signals;
}

/// From the highest peak down, and the later of two equal ones first, each removes its neighbours.
longs thinned(const double* x, const longs& peaks, std::int64_t distance) {
  longs order = peaks;
  std::sort(order.begin(), order.end(),
            [&](auto a, auto b) { return std::pair(x[a], a) < std::pair(x[b], b); });
  longs kept;
  for (auto peak = order.rbegin(); peak != order.rend(); ++peak) {
    const auto after = std::lower_bound(kept.begin(), kept.end(), *peak - distance + 1);
    if (after == kept.end() || *after >= *peak + distance) kept.insert(after, *peak);
  }
  return kept;
}

}  // namespace

TEST_CASE("find_peaks conforms to SciPy") {
  conformance suite("peaks");
  const auto find = [](auto x, const text& line) {
    return parts_of(sig::find_peaks(x, options_of(line)));
  };
  suite.run<view<double>, text>("find_peaks", find);
  suite.run<view<std::int16_t>, text>("find_peaks", find);
  suite.run<view<double>, view<double>, view<double>, text>(
      "find_peaks", [](auto x, auto least, auto most, const text&) {
        return parts_of(sig::find_peaks(x, {.height = {least, most}}));
      });
  suite.finish();
}

TEST_CASE("a limit may be a value that is on the device") {
  const auto x = da::array({0.0, 1.0, 0.0, 9.0, 0.0});
  CHECK(values(sig::find_peaks(x, {.height = da::mean(x)}).peaks) == longs{3});
  CHECK(values(sig::find_peaks(x, {.height = {_, da::mean(x)}, .distance = 2}).peaks) == longs{1});
  CHECK(message_of<da::value_error>([&] { sig::find_peaks(x, {.distance = 0}); }) ==
        "find_peaks: distance, 0, must be at least 1");
}

TEST_CASE("the peaks that a distance keeps are those of the greedy rule") {
  for (const doubles& x : long_signals()) {
    const auto signal = da::to_device(x);
    const longs all = values(sig::find_peaks(signal).peaks);
    for (const int distance : {3, 7, 40, 700}) {
      INFO("distance " << distance << ", last sample " << x.back());
      CHECK(bool{values(sig::find_peaks(signal, {.distance = distance}).peaks) ==
                 thinned(x.data(), all, distance)});
    }
  }
}

TEST_CASE("bases and widths that lie far from their peaks are those of a plain walk") {
  for (const doubles& samples : long_signals()) {
    const double* const x = samples.data();
    const auto [found, of] =
        sig::find_peaks(da::to_device(samples), {.width = 0, .rel_height = 0.75});
    const longs peaks = values(found);
    const doubles heights = values(of.width_heights);
    for (const int step : {-1, 1}) {
      longs bases;
      doubles crossings;
      for (const std::int64_t peak : peaks) {
        std::int64_t base = peak;
        for (auto i = peak; i >= 0 && i < std::ssize(samples) && x[i] <= x[peak]; i += step)
          base = x[i] < x[base] ? i : base;
        const double height = heights[bases.size()];
        std::int64_t i = peak;
        while (i != base && height < x[i]) i += step;
        bases.push_back(base);
        crossings.push_back(double(i) -
                            (x[i] < height ? step * (height - x[i]) / (x[i - step] - x[i]) : 0));
      }
      INFO("step " << step << ", last sample " << samples.back());
      CHECK(bool{values(step < 0 ? of.left_bases : of.right_bases) == bases});
      CHECK(bool{values(step < 0 ? of.left_ips : of.right_ips) == crossings});
    }
  }
}
