// Sums of exponentials in one pass, relative to the greatest so far, so that none overflows.
#pragma once

#include <devarray/math/functions.hpp>
#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/unfused.hpp>

#include <limits>

namespace devarray::detail {

/// The sum is e^`peak` × (1 + `rest`). With the 1 kept apart, a small rest keeps its digits.
template <class Real>
struct exp_total {
  Real peak;
  Real rest;
};

/// It has its own exponential, since a call to the library would keep the host's loop scalar.
template <class Real>
struct exp_total_reducer {
  using accumulator = exp_total<Real>;
  using result_type = accumulator;
  static constexpr bool is_real = true;

  DEVARRAY_FN accumulator identity() const { return {weakest<extreme::greatest, Real>(), 0}; }
  DEVARRAY_FN accumulator as_total(Real value) const { return {value, 0}; }
  DEVARRAY_FN accumulator finish(accumulator total) const { return total; }

  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    constexpr Real lowest_gap = sizeof(Real) == 4 ? -87 : -708;  // Then e^gap is still normal.
    const bool b_leads = b.peak > a.peak;
    // Equal infinities have no difference. A NaN makes the rest NaN.
    const Real gap = blend(a.peak == b.peak, Real{0}, -std::fabs(a.peak - b.peak));
    const split_exp<Real> parts(blend(gap < lowest_gap, Real{0}, gap));
    const Real scale = blend(gap < lowest_gap, Real{0}, power_of_two(parts.power).value);
    // Adding the excess, rather than multiplying by a number near 1, keeps a rising run accurate.
    const Real lesser = 1 + blend(b_leads, a.rest, b.rest);
    const Real excess = lesser * parts.excess.value;
    const Real shrunk = (lesser + excess) * scale;
    return {blend(b_leads, b.peak, a.peak), blend(b_leads, b.rest, a.rest) + shrunk};
  }
};

/// The two parts of each total, as arrays.
template <class Real>
struct exp_totals {
  device_view<const Real> peaks;
  device_view<const Real> rests;

  template <array_like X>
  exp_totals(const reduction& over, const X& x) {
    static_assert(floating<Real>, "this operation takes no complex numbers: use da::real");
    region parts = access::region_of(over.run(exp_total_reducer<Real>{}, cast_to<Real>(x)));
    parts.itemsize = sizeof(Real);
    for (int64_t& stride : parts.elements.strides) stride *= 2;
    peaks = view_of<const Real>(parts);
    ++parts.elements.offset;
    rests = view_of<const Real>(parts);
  }
};

/// The factor that makes a softmax sum to 1. As in SciPy, an infinite peak makes all of it NaN.
struct normaliser_op {
  static constexpr int cost = 8;

  template <class Real>
  DEVARRAY_FN Real operator()(Real peak, Real rest) const {
    return blend(is_finite(peak), 1 / (1 + rest), std::numeric_limits<Real>::quiet_NaN());
  }
};

}  // namespace devarray::detail
