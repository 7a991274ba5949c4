// The bodies of capture.hpp.
#pragma once

#include <devarray/backend/host/capture.hpp>

#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace devarray::detail::backend {

DEVARRAY_INLINE std::shared_ptr<const void> keep(const void*& object, const copier& type) {
  if (object == nullptr) return nullptr;
  const std::align_val_t aligned{type.alignment};
  std::shared_ptr<const void> kept;
  if (type.clone != nullptr) {
    kept = type.clone(object);
  } else {
    kept.reset(std::memcpy(::operator new(type.size, aligned), object, type.size),
               [aligned](void* copy) { ::operator delete(copy, aligned); });
  }
  object = kept.get();
  return kept;
}

/// A copy of what a nest only refers to.
inline std::vector<strided> operands_of(const loop_nest& nest) {
  return {nest.operands.begin(), nest.operands.end()};
}

/// A program with copies of its formulas.
class kept_program {
 public:
  explicit kept_program(const program& given) : formulas_(given.steps.begin(), given.steps.end()) {
    formulas_.push_back(given.formula);
    for (evaluator& each : formulas_) copies_.push_back(keep(each.formula, *each.formula_type));
  }

  program get() const {
    return {formulas_.back(), std::span(formulas_).first(formulas_.size() - 1)};
  }

 private:
  std::vector<evaluator> formulas_;
  std::vector<std::shared_ptr<const void>> copies_;
};

inline void record_map(const program& given, const loop_nest& nest) {
  defer([kept = kept_program(given), shape = nest.shape, operands = operands_of(nest),
         spare = std::vector<strided>()]() mutable {
    spare = operands;  // Planning changes them.
    loop_nest again{shape, spare};
    map(kept.get().formula, again, kept.get().steps);
  });
}

inline void record_reduction(const program& given, folder fold, const copier& reducer_type,
                             const reduction_nest& plan) {
  const auto reducer = keep(fold.reducer, reducer_type);
  defer([kept = kept_program(given), fold, reducer_type, reducer, again = plan,
         outer = operands_of(plan.kept), inner = operands_of(plan.reduced)]() mutable {
    again.kept.operands = outer;
    again.reduced.operands = inner;
    run_reduction(kept.get(), fold, reducer_type, again);
  });
}

DEVARRAY_INLINE capture::capture(native_stream /*stream*/) {
  [[maybe_unused]] static const bool is_set = [] {
    defer_map = record_map;
    defer_reduction = record_reduction;
    return true;
  }();
}

DEVARRAY_INLINE void capture::launch(std::span<const std::unique_ptr<graph_step>> steps,
                                     native_stream /*stream*/) const {
  const launch_hook_scope uncounted([] {});
  for (const auto& step : steps) step->run();
}

DEVARRAY_INLINE void require_captured() {
  if (!std::exchange(active_recorder->launch_is_deferred, false)) forbid_running();
}

}  // namespace devarray::detail::backend
