// What comes from the LU factorisation: solutions, inverses, powers and determinants.
#pragma once

#include <devarray/linalg/arguments.hpp>
#include <devarray/linalg/small.hpp>
#include <devarray/linalg/stack.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/multiply.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/reduce/scaling.hpp>
#include <devarray/scalar/exact.hpp>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>
#include <string_view>

namespace devarray::detail {

template <class T>
struct lu_factors {
  matrix_stack<T> stack;
  device_array<int> pivots;

  /// The matrices are square.
  explicit lu_factors(matrix_stack<T> matrices)
      : stack(std::move(matrices)), pivots(stack.template allocate<int>(stack.rows())) {
    if (!stack.is_empty()) backend::lapack<T>::lu(stack.matrices(), pivots.data(), stack.status());
  }

  lu_factors(std::string_view operation, const device_view<const T>& a)
      : lu_factors(matrix_stack<T>(operation, a)) {}

  /// Solves in place for the transposed right sides; NaN where a matrix failed. A single
  /// matrix serves any batch of them.
  void solve(device_array<T>& transposed_sides) {
    if (transposed_sides.size() == 0) return;
    const int64_t sides = transposed_sides.size() / stack.rows() / stack.count();
    const column_major<T> b{transposed_sides.data(), stack.count(), stack.rows(), sides};
    backend::lapack<T>::lu_solve(stack.matrices(), pivots.data(), b);
    stack.finish(b);
  }

  device_view<const T> inverse() {
    device_array<T> transposes = identities<T>(stack.transposes().shape());
    solve(transposes);
    return matrix_transpose(transposes);
  }
};

/// `a` is one matrix, or has the `batch` of the right sides.
template <class T>
device_array<T> solve_by_library(const device_view<const T>& a, const device_view<const T>& sides,
                                 const dims& batch) {
  lu_factors<T> lu("solve", a);
  device_array<T> x =
      broadcast_to(matrix_transpose(sides), joined(batch, {sides.shape(-1), a.shape(-1)}));
  lu.solve(x);
  lu.stack.check("is singular", if_not_finite::give_nan);
  if (sides.shape(-1) == 1) return std::move(x).reshape(joined(batch, {a.shape(-1), 1}));
  return matrix_transpose(x).copy();
}

template <class T>
device_array<T> solve_systems(device_view<const T> a, const device_view<const T>& b) {
  require_square("solve", a.shape());
  const dims batch = batch_of_systems("solve", a.shape(), b.shape());
  const auto sides = b.ndim() == 1 ? b(_, newaxis) : b;
  const int64_t n = a.shape(-1);
  if (product(batch_of(a.shape())) != 1) a = broadcast_to(a, joined(batch, {n, n}));
  const dims shape = joined(batch, {n, sides.shape(-1)});
  device_array<T> x = small_or_general<T>(
      shape, product(batch_of(a.shape())) == product(batch) && has_small_matrices(shape),
      [&](auto* out) {
        const auto right = as_one_batch(broadcast_to(sides, shape));
        return backend::small_matrices<T>::solve(strided_matrices_of(as_one_batch(a)),
                                                 strided_matrices_of(right), out);
      },
      [&] { return solve_by_library(a, sides, batch); });
  if (b.ndim() == 1) return std::move(x).reshape(joined(batch, n));
  return x;
}

template <class T>
device_array<T> invert_matrices(std::string_view operation, const device_view<const T>& a) {
  require_square(operation, a.shape());
  return small_or_general<T>(
      a.shape(), has_small_matrices(a.shape()),
      [&](auto* out) {
        return backend::small_matrices<T>::invert(strided_matrices_of(as_one_batch(a)), out);
      },
      [&] {
        lu_factors<T> lu(operation, a);
        device_array<T> inverse = lu.inverse();
        lu.stack.check("is singular", if_not_finite::give_nan);
        return inverse;
      });
}

/// Multiplies the pivots with the exponent kept apart, so that nothing overflows midway.
template <class T>
struct multiply_pivots {
  using wide = promote_t<T, double>;

  column_major<T> lu;
  const int* pivots;
  const int* row_exponents;  // Of the powers of two that the rows were divided by.
  const int* column_exponents;
  matrix_verdicts verdicts;
  T* results;             // The determinants, or their signs if `logarithms` is given.
  real_t<T>* logarithms;  // May be null.

