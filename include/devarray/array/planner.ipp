// The bodies of planner.hpp.
#pragma once

#include <devarray/array/planner.hpp>

#include <algorithm>
#include <vector>

namespace devarray::detail {

DEVARRAY_INLINE shared_values::shared_values(std::span<const operand> operands, const dims& shape,
                                             std::atomic<bool>& was_reused)
    : operands_(operands.begin(), operands.end()),
      shape_(shape),
      device_(device_of(operands)),
      was_reused_(was_reused) {
  // A long chain would hold all its inputs, and be planned and destroyed by deep recursion.
  constexpr int longest_chain = 32;
  for (const operand& each : operands) {
    shared_values* const below = each->shared().get();
    if (recording_id_ == 0) recording_id_ = below ? below->recording_id_ : each->recording_id();
    if (below == nullptr) {
      if (each->buffer() == nullptr) continue;
      largest_input_ = std::max(largest_input_, distinct_size(*each->covered().elements));
      continue;
    }
    largest_input_ = std::max(largest_input_, below->largest_input_);
    const auto depth_below = [&] {
      const std::scoped_lock lock(below->guard_);
      return below->stored_ ? 0 : below->depth_;
    };
    if (depth_below() >= longest_chain && !below->is_huge()) below->stored();
    depth_ = std::max(depth_, depth_below() + 1);
  }
}

DEVARRAY_INLINE operand shared_slot::get() const {
  const std::scoped_lock lock(guard_);
  return record_;
}

DEVARRAY_INLINE operand shared_slot::get_or(function_ref<std::shared_ptr<shared_values>()> make) {
  if (operand known = get(); known && known->shared()->can_be_kept()) return known;
  const std::shared_ptr<shared_values> values = make();
  operand made = operand_record::make_shared_part(values, values->formula_.value_size,
                                                  contiguous_layout(values->shape_));
  operand replaced = made;  // It ends after the lock does.
  const std::scoped_lock lock(guard_);
  std::swap(record_, replaced);
  return made;
}

DEVARRAY_INLINE bool shared_values::is_huge() const {
  const int64_t size = product(shape_);
  return size / 2 > largest_input_ && size > (int64_t{32} << 20) / formula_.value_size;
}

DEVARRAY_INLINE bool shared_values::is_cheaper_than_memory() const {
  constexpr int64_t one_maths_function = 10;
  const int64_t bytes = product(shape_) * formula_.value_size;
  if (bytes < (16 << 20) || formula_.value_size > 4 || formula_.cost > one_maths_function ||
      depth_ > 1)
    return false;
  int64_t bytes_read = 0;
  for (const operand& each : operands_) {
    const footprint read = each->covered();
    bytes_read += distinct_size(*read.elements) * read.itemsize;
  }
  return bytes_read <= bytes + (bytes / 2);
}

DEVARRAY_INLINE operand shared_values::stored() {
  std::vector<operand> operands;
  {
    const std::scoped_lock lock(guard_);
    if (stored_) return stored_;
    operands = operands_;
  }
  operand made;
  {
    const recording_pause if_made_before(recording_id_ == 0);
    made = make_operand(evaluate({formula_, operands, &shape_, parts_, plan_loop}));
  }
  if (!can_be_kept()) return made;
  const std::scoped_lock lock(guard_);
  if (!stored_) stored_ = std::move(made);
  operands_.clear();
  return stored_;
}

DEVARRAY_INLINE operand stored_part(const operand& part) {
  const operand whole = part->shared()->stored();
  return operand_record::make(*reading(whole), *part->covered().elements);
}

/// `inner`, a layout on `shape`, as it is seen through `view`, which slices, turns or repeats the
/// elements of a contiguous array of that shape.
inline layout seen_through(const layout& view, const dims& shape, const layout& inner) {
  if (view.size() == 0) return {view.shape, dims::filled(view.rank(), 0), inner.offset};
  const dims strides = broadcast_strides(inner, shape);
  const auto offset_of = [&](int64_t flat) {
    int64_t offset = inner.offset;
    for (int axis = shape.rank() - 1; flat > 0; flat /= shape[axis--]) {
      offset += flat % shape[axis] * strides[axis];
    }
    return offset;
  };
  layout seen{view.shape, view.strides, offset_of(view.offset)};
  for (int axis = 0; axis < view.rank(); ++axis) {
    seen.strides[axis] =
        view.shape[axis] > 1 ? offset_of(view.offset + view.strides[axis]) - seen.offset : 0;
  }
  return seen;
}

class planner final : public loop_plan {
 public:
  planner(const erased_lazy& value, const dims& shape, storing wanted)
      : shape_(shape),
        wanted_(backend::computes_in_cache ? wanted : std::max(wanted, storing::all_but_huge)) {
    inputs_.reserve(4 * value.operands.size());
    for (operand& each : with_parts(value, true)) add(std::move(each), 0, nullptr);
    input_count = inputs_.size();
    // Going from the top down, all uses of some values are known before they are decided on.
    while (shared_values* const next = deepest_undecided()) decide(*next);
    bind();
  }

