// Single elements, such as `a(i, j)`. Each is a record, and so keeps its value when `a` changes.
#pragma once

#include <devarray/array/record.hpp>

#include <initializer_list>

namespace devarray::detail {

using region_writer = function_ref<void(const region& target)>;

/// The element with an index for every axis.
operand element_at(const region& whole, std::initializer_list<integer> indices);

region copy_of_value(const operand& value);

/// Has `write` change a copy of `value`, which `value` then stands for.
void write_to_copy(operand& value, region_writer write);

/// Has `write` change the element that `value` was taken from, or a copy if its array has gone.
/// Either way `value` follows the write.
void write_to_element(operand& value, region_writer write);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/element.ipp>
#endif
