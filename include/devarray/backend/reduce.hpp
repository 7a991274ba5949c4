// The reduction primitive.
//
// `reduce(formula, reducer, plan, steps)` folds the formula's values along `plan.reduced` for each
// element of `plan.kept`, which is not empty. The grouping depends on shapes and layouts alone.
#pragma once

#include <devarray/core/config.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/reduce.hpp>
#elif defined(DEVARRAY_CUDA)
#include <devarray/backend/cuda/needs_nvcc.hpp>
#else
#include <devarray/backend/host/reduce.hpp>
#endif
