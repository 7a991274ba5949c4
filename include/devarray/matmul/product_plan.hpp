// The shapes and layouts of products.
#pragma once

#include <devarray/shape/layouts.hpp>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace devarray::detail {

/// The axes of a shape from `first` up to `last`.
dims axes_between(const dims& shape, int first, int last);

dims joined(dims front, const dims& back);

/// The shape of a stack of matrices without its last two axes.
inline dims batch_of(const dims& shape) { return axes_between(shape, 0, shape.rank() - 2); }

/// The layouts of two factors as stacks of matrices, and the shapes of their product.
struct product_shapes {
  layout a;
  layout b;
  dims batch;
  dims result;

  product_shapes(std::string_view operation, const layout& left, const layout& right);
};

/// A sum over `a_axes` paired with `b_axes`, as the product of two matrices.
struct contraction_plan {
  dims a_order;  // The axes of `a`, with those of the rows first.
  dims b_order;
  dims a_matrix;
  dims b_matrix;
  dims result;

  contraction_plan(std::string_view operation, const dims& a, const dims& b, const dims& a_axes,
                   const dims& b_axes);
};

/// The last `count` axes of `a`, which `tensordot` pairs with the first of `b`.
dims last_axes(const dims& a, const dims& b, int64_t count);

/// One axis of a Kronecker product: it moves through the result, and through one factor.
struct kron_axis {
  int64_t extent;
  std::array<int64_t, 3> strides;  // In the result, in a and in b.
};

struct kron_plan {
  dims shape;
  std::vector<kron_axis> axes;

  kron_plan(const layout& a_given, const layout& b_given);
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/matmul/product_plan.ipp>
#endif
