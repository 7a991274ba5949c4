// The bodies of element.hpp.
#pragma once

#include <devarray/array/element.hpp>

namespace devarray::detail {

DEVARRAY_INLINE operand element_at(const region& whole, std::initializer_list<integer> indices) {
  const layout& of = whole.elements;
  layout element{{}, {}, of.offset};
  int axis = 0;
  for (const integer index : indices) {
    element.offset += normalize_index(index, of.shape[axis], axis) * of.strides[axis];
    ++axis;
  }
  return operand_record::make(whole, element);
}

DEVARRAY_INLINE region copy_of_value(const operand& value) {
  const reading found(value);
  // What a graph reads of a value from outside is a copy already.
  return value->is_outside_recording() ? *found : copy_extent(*found);
}

DEVARRAY_INLINE void write_to_copy(operand& value, region_writer write) {
  const region own = copy_of_value(value);
  write(own);
  value = make_operand(own);
}

DEVARRAY_INLINE void write_to_element(operand& value, region_writer write) {
  const region target = value->origin();
  if (!target.buffer) return write_to_copy(value, write);
  value = nullptr;
  write(target);
  value = make_operand(target);
}

}  // namespace devarray::detail
