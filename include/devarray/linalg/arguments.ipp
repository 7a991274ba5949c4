// The bodies of arguments.hpp.
#pragma once

#include <devarray/linalg/arguments.hpp>

namespace devarray::detail {

DEVARRAY_INLINE void require_square(std::string_view operation, const dims& shape) {
  if (shape.rank() < 2 || shape.back() != shape[shape.rank() - 2]) {
    fail<shape_error>(operation, ": needs square matrices, but the shape is ", shape);
  }
}

DEVARRAY_INLINE dims batch_of_systems(std::string_view operation, const dims& a, const dims& b) {
  require_axes(operation, a, 2);
  if (b.empty() || b[b.rank() == 1 ? 0 : -2] != a[-2]) {
    fail<shape_error>(operation, ": matrices of shape ", a, " do not fit right sides of shape ", b);
  }
  return broadcast(batch_of(a), batch_of(b));
}

DEVARRAY_INLINE void refuse_matrix(std::string_view operation, const dims& batch, int64_t flat,
                                   std::string_view reason, int64_t failures) {
  if (batch.empty()) fail<linalg_error>(operation, ": the matrix ", reason);
  dims index = batch;
  for (int axis = batch.rank() - 1; axis >= 0; flat /= batch[axis--]) {
    index[axis] = flat % batch[axis];
  }
  fail<linalg_error>(operation, ": matrix ", index, " of the batch ", batch, " ", reason,
                     failures > 1 ? " (" + std::to_string(failures) + " fail in all)" : "");
}

DEVARRAY_INLINE triangle triangle_named(std::string_view operation, char uplo) {
  if (uplo == 'L' || uplo == 'l') return triangle::lower;
  if (uplo == 'U' || uplo == 'u') return triangle::upper;
  fail<value_error>(operation, ": uplo is 'L' or 'U', not '", uplo, "'");
}

DEVARRAY_INLINE void require_entries(std::string_view operation, const dims& shape) {
  require_axes(operation, shape, 2);
  if (shape.back() == 0 || shape[shape.rank() - 2] == 0) {
    fail<shape_error>(operation, ": is not defined for the empty matrices of shape ", shape);
  }
}

DEVARRAY_INLINE double norm_order::for_vectors(std::string_view operation) const {
  if (named != name::none) fail<value_error>(operation, ": a vector's order must be a number");
  return power;
}

DEVARRAY_INLINE void norm_order::check_for_matrices(std::string_view operation) const {
  const double size = std::abs(power);
  if (size == 1 || size == 2 || size == infinite_order) return;
  fail<value_error>(operation, R"(: a matrix's order is "fro", "nuc", ±1, ±2 or ±infinity, not )",
                    power);
}

DEVARRAY_INLINE norm_order::name norm_order::read(std::string_view text) {
  if (text == "fro" || text == "f") return name::frobenius;
  if (text == "nuc") return name::nuclear;
  fail<value_error>(R"(norm: an order is a number, "fro" or "nuc", not ")", text, '"');
}

DEVARRAY_INLINE dims norm_axes(const dims& axes, const dims& shape) {
  if (axes.rank() != 1 && axes.rank() != 2) {
    fail<shape_error>("norm: needs one axis or two, but has the axes ", axes, " of shape ", shape);
  }
  return normalize_axes("norm", axes, shape.rank());
}

DEVARRAY_INLINE double longer_side(const dims& shape) {
  return static_cast<double>(std::max(shape[-1], shape[-2]));
}

}  // namespace devarray::detail
