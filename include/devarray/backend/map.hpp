// The elementwise primitives, on the current stream.
//
// `evaluator_for(formula)` compiles a formula, and gives an `evaluator` that refers to it.
// `map(evaluator, nest)` stores its value at each element of a nest that is not empty.
// `copy_elements(nest)` copies one input of any element size, or returns false in a binary that has
// no kernels. Both may reorder the nest, and the output may overlap an input only element for
// element.
#pragma once

#include <devarray/core/config.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/map.hpp>
#elif defined(DEVARRAY_CUDA)
#include <devarray/backend/cuda/needs_nvcc.hpp>
#else
#include <devarray/backend/host/map.hpp>
#endif
