// Norms of vectors and matrices, and condition numbers.
#pragma once

#include <devarray/linalg/lu.hpp>
#include <devarray/linalg/svd.hpp>

#include <cmath>
#include <limits>
#include <string_view>

namespace devarray::detail {

inline constexpr double infinite_order = std::numeric_limits<double>::infinity();

/// NumPy's `ord`: a number, "fro" or "nuc".
struct norm_order {
  enum class name : std::uint8_t { none, frobenius, nuclear };

  name named = name::none;
  double power = 2;

  template <real_scalar Number>
  norm_order(Number number) : power(static_cast<double>(number)) {}
  template <std::convertible_to<std::string_view> Text>
  norm_order(const Text& text) : named(read(text)) {}

  double for_vectors(std::string_view operation) const {
    if (named != name::none) fail<value_error>(operation, ": a vector's order must be a number");
    return power;
  }

  void check_for_matrices(std::string_view operation) const {
    const double size = std::abs(power);
    if (size == 1 || size == 2 || size == infinite_order) return;
    fail<value_error>(operation, R"(: a matrix's order is "fro", "nuc", ±1, ±2 or ±infinity, not )",
                      power);
  }

  bool is_spectral() const { return named == name::none && std::abs(power) == 2; }

 private:
  static name read(std::string_view text) {
    if (text == "fro" || text == "f") return name::frobenius;
    if (text == "nuc") return name::nuclear;
    fail<value_error>(R"(norm: an order is a number, "fro" or "nuc", not ")", text, '"');
  }
};

template <class X>
using norm_t = real_t<mean_t<value_type_t<X>>>;

template <class T>
struct euclidean_reducer : squares_reducer<T> {
  using result_type = real_t<mean_t<T>>;

  DEVARRAY_FN result_type finish(squares_total_t<T> total) const {
    return convert<result_type>(total.scaled().root());
  }
};

/// The orders from −1 to 1, and the infinite ones. The order is data, so that one set of kernels
/// serves them all.
template <class Real>
struct power_norm_reducer {
  using accumulator = double;
  using result_type = Real;

  double power;

  DEVARRAY_FN bool takes_root() const { return power != 0 && power != 1 && !std::isinf(power); }
  DEVARRAY_FN double identity() const { return power == -infinite_order ? -power : 0; }
  template <class T>
  DEVARRAY_FN double as_total(T value) const {
    const double size = ops::abs{}(to_wide(value));
    if (power == 0) return size != 0 ? 1 : 0;
    return takes_root() ? std::pow(size, power) : size;
  }
  DEVARRAY_FN double combine(double a, double b) const {
    if (!std::isinf(power)) return a + b;
    return (power > 0 ? beats<extreme::greatest>(b, a) : beats<extreme::least>(b, a)) ? b : a;
  }
  DEVARRAY_FN Real finish(double total) const {
    return convert<Real>(takes_root() ? std::pow(total, 1 / power) : total);
  }
};

/// The other orders, whose powers could overflow or underflow.
template <class Real>
struct high_power_norm_reducer {
  using result_type = Real;

  struct accumulator {
    double leader;  // The size whose power is greatest.
    double sum;     // Of the powers of the sizes divided by it.
  };

  double power;

  DEVARRAY_FN accumulator identity() const { return {power < 0 ? infinite_order : 0, 0}; }

  template <class T>
  DEVARRAY_FN accumulator as_total(T value) const {
    return {ops::abs{}(to_wide(value)), 1};
  }

  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    if (a.leader == b.leader) return {a.leader, a.sum + b.sum};
    const bool b_leads = power > 0 ? beats<extreme::greatest>(b.leader, a.leader)
                                   : beats<extreme::least>(b.leader, a.leader);
    const accumulator first = b_leads ? b : a;
    const accumulator second = b_leads ? a : b;
    return {first.leader, first.sum + (second.sum * std::pow(second.leader / first.leader, power))};
  }

  DEVARRAY_FN Real finish(accumulator total) const {
    return convert<Real>(total.leader * std::pow(total.sum, 1 / power));
  }
};

