// The bodies of lazy.hpp.
#pragma once

#include <devarray/array/lazy.hpp>

#include <span>

namespace devarray::detail {

DEVARRAY_INLINE dims join_arguments(std::initializer_list<lazy_argument> arguments,
                                    operand* operands) {
  dims shape;
  for (const lazy_argument& each : arguments) {
    if (shape.empty()) {
      shape = *each.shape;
    } else if (!each.shape->empty() && *each.shape != shape) {
      shape = broadcast(shape, *each.shape);
      checked_size(shape);
    }
  }
  for (const lazy_argument& each : arguments) {
    for (operand& moved : each.operands) *operands++ = std::move(moved);
  }
  return shape;
}

DEVARRAY_INLINE void rearrange(std::span<operand> operands, dims& shape, layout_change change) {
  const dims changed = change(contiguous_layout(shape)).shape;
  for (operand& each : operands) {
    operand part;
    {
      const reading whole(each);
      part = operand_record::make(*whole, change(broadcast_layout(whole->elements, shape)));
    }
    each = std::move(part);
  }
  shape = changed;
}

DEVARRAY_INLINE bound_operands::bound_operands(const dims& shape, const region& output,
                                               std::span<const operand> inputs)
    : readings_(inputs.size()), operands_(inputs.size() + 1), nest_{shape, operands_.all()} {
  const queue_ref& queue = current_queue();
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    readings_[k].begin(inputs[k].get());
    readings_[k]->order_read(queue);
    operands_[k + 1] = readings_[k]->in_loop(shape);
  }
  output.order_write(queue);
  operands_[0] = output.in_loop(shape);
}

DEVARRAY_INLINE void store(const region& output, const erased_lazy& value) {
  if (output.elements.size() == 0) return;
  bound_operands bound(output.shape(), output, value.operands);
  backend::map(value.formula, bound.nest());
}

DEVARRAY_INLINE region evaluate(const erased_lazy& value) {
  region output = allocate_region(*value.shape, value.formula.value_size);
  store(output, value);
  return output;
}

}  // namespace devarray::detail
