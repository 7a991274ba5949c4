// Sums of products in three times double precision, as three doubles of decreasing size.
#pragma once

#include <devarray/scalar/rounding.hpp>

#include <cmath>

namespace devarray::detail {

/// Adds `term` to `sum`, and returns what rounding left out (Knuth's two-sum).
template <class Real>
DEVARRAY_FN Real add_exactly(Real& sum, Real term) {
  const Real before = sum;
  sum = before + term;
  const Real taken = sum - before;
  return (before - (sum - taken)) + (term - taken);
}

/// The same for the term `a * b`. What it returns is itself rounded.
template <class Real>
DEVARRAY_FN Real add_product_exactly(Real& sum, Real a, Real b) {
  const Real product = rounded_multiply(a, b);
  return add_exactly(sum, product) + std::fma(a, b, -product);
}

struct triple {
  double high = 0;
  double middle = 0;
  double low = 0;

  DEVARRAY_FN void add_product(const triple& a, const triple& b) {
    const double largest = rounded_multiply(a.high, b.high);
    low += add_exactly(middle, add_exactly(high, largest));
    low += add_exactly(middle, std::fma(a.high, b.high, -largest));
    const double left = rounded_multiply(a.high, b.middle);
    const double right = rounded_multiply(a.middle, b.high);
    low += add_exactly(middle, left) + std::fma(a.high, b.middle, -left);
    low += add_exactly(middle, right) + std::fma(a.middle, b.high, -right);
    low += (a.high * b.low) + (a.middle * b.middle) + (a.low * b.high);
  }

  /// Cheaper, and good to only twice double precision.
  DEVARRAY_FN void add_rough_product(const triple& a, double b) {
    middle += add_product_exactly(high, a.high, b) + (a.middle * b);
  }

  /// After terms have cancelled, puts the leading digits back into `high`.
  DEVARRAY_FN triple normalized() const {
    triple result = *this;
    for (int round = 0; round < 3; ++round) {
      result.middle = add_exactly(result.high, result.middle);
      result.low = add_exactly(result.middle, result.low);
    }
    return result;
  }
};

}  // namespace devarray::detail
