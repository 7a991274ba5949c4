// What comes from dropping small singular values: ranks, pseudo-inverses and least squares.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/linalg/arguments.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/stack.hpp>
#include <devarray/linalg/svd.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/functions.hpp>
#include <devarray/matmul/multiply.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/scaling.hpp>
#include <devarray/scalar/exact.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

namespace devarray::detail {

/// A threshold that may be left out: a number, or an array with one for each matrix.
struct threshold {
  std::optional<double> number;
  std::optional<device_view<const double>> array;

  threshold() = default;
  threshold(all_t /*none*/) {}
  template <real_scalar Number>
  threshold(Number value) : number(static_cast<double>(value)) {}
  template <array_like X>
  threshold(const X& values) : array(readable_as<double>(values)) {}

  bool is_given() const { return number || array; }
};

template <class Real>
struct count_large_values {
  const Real* values;
  int64_t length;
  bool is_relative;
  double cutoff;
  const double* cutoffs;  // In place of `cutoff`, if not null.
  batch_offsets cutoff_at;
  int64_t* ranks;

  DEVARRAY_FN void operator()(int64_t i) const {
    const Real* const s = values + (i * length);
    const double given = cutoffs != nullptr ? cutoffs[cutoff_at(i)] : cutoff;
    int64_t rank = 0;
    while (rank < length && s[rank] > (is_relative ? given * s[0] : given)) ++rank;
    ranks[i] = rank;
  }
};

/// How many of each matrix's singular values pass a threshold that is given.
template <class Real>
device_array<int64_t> ranks_of(const device_array<Real>& s, const threshold& cutoff,
                               bool is_relative = true) {
  device_array<int64_t> ranks = empty<int64_t>(axes_between(s.shape(), 0, s.ndim() - 1));
  const auto each = cutoff.array ? broadcast_to(*cutoff.array, ranks.shape())(newaxis, ellipsis)
                                 : device_view<const double>();
  each_index(ranks.size(), count_large_values<Real>{s.data(),
                                                    s.shape(-1),
                                                    is_relative,
                                                    cutoff.number.value_or(0),
                                                    each.data(),
                                                    {each.shape(), each.strides()},
                                                    ranks.data()});
  return ranks;
}

/// Conjugates one factor of a decomposition and, if there are `values`, divides its columns by
/// them, up to the rank. The values of each matrix are scaled down by 2 to its exponent.
template <class T>
struct invert_factor {
  column_major<T> transposes;
  const real_t<T>* values;
  const int* exponents;
  const int64_t* ranks;

  DEVARRAY_FN void operator()(int64_t i, int64_t row, int64_t column) const {
    T& element = transposes(i, column, row);
    element = conjugated(element);
    if (values == nullptr) return;
    element =
        column < ranks[i]
            ? times_power_of_two(element / values[(i * transposes.rows) + column], -exponents[i])
            : T{};
  }
};

/// The pseudo-inverse as the product of V and S⁺Uʰ, which replace `vh` and `u`.
template <class T>
std::array<device_view<const T>, 2> inverse_factors(linalg::svd_result<T>& parts,
                                                    const device_view<const int>& exponents,
                                                    const device_array<int64_t>& ranks) {
  const column_major<T> u = as_transposes(parts.u);
  each_element(u, invert_factor<T>{u, parts.s.data(), exponents.data(), ranks.data()});
  if constexpr (complex_number<T>) {
    const column_major<T> vh = as_transposes(parts.vh);
    each_element(vh, invert_factor<T>{vh, nullptr, nullptr, nullptr});
  }
  return {matrix_transpose(parts.vh), matrix_transpose(parts.u)};
}

template <class T>
struct squared_difference_op {
  DEVARRAY_FN real_t<T> operator()(T a, T b) const {
    return ops::real{}(ops::multiply{}(a - b, conjugated(a - b)));
  }
};

template <class T>
linalg::lstsq_result<T> least_squares(const device_view<const T>& a, const device_view<const T>& b,
                                      std::optional<double> rcond) {
  using real = real_t<T>;
  const dims batch = batch_of_systems("lstsq", a.shape(), b.shape());
  const auto sides = b.ndim() == 1 ? b(_, newaxis) : b;
  const int64_t n = a.shape(-1);
  constexpr double epsilon = std::numeric_limits<real>::epsilon();
  if (rcond && *rcond < 0) rcond = epsilon;
  singular_problem problem("lstsq", a);
  linalg::svd_result<T> parts = problem.solve_scaled(singular_vectors::reduced);
  linalg::lstsq_result<T> result;
  result.rank = ranks_of(parts.s, rcond.value_or(longer_side(a.shape()) * epsilon));
  const auto [v, scaled_uh] = inverse_factors(parts, problem.exponents(), result.rank);
  result.x = matmul(v, matmul(scaled_uh, sides));
  result.s = fuse(scale_up_op{}, parts.s, problem.exponents());
  if (a.shape(-2) > n) {
    const auto ranks = result.rank.copy_to_host();
    if (std::all_of(ranks.begin(), ranks.end(), [&](int64_t rank) { return rank == n; })) {
      const auto errors = fuse(squared_difference_op<T>{}, sides, matmul(a, result.x));
      result.residuals = reduction("lstsq", errors.shape(), -2).run(sum_reducer<real>{}, errors);
    }
  }
  if (b.ndim() == 1) result.x = std::move(result.x).reshape(joined(batch, n));
  return result;
}

/// The ranks of matrices whose values are good to a relative `epsilon`.
template <class T>
device_array<int64_t> matrix_ranks(const device_view<const T>& a, double epsilon,
                                   const threshold& tol, const threshold& rtol, bool hermitian) {
  if (tol.is_given() && rtol.is_given()) {
    fail<value_error>("matrix_rank: give tol or rtol, not both");
  }
  const bool is_vector = a.ndim() < 2;
  singular_problem problem("matrix_rank", is_vector ? a.reshape({a.size(), 1}) : a,
                           hermitian && !is_vector);
  if (tol.is_given() && !is_vector) {
    return ranks_of(problem.solve(singular_vectors::none).s, tol, false);
  }
  const auto s = problem.solve_scaled(singular_vectors::none).s;
  if (is_vector) return ranks_of(s, 0);
  if (rtol.is_given()) return ranks_of(s, rtol);
  // NumPy's threshold alone would reach 1 for 2²³ rows of `float`, and make every rank 0.
  return ranks_of(s, std::min(longer_side(a.shape()) * epsilon, std::sqrt(epsilon)));
}

template <class T>
device_array<T> pseudo_inverses(const device_view<const T>& a, const threshold& rcond,
                                const threshold& rtol, bool hermitian) {
  if (rcond.is_given() && rtol.is_given()) {
    fail<value_error>("pinv: give rcond or rtol, not both");
  }
  singular_problem problem("pinv", a, hermitian);
  linalg::svd_result<T> parts = problem.solve_scaled(singular_vectors::reduced);
  threshold cutoff = rcond.is_given() ? rcond : rtol;
  if (!cutoff.is_given()) cutoff.number = 1e-15;
  const auto [v, scaled_uh] =
      inverse_factors(parts, problem.exponents(), ranks_of(parts.s, cutoff));
  return matrix_product("pinv", v, scaled_uh);
}

}  // namespace devarray::detail
