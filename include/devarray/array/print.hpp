// Fetching what printing shows: all of a small array, and the edges of a large one.
#pragma once

#include <devarray/array/format.hpp>
#include <devarray/array/host_array.hpp>
#include <devarray/array/transfer.hpp>
#include <devarray/core/subscript.hpp>

#include <string>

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
template <class Visit>
void for_each_edge_part(const dims& shape, std::vector<subscript>& leading, const Visit& visit) {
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

template <class Formula>
std::string printed(const lazy<Formula>& value) {
  using T = host_type_t<typename Formula::value_type>;
  const bool summarised = product(value.shape) > print_threshold;
  auto shown = access::make<host_array<T>>(summarised ? shown_shape(value.shape) : value.shape);
  if (summarised) {
    T* next = shown.data();
    std::vector<subscript> leading;
    for_each_edge_part(value.shape, leading, [&](const auto& edges) {
      lazy<Formula> part = value;
      rearrange(part.operands, part.shape, edges);
      download(next, evaluate(part));
      next += product(part.shape);
    });
  } else {
    download(shown.data(), evaluate(value));
  }
  return format_array(shown.data(), value.shape, summarised);
}

}  // namespace devarray::detail

template <class T>
std::string devarray::host_array<T>::printed() const {
  if (size() <= detail::print_threshold) return detail::format_array(data(), shape_, false);
  const dims shown = detail::shown_shape(shape_);
  auto edges = detail::access::make<host_array>(shown);
  const dims strides = detail::contiguous_layout(shape_).strides;
  for (int64_t flat_index = 0; flat_index < edges.size(); ++flat_index) {
    int64_t offset = 0;
    for (int64_t axis = ndim() - 1, rest = flat_index; axis >= 0; rest /= shown[axis--]) {
      const int64_t index = rest % shown[axis];
      const int64_t skipped = index < detail::print_edge_items ? 0 : shape_[axis] - shown[axis];
      offset += (index + skipped) * strides[axis];
    }
    edges[flat_index] = (*this)[offset];
  }
  return detail::format_array(edges.data(), shape_, true);
}
