// Reading and checking shapes, triangles and the orders of norms, and the errors about matrices.
#pragma once

#include <devarray/matmul/product_plan.hpp>
#include <devarray/scalar/complex.hpp>
#include <devarray/shape/layouts.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace devarray::detail {

void require_square(std::string_view operation, const dims& shape);

/// The batch of the systems `a @ x = b`, where a 1-d `b` is one vector.
dims batch_of_systems(std::string_view operation, const dims& a, const dims& b);

/// The error for the matrix numbered `flat` in a batch, the first of `failures` that failed.
[[noreturn]] void refuse_matrix(std::string_view operation, const dims& batch, int64_t flat,
                                std::string_view reason, int64_t failures);

/// A part of a matrix. Either triangle includes the diagonal.
enum class triangle : std::uint8_t { both, lower, upper };

triangle triangle_named(std::string_view operation, char uplo);

void require_entries(std::string_view operation, const dims& shape);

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

  double for_vectors(std::string_view operation) const;

  void check_for_matrices(std::string_view operation) const;

  bool is_spectral() const { return named == name::none && std::abs(power) == 2; }

 private:
  static name read(std::string_view text);
};

/// The axes that `norm` takes: one for vectors or two for matrices.
dims norm_axes(const dims& axes, const dims& shape);

double longer_side(const dims& shape);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/linalg/arguments.ipp>
#endif
