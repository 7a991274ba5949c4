// Reductions on the host. Each pass folds stretches of a fixed length, so the grouping is a tree
// that does not depend on the number of threads.
#pragma once

#include <devarray/backend/host/evaluate.hpp>
#include <devarray/backend/host/fold.hpp>
#include <devarray/plan/loop.hpp>
#include <devarray/runtime/pool.hpp>

namespace devarray::detail::backend {

/// Set by `capture`, so that only programs with graphs compile it.
DEVARRAY_PER_PROCESS inline void (*defer_reduction)(const program& work, folder fold, folder merge,
                                                    const copier& merger,
                                                    const reduction_nest& plan) = nullptr;

/// `merge` is the same reduction over the totals of `fold`, with a reducer that `merger` copies.
void run_reduction(const program& work, const folder& fold, const folder& merge,
                   const copier& merger, const reduction_nest& plan);

template <class Formula, class Reducer>
void reduce(const Formula& formula, const Reducer& reducer, reduction_nest& plan,
            std::span<const evaluator> steps) {
  const merging<Reducer> merger{reducer};
  run_reduction({evaluator_for(formula), steps}, folder_for<typename Formula::value_type>(reducer),
                folder_for<typename Reducer::accumulator>(merger), copier_of<merging<Reducer>>,
                plan);
}

}  // namespace devarray::detail::backend

#if DEVARRAY_HOST_BODIES
#include <devarray/backend/host/reduce.ipp>
#endif