 private:
  struct input {
    operand record;    // Null if it is absent.
    operand stored{};  // The shared values of that record, if they are read from memory.
    // For an operand of a step: the input whose values the step computes, and their shape.
    std::size_t user = 0;
    const dims* user_shape = nullptr;
    shared_values* undecided = nullptr;
    layout view{};  // Of shared values, on the loop's shape.
    int step = strided::in_memory;
  };

  /// The operands with one more for each part. A part that is broadcast is stored there, if
  /// allowed.
  static std::vector<operand> with_parts(const erased_lazy& value, bool may_store) {
    constexpr int64_t worth_a_loop = 8192;  // Simple operations saved.
    constexpr int64_t most_bytes = int64_t{32} << 20;
    std::vector<operand> all(value.operands.begin(), value.operands.end());
    all.reserve(all.size() + value.parts.size());
    const dims& shape = *value.shape;
    for (const reusable_part& part : value.parts) {
      all.emplace(all.begin() + static_cast<std::ptrdiff_t>(part.first + part.count));
      const std::span own = std::span(all).subspan(part.first, part.count);
      if (!may_store || product(shape) < worth_a_loop / part.formula.cost) continue;
      const dims distinct = distinct_shape(own, shape);
      const int64_t count = product(distinct);
      const auto is_as_large = [&](const operand& each) {
        return each && each->buffer() != nullptr && product(each->shape()) >= count;
      };
      const bool is_huge = count > most_bytes / part.formula.value_size &&
                           std::none_of(own.begin(), own.end(), is_as_large);
      if (count > product(shape) / 2 || is_huge) continue;
      const erased_lazy alone{part.formula, own, &shape, {}, plan_loop};
      all[part.first + part.count] = make_operand(evaluate_distinct(alone, distinct));
      // The part's own operands are still loaded, so each becomes one element that never moves.
      dims whole = shape;
      rearrange(own, whole, [](const layout& of) { return layout{{}, {}, of.offset}; });
    }
    return all;
  }

  void add(operand record, std::size_t user, const dims* user_shape) {
    input added{.record = std::move(record), .user = user, .user_shape = user_shape};
    if (added.record && added.record->shared()) {
      added.undecided = added.record->shared().get();
      added.view = on_loop(added, *added.record->covered().elements);
    }
    inputs_.push_back(std::move(added));
  }

  /// A layout of an input's record, on the loop's shape.
  layout on_loop(const input& of, const layout& elements) const {
    if (of.user_shape == nullptr) return broadcast_layout(elements, shape_);
    return seen_through(inputs_[of.user].view, *of.user_shape, elements);
  }

  shared_values* deepest_undecided() const {
    shared_values* deepest = nullptr;
    for (const input& each : inputs_) {
      if (each.undecided == nullptr) continue;
      if (deepest == nullptr || each.undecided->depth_ > deepest->depth_) deepest = each.undecided;
    }
    return deepest;
  }

