// The elementwise primitives, on the current stream.
//
// `evaluator_for(formula)` compiles a formula, and gives an `evaluator` that refers to it.
// `evaluator_for_part` does the same for one that will run on few elements.
// `map(evaluator, nest, steps)` stores its value at each element of a nest that is not empty. The
// `steps` give the values of its computed operands, piece by piece.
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