  DEVARRAY_FN static wide normalized(wide value, int& exponent) {
    const auto parts = convert<complex<double>>(value);
    int shift = 0;
    std::frexp(std::fmax(std::fabs(parts.real()), std::fabs(parts.imag())), &shift);
    exponent += shift;
    return times_power_of_two(value, -shift);
  }

  DEVARRAY_FN void operator()(int64_t i) const {
    wide fraction = convert<wide>(1);
    int exponent = 0;
    for (int64_t j = 0; j < lu.rows; ++j) {
      exponent += row_exponents[(i * lu.rows) + j] + column_exponents[(i * lu.rows) + j];
      const wide pivot = normalized(convert<wide>(lu(i, j, j)), exponent);
      const bool is_swapped = pivots[(i * lu.rows) + j] != j + 1;
      fraction = normalized(fraction * (is_swapped ? -pivot : pivot), exponent);
    }
    if (verdicts.status[i] != 0) fraction = wide{};
    if (verdicts.not_finite[i] != 0) fraction = all_nan<wide>();
    if (logarithms == nullptr) {
      results[i] = convert<T>(times_power_of_two(fraction, exponent));
      return;
    }
    const double size = ops::abs{}(fraction);
    results[i] = convert<T>(size == 0 ? fraction : fraction / size);
    logarithms[i] = convert<real_t<T>>(std::log(2 * size) + ((exponent - 1) * std::numbers::ln2));
  }
};

template <class T>
device_array<T> determinants_by_library(std::string_view operation, const device_view<const T>& a,
                                        device_array<real_t<T>>* logarithms) {
  // Rows or columns of very different sizes would overflow or underflow in the elimination.
  matrix_stack<T> stack(operation, a);
  const device_array<int> rows = scale_exponents(stack.transposes(), -2);
  const device_array<int> columns = scale_exponents(stack.transposes(), -1, rows);
  stack.scale_down(rows, columns);
  lu_factors<T> lu(std::move(stack));
  device_array<T> results = lu.stack.allocate({});
  each_index(results.size(), multiply_pivots<T>{lu.stack.matrices(), lu.pivots.data(), rows.data(),
                                                columns.data(), lu.stack.verdicts(), results.data(),
                                                logarithms ? logarithms->data() : nullptr});
  return results;
}

/// With `logarithms`, it gives the signs.
template <class T>
device_array<T> determinants(std::string_view operation, const device_view<const T>& a,
                             device_array<real_t<T>>* logarithms = nullptr) {
  require_square(operation, a.shape());
  const dims batch = batch_of(a.shape());
  if (logarithms != nullptr) *logarithms = empty<real_t<T>>(batch);
  return small_or_general<T>(
      batch, has_small_matrices(a.shape()),
      [&](auto* out) {
        return backend::small_matrices<T>::determinants(strided_matrices_of(as_one_batch(a)), out,
                                                        logarithms ? logarithms->data() : nullptr);
      },
      [&] { return determinants_by_library(operation, a, logarithms); });
}

/// By repeated squaring, for a positive exponent.
template <class T>
device_array<T> raise_matrices(const device_view<const T>& base, std::uint64_t exponent) {
  if (exponent == 1) return base.copy();
  device_array<T> result;
  device_view<const T> partial = base;
  for (auto bit = std::bit_floor(exponent) >> 1U; bit != 0; bit >>= 1U) {
    partial = readable(result = matrix_product("matrix_power", partial, partial));
    if ((exponent & bit) != 0) {
      partial = readable(result = matrix_product("matrix_power", partial, base));
    }
  }
  return result;
}

template <array_like X>
device_array<value_type_t<X>> matrix_powers(const X& a, int64_t n) {
  using T = value_type_t<X>;
  require_square("matrix_power", a.shape());
  if (n == 0) return identities<T>(a.shape());
  const auto exponent = static_cast<std::uint64_t>(n);
  if (n > 0) return rounded_to<T>(raise_matrices(readable_as<compute_t<T>>(a), exponent));
  if constexpr (std::integral<T>) {
    fail<value_error>("matrix_power: integers cannot be raised to the negative power ", n,
                      "; convert with .astype<double>() first");
  } else {
    const auto inverse = invert_matrices("matrix_power", readable_as<solver_t<X>>(a));
    return rounded_to<T>(raise_matrices(readable(inverse), -exponent));
  }
}

}  // namespace devarray::detail
