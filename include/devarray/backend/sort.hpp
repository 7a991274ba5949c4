// The sorting primitives, on contiguous rows of unsigned keys of 16, 32 or 64 bits.
//
// `sort_rows(keys, rows, length)` sorts each row in place. `order_rows(keys, order, rows, length)`
// stores the indices that sort each row stably, and spoils the keys. There is at least one key.
#pragma once

#include <devarray/core/config.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/sort.hpp>
#elif defined(DEVARRAY_CUDA)
#include <devarray/backend/cuda/needs_nvcc.hpp>
#else
#include <devarray/backend/host/sort.hpp>
#endif
