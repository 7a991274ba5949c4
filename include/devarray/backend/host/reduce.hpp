// Reductions on the host. Runs and segments have fixed lengths, and segments merge as a tree, so
// the grouping depends neither on the number of threads nor on whether the values are in memory.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/backend/host/fold.hpp>
#include <devarray/backend/host/locate.hpp>
#include <devarray/plan/loop.hpp>
#include <devarray/runtime/pool.hpp>

namespace devarray::detail::backend {

/// Set by `capture`, so that only programs with graphs compile it.
DEVARRAY_PER_PROCESS inline void (*defer_reduction)(const program& work, folder fold,
                                                    const copier& reducer_type,
                                                    const reduction_nest& plan) = nullptr;

void run_reduction(const program& work, const folder& fold, const copier& reducer_type,
                   const reduction_nest& plan);

template <class Formula, class Reducer>
void reduce(const Formula& formula, const Reducer& reducer, reduction_nest& plan,
            std::span<const evaluator> steps) {
  using Value = typename Formula::value_type;
  using Along = std::conditional_t<finds_index<Reducer>, locate_along_loop<Reducer, Value>,
                                   fold_along_loop<Reducer, Value>>;
  using Down = std::conditional_t<finds_index<Reducer>, locate_down_loop<Reducer, Value>,
                                  fold_down_loop<Reducer, Value>>;
  run_reduction({evaluator_for(formula), steps}, folder_with<Reducer, Value, Along, Down>(reducer),
                copier_of<Reducer>, plan);
}

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/host/reduce.ipp>
#endif
