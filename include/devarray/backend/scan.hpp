// The scan primitive.
//
// `scan(formula, reducer, plan)` stores the running totals of a formula's values, of which there is
// at least one. It keeps their order, so `combine` need not commute. The grouping depends on the
// shape alone.
#pragma once

#include <devarray/core/config.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/scan.hpp>
#elif defined(DEVARRAY_CUDA)
#include <devarray/backend/cuda/needs_nvcc.hpp>
#else
#include <devarray/backend/host/scan.hpp>
#endif
