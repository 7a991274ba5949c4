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

inline void record_map(const evaluator& given, const loop_nest& nest) {
  evaluator formula = given;
  const auto kept = keep(formula.formula, *formula.formula_type);
  defer([formula, kept, shape = nest.shape, operands = operands_of(nest),
         spare = std::vector<strided>()]() mutable {
    spare = operands;  // Planning changes them.
    loop_nest again{shape, spare};
    map(formula, again);
  });
}

inline void record_reduction(const evaluator& given, folder fold, folder merge,
                             const copier& merger, const reduction_nest& plan) {
  evaluator formula = given;
  const std::pair kept(keep(formula.formula, *formula.formula_type), keep(merge.reducer, merger));
  fold.reducer = merge.reducer;  // A `merging` reducer is also the plain one that it derives from.
  defer([formula, fold, merge, merger, kept, again = plan, outer = operands_of(plan.kept),
         inner = operands_of(plan.reduced)]() mutable {
    again.kept.operands = outer;
    again.reduced.operands = inner;
    run_reduction(formula, fold, merge, merger, again);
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
