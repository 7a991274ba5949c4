// Distributions of vectors. Sums and factors are built from elementwise steps in a fixed order,
// since those of the reductions and of LAPACK round differently on each back end.
#pragma once

#include <devarray/random/binomial.hpp>
#include <devarray/random/continuous.hpp>
#include <devarray/random/parameters.hpp>

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <vector>

namespace devarray::detail {

using braced_vector = std::initializer_list<double>;
using braced_matrix = std::initializer_list<braced_vector>;

/// A parameter that is an array, or numbers in braces.
template <class X>
device_view<const double> vector_parameter(const X& x) {
  if constexpr (array_like<X>) {
    return wide_parameter(x);
  } else {
    static_assert(one_of<X, braced_vector, braced_matrix>,
                  "pass numbers in braces, or a device array: move host data with da::to_device");
    const recording_pause is_constant;
    return devarray::array(x);
  }
}

/// The relative precision that a parameter's values had.
template <class X>
double precision_of() {
  if constexpr (array_like<X>) {
    if constexpr (floating<value_type_t<X>>) {
      return convert<double>(std::numeric_limits<value_type_t<X>>::epsilon());
    }
  }
  return std::numeric_limits<double>::epsilon();
}

/// Level 0 is `weights`. Each further one has the sums of pairs along the last axis, down to one.
template <class Real>
std::vector<device_array<Real>> pairwise_sums(const device_array<Real>& weights) {
  std::vector<device_array<Real>> levels{weights};
  while (levels.back().shape(-1) > 1) {
    const auto seconds = levels.back()(ellipsis, slice(1, _, 2));
    device_array<Real> sums = levels.back()(ellipsis, slice(0, _, 2));
    sums(ellipsis, slice(seconds.shape(-1))) += seconds;
    levels.push_back(std::move(sums));
  }
  return levels;
}

/// As in NumPy, the last outcome has the chance that the others leave. Its own value stands if it
/// is that within rounding, so that a zero or a tiny one is kept.
struct last_chance_op {
  double tolerance;

  DEVARRAY_FN double operator()(double given, double others) const {
    const double left = others < 1 ? 1 - others : 0;
    return std::abs(left - given) <= tolerance ? given : left;
  }
};

struct at_most_rule {
  double limit;

  DEVARRAY_FN bool operator()(double value) const { return value <= limit; }
};

/// The `pairwise_sums` of the probabilities, once they are checked.
template <class P>
auto outcome_tree(const P& pvals) {
  const recording_pause if_constant(!array_like<P>);
  const device_view<const dependent_t<double, P>> given = vector_parameter(pvals);
  if (given.ndim() == 0 || given.shape(-1) == 0) {
    fail<shape_error>("multinomial: probabilities of shape ", given.shape(), " have no outcome");
  }
  require_parameters("multinomial: a probability must be from 0 to 1", chance_rule{}, given);
  auto chances = given.copy();
  chances(ellipsis, -1) = 0;
  const auto others = pairwise_sums(chances).back()(ellipsis, 0);
  const double tolerance = std::max(1e-12, 4 * precision_of<P>());
  require_parameters("multinomial: the probabilities before the last must sum to at most 1",
                     at_most_rule{1 + tolerance}, others);
  chances(ellipsis, -1) = fuse(last_chance_op{tolerance}, given(ellipsis, -1), others);
  return pairwise_sums(chances);
}

/// How many of `n` trials go to the second of two groups of outcomes.
struct second_share_op {
  static constexpr int64_t cost = 256;

  draw<uint64_t> drawn;

  DEVARRAY_FN int64_t operator()(int64_t row, int64_t outcome, int64_t n, double first,
                                 double second) const {
    if (n == 0 || second == 0) return 0;
    const rarer_outcomes outcomes{n, (first < second ? first : second) / (first + second)};
    const draw<uint64_t> own = drawn.beside(static_cast<uint64_t>(outcome));
    const double anchor = outcomes.anchor();
    const int64_t rarer = outcomes.inverts()
                              ? outcomes.by_inversion(own.extra(row, 0).words[0], anchor)
                              : outcomes.by_rejection(own, row, anchor);
    return first < second ? n - rarer : rarer;
  }
};

/// Shares the trials between the two halves of the outcomes, then between their halves, and so on.
/// A group's count is kept in the place of its first outcome.
template <class Trials, class Real>
device_array<int64_t> multinomial_counts(const draw<uint64_t>& drawn, const dims& size,
                                         const Trials& n,
                                         const std::vector<device_array<Real>>& tree) {
  const int64_t outcomes = tree.front().shape(-1);
  dims shape = size;
  shape.push_back(outcomes);
  auto counts = empty<dependent_t<int64_t, Real>>(shape);
  counts(ellipsis, 0) = n;
  for (std::size_t level = tree.size() - 1; level-- > 0;) {
    const int64_t width = int64_t{1} << level;
    const slice seconds(width, _, 2 * width);
    const slice firsts(0, outcomes - width, 2 * width);
    counts(ellipsis, seconds) =
        fuse(second_share_op{drawn}, flat_indices(size)(ellipsis, newaxis),
             flat_indices({outcomes})(seconds), counts(ellipsis, firsts),
             tree[level](ellipsis, slice(0, -1, 2)), tree[level](ellipsis, slice(1, _, 2)));
    counts(ellipsis, firsts) -= counts(ellipsis, seconds);
  }
  return counts;
}

/// A column of the factor: that of the pivot over its root, or zero if only rounding is left.
struct pivot_column_op {
  const double* matrix;
  int64_t side;
  double noise;

