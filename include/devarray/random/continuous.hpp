// Continuous distributions by inversion: each value is a function of one word, or of half a word.
#pragma once

#include <devarray/math.hpp>
#include <devarray/random/exact_math.hpp>
#include <devarray/random/fill.hpp>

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

template <class Real, class Low, class High>
auto uniform_values(const device_array<bits_t<Real>>& bits, const Low& low, const High& high) {
  if constexpr (scalar<Low> && scalar<High>) {
    return fuse(uniform_op<Real>{}, bits, low, high, highest_uniform_op<Real>{}(low, high));
  } else {
    return fuse(uniform_op<Real>{}, bits, low, high, fuse(highest_uniform_op<Real>{}, low, high));
  }
}

/// 1 − `unit_value`, exactly. The 64-bit form avoids a conversion that would not vectorise.
DEVARRAY_FN inline unfused<float> one_minus_unit(uint32_t bits) {
  return 1 - unit_value<float>(bits);
}
DEVARRAY_FN inline unfused<double> one_minus_unit(uint64_t bits) {
  return 1 - (small_integer(bits >> 12U) * 0x1p-52) - (small_integer(bits & 0x800U) * 0x1p-64);
}

template <class Real>
struct exponential_op {
  static constexpr int64_t cost = 24;

  DEVARRAY_FN Real operator()(bits_t<Real> bits, unfused<Real> scale) const {
    return (scale * (0.0 - exact_log(one_minus_unit(bits)))).value;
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

/// The normal quantile by Wichura's algorithm AS 241 (1988), with no branch so that it vectorises.
template <class Real>
struct normal_op {
  static constexpr int64_t cost = 48;
  using number = unfused<Real>;

  struct ratio {
    number above;
    number below;
  };

  DEVARRAY_FN static ratio choose(bool first, ratio a, ratio b) {
    return {blend(first, a.above.value, b.above.value), blend(first, a.below.value, b.below.value)};
  }

  DEVARRAY_FN static ratio centre(number q) {
    const number r = 0.180625 - (q * q);
    if constexpr (sizeof(Real) == 4) {
      return {q * polynomial(r, 3.3871327179, 50.434271938, 159.29113202, 59.109374720),
              polynomial(r, 1.0, 17.895169469, 78.757757664, 67.187563600)};
    } else {
      return {q * polynomial(r, 3.3871328727963666080, 133.14166789178437745, 1971.5909503065514427,
                             13731.693765509461125, 45921.953931549871457, 67265.770927008700853,
                             33430.575583588128105, 2509.0809287301226727),
              polynomial(r, 1.0, 42.313330701600911252, 687.18700749205790830,
                         5394.1960214247511077, 21213.794301586595867, 39307.895800092710610,
                         28729.085735721942674, 5226.4952788528545610)};
    }
  }

  DEVARRAY_FN static ratio tail(number depth) {
    const number r = depth - 1.6;
    if constexpr (sizeof(Real) == 4) {  // 32 bits do not reach the far tail.
      return {polynomial(r, 1.4234372777, 2.7568153900, 1.3067284816, 0.17023821103),
              polynomial(r, 1.0, 0.73700164250, 0.12021132975)};
    } else {
      const number far = depth - 5.0;
      return choose(
          depth.value <= 5,
          {polynomial(r, 1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550,
                      3.64784832476320460504, 1.27045825245236838258, 2.41780725177450611770e-1,
                      2.27238449892691845833e-2, 7.74545014278341407640e-4),
           polynomial(r, 1.0, 2.05319162663775882187, 1.67638483018380384940,
                      6.89767334985100004550e-1, 1.48103976427480074590e-1,
                      1.51986665636164571966e-2, 5.47593808499534494600e-4,
                      1.05075007164441684324e-9)},
          {polynomial(far, 6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
                      2.96560571828504891230e-1, 2.65321895265761230930e-2,
                      1.24266094738807843860e-3, 2.71155556874348757815e-5,
                      2.01033439929228813265e-7),
           polynomial(far, 1.0, 5.99832206555887937690e-1, 1.36929880922735805310e-1,
                      1.48753612908506148525e-2, 7.86869131145613259100e-4,
                      1.84631831751005468180e-5, 1.42151175831644588870e-7,
                      2.04426310338993978564e-15)});
    }
  }

  /// `depth` is the root of minus the logarithm of the tail's probability.
  DEVARRAY_FN Real operator()(bits_t<Real> bits, Real depth, number mean, number deviation) const {
    const number q = 0.5 - tail_probability<Real>(bits);
    const ratio size = choose(q.value <= Real(0.425), centre(q), tail(depth));
    const bits_t<Real> sign = ~bits & to_bits(-Real{0});
    const Real z = from_bits<Real>(to_bits((size.above / size.below).value) ^ sign);
    return (mean + (deviation * z)).value;
  }
};

/// The square root is a separate step of the expression, so that the host can vectorise it.
template <class Real, class Mean, class Deviation>
auto normal_values(const device_array<bits_t<Real>>& bits, const Mean& mean,
                   const Deviation& deviation) {
  return fuse(normal_op<Real>{}, bits, devarray::sqrt(fuse(minus_log_tail_op<Real>{}, bits)), mean,
              deviation);
}

}  // namespace devarray::detail
