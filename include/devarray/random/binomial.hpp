// Binomial counts, for any number of trials that `int64_t` holds.
#pragma once

#include <devarray/random/discrete.hpp>

#include <cmath>

namespace devarray::detail {

/// The successes in `n` trials whose chance `p` is at most ½.
struct rarer_outcomes {
  using number = unfused<double>;

  int64_t n;
  number p;
  number trials = static_cast<double>(n);

  DEVARRAY_FN bool inverts() const { return (trials * p).value < 10; }

  /// The costly part that all counts with these parameters share: for inversion the probability of
  /// 0, and for rejection the `log_weight` of the mode.
  DEVARRAY_FN double anchor() const {
    if (inverts()) return exact_exp_minus(0.0 - (trials * exact_log_one_minus(p))).value;
    return log_weight(std::floor(((trials * p) + p).value)).value;
  }

  DEVARRAY_FN int64_t by_inversion(uint64_t bits, number term) const {
    const auto u = unit_value<double>(bits);
    const number odds = p / (1.0 - p);
    number total = term;
    int64_t k = 0;
    while (total.value <= u && k < n) {
      const number left = static_cast<double>(n - k);
      term = term * (left * odds / static_cast<double>(++k));
      if ((total + term).value == total.value) break;  // Rounding left the total short of 1.
      total = total + term;
    }
    return k;
  }

  /// The log of the probability of `k`, but for a constant. Successes and failures are two Poisson
  /// counts whose sum is given, and that form keeps its digits for any `n`.
  DEVARRAY_FN number log_weight(number k) const {
    return poisson_op::log_probability(k, trials * p) +
           poisson_op::log_probability(trials - k, trials - (trials * p));
  }

  /// Hörmann's transformed rejection with a squeeze, BTRS (1993).
  DEVARRAY_FN int64_t by_rejection(const draw<uint64_t>& drawn, int64_t index, number peak) const {
    const number mean = trials * p;
    const number deviation = std::sqrt((mean * (1.0 - p)).value);
    const number b = 1.15 + (2.53 * deviation);
    const number a = -0.0873 + (0.0248 * b) + (0.01 * p);
    const number squeeze = 0.92 - (4.2 / b);
    // The whole part stays aside, so that counts above 2^53 keep their last digits.
    const double whole = std::floor(mean.value);
    for (uint64_t attempt = 0;; ++attempt) {
      const philox_block bits = drawn.extra(index, attempt);
      const number u = number(unit_value<double>(bits.words[0])) - 0.5;
      const number v = 1.0 - number(unit_value<double>(bits.words[1]));
      const number edge = 0.5 - number(std::abs(u.value));
      const double step = std::floor(((((2.0 * a / edge) + b) * u) + (mean - whole) + 0.5).value);
      const number k = number(whole) + step;
      if (k.value < 0 || k.value > trials.value) continue;
      if (edge.value < 0.07 || v.value > squeeze.value) {
        const number height = v * (2.83 + (5.1 / b)) * deviation / ((a / (edge * edge)) + b);
        if (exact_log(height).value > (log_weight(k) - peak).value) continue;
      }
      return static_cast<int64_t>(whole) + static_cast<int64_t>(step);
    }
  }
};

struct binomial_anchor_op {
  static constexpr int64_t cost = 128;

  DEVARRAY_FN double operator()(int64_t n, double p) const {
    return rarer_outcomes{n, p <= 0.5 ? p : 1 - p}.anchor();
  }
};

struct binomial_op {
  static constexpr int64_t cost = 128;

  draw<uint64_t> drawn;

  DEVARRAY_FN int64_t operator()(uint64_t bits, int64_t index, int64_t n, double p,
                                 double anchor) const {
    const rarer_outcomes outcomes{n, p <= 0.5 ? p : 1 - p};
    const int64_t rarer = outcomes.inverts() ? outcomes.by_inversion(bits, anchor)
                                             : outcomes.by_rejection(drawn, index, anchor);
    return p <= 0.5 ? rarer : n - rarer;
  }
};

template <class Trials, class Chance>
device_array<int64_t> binomial_counts(const draw<uint64_t>& drawn, const dims& size,
                                      const Trials& n, const Chance& p) {
  const auto anchors = fuse(binomial_anchor_op{}, n, p).eval();
  return transform_draw<int64_t, decltype(anchors)>(drawn, size, [&](const auto& bits) {
    return fuse(binomial_op{drawn}, bits, flat_indices(size), n, p, anchors);
  });
}

}  // namespace devarray::detail
