// Where a gather reads or a scatter writes, as plain values that a kernel can take.
#pragma once

#include <devarray/core/layout.hpp>
#include <devarray/scalar/dtype.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace devarray::detail {

/// Neighbouring axes taken as one: turns an index in C order into an offset.
struct axis_group {
  int rank = 1;
  int64_t size = 1;
  int64_t extents[max_rank];  // The fastest first.
  int64_t strides[max_rank];

  /// The axes from `first` up to `last`, merged where their strides allow.
  axis_group(const layout& of, int first,
             int last) {  // NOLINT(*-member-init): only `rank` are read.
    extents[0] = 1;
    strides[0] = 0;
    for (int axis = last - 1; axis >= first; --axis) {
      if (of.shape[axis] == 1) continue;
      if (size != 1 && of.strides[axis] == strides[rank - 1] * extents[rank - 1]) {
        extents[rank - 1] *= of.shape[axis];
      } else {
        if (size != 1) ++rank;
        extents[rank - 1] = of.shape[axis];
        strides[rank - 1] = of.strides[axis];
      }
      size *= of.shape[axis];
    }
  }

  DEVARRAY_FN int64_t offset(int64_t index) const {
    if (rank == 1) return index * strides[0];
    int64_t total = 0;
    // A fixed trip count keeps the arrays out of a GPU's local memory.
    for (int axis = 0; axis < max_rank; ++axis) {
      if (axis == rank) break;
      const int64_t slower = axis + 1 < rank ? index / extents[axis] : 0;
      total += (index - (slower * extents[axis])) * strides[axis];
      index = slower;
    }
    return total;
  }
};

/// Contiguous integers of 1, 2, 4 or 8 bytes, none of them negative.
struct index_list {
  const std::byte* first;
  int64_t itemsize;

  template <class Index>
  DEVARRAY_FN const Index* as() const {
    return reinterpret_cast<const Index*>(first);
  }

  DEVARRAY_FN int64_t operator[](int64_t i) const {
    if (itemsize == 8) return as<int64_t>()[i];
    if (itemsize == 4) return as<std::uint32_t>()[i];
    return itemsize == 2 ? as<std::uint16_t>()[i] : as<std::uint8_t>()[i];
  }
};

/// Pairs element (o, `indices[p]`, i) of an array with element (o, p, i) of the values that are
/// gathered from it or scattered into it. No size is zero, and every index is in range.
struct pick_walk {
  axis_group outer;
  axis_group picked;
  axis_group inner;
  index_list indices;
  int64_t count;
  int64_t value_strides[3]{count * inner.size, inner.size, 1};

  /// Picks along the axes from `first` up to `last`, for contiguous values.
  pick_walk(const layout& of, int first, int last, index_list picks, int64_t pick_count)
      : outer(of, 0, first),
        picked(of, first, last),
        inner(of, last, of.rank()),
        indices(picks),
        count(pick_count) {}
};

/// What a scatter may assume of indices that occur more than once.
enum class repeats : std::uint8_t { none, same_values, any_values };

/// What a scatter that combines leaves in an element.
template <class Op, class T>
DEVARRAY_FN T combined(T old, T value) {
  return convert<T>(Op{}(convert<compute_t<T>>(old), convert<compute_t<T>>(value)));
}

/// Any element of this size and alignment, so that all such types share their code.
template <std::size_t Size, std::size_t Alignment>
struct [[gnu::may_alias]] alignas(Alignment) element_words {
  using word =
      std::conditional_t<(Alignment >= 4),
                         std::conditional_t<(Alignment >= 8), std::uint64_t, std::uint32_t>,
                         std::conditional_t<Alignment == 2, std::uint16_t, std::uint8_t>>;

  word words[Size / sizeof(word)];
};

template <class T>
using words_of = element_words<sizeof(T), alignof(T)>;

}  // namespace devarray::detail