template <class Real, array_like X>
device_array<Real> power_norms(const reduction& over, const X& x, double power) {
  if (power == -infinite_order) over.require_elements();
  return over.run(power_norm_reducer<Real>{power}, x);
}

template <array_like X>
device_array<norm_t<X>> euclidean_norms(const reduction& over, const X& x) {
  return over.run(euclidean_reducer<value_type_t<X>>{}, x);
}

template <array_like X>
device_array<norm_t<X>> vector_norms(const reduction& over, const X& x, const norm_order& order) {
  const double power = order.for_vectors(over.name);
  if (power == 2) return euclidean_norms(over, x);
  if (std::abs(power) <= 1 || std::isinf(power)) return power_norms<norm_t<X>>(over, x, power);
  return over.run(high_power_norm_reducer<norm_t<X>>{power}, x);
}

/// The norms of the matrices along the last two axes.
template <array_like X>
device_array<norm_t<X>> matrix_norms(std::string_view operation, const X& x,
                                     const norm_order& order) {
  require_axes(operation, x.shape(), 2);
  order.check_for_matrices(operation);
  if (order.named == norm_order::name::frobenius) {
    return euclidean_norms({operation, x.shape(), {-2, -1}}, x);
  }
  // The others are the sum, the greatest or the least of one vector for each matrix.
  const bool is_nuclear = order.named == norm_order::name::nuclear;
  const int summed = std::abs(order.power) == 1 ? -2 : -1;
  const device_array<compute_t<norm_t<X>>> sizes =
      is_nuclear || order.is_spectral()
          ? singular_problem(operation, readable_as<solver_t<X>>(x))
                .solve(singular_vectors::none, if_not_finite::give_nan)
                .s
          : power_norms<compute_t<norm_t<X>>>({operation, x.shape(), summed}, x, 1);
  return power_norms<norm_t<X>>({operation, sizes.shape(), -1}, sizes,
                                is_nuclear ? 1 : order.power * infinite_order);
}

/// The axes that `norm` takes: one for vectors or two for matrices.
inline dims norm_axes(const dims& axes, const dims& shape) {
  if (axes.rank() != 1 && axes.rank() != 2) {
    fail<shape_error>("norm: needs one axis or two, but has the axes ", axes, " of shape ", shape);
  }
  return normalize_axes("norm", axes, shape.rank());
}

/// Each condition number is the product or the quotient of two numbers.
template <class Real>
struct combine_condition {
  const Real* first;
  const Real* second;
  int64_t stride;
  bool divides;
  matrix_verdicts verdicts;
  Real* results;

  DEVARRAY_FN void operator()(int64_t i) const {
    const Real a = first[i * stride];
    const Real b = second[i * stride];
    const Real value = divides ? a / b : a * b;
    const bool is_singular = is_nan(value) && verdicts.not_finite[i] == 0;
    results[i] = is_singular ? std::numeric_limits<Real>::infinity() : value;
  }
};

inline void require_entries(std::string_view operation, const dims& shape) {
  require_axes(operation, shape, 2);
  if (shape.back() == 0 || shape[shape.rank() - 2] == 0) {
    fail<shape_error>(operation, ": is not defined for the empty matrices of shape ", shape);
  }
}

template <class T>
device_array<real_t<T>> spectral_conditions(const device_view<const T>& a, bool is_inverted) {
  require_entries("cond", a.shape());
  singular_problem problem("cond", a);
  const auto s = problem.solve_scaled(singular_vectors::none, if_not_finite::give_nan).s;
  auto results = empty<real_t<T>>(batch_of(a.shape()));
  each_index(results.size(),
             combine_condition<real_t<T>>{s(ellipsis, is_inverted ? -1 : 0).data(),
                                          s(ellipsis, is_inverted ? 0 : -1).data(), s.shape(-1),
                                          true, problem.verdicts(), results.data()});
  return results;
}

