// The bodies of piece_plans.hpp.
#pragma once

#include <devarray/shape/piece_plans.hpp>

namespace devarray::detail {

/// The shape under which an array takes part in a join. `new_axis` is counted from the front.
inline dims joining_shape(dims shape, join_kind kind, int new_axis) {
  switch (kind) {
    case join_kind::flattened:
      return {product(shape)};
    case join_kind::new_axis:
      shape.insert(std::min(new_axis, shape.rank()), 1);
      return shape;
    case join_kind::horizontal:
      return with_rank_at_least({shape, shape}, 1).shape;
    case join_kind::vertical:
      return with_rank_at_least({shape, shape}, 2).shape;
    case join_kind::deep:
      return with_rank_at_least({shape, shape}, 3).shape;
    case join_kind::columns:
      return shape.rank() < 2 ? dims{product(shape), 1} : shape;
    default:
      return shape;
  }
}

DEVARRAY_INLINE join_plan plan_join(std::string_view operation, const std::vector<dims>& shapes,
                                    join_kind kind, int64_t axis) {
  if (shapes.empty()) fail<value_error>(operation, ": there are no arrays to join");
  const int new_axis =
      kind == join_kind::new_axis ? normalize_axis(operation, axis, shapes[0].rank() + 1) : 0;
  const auto change = [&](const dims& shape) { return joining_shape(shape, kind, new_axis); };
  dims common = change(shapes[0]);
  require_axes(operation, common, 1);
  const int along = kind == join_kind::horizontal && common.rank() == 1
                        ? 0
                        : normalize_axis(operation, axis, common.rank());
  int64_t total = 0;
  for (const dims& each : shapes) {
    const dims shape = change(each);
    if (shape.rank() == common.rank()) common[along] = shape[along];
    if (shape != common || __builtin_add_overflow(total, shape[along], &total)) {
      fail<shape_error>(operation, ": cannot join ", shapes[0], " with ", each, " along axis ",
                        along);
    }
  }
  common[along] = total;
  checked_size(common);

  join_plan plan{common, {}};
  int64_t first = 0;
  for (const dims& each : shapes) {
    const int64_t count = change(each)[along];
    const layout window = narrowed(contiguous_layout(common), along, first, count);
    plan.windows.push_back(reshaped(window, each).value_or(window));
    first += count;
  }
  return plan;
}

DEVARRAY_INLINE std::vector<slice_range> cuts::ranges(std::string_view operation, int64_t extent,
                                                      bool equal) const {
  std::vector<slice_range> found;
  if (!sections_) {
    int64_t start = 0;
    for (const int64_t stop : positions_) {
      found.push_back(resolve_slice({std::exchange(start, stop), stop}, extent));
    }
    found.push_back(resolve_slice({start, _}, extent));
    return found;
  }
  const int64_t count = *sections_;
  if (count <= 0) fail<value_error>(operation, ": cannot make ", count, " sections");
  if (equal && extent % count != 0) {
    fail<shape_error>(operation, ": an axis of size ", extent, " does not divide into ", count,
                      " equal sections: array_split allows that");
  }
  for (int64_t i = 0, first = 0; i < count; ++i, first += found.back().count) {
    found.push_back({first, (extent / count) + (i < extent % count ? 1 : 0), 1});
  }
  return found;
}

DEVARRAY_INLINE std::vector<std::pair<layout, layout>> rolled_pieces(const layout& source,
                                                                     const dims& shift,
                                                                     const dims& axes) {
  if (shift.rank() != axes.rank() && shift.rank() != 1 && axes.rank() != 1) {
    fail<value_error>("roll: the shifts ", shift, " do not match the axes ", axes);
  }
  dims total = dims::filled(source.rank(), 0);
  for (int i = 0; i < (shift.rank() == 1 ? axes.rank() : shift.rank()); ++i) {
    const int axis = normalize_axis("roll", axes[axes.rank() == 1 ? 0 : i], source.rank());
    const int64_t extent = std::max<int64_t>(source.shape[axis], 1);
    total[axis] = (total[axis] + (shift[shift.rank() == 1 ? 0 : i] % extent) + extent) % extent;
  }
  std::vector<std::pair<layout, layout>> pieces{{source, contiguous_layout(source.shape)}};
  for (int axis = 0; axis < source.rank(); ++axis) {
    const int64_t wrapped = total[axis];
    const int64_t kept = source.shape[axis] - wrapped;
    if (wrapped == 0) continue;
    for (const auto& [from, to] : std::exchange(pieces, {})) {
      pieces.emplace_back(narrowed(from, axis, 0, kept), narrowed(to, axis, wrapped, kept));
      pieces.emplace_back(narrowed(from, axis, kept, wrapped), narrowed(to, axis, 0, wrapped));
    }
  }
  return pieces;
}

}  // namespace devarray::detail