  DEVARRAY_FN double operator()(int64_t row, int64_t pivot) const {
    const double variance = matrix[pivot * (side + 1)];
    return variance > noise ? matrix[(row * side) + pivot] / std::sqrt(variance) : 0;
  }
};

/// A matrix F for which F Fᵀ is the covariance, by Cholesky's method with pivots, which takes
/// singular ones too. It works on correlations, so that the variables' units do not matter.
template <class Cov>
auto covariance_factor(const Cov& cov, int64_t side) {
  using real = dependent_t<double, Cov>;
  const operation_scope named("multivariate_normal");
  const recording_pause if_constant(!array_like<Cov>);
  const device_view<const real> given = vector_parameter(cov);
  if (given.shape() != dims{side, side}) {
    fail<shape_error>("multivariate_normal: a covariance of shape ", given.shape(), " for ", side,
                      " means");
  }
  const auto diagonal_of = [side](const device_view<const real>& matrix) {
    return matrix.reshape({-1})(slice(_, _, side + 1));
  };
  const auto variances = diagonal_of(given);
  const device_array<real> units = devarray::sqrt(devarray::where(variances > 0, variances, 1));
  device_array<real> rest = given / units(_, newaxis) / units;
  auto factor = empty<real>({side, side});
  const double precision = precision_of<Cov>();
  const double noise = 4 * std::max(precision, static_cast<double>(side) * precision_of<void>());
  for (int64_t k = 0; k < side; ++k) {
    const device_array<real> column = fuse(pivot_column_op{read_pointer(rest), side, noise},
                                           flat_indices({side}), argmax(diagonal_of(rest)));
    rest -= column(_, newaxis) * column;
    factor(_, k) = column * units;
  }
  // Whatever is not symmetric or not positive is left over.
  if (side > 0 && !(devarray::max(devarray::abs(rest)).item() <= std::sqrt(precision))) {
    const int64_t worst = argmax(devarray::abs(rest)).item();
    fail<value_error>(
        "multivariate_normal: the covariance must be symmetric and positive semi-definite, which ",
        parameter_text(given, given.shape(), worst), " at ", dims{worst / side, worst % side},
        " does not allow");
  }
  return factor;
}

/// One element of mean + F z.
template <class T>
struct correlate_op {
  static constexpr int64_t cost = 64;
  using number = unfused<double>;

  const double* factor;
  const double* normals;
  int64_t side;

  DEVARRAY_FN T operator()(int64_t sample, int64_t variable, number mean) const {
    const double* const row = factor + (variable * side);
    const double* const z = normals + (sample * side);
    number sums[4] = {0.0, 0.0, 0.0, 0.0};  // Four at once, so that none waits for the last.
    int64_t k = 0;
    for (; k + 4 <= side; k += 4) {
      for (int j = 0; j < 4; ++j) sums[j] = sums[j] + (number(row[k + j]) * z[k + j]);
    }
    for (; k < side; ++k) sums[0] = sums[0] + (number(row[k]) * z[k]);
    return static_cast<T>((mean + ((sums[0] + sums[2]) + (sums[1] + sums[3]))).value);
  }
};

template <class T, class Mean, class Cov>
device_array<T> correlated_normals(random_sequence& sequence, const Mean& mean, const Cov& cov,
                                   const dims& size) {
  using real = dependent_t<double, T>;
  const device_view<const real> centre = vector_parameter(mean);
  if (centre.ndim() != 1) {
    fail<shape_error>("multivariate_normal: the mean must have one axis, not shape ",
                      centre.shape());
  }
  const int64_t side = centre.size();
  const auto factor = covariance_factor(cov, side);
  dims shape = size;
  shape.push_back(side);
  const auto normals =
      standard_normals<real>(sequence.take<bits_t<real>>(checked_size(shape)), shape);
  return fuse(correlate_op<T>{read_pointer(factor), read_pointer(normals), side},
              flat_indices(size)(ellipsis, newaxis), flat_indices({side}), centre);
}

}  // namespace devarray::detail
