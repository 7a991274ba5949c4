// Moving elements to and from the places that a `pick_walk` names, on the current stream.
//
// `gather_picks(walk, array, values)` reads them. `scatter_picks(walk, array, values, repeats)`
// writes them, and of equal indices the last wins. `combine_picks<Op>(walk, array, values)`
// replaces each by Op of it and a value, once for each index. The array overlaps neither the values
// nor the indices.
#pragma once

#include <devarray/core/config.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/picks.hpp>
#elif defined(DEVARRAY_CUDA)
#include <devarray/plan/picks.hpp>

namespace devarray::detail::backend {

template <class Element>
void gather_picks(const pick_walk& walk, const Element* array, Element* values);
template <class Element>
void scatter_picks(const pick_walk& walk, Element* array, const Element* values, repeats known);
template <class Op, class T>
void combine_picks(const pick_walk& walk, T* array, const T* values);

}  // namespace devarray::detail::backend
#else
#include <devarray/backend/host/picks.hpp>
#endif