template <class T>
device_array<real_t<T>> conditions(const device_view<const T>& given, const norm_order& order) {
  if (order.is_spectral()) return spectral_conditions(given, order.power < 0);
  require_entries("cond", given.shape());
  require_square("cond", given.shape());
  const device_view<const T> a = fuse(scale_down_op{}, given, scale_exponents(given, {-2, -1}));
  auto results = matrix_norms("cond", a, order);
  lu_factors<T> lu("cond", a);
  const auto of_inverse = matrix_norms("cond", lu.inverse(), order);
  each_index(results.size(),
             combine_condition<real_t<T>>{results.data(), of_inverse.data(), 1, false,
                                          lu.stack.verdicts(), results.data()});
  return results;
}

}  // namespace devarray::detail

namespace devarray::linalg {

/// The options of `vector_norm`.
struct vector_norm_options {
  detail::named_only tag{};
  bool keepdims = false;       ///< Whether the reduced axes stay, with size 1.
  detail::norm_order ord = 2;  ///< Any number, ±`INFINITY` included. 0 counts what is not zero.
};

/// The norm of the values along some axes, or of all of them.
template <detail::array_like X, detail::axes_argument Axes = detail::braced_axes>
auto vector_norm(const X& x, const Axes& axes, const vector_norm_options& options = {}) {
  return detail::vector_norms({"vector_norm", x.shape(), axes, options.keepdims}, x, options.ord);
}
template <detail::array_like X>
auto vector_norm(const X& x, const vector_norm_options& options = {}) {
  return vector_norm(x, _, options);
}

/// The options of `matrix_norm`.
struct matrix_norm_options {
  bool keepdims = false;           ///< Whether the last two axes stay, with size 1.
  detail::norm_order ord = "fro";  ///< "fro", "nuc", ±1, ±2 or ±`INFINITY`.
};

/// The norm of each matrix: Frobenius's, unless another is named.
template <detail::array_like X>
auto matrix_norm(const X& x) {
  detail::require_axes("matrix_norm", x.shape(), 2);
  return detail::euclidean_norms({"matrix_norm", x.shape(), {-2, -1}}, x);
}
template <detail::array_like X>
auto matrix_norm(const X& x, const matrix_norm_options& options) {
  auto norms = detail::matrix_norms("matrix_norm", x, options.ord);
  const detail::reduction over("matrix_norm", x.shape(), {-2, -1}, options.keepdims);
  return std::move(norms).reshape(over.result_shape());
}

/// The Euclidean norm of all the values, or along some axes. `_` is NumPy's `ord=None`.
template <detail::array_like X>
auto norm(const X& x, all_t /*ord*/ = _, const axis_list& axes = _, reduce_options options = {}) {
  return detail::euclidean_norms({"norm", x.shape(), axes, options.keepdims}, x);
}

/// The norm of order `ord` of the vectors along one axis, or of the matrices along two.
template <detail::array_like X>
auto norm(const X& x, const detail::norm_order& ord, const dims& axes,
          reduce_options options = {}) {
  const dims along = detail::norm_axes(axes, x.shape());
  const detail::reduction over("norm", x.shape(), along, options.keepdims);
  if (along.rank() == 1) return detail::vector_norms(over, x, ord);
  return detail::matrix_norms("norm", moveaxis(x, along, {-2, -1}), ord)
      .reshape(over.result_shape());
}

/// The norm of order `ord` of one vector or one matrix.
template <detail::array_like X>
auto norm(const X& x, const detail::norm_order& ord, all_t /*axes*/ = _,
          reduce_options options = {}) {
  return norm(x, ord, detail::all_axes(x.ndim()), options);
}

/// The condition number of each matrix, in the 2-norm unless `p` is another order of `matrix_norm`.
/// Infinite for a singular matrix.
template <detail::array_like X>
auto cond(const X& a) {
  return detail::spectral_conditions(detail::readable_as<detail::solver_t<X>>(a), false);
}
template <detail::array_like X>
auto cond(const X& a, const detail::norm_order& p) {
  return detail::conditions(detail::readable_as<detail::solver_t<X>>(a), p);
}

}  // namespace devarray::linalg
