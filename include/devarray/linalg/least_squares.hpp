// What comes from dropping small singular values: ranks, pseudo-inverses and least squares.
#pragma once

#include <devarray/linalg/norms.hpp>
#include <devarray/linalg/svd.hpp>

#include <optional>

namespace devarray::detail {

/// A threshold that may be left out: a number, or an array with one for each matrix.
struct threshold {
  std::optional<double> number;
  std::optional<device_view<const double>> array;

  threshold() = default;
  template <real_scalar Number>
  threshold(Number value) : number(static_cast<double>(value)) {}
  template <array_like X>
  threshold(const X& values) : array(readable_as<double>(values)) {}

  bool is_given() const { return number || array; }
};

}  // namespace devarray::detail

namespace devarray::linalg {

/// The options of `matrix_rank`. A threshold is a number, or an array with one for each matrix.
struct matrix_rank_options {
  detail::threshold tol{};  ///< Singular values up to this count as zero.
  bool hermitian = false;   ///< Whether to read the lower triangle alone, as a Hermitian matrix.
  /// The same, relative to the largest. By default max(m, n) · ε, but at most √ε.
  detail::threshold rtol{};
};

/// The options of `pinv`. A threshold is a number, or an array with one for each matrix.
struct pinv_options {
  /// Singular values up to this times the largest count as zero. By default 1e-15.
  detail::threshold rcond{};
  bool hermitian = false;    ///< Whether to read the lower triangle alone, as a Hermitian matrix.
  detail::threshold rtol{};  ///< The array API standard's name for `rcond`.
};

/// The options of `lstsq`.
struct lstsq_options {
  /// Singular values up to this times the largest count as zero. By default max(m, n) · ε, with
  /// the ε of `double`.
  std::optional<double> rcond{};
};

/// What `lstsq` returns.
template <class T>
struct lstsq_result {
  device_array<T> x;  ///< The solution of least norm.
  /// The squared norm of each column of `b - a @ x`. Empty unless every matrix is taller than wide
  /// and of full rank.
  device_array<detail::real_t<T>> residuals;
  device_array<int64_t> rank;         ///< Of each matrix.
  device_array<detail::real_t<T>> s;  ///< The singular values.
};

}  // namespace devarray::linalg

namespace devarray::detail {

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
  device_array<int64_t> ranks = empty<int64_t>(part_of(s.shape(), 0, s.ndim() - 1));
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

inline double longer_side(const dims& shape) {
  return static_cast<double>(std::max(shape[-1], shape[-2]));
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
  require_axes("lstsq", a.shape(), 2);
  const auto sides = b.ndim() == 1 ? b(_, newaxis) : b;
  if (b.ndim() == 0 || sides.shape(-2) != a.shape(-2)) {
    fail<shape_error>("lstsq: matrices of shape ", a.shape(), " do not fit right sides of shape ",
                      b.shape());
  }
  const dims batch = broadcast(batch_of(a.shape()), batch_of(sides.shape()));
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
                                   const linalg::matrix_rank_options& options) {
  if (options.tol.is_given() && options.rtol.is_given()) {
    fail<value_error>("matrix_rank: give tol or rtol, not both");
  }
  const bool is_vector = a.ndim() < 2;
  singular_problem problem("matrix_rank", is_vector ? a.reshape({a.size(), 1}) : a,
                           options.hermitian && !is_vector);
  if (options.tol.is_given() && !is_vector) {
    return ranks_of(problem.solve(singular_vectors::none).s, options.tol, false);
  }
  const auto s = problem.solve_scaled(singular_vectors::none).s;
  if (is_vector) return ranks_of(s, 0);
  if (options.rtol.is_given()) return ranks_of(s, options.rtol);
  // NumPy's threshold alone would reach 1 for 2²³ rows of `float`, and make every rank 0.
  return ranks_of(s, std::min(longer_side(a.shape()) * epsilon, std::sqrt(epsilon)));
}

template <class T>
device_array<T> pseudo_inverses(const device_view<const T>& a,
                                const linalg::pinv_options& options) {
  if (options.rcond.is_given() && options.rtol.is_given()) {
    fail<value_error>("pinv: give rcond or rtol, not both");
  }
  singular_problem problem("pinv", a, options.hermitian);
  linalg::svd_result<T> parts = problem.solve_scaled(singular_vectors::reduced);
  threshold cutoff = options.rcond.is_given() ? options.rcond : options.rtol;
  if (!cutoff.is_given()) cutoff.number = 1e-15;
  const auto [v, scaled_uh] =
      inverse_factors(parts, problem.exponents(), ranks_of(parts.s, cutoff));
  return matrix_product("pinv", v, scaled_uh);
}

}  // namespace devarray::detail

namespace devarray::linalg {

/// How many singular values of each matrix are above a threshold.
/// A vector has rank 1 unless it is zero.
template <detail::array_like X>
device_array<int64_t> matrix_rank(const X& a, const matrix_rank_options& options = {}) {
  using T = detail::solver_t<X>;
  return detail::matrix_ranks(detail::readable_as<detail::wide_t<T>>(a),
                              std::numeric_limits<detail::real_t<T>>::epsilon(), options);
}

/// The Moore–Penrose pseudo-inverse of each matrix, computed in double precision.
template <detail::array_like X>
auto pinv(const X& a, const pinv_options& options = {}) {
  using T = detail::solver_t<X>;
  return detail::rounded_to<T>(
      detail::pseudo_inverses(detail::readable_as<detail::wide_t<T>>(a), options));
}

/// The least-squares solution of `a @ x = b`, computed in double precision.
/// `auto [x, residuals, rank, s] = lstsq(a, b)`. `b` is one vector if it is 1-d, and otherwise a
/// stack of matrices.
template <detail::array_like A, detail::array_like B>
auto lstsq(const A& a, const B& b, lstsq_options options = {}) {
  using namespace detail;
  using T = solver_t<A, B>;
  auto found = least_squares(readable_as<wide_t<T>>(a), readable_as<wide_t<T>>(b), options.rcond);
  return lstsq_result<T>{rounded_to<T>(std::move(found.x)),
                         rounded_to<real_t<T>>(std::move(found.residuals)), std::move(found.rank),
                         rounded_to<real_t<T>>(std::move(found.s))};
}

}  // namespace devarray::linalg
