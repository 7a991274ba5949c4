// Judging samples of random numbers.
#pragma once

#include "arrays.hpp"

#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

inline constexpr std::int64_t sample_size = 20'000;

/// Whether Pearson's statistic is within about 4.5 deviations, on either side. Cells that expect
/// fewer than ten are merged with the next.
inline bool fits(const doubles& counts, const doubles& probabilities) {
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  double statistic = 0, freedom = -1, found = 0, expected = 0, left = total;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    found += counts[i];
    expected += total * probabilities[i];
    if (i + 1 < counts.size() && (expected < 10 || left - expected < 10)) continue;
    statistic += (found - expected) * (found - expected) / expected;
    ++freedom;
    left -= expected;
    found = expected = 0;
  }
  const double variance = 2 / (9 * freedom);  // Wilson and Hilferty's approximation.
  return std::abs(std::cbrt(statistic / freedom) - 1 + variance) < 4.5 * std::sqrt(variance);
}

/// Whether `place(value)` is uniform in [0, 1).
template <class Values, class Place>
bool is_uniform(const Values& sample, const Place& place, std::size_t cells = 50) {
  doubles counts(cells);
  for (const auto value : sample)
    ++counts.at(static_cast<std::size_t>(place(value) * double(cells)));
  return fits(counts, doubles(cells, 1 / double(cells)));
}

inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

template <class T>
std::uint64_t digest(const da::device_array<T>& x) {
  std::uint64_t hash = 0;
  for (const T value : x.copy_to_host()) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    hash = (hash * 0x100000001b3U) + bits;
  }
  return hash;
}
