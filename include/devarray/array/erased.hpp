// Running a formula on its operands. Its type is erased first, so that the rest is compiled once.
#pragma once

#include <devarray/array/record.hpp>
#include <devarray/backend/map.hpp>
#include <devarray/core/small_array.hpp>

#include <memory>
#include <span>

namespace devarray::detail {

/// A `reusable` part of a formula. Its operands are `count` from `first` on, and the next one is
/// for its stored values.
struct reusable_part {
  backend::evaluator formula;
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Which shared expressions a loop needs to find in memory.
enum class storing : std::uint8_t { where_it_pays, all_but_huge, all };

/// The operands of a loop once the planner has chosen what to store, and what to compute on the
/// way.
class loop_plan {
 public:
  loop_plan() = default;
  loop_plan(const loop_plan&) = delete;
  loop_plan& operator=(const loop_plan&) = delete;
  virtual ~loop_plan() = default;

  std::span<strided> operands;  ///< Room for the output, the formula's inputs, and those of steps.
  std::size_t input_count = 0;
  std::span<const backend::evaluator> steps;
};

struct erased_lazy {
  using planner = std::unique_ptr<loop_plan>(const erased_lazy& value, const dims& shape, storing);

  backend::evaluator formula;
  std::span<const operand> operands;  ///< Without those that parts add.
  const dims* shape;
  std::span<const reusable_part> parts;
  /// Null if there is nothing to choose, so that a program compiles the planner only if it must.
  planner* plan;

  erased_lazy(const backend::evaluator& what, std::span<const operand> inputs, const dims* extents,
              std::span<const reusable_part> its_parts = {}, planner* its_planner = nullptr)
      : formula(what), operands(inputs), shape(extents), parts(its_parts), plan(its_planner) {}
};

/// The operands of one loop over `shape`: the output and then the inputs, all ready on the current
/// stream. Queue the loop's work while this lives.
class bound_operands {
 public:
  bound_operands(const dims& shape, const region& output, const erased_lazy& value,
                 storing wanted = storing::where_it_pays);

  loop_nest& nest() { return nest_; }

  /// The formula's own inputs, without those that only steps read.
  std::span<strided> inputs() const {
    return plan_ ? nest_.inputs().first(plan_->input_count) : nest_.inputs();
  }

  /// The formulas of computed operands. Each reads only the results of those before it.
  std::span<const backend::evaluator> steps() const {
    return plan_ ? plan_->steps : std::span<const backend::evaluator>{};
  }

 private:
  std::unique_ptr<loop_plan> plan_;
  small_array<reading> readings_;
  small_array<strided> operands_;
  loop_nest nest_;
};

/// The operands and the shape of an argument, whatever its formula.
struct lazy_argument {
  std::span<operand> operands;
  const dims* shape;
};

/// Moves the operands of all `arguments` to `operands`, and broadcasts `shape` with theirs.
void join_arguments(std::initializer_list<lazy_argument> arguments, operand* operands, dims& shape);

using layout_change = function_ref<layout(const layout&)>;

/// Applies a change of layout, such as a slice, to every operand.
void rearrange(std::span<operand> operands, dims& shape, layout_change change);

/// `shape`, with 1 for each axis along which none of the operands moves.
dims distinct_shape(std::span<const operand> operands, const dims& shape);

/// The values of a formula that repeats itself, on its `distinct` shape.
region evaluate_distinct(const erased_lazy& value, const dims& distinct);

/// Stores `value` in `output`, which it broadcasts to and overlaps at most element for element.
void store(const region& output, const erased_lazy& value);

region evaluate(const erased_lazy& value);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/erased.ipp>
#endif
