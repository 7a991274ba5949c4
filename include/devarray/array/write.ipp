// The bodies of write.hpp.
#pragma once

#include <devarray/array/write.hpp>

#include <algorithm>
#include <span>

namespace devarray::detail {

/// Whether `input` still reads memory that a write to `target` changes.
inline bool reads_from(const operand_record& input, const region& target) {
  return input.buffer() != nullptr && !input.has_moved() && !input.is_outside_recording() &&
         may_overlap(target.covered(), input.covered());
}

DEVARRAY_INLINE void write(const region& target, const erased_lazy& value,
                           std::span<operand> operands, const backend::evaluator& copy) {
  // An element of the target's size is either the target or apart from it.
  const auto is_alike = [&](const operand& each) {
    return each->covered().itemsize == target.itemsize;
  };
  if (target.shape().empty() && value.shape->empty() &&
      std::all_of(operands.begin(), operands.end(), is_alike)) {
    preserve_readers(target, operands);
    return store(target, value);
  }
  if (!broadcasts_to(*value.shape, target.shape())) {
    fail<shape_error>("cannot write shape ", *value.shape, " into shape ", target.shape());
  }
  if (target.elements.size() == 0) return;
  const auto copy_from = [&](const region& values) {
    const operand result = make_operand(values);
    for (operand& used : operands) used = nullptr;
    preserve_readers(target);
    store(target, {copy, {&result, 1}, &values.shape()});
  };
  // A costly value that the write repeats is computed once.
  if (value.formula.is_costly && target.elements.size() >= 1024) {
    const dims distinct = distinct_shape(operands, *value.shape);
    if (product(distinct) <= target.elements.size() / 4) {
      return copy_from(evaluate_distinct(value, distinct));
    }
  }
  const auto is_read_in_step = [&](const operand_record& input) {
    return element_for_element(target.covered(), input.covered());
  };

  // Where the write could change an input before it is read, copy whichever is smaller: those
  // inputs, or the result.
  int64_t room = product(*value.shape);
  for (const operand& each : operands) {
    if (!reads_from(*each.get(), target) || is_read_in_step(*each.get())) continue;
    room -=
        each->buffer() == target.buffer.get() ? distinct_size(*each->covered().elements) : room + 1;
    if (room < 0) return copy_from(evaluate(value));
  }
  operand_record::preserve(target, [&](const operand_record& each) {
    return sole_holders(each, operands) > 0 && is_read_in_step(each);
  });
  store(target, value);
}

DEVARRAY_INLINE void drop_leading_ones(std::span<operand> operands, dims& shape, int rank) {
  const int extra = shape.rank() - rank;
  const auto is_one = [](int64_t extent) { return extent == 1; };
  if (extra <= 0 || !std::all_of(shape.begin(), shape.begin() + extra, is_one)) return;
  rearrange(operands, shape, [&](layout of) {
    for (int axis = 0; axis < extra; ++axis) {
      of.shape.erase(0);
      of.strides.erase(0);
    }
    return of;
  });
}

DEVARRAY_INLINE bool can_reuse(const region& owner, const dims& shape,
                               std::span<const operand> inputs) {
  if (!owner.buffer || owner.elements.size() != product(shape) || is_recording()) return false;
  if (owner.buffer->device() != device::active_device()) return false;
  if (inputs.empty()) return owner.buffer->is_alone_with(0);
  const layout wanted = contiguous_layout(shape);
  int64_t records = 0;
  for (auto each = inputs.begin(); each != inputs.end(); ++each) {
    const operand_record& input = *each->get();
    if (!reads_from(input, owner) || std::find(inputs.begin(), each, *each) != each) continue;
    if (input.buffer() != owner.buffer.get() || sole_holders(input, inputs) == 0 ||
        !element_for_element({owner.base(), owner.itemsize, &wanted}, input.covered())) {
      return false;
    }
    ++records;
  }
  return owner.buffer->is_alone_with(records);
}

DEVARRAY_INLINE void rebind(region& owner, const erased_lazy& value) {
  if (!can_reuse(owner, *value.shape, value.operands))
    return replace_buffer(owner, evaluate(value));
  if (owner.shape() == *value.shape) return store(owner, value);
  region reshaped = owner.with(contiguous_layout(*value.shape));
  store(reshaped, value);
  owner = std::move(reshaped);
}

}  // namespace devarray::detail
