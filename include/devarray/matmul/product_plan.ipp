// The bodies of product_plan.hpp.
#pragma once

#include <devarray/matmul/product_plan.hpp>

namespace devarray::detail {

DEVARRAY_INLINE dims axes_between(const dims& shape, int first, int last) {
  dims part;
  for (int axis = first; axis < last; ++axis) part.push_back(shape[axis]);
  return part;
}

DEVARRAY_INLINE dims joined(dims front, const dims& back) {
  for (const int64_t extent : back) front.push_back(extent);
  return front;
}

DEVARRAY_INLINE product_shapes::product_shapes(std::string_view operation, const layout& left,
                                               const layout& right)
    : a(left), b(right) {
  const auto refuse = [&](const auto&... reason) {
    fail<shape_error>(operation, ": cannot multiply ", left.shape, " by ", right.shape, ": ",
                      reason...);
  };
  if (a.rank() == 0 || b.rank() == 0) refuse("for a 0-d array use *");
  if (a.rank() == 1) a = {{1, a.shape[0]}, {0, a.strides[0]}, a.offset};
  if (b.rank() == 1) b.add_axis(1, 0);
  if (a.shape.back() != b.shape[b.rank() - 2]) {
    refuse("the inner sizes ", a.shape.back(), " and ", b.shape[b.rank() - 2], " differ");
  }
  try {
    batch = broadcast(batch_of(a.shape), batch_of(b.shape));
  } catch (const shape_error&) {
    refuse("the batches do not broadcast");
  }
  result = batch;
  if (left.rank() > 1) result.push_back(a.shape[a.rank() - 2]);
  if (right.rank() > 1) result.push_back(b.shape.back());
}

/// The axes below `rank` that are not among `taken`.
inline dims other_axes(int rank, const dims& taken) {
  dims others;
  for (const int64_t axis : all_axes(rank)) {
    if (!lists_axis(taken, axis)) others.push_back(axis);
  }
  return others;
}

DEVARRAY_INLINE contraction_plan::contraction_plan(std::string_view operation, const dims& a,
                                                   const dims& b, const dims& a_axes,
                                                   const dims& b_axes) {
  const dims a_summed = normalize_axes(operation, a_axes, a.rank());
  const dims b_summed = normalize_axes(operation, b_axes, b.rank());
  if (at_axes(a, a_summed) != at_axes(b, b_summed)) {
    fail<shape_error>(operation, ": the axes ", a_axes, " of ", a, " do not match the axes ",
                      b_axes, " of ", b);
  }
  const dims a_kept = other_axes(a.rank(), a_summed);
  const dims b_kept = other_axes(b.rank(), b_summed);
  const int64_t inner = product(at_axes(a, a_summed));
  result = joined(at_axes(a, a_kept), at_axes(b, b_kept));
  a_order = joined(a_kept, a_summed);
  b_order = joined(b_summed, b_kept);
  a_matrix = {product(at_axes(a, a_kept)), inner};
  b_matrix = {inner, product(at_axes(b, b_kept))};
}

DEVARRAY_INLINE dims last_axes(const dims& a, const dims& b, int64_t count) {
  if (count < 0 || count > std::min(a.rank(), b.rank())) {
    fail<index_error>("tensordot: cannot sum over ", count, " axes of ", a, " and ", b);
  }
  return axes_between(all_axes(a.rank()), a.rank() - static_cast<int>(count), a.rank());
}

DEVARRAY_INLINE kron_plan::kron_plan(const layout& a_given, const layout& b_given) {
  const int rank = std::max(a_given.rank(), b_given.rank());
  const layout a = expanded(a_given, all_axes(rank - a_given.rank()));
  const layout b = expanded(b_given, all_axes(rank - b_given.rank()));
  for (int axis = 0; axis < rank; ++axis) {
    shape.push_back(checked_size({a.shape[axis], b.shape[axis]}));
  }
  checked_size(shape);
  const dims strides = contiguous_layout(shape).strides;
  for (int axis = 0; axis < rank; ++axis) {
    axes.push_back({a.shape[axis], {strides[axis] * b.shape[axis], a.strides[axis], 0}});
    axes.push_back({b.shape[axis], {strides[axis], 0, b.strides[axis]}});
  }
  std::erase_if(axes, [](const kron_axis& each) { return each.extent == 1; });
}

}  // namespace devarray::detail
