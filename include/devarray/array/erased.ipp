// The bodies of erased.hpp.
#pragma once

#include <devarray/array/erased.hpp>

#include <algorithm>

#include <span>

namespace devarray::detail {

DEVARRAY_INLINE void join_arguments(std::initializer_list<lazy_argument> arguments,
                                    operand* operands, dims& shape) {
  for (const lazy_argument& each : arguments) {
    if (each.shape->empty()) continue;
    if (shape.empty()) {
      shape = *each.shape;
    } else if (*each.shape != shape) {
      shape = broadcast(shape, *each.shape);
      checked_size(shape);
    }
  }
  for (const lazy_argument& each : arguments) {
    for (operand& moved : each.operands) *operands++ = std::move(moved);
  }
}

DEVARRAY_INLINE void rearrange(std::span<operand> operands, dims& shape, layout_change change) {
  const dims changed = change(contiguous_layout(shape)).shape;
  for (operand& each : operands) {
    if (!each) continue;
    operand part;
    {
      const reading whole(each);
      const layout elements = change(broadcast_layout(whole->elements, shape));
      part = each->shared()
                 ? operand_record::make_shared_part(each->shared(), whole->itemsize, elements)
                 : operand_record::make(*whole, elements);
    }
    each = std::move(part);
  }
  shape = changed;
}

DEVARRAY_INLINE dims distinct_shape(std::span<const operand> operands, const dims& shape) {
  dims distinct = dims::filled(shape.rank(), 1);
  for (const operand& each : operands) {
    if (!each) continue;
    const dims strides = broadcast_strides(*each->covered().elements, shape);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (strides[axis] != 0) distinct[axis] = shape[axis];
    }
  }
  return distinct;
}

DEVARRAY_COLD region evaluate_distinct(const erased_lazy& value, const dims& distinct) {
  const small_array<operand> operands(value.operands.size());
  std::copy(value.operands.begin(), value.operands.end(), operands.begin());
  dims shape = *value.shape;
  rearrange(operands.all(), shape,
            [&](const layout& of) { return layout{distinct, of.strides, of.offset}; });
  return evaluate({value.formula, operands.all(), &shape, value.parts, value.plan});
}

DEVARRAY_INLINE bound_operands::bound_operands(const dims& shape, const region& output,
                                               const erased_lazy& value, storing wanted)
    : plan_(value.plan != nullptr ? value.plan(value, shape, wanted) : nullptr),
      readings_(plan_ ? 0 : value.operands.size()),
      operands_(plan_ ? 0 : value.operands.size() + 1),
      nest_{shape, plan_ ? plan_->operands : operands_.all()} {
  const queue_ref& queue = current_queue();
  for (std::size_t k = 0; k < readings_.size(); ++k) {
    readings_[k].begin(value.operands[k].get());
    readings_[k]->order_read(queue);
    readings_[k]->place_in_loop(shape, operands_[k + 1]);
  }
  output.order_write(queue);
  output.place_in_loop(shape, nest_.output());
}

DEVARRAY_INLINE void store(const region& output, const erased_lazy& value) {
  if (output.elements.size() == 0) return;
  bound_operands bound(output.shape(), output, value);
  backend::map(value.formula, bound.nest(), bound.steps());
}

DEVARRAY_INLINE region evaluate(const erased_lazy& value) {
  region output = allocate_region(*value.shape, value.formula.value_size);
  store(output, value);
  return output;
}

}  // namespace devarray::detail
