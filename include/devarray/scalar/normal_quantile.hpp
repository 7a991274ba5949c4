// The quantile of the normal distribution, with the same bits everywhere.
#pragma once

#include <devarray/scalar/bits.hpp>
#include <devarray/scalar/unfused.hpp>

namespace devarray::detail {

/// Wichura's algorithm AS 241 (1988), with no branch so that it vectorises.
template <class Real>
struct normal_quantile {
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
    if constexpr (sizeof(Real) == 4) {  // A probability of 2⁻³³ is still short of the far tail.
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

  /// The quantile of ½ + q, for q ≥ 0. `depth` is the root of −log(½ − q).
  DEVARRAY_FN static number above_median(number q, number depth) {
    const ratio size = choose(q.value <= Real(0.425), centre(q), tail(depth));
    return size.above / size.below;
  }
};

}  // namespace devarray::detail
