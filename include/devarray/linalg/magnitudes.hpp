// How the norms of vectors and matrices, and condition numbers, are found.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/linalg/arguments.hpp>
#include <devarray/linalg/lu.hpp>
#include <devarray/linalg/stack.hpp>
#include <devarray/linalg/svd.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/scaling.hpp>
#include <devarray/reduce/totals.hpp>
#include <devarray/shape/layouts.hpp>

#include <cmath>
#include <limits>
#include <string_view>

namespace devarray::detail {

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
  using run_total = std::conditional_t<narrow_float<Real>, float, void>;

  double power;

  DEVARRAY_FN bool takes_root() const { return power != 0 && power != 1 && !std::isinf(power); }
  DEVARRAY_FN double identity() const { return power == -infinite_order ? -power : 0; }
  template <class T>
  DEVARRAY_FN double as_total(T value) const {
    const double size = ops::abs{}(to_wide(value));
    if (power == 0) return size != 0 ? 1 : 0;
    return takes_root() ? std::pow(size, power) : size;
  }
  template <class Total>
  DEVARRAY_FN Total combine(Total a, Total b) const {
    if (!std::isinf(power)) return a + b;
    return (power > 0 ? beats<extreme::greatest>(b, a) : beats<extreme::least>(b, a)) ? b : a;
  }
  DEVARRAY_FN Real finish(double total) const {
    return convert<Real>(takes_root() ? std::pow(total, 1 / power) : total);
  }

  DEVARRAY_FN float empty_run() const { return static_cast<float>(identity()); }
  /// A fractional power spoils the run: as a `float`, the order itself would be too coarse.
  template <class T>
  DEVARRAY_FN float start_run(T value) const {
    if (takes_root()) return HUGE_VALF;
    if (power == 0) return convert<bool>(value) ? 1 : 0;
    return convert<float>(ops::abs{}(static_cast<compute_t<T>>(value)));
  }
  DEVARRAY_FN float extend_run(float a, float b) const { return combine(a, b); }
  DEVARRAY_FN bool run_suffices(float run) const { return is_finite(run); }
  DEVARRAY_FN double end_run(float run) const { return static_cast<double>(run); }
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
  // Any other norm is the sum, the greatest or the least of a matrix's singular values, row sums or
  // column sums.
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
