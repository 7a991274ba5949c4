// The bodies of region.hpp.
#pragma once

#include <devarray/array/region.hpp>
#include <devarray/backend/map.hpp>

#include <array>

namespace devarray::detail {

DEVARRAY_INLINE region region::with(const layout& other) const { return {buffer, itemsize, other}; }

DEVARRAY_INLINE const std::byte* region::order_read() const { return order_read(current_queue()); }

DEVARRAY_INLINE std::byte* region::order_write() const { return order_write(current_queue()); }

DEVARRAY_INLINE region allocate_region(const dims& shape, int64_t itemsize) {
  const int64_t bytes = checked_size(shape, static_cast<std::size_t>(itemsize)) * itemsize;
  region fresh{nullptr, itemsize, contiguous_layout(shape)};
  if (bytes > 0)
    fresh.buffer = storage_ref::adopt(new storage(memory_pool::instance().take(bytes)));
  if (is_recording()) fresh.order_write();
  return fresh;
}

DEVARRAY_INLINE region with_itemsize(const region& source, int64_t itemsize, int64_t alignment) {
  layout bytes = source.elements;
  const bool is_empty = bytes.size() == 0;
  if (itemsize != source.itemsize) {
    if (bytes.rank() == 0 || bytes.shape.back() * source.itemsize % itemsize != 0) {
      fail<shape_error>("view: the last axis of shape ", bytes.shape, ", with elements of ",
                        source.itemsize, " bytes, does not divide into elements of ", itemsize);
    }
    if (bytes.strides.back() != 1 && bytes.shape.back() > 1 && !is_empty) {
      fail<value_error>("view: the last axis has the stride ", bytes.strides.back(),
                        ", so its elements cannot change size: view a .copy()");
    }
    bytes.shape.back() = bytes.shape.back() * source.itemsize / itemsize;
  }
  if (is_empty) return {nullptr, itemsize, contiguous_layout(bytes.shape)};

  bool is_aligned = address_of(source.base()) % alignment == 0;
  const auto rescale = [&](int64_t& steps, bool matters) {
    is_aligned = is_aligned && (!matters || steps * source.itemsize % itemsize == 0);
    steps = steps * source.itemsize / itemsize;
  };
  if (itemsize != source.itemsize) {
    rescale(bytes.offset, true);
    for (int axis = 0; axis + 1 < bytes.rank(); ++axis) {
      rescale(bytes.strides[axis], bytes.shape[axis] > 1);
    }
    bytes.strides.back() = 1;
  }
  if (!is_aligned) {
    fail<value_error>("view: at the offset ", source.elements.offset, " and with the strides ",
                      source.elements.strides, ", the rows are not aligned for elements of ",
                      itemsize, " bytes: view a .copy()");
  }
  return {source.buffer, itemsize, bytes};
}

DEVARRAY_INLINE void note_holder(const region& owned) noexcept {
  if (!owned.buffer) return;
  if (is_recording()) active_recorder->note_buffer(owned.buffer);
  owned.buffer->bound.holder = &owned;
}

DEVARRAY_INLINE void replace_buffer(region& owned, region&& other) noexcept {
  if (owned.buffer) {
    if (is_recording()) active_recorder->note_buffer(owned.buffer);
    owned.buffer->bound = {nullptr, owned.buffer->bound.assignments + 1};
  }
  owned = std::move(other);
  note_holder(owned);
  if (owned.buffer) ++owned.buffer->bound.assignments;
}

DEVARRAY_INLINE region copy_extent(const region& source) {
  if (source.elements.size() == 0) return {nullptr, source.itemsize, source.elements};
  const offset_range range = offsets_of(source.elements);
  region copy = allocate_region({range.count()}, source.itemsize);
  source.order_read();
  device::copy_bytes(copy.base(), source.base() + (range.low * source.itemsize), copy.bytes(),
                     current_native());
  copy.elements = {source.shape(), source.elements.strides, source.elements.offset - range.low};
  return copy;
}

DEVARRAY_COLD region snapshot(const region& source) {
  const layout distinct = without_repeats(source.elements);
  if (offsets_of(distinct).count() <= distinct.size()) return copy_extent(source);

  // The axes keep their order in memory, on which the grouping of a sum depends.
  const std::array guide{source.in_loop(distinct.shape)};
  const dims order = memory_order(distinct.shape, all_axes(distinct.rank()), guide);
  region copy = allocate_region(at_axes(distinct.shape, order), source.itemsize);
  layout packed{distinct.shape, dims::filled(distinct.rank(), 0)};
  for (int i = 0; i < order.rank(); ++i) packed.strides[order[i]] = copy.elements.strides[i];
  copy.elements = packed;

  source.order_read();
  std::array operands{copy.in_loop(distinct.shape), guide[0]};
  loop_nest nest{distinct.shape, operands};
  if (!backend::copy_elements(nest)) return copy_extent(source);
  copy.elements = broadcast_layout(packed, source.shape());
  return copy;
}

}  // namespace devarray::detail
