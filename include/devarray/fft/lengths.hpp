// The lengths that FFT libraries are fast at.
#pragma once

#include <devarray/core/dims.hpp>

#include <algorithm>
#include <limits>

namespace devarray::detail {

/// The smallest length from `target` up with no prime factor above 7, or above 5 if `is_real`.
[[gnu::noinline]] inline int64_t fast_fft_length(int64_t target, bool is_real) {
  constexpr int64_t largest = std::numeric_limits<int64_t>::max() / 16;
  if (target < 0 || target > largest) {
    fail<value_error>("next_fast_len: the target, ", target, ", is out of range");
  }
  if (target == 0) return 0;
  int64_t best = 2 * target;
  for (int64_t sevens = 1; sevens < (is_real ? 2 : best); sevens *= 7) {
    for (int64_t fives = sevens; fives < best; fives *= 5) {
      for (int64_t threes = fives; threes < best; threes *= 3) {
        int64_t length = threes;
        while (length < target) length *= 2;
        best = std::min(best, length);
      }
    }
  }
  return best;
}

}  // namespace devarray::detail
