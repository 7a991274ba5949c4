// The strided window that a kernel receives for an array.
#pragma once

#include <devarray/backend/bounds.hpp>
#include <devarray/core/dims.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

// Indexing that checks has symbols of its own, which no file without the check can replace.
#ifdef DEVARRAY_CHECK_BOUNDS
#define DEVARRAY_INDEXING [[gnu::abi_tag("checked")]] DEVARRAY_FN
#else
#define DEVARRAY_INDEXING DEVARRAY_FN
#endif

namespace devarray::inline DEVARRAY_ABI {

/// A kernel's view of an array: strided, trivially copyable, and owning nothing. Indices count
/// from 0 only, and are checked if `DEVARRAY_CHECK_BOUNDS` is defined.
template <class T, int Rank = 1>
class span {
  static_assert(Rank >= 0 && Rank <= max_rank, "a span has from 0 to 8 axes");

 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;

  span() = default;
  /// From a device pointer, `Rank` extents, and `Rank` strides in elements.
  DEVARRAY_FN span(T* data, const int64_t* extents, const int64_t* strides) : data_(data) {
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = extents[axis];
      strides_[axis] = strides[axis];
    }
  }
  /// A read-only span of a mutable one.
  template <class U>
    requires std::same_as<const U, T>
  DEVARRAY_FN span(const span<U, Rank>& other)
      : span(other.data_, other.extents_, other.strides_) {}

  /// The element at one index for each axis.
  template <class... Index>
  DEVARRAY_INDEXING T& operator()(Index... index) const {
    static_assert(sizeof...(Index) == Rank, "give a span one index for each of its axes");
    static_assert((std::integral<Index> && ...), "a span's indices are integers: use static_cast");
    int64_t offset = 0;
    [[maybe_unused]] int axis = 0;
    ((offset += step(axis++, static_cast<int64_t>(index))), ...);
    return data_[offset];
  }
  /// The same as `s(index)`, for a span with one axis.
  template <class Index>
  DEVARRAY_INDEXING T& operator[](Index index) const {
    return (*this)(index);
  }

  /// The number of axes.
  DEVARRAY_FN static constexpr int ndim() { return Rank; }
  /// The length of an axis.
  DEVARRAY_FN int64_t extent(int axis) const { return extents_[axis]; }
  /// The distance in elements between neighbours along an axis. It may be zero or negative.
  DEVARRAY_FN int64_t stride(int axis) const { return strides_[axis]; }
  /// The number of elements.
  DEVARRAY_FN int64_t size() const {
    int64_t count = 1;
    for (int axis = 0; axis < Rank; ++axis) count *= extents_[axis];
    return count;
  }
  /// The address of the element whose indices are all 0.
  DEVARRAY_FN T* data() const { return data_; }

 private:
  template <class, int>
  friend class span;

  DEVARRAY_INDEXING int64_t step(int axis, int64_t index) const {
#ifdef DEVARRAY_CHECK_BOUNDS
    if (index < 0 || index >= extents_[axis]) {
      detail::backend::index_out_of_range(index, axis, extents_[axis]);
    }
#endif
    return index * strides_[axis];
  }

  static constexpr std::size_t slots = Rank > 0 ? Rank : 1;

  T* data_ = nullptr;
  int64_t extents_[slots] = {};
  int64_t strides_[slots] = {};
};

}  // namespace devarray::inline DEVARRAY_ABI

#undef DEVARRAY_INDEXING
