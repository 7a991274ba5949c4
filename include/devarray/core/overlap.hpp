// Whether two strided windows share a byte of memory.
#pragma once

#include <devarray/core/layout.hpp>

#include <cstdint>
#include <cstdlib>

namespace devarray::detail {

int64_t address_of(const void* memory);

/// The bytes from `low` up to `high`.
struct address_range {
  int64_t low;
  int64_t high;
};

/// A window as the overlap test sees it.
struct footprint {
  const std::byte* base;
  int64_t itemsize;
  const layout* elements;

  int64_t address(int64_t offset) const { return address_of(base) + (offset * itemsize); }

  /// Of a window that is not empty.
  address_range addresses() const {
    const offset_range range = offsets_of(*elements);
    return {address(range.low), address(range.high + 1)};
  }
};

/// Exact for the slices of ordinary programs, interleaved ones included; otherwise errs towards
/// yes.
bool may_overlap(const footprint& a, const footprint& b);

/// Whether each element of `target` is the very element that `source` broadcasts onto it.
bool element_for_element(const footprint& target, const footprint& source);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/overlap.ipp>
#endif
