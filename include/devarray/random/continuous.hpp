// Continuous distributions by inversion: each value is a function of one word, or of half a word.
#pragma once

#include <devarray/math.hpp>
#include <devarray/random/fill.hpp>
#include <devarray/scalar/normal_quantile.hpp>
#include <devarray/scalar/unfused.hpp>

namespace devarray::detail {

/// The number just below `high`, or `high` itself if the bounds are equal.
template <class Real>
struct highest_uniform_op {
  DEVARRAY_FN Real operator()(Real low, Real high) const {
    const bits_t<Real> top = to_bits(high);
    const Real below =
        blend(high > 0, from_bits<Real>(top - 1), from_bits<Real>((top | to_bits(-Real{0})) + 1));
    return blend(low < high, below, high);
  }
};

template <class Real>
struct uniform_op {
  DEVARRAY_FN Real operator()(bits_t<Real> bits, unfused<Real> low, unfused<Real> high,
                              Real highest) const {
    const Real value = (low + ((high - low) * unit_value<Real>(bits))).value;
    return value < highest ? value : highest;  // The sum can round up to `high`.
  }
};

template <class Real, class Bits, class Low, class High>
auto uniform_values(const Bits& bits, const Low& low, const High& high) {
  if constexpr (scalar<Low> && scalar<High>) {
    return fuse(uniform_op<Real>{}, bits, low, high, highest_uniform_op<Real>{}(low, high));
  } else {
    return fuse(uniform_op<Real>{}, bits, low, high, fuse(highest_uniform_op<Real>{}, low, high));
  }
}

template <class Real>
struct exponential_op {
  static constexpr int64_t cost = 24;

  DEVARRAY_FN Real operator()(bits_t<Real> bits, unfused<Real> scale) const {
    return (scale * (0.0 - exact_log(1.0 - unfused<Real>(unit_value<Real>(bits))))).value;
  }
};

/// The bits stand for the probability (bits + ½) / 2^width, which is never 0 or 1. This is its
/// distance from the nearer of the two, so that both tails keep all the bits.
template <class Real>
DEVARRAY_FN unfused<Real> tail_probability(bits_t<Real> bits) {
  const bits_t<Real> rank = bits ^ (0 - (bits >> ((8 * sizeof(Real)) - 1)));
  if constexpr (sizeof(Real) == 4) {
    return (unfused<Real>(static_cast<Real>(static_cast<std::int32_t>(rank))) + 0.5) * 0x1p-32;
  } else {
    return (unfused<Real>(small_integer(rank >> 32U)) * 0x1p-32) +
           ((unfused<Real>(small_integer(rank & 0xffffffffU)) + 0.5) * 0x1p-64);
  }
}

template <class Real>
struct minus_log_tail_op {
  static constexpr int64_t cost = 24;

  DEVARRAY_FN Real operator()(bits_t<Real> bits) const {
    return -exact_log(tail_probability<Real>(bits)).value;
  }
};

/// `size`, made negative for the lower half of all bits.
template <class Real>
DEVARRAY_FN unfused<Real> on_side_of(bits_t<Real> bits, unfused<Real> size) {
  return from_bits<Real>(to_bits(size.value) ^ (~bits & to_bits(-Real{0})));
}

template <class Real>
struct normal_op {
  static constexpr int64_t cost = 48;
  using number = unfused<Real>;

  /// `depth` is the root of minus the logarithm of the tail's probability.
  DEVARRAY_FN Real operator()(bits_t<Real> bits, Real depth, number mean, number deviation) const {
    const number q = 0.5 - tail_probability<Real>(bits);
    const number size = normal_quantile<Real>::above_median(q, depth);
    return (mean + (deviation * on_side_of(bits, size))).value;
  }
};

/// The square root is a separate step of the expression, so that the host can vectorise it.
template <class Real, class Bits, class Mean, class Deviation>
auto normal_values(const Bits& bits, const Mean& mean, const Deviation& deviation) {
  return fuse(normal_op<Real>{}, bits, devarray::sqrt(fuse(minus_log_tail_op<Real>{}, bits)), mean,
              deviation);
}

template <class Real>
device_array<Real> standard_normals(const draw<bits_t<Real>>& drawn, const dims& shape) {
  return map_bits<Real>(
      drawn, shape, [](const auto& bits) { return normal_values<Real>(bits, Real{0}, Real{1}); });
}

template <class Real>
struct exact_exp_op {
  static constexpr int64_t cost = 32;

  DEVARRAY_FN Real operator()(Real x) const { return times_exp<Real>(Real{1}, x).value; }
};

template <class Real>
struct laplace_op {
  static constexpr int64_t cost = 32;
  using number = unfused<Real>;

  DEVARRAY_FN Real operator()(bits_t<Real> bits, number mean, number scale) const {
    const number size = 0.0 - exact_log(2.0 * tail_probability<Real>(bits));
    return (mean + (scale * on_side_of(bits, size))).value;
  }
};

}  // namespace devarray::detail
