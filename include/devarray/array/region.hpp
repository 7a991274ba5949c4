// An array with its element type erased.
#pragma once

#include <devarray/array/storage.hpp>
#include <devarray/core/overlap.hpp>
#include <devarray/plan/loop.hpp>

namespace devarray::detail {

/// A strided window on a buffer. Empty arrays have no buffer, and neither have positions, whose
/// itemsize is 0.
struct region {
  storage_ref buffer;
  int64_t itemsize = 0;
  layout elements;

  region() {}  // NOLINT(modernize-use-equals-default): see `dims`.
  region(storage_ref memory, int64_t size, const layout& where)
      : buffer(std::move(memory)), itemsize(size), elements(where) {}

  const dims& shape() const { return elements.shape; }
  std::byte* base() const { return buffer ? buffer->memory() : nullptr; }
  std::byte* first() const { return buffer ? base() + (elements.offset * itemsize) : nullptr; }
  std::size_t bytes() const { return static_cast<std::size_t>(elements.size() * itemsize); }
  footprint covered() const { return {base(), itemsize, &elements}; }
  region with(const layout& other) const;

  /// As an operand of a loop over `shape`, which it broadcasts to.
  strided in_loop(const dims& shape) const {
    strided placed;
    place_in_loop(shape, placed);
    return placed;
  }

  void place_in_loop(const dims& shape, strided& placed) const {
    placed.base = base();
    placed.itemsize = itemsize;
    placed.offset = elements.offset;
    const int added = shape.rank() - elements.rank();
    for (int axis = -added; axis < elements.rank(); ++axis) {
      placed.strides.push_back(axis < 0 || elements.shape[axis] == 1 ? 0 : elements.strides[axis]);
    }
  }

  /// Readies the memory for work on a stream. These know nothing of expressions.
  const std::byte* order_read() const;
  std::byte* order_write() const;
  const std::byte* order_read(const queue_ref& reader) const { return order_use(reader, false); }
  std::byte* order_write(const queue_ref& writer) const { return order_use(writer, true); }

  /// Of a region that is not empty.
  answer ask(question asked, function_ref<answer()> find) const {
    return buffer->ask(asked, itemsize, elements, find);
  }

  std::byte* order_use(const queue_ref& user, bool is_write) const {
    if (!buffer) return nullptr;
    is_recording() ? active_recorder->note_use(*this, is_write) : buffer->order_use(user, is_write);
    return first();
  }
};

inline bool may_overlap(const region& a, const region& b) {
  return a.buffer && b.buffer && may_overlap(a.covered(), b.covered());
}

region allocate_region(const dims& shape, int64_t itemsize);

/// The same bytes as elements of another size, as `view<U>()` gives them.
region with_itemsize(const region& source, int64_t itemsize, int64_t alignment);

/// Notes that a `device_array` with `owned` as its member has come to hold the buffer.
void note_holder(const region& owned) noexcept;

/// Gives a `device_array` another buffer.
void replace_buffer(region& owned, region&& other) noexcept;

/// Copies all the memory from the lowest element to the highest, and keeps the strides.
region copy_extent(const region& source);

/// A copy of what `source` holds now, with each element stored once however often it repeats.
region snapshot(const region& source);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/region.ipp>
#endif
