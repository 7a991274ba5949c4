// The singular value decomposition. It waits for the device, to check convergence.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/linalg/arguments.hpp>
#include <devarray/linalg/results.hpp>
#include <devarray/linalg/stack.hpp>
#include <devarray/reduce/scaling.hpp>
#include <devarray/shape/layouts.hpp>

#include <cstdint>
#include <string_view>

namespace devarray::detail {

enum class singular_vectors : std::uint8_t { none, reduced, full };

/// The libraries want no more columns than rows, so a wide matrix goes as its transpose. A matrix
/// of extreme size is scaled, so that the ratios of its singular values are right even if they
/// overflow.
template <class T>
class singular_problem {
 public:
  singular_problem(std::string_view operation, const device_view<const T>& a,
                   bool hermitian = false)
      : is_wide_(is_wide(operation, a.shape(), hermitian)),
        stack_(operation, is_wide_ ? matrix_transpose(a) : a,
               hermitian ? triangle::lower : triangle::both),
        exponents_(scale_exponents(stack_.transposes(), {-2, -1})) {
    stack_.scale_down(exponents_);
  }

  matrix_verdicts verdicts() const { return stack_.verdicts(); }

  /// The power of two that each matrix was divided by, along a last axis of size 1.
  device_view<const int> exponents() const { return exponents_(ellipsis, 0); }

  /// Overwrites the working copy, so call it once.
  linalg::svd_result<T> solve(singular_vectors wanted,
                              if_not_finite policy = if_not_finite::refuse) {
    linalg::svd_result<T> parts = solve_scaled(wanted, policy);
    parts.s = fuse(scale_up_op{}, parts.s, exponents());
    return parts;
  }

  /// The same for the scaled matrices.
  linalg::svd_result<T> solve_scaled(singular_vectors wanted,
                                     if_not_finite policy = if_not_finite::refuse) {
    const int64_t m = stack_.rows();
    const int64_t n = stack_.columns();
    const int64_t vh_rows = wanted == singular_vectors::none ? 0 : n;
    device_array<real_t<T>> s = stack_.template allocate<real_t<T>>(n);
    device_array<T> u_transposes =
        stack_.allocate({wanted == singular_vectors::full ? m : vh_rows, m});
    device_array<T> vh_transposes = stack_.allocate({n, vh_rows});
    if (stack_.is_empty()) {
      u_transposes = identities<T>(u_transposes.shape());
    } else {
      backend::lapack<T>::svd(stack_.matrices(), s.data(), as_transposes(u_transposes),
                              as_transposes(vh_transposes), stack_.status());
    }
    stack_.check("did not converge", policy);
    if (policy == if_not_finite::give_nan) {
      stack_.finish(column_major<real_t<T>>{s.data(), stack_.count(), n, 1});
    }
    if (is_wide_) return {std::move(vh_transposes), std::move(s), std::move(u_transposes)};
    return {matrix_transpose(u_transposes), std::move(s), matrix_transpose(vh_transposes)};
  }

 private:
  static bool is_wide(std::string_view operation, const dims& shape, bool hermitian) {
    require_axes(operation, shape, 2);
    if (hermitian) require_square(operation, shape);
    return shape[shape.rank() - 2] < shape.back();
  }

  bool is_wide_;
  matrix_stack<T> stack_;
  device_array<int> exponents_;
};

}  // namespace devarray::detail
