// The bodies of print.hpp.
#pragma once

#include <devarray/array/array_text.hpp>
#include <devarray/array/print.hpp>
#include <devarray/array/transfer.hpp>
#include <devarray/core/subscript.hpp>

#include <algorithm>
#include <vector>

namespace devarray::detail {

constexpr bool is_summarised(int64_t extent) { return extent > 2 * print_edge_items; }

/// The shape of what is shown of a summarised array.
inline dims shown_shape(dims shape) {
  for (int64_t& extent : shape) extent = std::min(extent, 2 * print_edge_items);
  return shape;
}

/// Each long axis as two: which end, and which of the items at that end.
inline layout edges_of(const layout& of) {
  layout edges{{}, {}, of.offset};
  for (int axis = 0; axis < of.rank(); ++axis) {
    const int64_t extent = of.shape[axis];
    if (is_summarised(extent)) edges.add_axis(2, (extent - print_edge_items) * of.strides[axis]);
    edges.add_axis(is_summarised(extent) ? print_edge_items : extent, of.strides[axis]);
  }
  return edges;
}

/// Calls `visit(change_of_layout)` for parts of the edges that each fit in `max_rank` axes,
/// in C order. Only arrays with many long axes have more than one.
inline void for_each_edge_part(const dims& shape, std::vector<subscript>& leading,
                               function_ref<void(layout_change)> visit) {
  const auto* const rest = shape.begin() + leading.size();
  if ((shape.end() - rest) + std::count_if(rest, shape.end(), is_summarised) <= max_rank) {
    return visit([&](const layout& of) { return edges_of(subscripted(of, leading)); });
  }
  for (int64_t index = 0; index < std::min(*rest, 2 * print_edge_items); ++index) {
    const bool from_end = is_summarised(*rest) && index >= print_edge_items;
    leading.emplace_back(from_end ? index - (2 * print_edge_items) : index);
    for_each_edge_part(shape, leading, visit);
    leading.pop_back();
  }
}

DEVARRAY_COLD std::string printed(const erased_lazy& value, dtype type) {
  const operation_scope named("printing");
  const dims& shape = *value.shape;
  const bool summarised = product(shape) > print_threshold;
  const int64_t count = product(summarised ? shown_shape(shape) : shape);
  std::string shown(static_cast<std::size_t>(count * value.formula.value_size), '\0');
  if (summarised) {
    char* next = shown.data();
    std::vector<subscript> leading;
    for_each_edge_part(shape, leading, [&](layout_change edges) {
      std::vector<operand> operands(value.operands.begin(), value.operands.end());
      dims part_shape = shape;
      rearrange(operands, part_shape, edges);
      const region part = evaluate({value.formula, operands, &part_shape, value.parts, value.plan});
      download(next, part);
      next += part.bytes();
    });
  } else {
    download(shown.data(), evaluate(value));
  }
  return format_array(shown.data(), type, shape, summarised);
}

DEVARRAY_COLD std::string printed(const void* values, std::size_t itemsize, dtype type,
                                  const dims& shape) {
  if (product(shape) <= print_threshold) return format_array(values, type, shape, false);
  const dims shown = shown_shape(shape);
  const dims strides = contiguous_layout(shape).strides;
  std::string edges;
  for (int64_t flat = 0; flat < product(shown); ++flat) {
    int64_t offset = 0;
    for (int64_t axis = shape.rank() - 1, rest = flat; axis >= 0; rest /= shown[axis--]) {
      const int64_t index = rest % shown[axis];
      const int64_t skipped = index < print_edge_items ? 0 : shape[axis] - shown[axis];
      offset += (index + skipped) * strides[axis];
    }
    edges.append(static_cast<const char*>(values) + (static_cast<std::size_t>(offset) * itemsize),
                 itemsize);
  }
  return format_array(edges.data(), type, shape, true);
}

}  // namespace devarray::detail
