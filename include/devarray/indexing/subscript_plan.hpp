// Where the axes go when a subscript holds index arrays or masks.
#pragma once

#include <devarray/indexing/picks.hpp>

#include <span>
#include <vector>

namespace devarray::detail {

/// A basic subscript, or the shape of an array. To NumPy, an integer among arrays is a 0-d one.
struct mixed_subscript {
  subscript basic = _;
  bool is_array = false;
  bool is_mask = false;
  dims shape;

  template <class Index>
  explicit mixed_subscript(const Index& index) {
    if constexpr (array_like<Index>) {
      is_array = true;
      is_mask = mask_like<Index>;
      shape = index.shape();
    } else {
      basic = index;
    }
  }

  bool is_advanced() const { return is_array || basic.is == subscript::kind::index; }
  int named_axes() const {
    if (is_mask) return shape.rank();
    return basic.is == subscript::kind::index || basic.is == subscript::kind::range ? 1 : 0;
  }
};

/// The array after its basic subscripts, with the axes that arrays pick from brought together
/// where NumPy puts the result's: in their place if nothing parts them, and otherwise first.
struct subscript_plan {
  layout arranged;
  picked_axes axes;
  std::vector<indexed_axis> targets;  // One for each array.

  subscript_plan(const layout& of, std::span<const mixed_subscript> subscripts);

 private:
  void add_target(const mixed_subscript& array, const dims& shape, int axis);
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/indexing/subscript_plan.ipp>
#endif