  /// Counts this loop's `demand` for the values, and tells whether storing them costs less.
  bool should_store(shared_values& values, int64_t demand, std::vector<operand>& operands) const {
    const std::scoped_lock lock(values.guard_);
    const int64_t size = product(values.shape_);
    const bool is_most = demand > size / 2;
    operands = values.operands_;
    if (is_most && ++values.uses_ > 1) values.was_reused_.store(true, std::memory_order_relaxed);
    if (values.stored_ || wanted_ == storing::all) return true;
    if (values.is_huge() || !values.can_be_kept()) return false;
    values.computed_ += std::min(demand, 3 * size);
    if (wanted_ == storing::where_it_pays && values.is_cheaper_than_memory()) {
      return values.computed_ > (2 * size) + (size / 2);
    }
    return values.computed_ > size + (size / 2) ||
           (is_most && (wanted_ == storing::all_but_huge ||
                        values.was_reused_.load(std::memory_order_relaxed)));
  }

  void decide(shared_values& values) {
    std::vector<std::size_t> views;  // The first input with each different view.
    const std::size_t known = inputs_.size();
    const auto find_view = [&](const input& each) {
      return std::find_if(views.begin(), views.end(),
                          [&](std::size_t k) { return inputs_[k].view == each.view; });
    };
    for (std::size_t k = 0; k < known; ++k) {
      if (inputs_[k].undecided == &values && find_view(inputs_[k]) == views.end())
        views.push_back(k);
    }
    const int64_t demand = std::ssize(views) * product(shape_);
    std::vector<operand> operands;
    operand stored;
    try {
      if (should_store(values, demand, operands)) stored = values.stored();
    } catch (const out_of_memory&) {
      if (wanted_ == storing::all) throw;
    }

    const auto first_step = static_cast<int>(steps_.size());
    for (std::size_t k = 0; k < known; ++k) {
      input& each = inputs_[k];
      if (each.undecided != &values) continue;
      each.undecided = nullptr;
      if (stored) {
        each.stored = stored;
      } else {
        each.step = first_step + static_cast<int>(find_view(each) - views.begin());
      }
    }
    if (stored) return;
    operands = with_parts({values.formula_, operands, &values.shape_, values.parts_},
                          demand > product(values.shape_) / 2);
    for (const std::size_t user : views) {
      backend::evaluator& step = steps_.emplace_back(values.formula_);
      step.first_input = inputs_.size();
      for (const operand& each : operands) add(each, user, &values.shape_);
    }
  }

  void bind() {
    const queue_ref& queue = current_queue();
    readings_ = std::vector<reading>(inputs_.size());
    operands_.resize(inputs_.size() + 1);
    std::reverse(steps_.begin(), steps_.end());
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      const input& each = inputs_[k];
      strided& bound = operands_[k + 1];
      if (!each.record) {
        bound = {nullptr, 0, 0, dims::filled(shape_.rank(), 0), strided::absent};
      } else if (each.step != strided::in_memory) {
        bound = {nullptr, each.record->covered().itemsize, each.view.offset, each.view.strides,
                 static_cast<int>(steps_.size()) - 1 - each.step};
      } else {
        readings_[k].begin(each.stored ? each.stored.get() : each.record.get());
        const region& source = *readings_[k];
        source.order_read(queue);
        const layout seen = each.stored ? each.view : on_loop(each, source.elements);
        bound = {source.base(), source.itemsize, seen.offset, seen.strides};
      }
    }
    operands = operands_;
    steps = steps_;
  }

  dims shape_;
  storing wanted_;
  std::vector<input> inputs_;
  std::vector<backend::evaluator> steps_;
  std::vector<reading> readings_;
  std::vector<strided> operands_;
};

DEVARRAY_INLINE std::unique_ptr<loop_plan> plan_loop(const erased_lazy& value, const dims& shape,
                                                     storing wanted) {
  return std::make_unique<planner>(value, shape, wanted);
}

}  // namespace devarray::detail
